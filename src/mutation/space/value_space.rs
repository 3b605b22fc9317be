//! The values that one argument, or one part of an argument, may have.
//!
//! `infer.rs` makes a space, `draw.rs` draws from it, and `simplify.rs` steps towards its simpler values.

use crate::value::{Equality, Value};

/// The values of one argument, or of one part of it: the choices, and whatever has the shape.
pub struct ValueSpace {
    /// Values that are drawn as they are.
    pub choices: Vec<Value>,
    pub shape: ValueShape,
}

/// The values of a space beyond its choices.
pub enum ValueShape {
    /// There are none.
    OnlyChoices,
    Float(ClosedRange<f64>),
    Int(ClosedRange<i128>),
    Text {
        /// A character that is here several times is drawn more often.
        alphabet: Vec<char>,
        length: ClosedRange<usize>,
    },
    List(ListShape),
    Tuple(Vec<ValueSpace>),
    Option(Box<ValueSpace>),
    /// Values like the examples, with other numbers in them.
    Json {
        examples: Vec<Value>,
        numbers: ClosedRange<f64>,
    },
}

/// The shape of a list, a set or a map. A map's items are pairs of a key and a value.
pub struct ListShape {
    pub collection: Collection,
    pub item: Box<ValueSpace>,
    pub length: ClosedRange<usize>,
    /// The items are numbers in rising order.
    pub sorted: bool,
    /// The items are lists of one length.
    pub rectangular: bool,
}

/// What the items of a [`ListShape`] are gathered into.
#[derive(Clone, Copy, PartialEq)]
pub enum Collection {
    List,
    Set,
    Map,
    MapOfStrings,
}

impl Collection {
    /// Whether `item` may follow the `earlier` ones: a set has no item twice, and a map no key.
    pub fn can_add(self, earlier: &[Value], item: &Value) -> bool {
        match self {
            Collection::List => true,
            Collection::Set => !earlier.iter().any(|other| are_the_same(other, item)),
            Collection::Map | Collection::MapOfStrings => {
                !earlier.iter().any(|other| are_the_same(&other.items()[0], &item.items()[0]))
            }
        }
    }

    pub fn gather(self, items: Vec<Value>) -> Value {
        let pairs = items.iter().map(|pair| (pair.items()[0].clone(), pair.items()[1].clone()));
        match self {
            Collection::List => Value::List(items),
            Collection::Set => Value::Set(items),
            Collection::Map => Value::Dict(pairs.collect()),
            Collection::MapOfStrings => Value::with_string_keys(pairs.collect()),
        }
    }
}

fn are_the_same(one: &Value, other: &Value) -> bool {
    Equality::Plain.sorted(one.clone()) == Equality::Plain.sorted(other.clone())
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosedRange<T> {
    pub low: T,
    pub high: T,
}

impl<T: PartialOrd> ClosedRange<T> {
    pub fn contains(self, number: T) -> bool {
        self.low <= number && number <= self.high
    }
}

impl ValueSpace {
    pub fn is_number(&self) -> bool {
        matches!(self.shape, ValueShape::Float(_) | ValueShape::Int(_))
    }

    /// Adds the reference's own strings to the choices of free text, each also with a letter after
    /// it and before it. No random draw would ever spell one.
    pub fn suggest_strings(&mut self, strings: &[String]) {
        match &mut self.shape {
            ValueShape::Text { length, .. } => {
                for string in strings {
                    for text in [string.clone(), format!("{string}a"), format!("a{string}")] {
                        if length.contains(text.chars().count()) {
                            self.choices.push(Value::Str(text));
                        }
                    }
                }
            }
            ValueShape::List(list) => list.item.suggest_strings(strings),
            ValueShape::Option(inner) => inner.suggest_strings(strings),
            ValueShape::Tuple(parts) => {
                for part in parts {
                    part.suggest_strings(strings);
                }
            }
            ValueShape::OnlyChoices
            | ValueShape::Float(_)
            | ValueShape::Int(_)
            | ValueShape::Json { .. } => {}
        }
    }
}
