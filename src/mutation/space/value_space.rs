//! The values that one argument, or one part of an argument, may have.
//!
//! `infer.rs` makes a space, `draw.rs` draws from it, `vary.rs` changes one of its values a little, and
//! `simplify.rs` steps towards its simpler values.

use crate::suite::Pattern;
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
    Text(TextShape),
    List(ListShape),
    /// A fixed number of parts, which are gathered as a list or as Python's tuple.
    Tuple(Collection, Vec<ValueSpace>),
    Option(Box<ValueSpace>),
    /// Values of several kinds, inside a `json` or a `python` value.
    Either(Vec<(ValueKind, ValueSpace)>),
    /// Values like the examples, with other numbers in them.
    Json {
        examples: Vec<Value>,
        numbers: ClosedRange<f64>,
    },
    /// Values of the type `python`, each of which holds a value of this space.
    Python(Box<ValueSpace>),
}

/// The kinds of `json` or `python` value that have a space of their own.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    Bool,
    Int,
    Float,
    Text,
    Container(Collection),
}

impl ValueKind {
    pub fn of(value: &Value) -> Option<ValueKind> {
        Some(match value {
            Value::Bool(_) => ValueKind::Bool,
            Value::Int(n) if i64::try_from(*n).is_ok() => ValueKind::Int,
            Value::Float(_) => ValueKind::Float,
            Value::Str(_) => ValueKind::Text,
            Value::List(_) => ValueKind::Container(Collection::List),
            Value::Tuple(_) => ValueKind::Container(Collection::Tuple),
            Value::Set(_) => ValueKind::Container(Collection::Set),
            Value::Dict(_) => ValueKind::Container(Collection::Map),
            Value::Map(_) => ValueKind::Container(Collection::MapOfStrings),
            _ => return None,
        })
    }
}

#[derive(Clone)]
pub struct TextShape {
    /// A character that is here several times is drawn more often.
    pub alphabet: Vec<char>,
    /// Parts of the alphabet. If there are any, each text is drawn from one of them.
    pub styles: Vec<Vec<char>>,
    pub length: ClosedRange<usize>,
    /// Words to make sentences of.
    pub words: Vec<String>,
    pub pattern: Option<Pattern>,
    /// No space is first, last or beside another.
    pub has_tidy_spaces: bool,
}

/// The shape of a list, a set or a map. A map's items are pairs of a key and a value.
pub struct ListShape {
    pub collection: Collection,
    pub item: Box<ValueSpace>,
    pub length: ClosedRange<usize>,
    pub sorted: bool,
    /// No item is there twice. A set's items and a map's keys never are, whatever this says.
    pub unique: bool,
}

/// What items are gathered into.
#[derive(Clone, Copy, PartialEq)]
pub enum Collection {
    List,
    /// Python's tuple, inside a value of the type `python`.
    Tuple,
    Set,
    Map,
    MapOfStrings,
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

impl Collection {
    pub fn gather(self, items: Vec<Value>) -> Value {
        let pairs = items.iter().map(|pair| (pair.items()[0].clone(), pair.items()[1].clone()));
        match self {
            Collection::List => Value::List(items),
            Collection::Tuple => Value::Tuple(items),
            Collection::Set => Value::Set(items),
            Collection::Map => Value::Dict(pairs.collect()),
            Collection::MapOfStrings => Value::with_string_keys(pairs.collect()),
        }
    }

    /// Whether the order of the items is part of the value.
    pub fn is_a_sequence(self) -> bool {
        matches!(self, Collection::List | Collection::Tuple)
    }
}

impl ListShape {
    pub fn is_a_map(&self) -> bool {
        matches!(self.collection, Collection::Map | Collection::MapOfStrings)
    }

    /// What no two items may share, if there is such a thing: a map's key, or else the whole item.
    pub fn identity<'a>(&self, item: &'a Value) -> Option<&'a Value> {
        match self.collection {
            Collection::Map | Collection::MapOfStrings => item.items().first(),
            Collection::List | Collection::Tuple if !self.unique => None,
            Collection::List | Collection::Tuple | Collection::Set => Some(item),
        }
    }

    /// The value that these items make, once any repeats are dropped and they are sorted, as need be.
    pub fn gather(&self, mut items: Vec<Value>) -> Value {
        let firsts =
            Equality::Python.first_places(items.iter().filter_map(|item| self.identity(item)));
        let mut are_first = firsts.into_iter().enumerate().map(|(place, first)| place == first);
        items.retain(|_| are_first.next().unwrap_or(true));
        if self.sorted {
            items.sort_by(|a, b| Equality::Plain.order(a, b));
        }
        self.collection.gather(items)
    }
}

impl ValueSpace {
    pub fn of_shape(shape: ValueShape) -> ValueSpace {
        ValueSpace { choices: Vec::new(), shape }
    }

    pub fn of_choices(choices: Vec<Value>) -> ValueSpace {
        ValueSpace { choices, shape: ValueShape::OnlyChoices }
    }

    pub fn is_number(&self) -> bool {
        matches!(self.shape, ValueShape::Float(_) | ValueShape::Int(_))
    }

    /// The space of what a value of the type `python` holds. Any other space is its own.
    pub fn unwrapped(&self) -> &ValueSpace {
        if let ValueShape::Python(inner) = &self.shape { inner } else { self }
    }

    /// The opposite of [`Value::unwrapped`], for a value of this space.
    pub fn wrap(&self, value: Value) -> Value {
        if matches!(self.shape, ValueShape::Python(_)) {
            Value::Python(Box::new(value))
        } else {
            value
        }
    }

    /// The shape of a list, a set or a map, if that is what this space has.
    pub fn list(&self) -> Option<&ListShape> {
        if let ValueShape::List(list) = &self.unwrapped().shape { Some(list) } else { None }
    }

    /// The lengths of a list, a set, a map or a text.
    pub fn lengths(&self) -> Option<ClosedRange<usize>> {
        if let ValueShape::Text(text) = &self.unwrapped().shape {
            return Some(text.length);
        }
        Some(self.list()?.length)
    }

    /// Whether a number or a text is in this space. No other value is taken to be.
    pub fn has_scalar(&self, value: &Value) -> bool {
        self.choices.contains(value)
            || match (&self.shape, value) {
                (ValueShape::Float(range), &Value::Float(x)) => range.contains(x),
                (ValueShape::Int(range), &Value::Int(n)) => range.contains(n),
                (ValueShape::Text(text), Value::Str(own)) => text.has(own),
                (ValueShape::Either(kinds), _) => kinds.iter().any(|(_, it)| it.has_scalar(value)),
                _ => false,
            }
    }
}

impl TextShape {
    pub fn has(&self, text: &str) -> bool {
        let fits = match &self.pattern {
            Some(pattern) => pattern.matches(text),
            None => text.chars().all(|character| self.alphabet.contains(&character)),
        };
        fits && self.length.contains(text.chars().count())
            && (!self.has_tidy_spaces || has_tidy_spaces(text))
    }
}

/// Whether no space is first, last or beside another.
pub fn has_tidy_spaces(text: &str) -> bool {
    !text.starts_with(' ') && !text.ends_with(' ') && !text.contains("  ")
}
