//! Values as JSON text.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::Value;
use super::literal::Literal;

/// The string that stands for a non-finite float, since JSON has no such number.
pub fn non_finite_name(x: f64) -> &'static str {
    match x {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    }
}

/// The float that has this [`non_finite_name`], if any has.
pub(super) fn parse_non_finite(name: &str) -> Option<f64> {
    [f64::INFINITY, f64::NEG_INFINITY, f64::NAN].into_iter().find(|&x| non_finite_name(x) == name)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null | Value::Unfit(_) => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Int(n) => serializer.serialize_i128(*n),
            Value::Float(x) if x.is_finite() => serializer.serialize_f64(*x),
            Value::Float(x) => serializer.serialize_str(non_finite_name(*x)),
            Value::Str(text) => serializer.serialize_str(text),
            Value::List(items) | Value::Set(items) => serializer.collect_seq(items),
            Value::Dict(entries) => serializer.collect_seq(entries),
            Value::Python(_)
            | Value::Tuple(_)
            | Value::Bytes(_)
            | Value::Complex(..)
            | Value::BigInt(_) => serializer.collect_str(&Literal(self)),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

/// Shows JSON with a space after each comma, as people write it. An unfit part shows its description.
///
/// A value of the type `python` shows its literal. With `{:#}` the literal is in a string, as a fixture
/// has it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unfit(description) => f.write_str(description),
            Value::List(_) | Value::Set(_) | Value::Dict(_) => {
                f.write_str("[")?;
                for (index, item) in self.lowered_items().iter().enumerate() {
                    if index > 0 {
                        f.write_str(", ")?;
                    }
                    item.fmt(f)?;
                }
                f.write_str("]")
            }
            Value::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    if index > 0 {
                        f.write_str(", ")?;
                    }
                    write_json(f, key)?;
                    f.write_str(": ")?;
                    value.fmt(f)?;
                }
                f.write_str("}")
            }
            Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Str(_) => {
                write_json(f, self)
            }
            _ if f.alternate() => write_json(f, self),
            _ => Literal(self).fmt(f),
        }
    }
}

fn write_json(f: &mut fmt::Formatter<'_>, scalar: &impl Serialize) -> fmt::Result {
    let json = serde_json::to_string(scalar).map_err(|_| fmt::Error)?;
    f.write_str(&json)
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

/// Makes a [`Value`] of whatever a deserializer finds.
struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, n: i64) -> Result<Value, E> {
        Ok(Value::Int(n.into()))
    }

    fn visit_u64<E>(self, n: u64) -> Result<Value, E> {
        Ok(Value::Int(n.into()))
    }

    fn visit_f64<E>(self, x: f64) -> Result<Value, E> {
        Ok(Value::Float(x))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Str(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Value::Map(entries))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{json_value, seeded};

    #[test]
    fn a_value_is_shown_with_spaces_and_in_its_own_order() {
        let value: Value = serde_json::from_str(r#"{"b\n":[1,2.0,null],"a":true}"#).unwrap();
        assert_eq!(value.to_string(), r#"{"b\n": [1, 2.0, null], "a": true}"#);
    }

    #[test]
    fn what_json_cannot_hold_has_a_stand_in() {
        let value = Value::List(vec![
            Value::Float(f64::NAN),
            Value::Float(f64::NEG_INFINITY),
            Value::Unfit("never written".into()),
        ]);
        assert_eq!(serde_json::to_string(&value).unwrap(), r#"["NaN","-Infinity",null]"#);
        assert_eq!(value.to_string(), r#"["NaN", "-Infinity", never written]"#);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_value_comes_back_from_either_spelling(value in json_value()) {
            for text in [serde_json::to_string(&value).unwrap(), value.to_string()] {
                prop_assert_eq!(&serde_json::from_str::<Value>(&text).unwrap(), &value);
            }
        }
    }
}
