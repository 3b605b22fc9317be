//! An argument's domain: the values that `harden` and `mutate` may draw for it.

use super::pattern::Pattern;
use super::toml_file::Item;
use crate::text;
use crate::value::{Type, Value};

/// The most choices of one list that are refused. Each costs a walk through the whole type.
const MOST_MISFITS: usize = 20;

/// What a contract says of the values that an argument takes. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Domain {
    /// The lowest and the highest, both included, of every number in the argument.
    pub range: Option<(Value, Value)>,
    /// Values for the whole argument, or else for the items that it is made of, each with the type
    /// that it is a value of.
    pub choices: Vec<(Type, Value)>,
    /// The fewest and the most items of a list, or characters of a string.
    pub length: Option<(usize, usize)>,
    /// Whether a list's items are in rising order.
    pub sorted: bool,
    /// Whether no item of a list is there twice.
    pub unique: bool,
    /// What every string in the argument matches.
    pub pattern: Option<Pattern>,
    /// A domain for each type directly inside the argument's.
    pub items: Vec<Domain>,
}

impl Domain {
    /// The most that a `length` may be.
    pub const MAX_LENGTH: usize = 100_000;
    pub(super) const KEYS: [&str; 7] =
        ["range", "choices", "length", "sorted", "unique", "pattern", "items"];

    /// Reads the domain's keys from the table of an argument, or of a part of one, of type `ty`.
    pub(super) fn read(table: Item, ty: &Type) -> Domain {
        let mut domain = Domain::default();
        if let Some(item) = table.get("range") {
            domain.range = read_range(item, ty);
        }
        if let Some(item) = table.get("choices") {
            domain.choices = read_choices(item, ty).unwrap_or_default();
        }
        if let Some(item) = table.get("length") {
            domain.length = read_length(item, ty);
        }
        domain.sorted =
            table.get("sorted").and_then(|item| read_flag_of_a_list(item, ty)).unwrap_or(false);
        domain.unique =
            table.get("unique").and_then(|item| read_flag_of_a_list(item, ty)).unwrap_or(false);
        if let Some(item) = table.get("pattern") {
            domain.pattern = read_pattern(item, ty);
        }
        if let Some(item) = table.get("items") {
            domain.items = read_items(item, ty).unwrap_or_default();
        }
        domain
    }
}

fn read_range(item: Item, ty: &Type) -> Option<(Value, Value)> {
    let type_of_ends = if [Type::F64, Type::Json, Type::Python].iter().any(|it| ty.contains(it)) {
        Type::F64
    } else if ty.contains(&Type::I64) {
        Type::I64
    } else {
        return item.fault(format!("`range` is for numbers, and {ty} has none; use `choices`"));
    };
    let ends = match Type::Tuple(vec![type_of_ends; 2]).read("`range`", item.value()) {
        Ok(ends) => ends,
        Err(why) => return item.fault(format!("{why}; write it as [lowest, highest]")),
    };
    let [low, high] = ends.items() else { return None };
    let lowest = low.as_f64()?;
    let highest = high.as_f64()?;
    if !lowest.is_finite() || !highest.is_finite() || lowest > highest {
        return item
            .fault(format!("`range` is {ends}; write two finite ends, the lower one first"));
    }
    Some((low.clone(), high.clone()))
}

fn read_choices(item: Item, ty: &Type) -> Option<Vec<(Type, Value)>> {
    let listed = item.array()?;
    if listed.is_empty() {
        return item.fault("`choices` is empty; add one, or drop the key");
    }
    let mut choices = Vec::new();
    let mut misfits = 0;
    for choice in listed {
        if misfits == MOST_MISFITS {
            return choice.fault("the rest of `choices` is unchecked; mend those before it first");
        }
        match fit_outermost(ty, &choice.value()) {
            Some(fitted) => choices.push(fitted),
            None => {
                choice.note_fault(format!("the choice {} is not of type {ty}", choice.quoted()));
                misfits += 1;
            }
        }
    }
    if misfits == 0 { Some(choices) } else { None }
}

/// The outermost type in `ty` that `value` fits, and the value in that type's form.
///
/// An option does not count, since TOML has no null: a choice is of the value that the option may hold.
fn fit_outermost(ty: &Type, value: &Value) -> Option<(Type, Value)> {
    if !matches!(ty, Type::Option(_))
        && let Ok(fitted) = ty.read("", value.clone())
    {
        return Some((ty.clone(), fitted));
    }
    ty.parts().iter().find_map(|part| fit_outermost(part, value))
}

fn read_length(item: Item, ty: &Type) -> Option<(usize, usize)> {
    if matches!(ty, Type::F64 | Type::I64 | Type::Bool) {
        return item.fault(format!("`length` is for lists and strings, not {ty}; use `range`"));
    }
    let ends = item.each(|end| end.integer(0, Domain::MAX_LENGTH as u64))?;
    match ends[..] {
        [fewest, most] if fewest <= most => Some((fewest as usize, most as usize)),
        _ => item.fault("write `length` as [fewest, most]"),
    }
}

/// Reads `sorted` or `unique`.
fn read_flag_of_a_list(item: Item, ty: &Type) -> Option<bool> {
    let held = if let Type::Option(inner) = ty { inner } else { ty };
    if !matches!(held, Type::List(_) | Type::Set(_) | Type::Json | Type::Python) {
        let key = item.key;
        return item.fault(format!("`{key}` is for lists, not {ty}; use `items` or `requires`"));
    }
    item.flag()
}

fn read_pattern(item: Item, ty: &Type) -> Option<Pattern> {
    if ![Type::String, Type::Json, Type::Python].iter().any(|it| ty.contains(it)) {
        return item.fault(format!("`pattern` is for strings, and {ty} has none; use `requires`"));
    }
    match Pattern::new(&item.text()?) {
        Ok(pattern) => Some(pattern),
        Err(why) => item.fault(format!(
            "`pattern` cannot be read: {why}. Mend it, or use Python's `re` in `requires`"
        )),
    }
}

fn read_items(item: Item, ty: &Type) -> Option<Vec<Domain>> {
    // An option's `items` are those of the value that it may hold.
    let parts = if let Type::Option(inner) = ty { inner.parts() } else { ty.parts() };
    let tables = item.array()?;
    if tables.len() != parts.len() {
        let wanted = text::count(parts.len(), "table");
        return item.fault(format!("`items` needs {wanted} for {ty}, one for each type inside it"));
    }
    let mut domains = Vec::new();
    for (table, part) in tables.into_iter().zip(parts) {
        domains.push(Domain::read(table.table(&Domain::KEYS)?, part));
    }
    Some(domains)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::toml_file::parse_for_test;

    fn domain(ty: &str, keys: &str) -> Result<Domain, String> {
        parse_for_test(keys, |table| Some(Domain::read(table, &ty.parse().unwrap())))
    }

    #[test]
    fn the_ends_of_a_range_have_the_type_of_the_numbers() {
        let integers = domain("list<i64>", "range = [0, 5]").unwrap();
        assert_eq!(integers.range, Some((Value::Int(0), Value::Int(5))));
        let mixed = domain("tuple<i64, f64>", "range = [5, 5]").unwrap();
        assert_eq!(mixed.range, Some((Value::Float(5.0), Value::Float(5.0))));
    }

    #[test]
    fn a_choice_is_for_the_outermost_type_that_it_fits() {
        let choices = domain("list<i64>", "choices = [[1], 2]").unwrap().choices;
        let list = Type::List(Box::new(Type::I64));
        assert_eq!(choices, [(list, Value::List(vec![Value::Int(1)])), (Type::I64, Value::Int(2))]);
    }

    #[test]
    fn items_reach_through_an_option() {
        let read = domain("option<tuple<bool, string>>", "items = [{}, { length = [1, 2] }]");
        let second = Domain { length: Some((1, 2)), ..Domain::default() };
        assert_eq!(read.unwrap().items, [Domain::default(), second]);
    }

    #[test]
    fn a_domain_that_cannot_be_drawn_from_is_a_fault() {
        for (ty, keys, fault) in [
            ("string", "range = [0, 1]", "`range` is for numbers"),
            ("f64", "range = [2, 1]", "the lower one first"),
            ("f64", "range = [0, inf]", "two finite ends"),
            ("i64", "range = [0.5, 1]", "write it as [lowest, highest]"),
            ("i64", "choices = []", "`choices` is empty"),
            ("i64", "choices = ['a']", "the choice \"a\" is not of type i64"),
            ("bool", "length = [0, 1]", "`length` is for lists and strings"),
            ("string", "length = [2, 1]", "write `length` as [fewest, most]"),
            ("tuple<i64, i64>", "items = [{}]", "`items` needs 2 tables"),
        ] {
            let report = domain(ty, keys).unwrap_err();
            assert!(report.contains(fault), "{report}");
        }
    }
}
