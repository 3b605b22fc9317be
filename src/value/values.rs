//! The value of an argument or a result, and the limits on its size.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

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
    /// An integer. It is wider than `i64`, because a `json` value may hold any 64-bit integer,
    /// signed or not.
    Int(i128),
    Float(f64),
    Str(String),
    List(Vec<Value>),
    /// A JSON object or a map whose keys are strings, in the order that it was written.
    Map(Vec<(String, Value)>),
    /// Any other map, as its keys and values.
    Dict(Vec<(Value, Value)>),
    /// Items whose order means nothing.
    Set(Vec<Value>),
    /// A value of the type `python`. Only inside one can a value be of the next four kinds, once it
    /// has been conformed to its type.
    Python(Box<Value>),
    /// Python's tuple, which equals no list.
    Tuple(Vec<Value>),
    Bytes(Vec<u8>),
    /// The real part, and then the imaginary one.
    Complex(f64, f64),
    /// An integer that is too large for [`Value::Int`].
    BigInt(Box<BigInt>),
    /// A description of something that a solver gave and that is no value. It equals nothing.
    Unfit(String),
}

/// How large a value is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ValueSize {
    /// The value itself and all that it holds. An object's key counts as one too.
    pub values: usize,
    /// The bytes of all its strings, keys, bytes and large integers.
    pub text_bytes: usize,
}

impl ValueSize {
    /// About how many bytes the value takes in the grader's memory.
    pub fn in_memory(self) -> usize {
        self.values * size_of::<Value>() + self.text_bytes
    }
}

impl Value {
    /// The value as a float, if it is a number.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Int(n) => Some(*n as f64),
            Value::BigInt(n) => n.to_f64(),
            Value::Float(x) => Some(*x),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Str(text) = self { Some(text) } else { None }
    }

    /// What a value of the type `python` holds. Any other value is itself.
    pub fn unwrapped(&self) -> &Value {
        if let Value::Python(inner) = self { inner } else { self }
    }

    /// An integer of any size, in its narrowest form.
    pub fn integer(n: BigInt) -> Value {
        match i128::try_from(&n) {
            Ok(narrow) => Value::Int(narrow),
            Err(_) => Value::BigInt(Box::new(n)),
        }
    }

    /// The items of a list, a tuple or a set. Any other value has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => items,
            _ => &[],
        }
    }

    /// The items as the C ABI has them: those of a map are pairs of a key and a value.
    pub fn lowered_items(&self) -> Cow<'_, [Value]> {
        if !matches!(self, Value::Map(_) | Value::Dict(_)) {
            return Cow::Borrowed(self.items());
        }
        let entries = self.clone().into_entries().unwrap_or_default();
        entries.into_iter().map(|(key, value)| Value::List(vec![key, value])).collect()
    }

    /// The keys and values of a map. Any other value is given back.
    pub fn into_entries(self) -> Result<Vec<(Value, Value)>, Value> {
        match self {
            Value::Dict(entries) => Ok(entries),
            Value::Map(entries) => {
                Ok(entries.into_iter().map(|(k, v)| (Value::Str(k), v)).collect())
            }
            other => Err(other),
        }
    }

    /// The values directly inside this one. A [`Value::Dict`]'s keys are among them.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let named = if let Value::Map(entries) = self { &entries[..] } else { &[] };
        let keyed = if let Value::Dict(entries) = self { &entries[..] } else { &[] };
        let wrapped = if let Value::Python(inner) = self { Some(&**inner) } else { None };
        let named = named.iter().map(|(_, value)| value);
        let keyed = keyed.iter().flat_map(|(key, value)| [key, value]);
        self.items().iter().chain(named).chain(keyed).chain(wrapped)
    }

    /// This value, with each of its [`children`](Value::children) put through `change`.
    pub fn map_children(self, change: &mut impl FnMut(Value) -> Value) -> Value {
        match self {
            Value::List(items) => Value::List(items.into_iter().map(change).collect()),
            Value::Tuple(items) => Value::Tuple(items.into_iter().map(change).collect()),
            Value::Set(items) => Value::Set(items.into_iter().map(change).collect()),
            Value::Map(entries) => {
                Value::Map(entries.into_iter().map(|(key, value)| (key, change(value))).collect())
            }
            Value::Dict(entries) => {
                Value::Dict(entries.into_iter().map(|(k, v)| (change(k), change(v))).collect())
            }
            Value::Python(inner) => Value::Python(Box::new(change(*inner))),
            scalar => scalar,
        }
    }

    /// This value, with each float at any depth put through `change`, in order.
    pub fn map_floats(self, change: &mut impl FnMut(f64) -> f64) -> Value {
        match self {
            Value::Float(x) => Value::Float(change(x)),
            Value::Complex(real, imaginary) => Value::Complex(change(real), change(imaginary)),
            other => other.map_children(&mut |child| child.map_floats(change)),
        }
    }

    /// Every float in the value, in order.
    pub fn floats(&self) -> Vec<f64> {
        match *self {
            Value::Float(x) => vec![x],
            Value::Complex(real, imaginary) => vec![real, imaginary],
            _ => self.children().flat_map(Value::floats).collect(),
        }
    }

    /// Whether this is something that a solver gave and that is no value, or holds such a thing.
    pub fn has_unfit_part(&self) -> bool {
        matches!(self, Value::Unfit(_)) || self.children().any(Value::has_unfit_part)
    }

    /// Counts this value and all that it holds, and the bytes of their text.
    pub fn measure(&self) -> ValueSize {
        let mut size = ValueSize::default();
        self.add_to(&mut size);
        size
    }

    fn add_to(&self, size: &mut ValueSize) {
        size.values += 1;
        match self {
            Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => return,
            Value::Str(text) | Value::Unfit(text) => size.text_bytes += text.len(),
            Value::Bytes(bytes) => size.text_bytes += bytes.len(),
            Value::BigInt(n) => size.text_bytes += (n.bits() / 8) as usize,
            Value::Map(entries) => {
                size.values += entries.len();
                size.text_bytes += entries.iter().map(|(key, _)| key.len()).sum::<usize>();
            }
            _ => {}
        }
        for child in self.children() {
            child.add_to(size);
        }
    }

    /// How deep containers nest here: 0 for a number, 1 for a list of numbers, and so on.
    pub fn depth(&self) -> usize {
        match self {
            Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Map(_) | Value::Dict(_) => {
                1 + self.children().map(Value::depth).max().unwrap_or(0)
            }
            Value::Python(inner) => inner.depth(),
            _ => 0,
        }
    }
}

/// The integer that a float is exactly, if there is one and it fits an `i128`.
pub fn whole(x: f64) -> Option<i128> {
    if x.fract() == 0.0 && x.abs() < 1e38 { Some(x as i128) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_count_towards_the_size() {
        let inner = Value::List(vec![Value::Int(1), Value::Str("é".into())]);
        let object = Value::Map(vec![("key".into(), inner)]);
        assert_eq!(object.measure(), ValueSize { values: 5, text_bytes: 5 });
        assert_eq!(object.depth(), 2);
    }

    #[test]
    fn an_empty_list_is_one_level_deep() {
        assert_eq!(Value::List(Vec::new()).depth(), 1);
        assert_eq!(Value::Null.depth(), 0);
    }

    #[test]
    fn only_an_exact_integer_is_whole() {
        assert_eq!(whole(-3.0), Some(-3));
        for x in [0.5, 1e300, f64::INFINITY, f64::NAN] {
            assert_eq!(whole(x), None, "{x}");
        }
    }
}
