//! Reading a contract's `[compare]`, which says when a result counts as the expected one.
//!
//! `judge::Rule` is what applies it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::given;
use super::toml_file::Item;
use crate::code::{GivenFile, Language};
use crate::value::Type;

const KEYS: [&str; 5] = ["places", "abs", "rel", "order", "checker"];
/// The most decimal places. Smaller results are better served by `rel`.
const MAX_PLACES: u64 = 20;

/// What `[compare]` says. The default is what holds without one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compare {
    pub precision: Precision,
    /// Whether the outermost list may be in any order.
    pub any_order: bool,
    /// Python that decides whether a result is right, in place of all else here.
    pub checker: Option<GivenFile>,
}

/// How near a float must be to the expected one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    /// Both are rounded to this many decimal places, and must then be equal.
    Places(u8),
    /// `|actual - expected| <= abs + rel * |expected|`
    Tolerance { abs: f64, rel: f64 },
}

impl Default for Precision {
    fn default() -> Precision {
        Precision::Places(6)
    }
}

impl Precision {
    pub fn is_default(&self) -> bool {
        *self == Precision::default()
    }
}

impl Compare {
    /// Reads the table from the top of a contract. `result` is the type of the results, if it is known.
    pub(super) fn read(top: Item, result: Option<Type>, folder: &Path) -> Compare {
        let Some(table) = top.subtable("compare", &KEYS) else { return Compare::default() };
        Compare {
            precision: read_precision(table).unwrap_or_default(),
            any_order: table
                .get("order")
                .and_then(|item| read_order(item, result))
                .unwrap_or(false),
            checker: table.get("checker").and_then(|item| read_checker(item, folder)),
        }
    }
}

fn read_precision(table: Item) -> Option<Precision> {
    let (abs, rel) = (table.get("abs"), table.get("rel"));
    let has_tolerance = abs.is_some() || rel.is_some();
    match table.get("places") {
        Some(places) if has_tolerance => {
            places.fault("`abs` and `rel` take the place of `places`; keep either it or them")
        }
        Some(places) => Some(Precision::Places(places.integer(0, MAX_PLACES)? as u8)),
        None if has_tolerance => Some(Precision::Tolerance {
            abs: abs.and_then(Item::amount).unwrap_or(0.0),
            rel: rel.and_then(Item::amount).unwrap_or(0.0),
        }),
        None => None,
    }
}

/// Whether `order` says that any order will do.
fn read_order(item: Item, result: Option<Type>) -> Option<bool> {
    if !item.text()?.eq_ignore_ascii_case("any") {
        return item.fault(format!(
            "`order` is {}; write `order = \"any\"`, or drop the key for the order to count",
            item.quoted()
        ));
    }
    if let Some(ty) = result
        && !may_hold_a_list(&ty)
    {
        return item.fault(format!("`order` is for lists, and {ty} has none; return a list<...>"));
    }
    Some(true)
}

fn may_hold_a_list(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Json | Type::Python)
        || ty.parts().iter().any(may_hold_a_list)
}

fn read_checker(item: Item, folder: &Path) -> Option<GivenFile> {
    let file = given::read(item, folder)?;
    if !Language::Python.reads(&file) {
        return item.fault("a checker is Python, whatever the solvers' language; name a .py file");
    }
    Some(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::toml_file::parse_for_test;

    fn read(keys: &str, result: &str) -> Result<Compare, String> {
        parse_for_test(&format!("[compare]\n{keys}"), |top| {
            Some(Compare::read(top, result.parse().ok(), Path::new("nowhere")))
        })
    }

    #[test]
    fn a_tolerance_that_is_left_out_is_zero() {
        for (keys, precision) in [
            ("", Precision::Places(6)),
            ("places = 0", Precision::Places(0)),
            ("abs = 1", Precision::Tolerance { abs: 1.0, rel: 0.0 }),
            ("rel = 1e-9", Precision::Tolerance { abs: 0.0, rel: 1e-9 }),
        ] {
            assert_eq!(read(keys, "f64").unwrap().precision, precision);
        }
        assert!(read("order = 'Any'", "tuple<i64, list<i64>>").unwrap().any_order);
    }

    #[test]
    fn each_mistake_has_its_own_message() {
        for (keys, error) in [
            ("places = 2\nrel = 0.1", "take the place of `places`"),
            ("places = 21", "from 0 to 20"),
            ("abs = -1", "a number from 0"),
            ("rel = nan", "a number from 0"),
            ("order = 'sorted'", "write `order = \"any\"`"),
            ("order = 'any'", "`order` is for lists, and f64 has none"),
            ("checker = 'check.py'", "cannot read nowhere/check.py"),
            ("place = 2", "`places`"),
        ] {
            let report = read(keys, "f64").unwrap_err();
            assert!(report.contains(error), "{report}");
        }
    }
}
