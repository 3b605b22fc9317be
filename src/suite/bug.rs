//! A contract's `[bug]`, in which `derive` records what is wrong with `broken`.
//!
//! It is for sorting cases by difficulty. It changes no verdict, and no submitter is shown it.

use super::toml_file::Item;

#[derive(Clone, Debug, PartialEq)]
pub struct Bug {
    /// The kind of each mistake, in the order of the source and with commas between them.
    pub operator: String,
    /// The share of the visible and hidden fixtures that `broken` fails.
    pub share: f64,
}

impl Bug {
    /// Reads the table from the top of a contract, if it is there.
    pub(super) fn read(top: Item) -> Option<Bug> {
        let table = top.subtable("bug", &["operator", "share"])?;
        let operator = table.require("operator", "\"off by one\"").and_then(Item::text);
        let share = table.require("share", "0.25").and_then(read_share);
        Some(Bug { operator: operator?, share: share? })
    }
}

fn read_share(item: Item) -> Option<f64> {
    let share = item.amount()?;
    if share > 1.0 {
        return item.fault("`share` must be from 0 to 1; write 0.25 for a quarter of the fixtures");
    }
    Some(share)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::toml_file::parse_for_test;

    fn read(keys: &str) -> Result<Bug, String> {
        parse_for_test(&format!("[bug]\n{keys}"), Bug::read)
    }

    #[test]
    fn a_bug_has_an_operator_and_a_share() {
        let bug = read("operator = 'off by one'\nshare = 1").unwrap();
        assert_eq!(bug, Bug { operator: "off by one".into(), share: 1.0 });
        for (keys, error) in [
            ("operator = 'x'\nshare = 25", "from 0 to 1"),
            ("share = 0.5", "`operator` is missing"),
            ("operator = 'x'\nshare = 0.5\nline = 3", "unknown key `line`"),
        ] {
            let report = read(keys).unwrap_err();
            assert!(report.contains(error), "{report}");
        }
    }
}
