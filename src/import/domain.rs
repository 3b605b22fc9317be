//! Proposing a domain for an argument, from the values that the fixtures give it.

use std::collections::BTreeSet;

use crate::suite::Domain;
use crate::value::{Type, Value};

/// The most distinct strings that are taken for choices. More than this are free text.
const MAX_CHOICES: usize = 12;

/// The narrowest domain that holds these values, which must conform to `ty`.
pub fn propose(ty: &Type, mut values: Vec<&Value>) -> Domain {
    values.retain(|value| **value != Value::Null);
    match ty {
        Type::F64 | Type::I64 => Domain { range: range_of(&values), ..Domain::default() },
        Type::String => of_strings(&values),
        Type::Bool | Type::Json | Type::Set(_) | Type::Map(_) | Type::Python => Domain::default(),
        Type::Option(inner) => propose(inner, values),
        Type::List(item) => of_lists(item, &values),
        Type::Tuple(parts) => of_tuples(parts, &values),
    }
}

/// The lowest and the highest of the finite numbers, if there are any.
fn range_of(numbers: &[&Value]) -> Option<(Value, Value)> {
    let mut finite = Vec::new();
    for &number in numbers {
        if let Some(float) = number.as_f64()
            && float.is_finite()
        {
            finite.push((float, number));
        }
    }
    let &(_, lowest) = finite.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let &(_, highest) = finite.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((lowest.clone(), highest.clone()))
}

/// The least and the greatest of the lengths, cut to what a contract allows.
fn span_of(lengths: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let lengths: BTreeSet<usize> = lengths.map(|length| length.min(Domain::MAX_LENGTH)).collect();
    Some((*lengths.first()?, *lengths.last()?))
}

/// A few strings that are each used twice or more, on average, are choices. Others give a length.
fn of_strings(strings: &[&Value]) -> Domain {
    let mut distinct = BTreeSet::new();
    for string in strings {
        if let Value::Str(text) = string {
            distinct.insert(text);
        }
    }
    let mut domain = Domain::default();
    if distinct.len() > MAX_CHOICES.min(strings.len() / 2) {
        domain.length = span_of(distinct.iter().map(|text| text.chars().count()));
    } else {
        for text in distinct {
            domain.choices.push((Type::String, Value::Str(text.clone())));
        }
    }
    domain
}

fn of_lists(item_type: &Type, lists: &[&Value]) -> Domain {
    let length = span_of(lists.iter().map(|list| list.items().len()));
    let item_domain = propose(item_type, lists.iter().flat_map(|list| list.items()).collect());
    if matches!(item_type, Type::F64 | Type::I64) {
        // `range` reaches every number in the argument, so numbers need no table of their own.
        return Domain { length, ..item_domain };
    }
    Domain { length, ..with_items(vec![item_domain]) }
}

fn of_tuples(part_types: &[Type], tuples: &[&Value]) -> Domain {
    let mut items = Vec::new();
    for (index, part_type) in part_types.iter().enumerate() {
        let column = tuples.iter().filter_map(|tuple| tuple.items().get(index)).collect();
        items.push(propose(part_type, column));
    }
    with_items(items)
}

/// A domain with these `items`, or with none if none of them says anything.
fn with_items(items: Vec<Domain>) -> Domain {
    if items.iter().all(|item| *item == Domain::default()) {
        return Domain::default();
    }
    Domain { items, ..Domain::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The domain for the values in a JSON array.
    fn proposed(ty: &str, values: &str) -> Domain {
        let values: Value = serde_json::from_str(values).unwrap();
        propose(&ty.parse().unwrap(), values.items().iter().collect())
    }

    #[test]
    fn a_list_of_numbers_has_a_length_and_a_range() {
        let range = Some((Value::Int(-2), Value::Int(7)));
        assert_eq!(
            proposed("option<list<i64>>", "[[7], null, [0, -2, 3]]"),
            Domain { length: Some((1, 3)), range, ..Domain::default() }
        );
    }

    #[test]
    fn strings_are_choices_only_if_they_repeat() {
        assert_eq!(proposed("string", r#"["up", "down", "up", "up"]"#).choices.len(), 2);
        assert_eq!(
            proposed("string", r#"["é", "down", "é"]"#),
            Domain { length: Some((1, 4)), ..Domain::default() }
        );
    }

    #[test]
    fn a_tuple_has_items_only_if_one_of_them_says_something() {
        assert_eq!(proposed("tuple<bool, json>", "[[true, 1]]"), Domain::default());
        assert_eq!(proposed("tuple<bool, i64>", "[[true, 1]]").items.len(), 2);
    }
}
