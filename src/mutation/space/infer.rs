//! Working out an argument's space from its type, its domain in the contract, and examples of it.
//!
//! Where the contract gives no domain, the examples stand in for it: a wider guess could break a
//! precondition that only the statement mentions.

use super::value_space::{ClosedRange, Collection, ListShape, ValueShape, ValueSpace};
use crate::suite::Domain;
use crate::value::{Type, Value};

// What is drawn from where there is neither a domain nor an example.
const DEFAULT_FLOATS: ClosedRange<f64> = ClosedRange { low: -10.0, high: 10.0 };
const DEFAULT_INTEGERS: ClosedRange<f64> = ClosedRange { low: 0.0, high: 20.0 };
const DEFAULT_LENGTH: ClosedRange<usize> = ClosedRange { low: 0, high: 8 };
const DEFAULT_ALPHABET: &str = "aabcdeXYZ  019,.-é";

/// How many pairs of neighbouring items must bear a pattern out, for it not to be chance.
const PAIRS_FOR_A_PATTERN: usize = 8;
/// Strings that the examples use this many times each, on average, are the names of modes.
const USES_OF_A_MODE: usize = 3;

impl ValueSpace {
    /// The space of a value of this type. `examples` are values that can be taken as valid.
    pub fn of(ty: &Type, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        let own_choices = domain.choices.iter().filter(|(fitted, _)| fitted == ty);
        let choices: Vec<Value> = own_choices.map(|(_, value)| value.clone()).collect();
        if !choices.is_empty() && !allows_more_than_choices(ty, domain) {
            return ValueSpace { choices, shape: ValueShape::OnlyChoices };
        }
        let shape = match ty {
            Type::F64 => ValueShape::Float(number_range(domain, examples, DEFAULT_FLOATS)),
            Type::I64 => ValueShape::Int(integer_range(domain, examples)),
            Type::Bool => return booleans(),
            Type::String => return text_space(domain, examples),
            Type::Json => ValueShape::Json {
                examples: examples.iter().copied().cloned().collect(),
                numbers: number_range(domain, examples, DEFAULT_FLOATS),
            },
            Type::Option(inner) => return option_space(inner, domain, examples),
            Type::Tuple(parts) => tuple_shape(parts, domain, examples),
            Type::List(item) => ValueShape::List(list_shape(item, domain, examples)),
            Type::Set(item) => ValueShape::List(ListShape {
                collection: Collection::Set,
                ..list_shape(item, domain, examples)
            }),
            Type::Map(parts) => ValueShape::List(map_shape(parts, domain, examples)),
            Type::Python => ValueShape::Json {
                examples: python_examples(examples),
                numbers: number_range(domain, examples, DEFAULT_FLOATS),
            },
        };
        ValueSpace { choices, shape }
    }
}

/// Whether a domain that lists choices allows other values too.
fn allows_more_than_choices(ty: &Type, domain: &Domain) -> bool {
    let has_range = domain.range.is_some() && matches!(ty, Type::F64 | Type::I64);
    has_range || domain.length.is_some() || matches!(ty, Type::Option(_))
}

/// The domain's range, or else from the least to the greatest number in the examples.
fn number_range(
    domain: &Domain,
    examples: &[&Value],
    default: ClosedRange<f64>,
) -> ClosedRange<f64> {
    let ends = match &domain.range {
        Some((low, high)) => low.as_f64().zip(high.as_f64()),
        None => {
            let numbers: Vec<f64> = examples.iter().flat_map(|value| numbers_in(value)).collect();
            let least = numbers.iter().copied().reduce(f64::min);
            least.zip(numbers.iter().copied().reduce(f64::max))
        }
    };
    match ends {
        Some((low, high)) => ClosedRange { low, high },
        None => default,
    }
}

fn integer_range(domain: &Domain, examples: &[&Value]) -> ClosedRange<i128> {
    if let Some((Value::Int(low), Value::Int(high))) = domain.range {
        return ClosedRange { low, high };
    }
    let ClosedRange { low, high } = number_range(domain, examples, DEFAULT_INTEGERS);
    ClosedRange { low: i128::from(low.ceil() as i64), high: i128::from(high as i64) }
}

/// The domain's length, or else from the least to the greatest of the examples' lengths.
fn length_range(domain: &Domain, lengths: &[usize]) -> ClosedRange<usize> {
    if let Some((low, high)) = domain.length {
        return ClosedRange { low, high };
    }
    match (lengths.iter().min(), lengths.iter().max()) {
        (Some(&low), Some(&high)) => ClosedRange { low, high },
        _ => DEFAULT_LENGTH,
    }
}

/// Every finite number in a value.
fn numbers_in(value: &Value) -> Vec<f64> {
    match value {
        Value::Int(n) => vec![*n as f64],
        Value::Float(x) if x.is_finite() => vec![*x],
        _ => value.children().flat_map(numbers_in).collect(),
    }
}

/// The examples of a value of the type `python`. With none to go by, only `None` is drawn.
fn python_examples(examples: &[&Value]) -> Vec<Value> {
    if examples.is_empty() {
        return vec![Value::Python(Box::new(Value::Null))];
    }
    examples.iter().copied().cloned().collect()
}

fn booleans() -> ValueSpace {
    let choices = vec![Value::Bool(false), Value::Bool(true)];
    ValueSpace { choices, shape: ValueShape::OnlyChoices }
}

/// The examples' own strings, and other text of their characters unless they are the names of modes.
fn text_space(domain: &Domain, examples: &[&Value]) -> ValueSpace {
    let mut words: Vec<&str> = examples.iter().map(|value| text_of(value)).collect();
    words.sort_unstable();
    words.dedup();
    let lengths: Vec<usize> = words.iter().map(|word| word.chars().count()).collect();
    let length = length_range(domain, &lengths);
    let fitting = words.iter().filter(|word| length.contains(word.chars().count()));
    let choices = fitting.map(|&word| Value::Str(word.to_owned())).collect();

    let are_modes = !words.is_empty() && words.len() * USES_OF_A_MODE <= examples.len();
    if are_modes && domain.length.is_none() {
        return ValueSpace { choices, shape: ValueShape::OnlyChoices };
    }
    let mut alphabet: Vec<char> = words.concat().chars().collect();
    if alphabet.is_empty() {
        alphabet = DEFAULT_ALPHABET.chars().collect();
    }
    ValueSpace { choices, shape: ValueShape::Text { alphabet, length } }
}

fn text_of(value: &Value) -> &str {
    if let Value::Str(text) = value { text } else { "" }
}

fn option_space(inner: &Type, domain: &Domain, examples: &[&Value]) -> ValueSpace {
    let mut present = examples.to_vec();
    present.retain(|value| **value != Value::Null);
    let inner = ValueSpace::of(inner, domain, &present);
    ValueSpace { choices: Vec::new(), shape: ValueShape::Option(Box::new(inner)) }
}

fn tuple_shape(parts: &[Type], domain: &Domain, examples: &[&Value]) -> ValueShape {
    let mut spaces = Vec::new();
    for (index, ty) in parts.iter().enumerate() {
        let of_part: Vec<&Value> = examples.iter().map(|tuple| &tuple.items()[index]).collect();
        spaces.push(ValueSpace::of(ty, &domain_of_part(domain, index), &of_part));
    }
    ValueShape::Tuple(spaces)
}

fn list_shape(item: &Type, domain: &Domain, examples: &[&Value]) -> ListShape {
    let items: Vec<&Value> = examples.iter().flat_map(|list| list.items()).collect();
    let lengths: Vec<usize> = examples.iter().map(|list| list.items().len()).collect();
    ListShape {
        collection: Collection::List,
        item: Box::new(ValueSpace::of(item, &domain_of_part(domain, 0), &items)),
        length: length_range(domain, &lengths),
        sorted: neighbours_always(examples, are_in_order),
        rectangular: matches!(item, Type::List(_)) && neighbours_always(examples, have_one_length),
    }
}

/// A map as a list of pairs. Its domain's `items` are for the keys and for the values.
fn map_shape(parts: &[Type; 2], domain: &Domain, examples: &[&Value]) -> ListShape {
    let lists: Vec<Value> =
        examples.iter().map(|map| Value::List(map.lowered_items().into_owned())).collect();
    let of_pairs =
        Domain { items: vec![Domain { length: None, ..domain.clone() }], ..domain.clone() };
    let pairs = list_shape(&Type::Tuple(parts.to_vec()), &of_pairs, &Vec::from_iter(&lists));
    let collection =
        if parts[0] == Type::String { Collection::MapOfStrings } else { Collection::Map };
    ListShape { collection, ..pairs }
}

/// The domain of a tuple's part, or of a list's items. The range and the choices of the whole apply
/// to a part, unless the part has a domain of its own.
fn domain_of_part(whole: &Domain, index: usize) -> Domain {
    match whole.items.get(index) {
        Some(own) if *own != Domain::default() => own.clone(),
        _ => Domain { length: None, items: Vec::new(), ..whole.clone() },
    }
}

/// Whether a pattern holds of all neighbouring items in these lists, and of enough of them.
fn neighbours_always(lists: &[&Value], holds: fn(&Value, &Value) -> bool) -> bool {
    let pairs: Vec<&[Value]> = lists.iter().flat_map(|list| list.items().windows(2)).collect();
    pairs.len() >= PAIRS_FOR_A_PATTERN && pairs.iter().all(|pair| holds(&pair[0], &pair[1]))
}

fn are_in_order(first: &Value, second: &Value) -> bool {
    match (first.as_f64(), second.as_f64()) {
        (Some(first), Some(second)) => first <= second,
        _ => false,
    }
}

fn have_one_length(first: &Value, second: &Value) -> bool {
    first.items().len() == second.items().len()
}
