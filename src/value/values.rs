//! The value of an argument or a result, and the limits on its size.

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
    /// A JSON object, in the order that it was written.
    Map(Vec<(String, Value)>),
    /// A description of something that a solver gave and that is no value. It equals nothing.
    Unfit(String),
}

/// How large a value is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ValueSize {
    /// The value itself and all that it holds. An object's key counts as one too.
    pub values: usize,
    /// The bytes of all its strings and keys.
    pub text_bytes: usize,
}

impl Value {
    /// The value as a float, if it is a number.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Int(n) => Some(*n as f64),
            Value::Float(x) => Some(*x),
            _ => None,
        }
    }

    /// The items of a list. Any other value has none.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => &[],
        }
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
            Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => {}
            Value::Str(text) | Value::Unfit(text) => size.text_bytes += text.len(),
            Value::List(items) => {
                for item in items {
                    item.add_to(size);
                }
            }
            Value::Map(entries) => {
                for (key, value) in entries {
                    size.values += 1;
                    size.text_bytes += key.len();
                    value.add_to(size);
                }
            }
        }
    }

    /// How deep lists and objects nest here: 0 for a number, 1 for a list of numbers, and so on.
    pub fn depth(&self) -> usize {
        let deepest_inside = match self {
            Value::List(items) => items.iter().map(Value::depth).max(),
            Value::Map(entries) => entries.iter().map(|(_, value)| value.depth()).max(),
            _ => return 0,
        };
        1 + deepest_inside.unwrap_or(0)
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
