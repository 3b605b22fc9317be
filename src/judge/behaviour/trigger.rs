//! Finding a trigger: something that is true of the arguments wherever code fails in one way, and
//! nowhere else.

use std::collections::HashSet;

use super::trial::Trial;
use crate::text;
use crate::value::{Field, Value};

/// The most characters of a value that a trigger may quote.
const VALUE_WIDTH: usize = 24;
/// How many fixtures must fail, and how many must not, before an arbitrary trigger is named. One
/// fixture's argument is often the largest, or unlike any other, by chance.
const FEWEST_ON_A_SIDE: usize = 2;
/// How many pairs of a failing fixture and another an arbitrary trigger must tell apart. Among so many
/// triggers, one fits any few.
const FEWEST_PAIRS: usize = 12;

/// Something that one argument may be, in the words that follow its name.
struct Property {
    words: &'static str,
    holds: fn(&Value) -> bool,
}

/// The properties that most often set off a mistake, which are named on any evidence.
const EDGES: [Property; 9] = [
    Property { words: "is None", holds: |value| *value == Value::Null },
    Property { words: "is empty", holds: |value| length(value) == Some(0) },
    Property { words: "is 0", holds: |value| value.as_f64() == Some(0.0) },
    Property { words: "is negative", holds: is_negative },
    Property { words: "is true", holds: |value| *value == Value::Bool(true) },
    Property { words: "is false", holds: |value| *value == Value::Bool(false) },
    Property { words: "has one item", holds: |value| value.items().len() == 1 },
    Property { words: "is not empty", holds: |value| length(value).is_some_and(|n| n > 0) },
    Property { words: "is not 0", holds: |value| value.as_f64().is_some_and(|x| x != 0.0) },
];

/// Properties that are tried only if no edge and no comparison fits.
const PATTERNS: [Property; 8] = [
    Property { words: "is positive", holds: |value| value.as_f64().is_some_and(|x| x > 0.0) },
    Property { words: "is 0 or less", holds: |value| value.as_f64().is_some_and(|x| x <= 0.0) },
    Property { words: "has a repeated item", holds: has_a_repeated_item },
    Property { words: "has a negative item", holds: |value| value.items().iter().any(is_negative) },
    Property { words: "has only negative items", holds: has_only_negative_items },
    Property { words: "is odd", holds: |value| matches!(value, Value::Int(n) if n % 2 != 0) },
    Property { words: "is even", holds: |value| matches!(value, Value::Int(n) if n % 2 == 0) },
    Property {
        words: "has an even length",
        holds: |value| length(value).is_some_and(|n| n % 2 == 0),
    },
];

/// How one number may stand to another.
struct Comparison {
    words: &'static str,
    holds: fn(&f64, &f64) -> bool,
}

const EQUALITY: Comparison = Comparison { words: "equals", holds: f64::eq };

const INEQUALITIES: [Comparison; 4] = [
    Comparison { words: "is over", holds: f64::gt },
    Comparison { words: "is under", holds: f64::lt },
    Comparison { words: "is at least", holds: f64::ge },
    Comparison { words: "is at most", holds: f64::le },
];

/// How one argument may stand to the items of another.
struct ItemRelation {
    words: &'static str,
    holds: fn(&Value, &[Value]) -> bool,
}

const ITEM_RELATIONS: [ItemRelation; 4] = [
    ItemRelation { words: "is in", holds: |value, items| items.contains(value) },
    ItemRelation { words: "is not in", holds: |value, items| !items.contains(value) },
    ItemRelation {
        words: "is over every item of",
        holds: |value, items| items.iter().all(|item| is_less(item, value)),
    },
    ItemRelation {
        words: "is under every item of",
        holds: |value, items| items.iter().all(|item| is_less(value, item)),
    },
];

/// A number that the arguments have: an argument itself, or its length.
struct Quantity {
    words: String,
    /// The argument's place among the arguments.
    place: usize,
    is_length: bool,
}

impl Quantity {
    fn of(&self, args: &[Value]) -> Option<f64> {
        let value = args[self.place].unwrapped();
        if self.is_length { length(value).map(|n| n as f64) } else { value.as_f64() }
    }
}

/// The trials that a trigger must tell apart.
struct Search<'a> {
    fields: &'a [Field],
    failed: &'a [&'a Trial<'a>],
    others: &'a [&'a Trial<'a>],
}

/// The simplest trigger that holds in every trial of `failed` and in none of `others`, in words such
/// as "`k` equals len(`a`)". Neither list may be empty.
pub fn find(fields: &[Field], failed: &[&Trial], others: &[&Trial]) -> Option<String> {
    let search = Search { fields, failed, others };
    let edge = search.property(&EDGES);
    let is_evidence_enough = failed.len().min(others.len()) >= FEWEST_ON_A_SIDE
        && failed.len() * others.len() >= FEWEST_PAIRS;
    if edge.is_some() || !is_evidence_enough {
        return edge;
    }
    search
        .comparison(&[EQUALITY])
        .or_else(|| search.item_relation())
        .or_else(|| search.property(&PATTERNS))
        .or_else(|| search.comparison(&INEQUALITIES))
        .or_else(|| search.single_value())
        .or_else(|| search.bound())
}

impl Search<'_> {
    /// Whether a test of the arguments holds in every failed trial, and in no other.
    fn is_trigger(&self, holds: impl Fn(&[Value]) -> bool) -> bool {
        self.failed.iter().all(|trial| holds(&trial.fixture.args))
            && !self.others.iter().any(|trial| holds(&trial.fixture.args))
    }

    fn property(&self, properties: &[Property]) -> Option<String> {
        for property in properties {
            for (place, field) in self.fields.iter().enumerate() {
                if self.is_trigger(|args| (property.holds)(args[place].unwrapped())) {
                    return Some(format!("`{}` {}", field.name, property.words));
                }
            }
        }
        None
    }

    /// A trigger that compares two arguments, or their lengths.
    fn comparison(&self, comparisons: &[Comparison]) -> Option<String> {
        let quantities = self.quantities();
        for comparison in comparisons {
            for (index, left) in quantities.iter().enumerate() {
                for right in &quantities[index + 1..] {
                    if self.is_trigger(|args| match (left.of(args), right.of(args)) {
                        (Some(left), Some(right)) => (comparison.holds)(&left, &right),
                        _ => false,
                    }) {
                        return Some(format!(
                            "{} {} {}",
                            left.words, comparison.words, right.words
                        ));
                    }
                }
            }
        }
        None
    }

    /// A trigger that says how one argument stands to the items of another.
    fn item_relation(&self) -> Option<String> {
        for relation in &ITEM_RELATIONS {
            for (one, field) in self.fields.iter().enumerate() {
                for (list, list_field) in self.fields.iter().enumerate() {
                    if self.is_trigger(|args| match args[list].unwrapped() {
                        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                            one != list && (relation.holds)(args[one].unwrapped(), items)
                        }
                        _ => false,
                    }) {
                        let words = relation.words;
                        return Some(format!("`{}` {words} `{}`", field.name, list_field.name));
                    }
                }
            }
        }
        None
    }

    /// A trigger that gives an argument's value.
    fn single_value(&self) -> Option<String> {
        for (place, field) in self.fields.iter().enumerate() {
            let value = &self.failed[0].fixture.args[place];
            if self.is_trigger(|args| args[place] == *value)
                && value.to_string().len() <= VALUE_WIDTH
            {
                return Some(format!("`{}` is {value}", field.name));
            }
        }
        None
    }

    /// A trigger that says that a number is over or under all those of the other trials.
    fn bound(&self) -> Option<String> {
        for quantity in self.quantities() {
            let others = self.others.iter().filter_map(|trial| quantity.of(&trial.fixture.args));
            let Some(highest) = others.clone().reduce(f64::max) else { continue };
            let Some(lowest) = others.reduce(f64::min) else { continue };
            if self.is_trigger(|args| quantity.of(args).is_some_and(|x| x > highest)) {
                return Some(format!("{} is over {}", quantity.words, spelled(highest)));
            }
            if self.is_trigger(|args| quantity.of(args).is_some_and(|x| x < lowest)) {
                return Some(format!("{} is under {}", quantity.words, spelled(lowest)));
            }
        }
        None
    }

    /// The arguments that are numbers in the first failed trial, and then the lengths of the others.
    fn quantities(&self) -> Vec<Quantity> {
        let mut quantities = Vec::new();
        for is_length in [false, true] {
            for (place, Field { name, .. }) in self.fields.iter().enumerate() {
                let words = if is_length { format!("len(`{name}`)") } else { format!("`{name}`") };
                let quantity = Quantity { words, place, is_length };
                if quantity.of(&self.failed[0].fixture.args).is_some() {
                    quantities.push(quantity);
                }
            }
        }
        quantities
    }
}

/// A number with all its digits, since a rounded bound might not be true.
fn spelled(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        return text::number(number);
    }
    Value::Float(number).to_string()
}

/// How many items, characters or entries a value has. None if it is not of a kind that has any.
fn length(value: &Value) -> Option<usize> {
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => Some(items.len()),
        Value::Str(text) => Some(text.chars().count()),
        Value::Bytes(bytes) => Some(bytes.len()),
        Value::Map(entries) => Some(entries.len()),
        Value::Dict(entries) => Some(entries.len()),
        _ => None,
    }
}

fn is_less(left: &Value, right: &Value) -> bool {
    left.as_f64().zip(right.as_f64()).is_some_and(|(left, right)| left < right)
}

fn is_negative(value: &Value) -> bool {
    is_less(value, &Value::Int(0))
}

fn has_only_negative_items(value: &Value) -> bool {
    !value.items().is_empty() && value.items().iter().all(is_negative)
}

fn has_a_repeated_item(value: &Value) -> bool {
    let mut seen = HashSet::new();
    value.items().iter().any(|item| !seen.insert(item.to_string()))
}
