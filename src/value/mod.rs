//! Values, and the types that a contract gives them.

mod conform;
mod json;
mod signature;
mod types;

pub use signature::{Field, Returns, Signature};
pub use types::Type;

/// The most values that one result may hold, counting every item of every list.
pub const MAX_VALUES: usize = 2_000_000;
/// The most bytes that one result may take on the result channel.
pub const MAX_BYTES: usize = 32 << 20;
/// How deep the lists and objects of a value may nest.
pub const MAX_DEPTH: usize = 100;

/// An argument or a result. A tuple and named results are lists; an absent option is null.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    /// Wider than `i64`, because a `json` value may hold any 64-bit integer, signed or not.
    Int(i128),
    Float(f64),
    Str(String),
    List(Vec<Value>),
    /// A JSON object, in the order that it was written.
    Map(Vec<(String, Value)>),
    /// Something that a solver gave and that is no value, in words. It equals nothing.
    Unfit(String),
}

impl Value {
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Int(n) => Some(*n as f64),
            Value::Float(x) => Some(*x),
            _ => None,
        }
    }

    /// The items of a list; none for any other value.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Counts this value and all that it holds, and the bytes of their text.
    pub fn size(&self) -> (usize, usize) {
        let add = |a: (usize, usize), b: (usize, usize)| (a.0 + b.0, a.1 + b.1);
        match self {
            Value::Str(text) | Value::Unfit(text) => (1, text.len()),
            Value::List(items) => items.iter().map(Value::size).fold((1, 0), add),
            Value::Map(entries) => entries
                .iter()
                .map(|(key, value)| add((1, key.len()), value.size()))
                .fold((1, 0), add),
            _ => (1, 0),
        }
    }

    pub fn depth(&self) -> usize {
        match self {
            Value::List(items) => 1 + items.iter().map(Value::depth).max().unwrap_or(0),
            Value::Map(entries) => 1 + entries.iter().map(|(_, v)| v.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }
}

/// The integer that a float is exactly, if there is one.
pub fn whole(x: f64) -> Option<i128> {
    (x.fract() == 0.0 && x.abs() < 1e38).then_some(x as i128)
}
