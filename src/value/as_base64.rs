//! A value as the Base64 of its binary encoding, for `#[serde(with = "value::as_base64")]`.
//!
//! The cache stores results this way, since JSON would lose NaN and [`Value::Unfit`].

use base64::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::{Value, codec};

pub fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    let mut bytes = Vec::with_capacity(64);
    codec::encode(value, &mut bytes);
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    let text = <&str>::deserialize(deserializer)?;
    let bytes = BASE64_STANDARD.decode(text).map_err(Error::custom)?;
    codec::decode(&bytes, usize::MAX).map_err(|_| Error::custom("not a value"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Stored(#[serde(with = "super")] Value);

    #[test]
    fn nan_survives_being_stored() {
        let json = serde_json::to_string(&Stored(Value::Float(f64::NAN))).unwrap();
        assert_eq!(json, r#""ZAAAAAAAAPh/""#);
        let Stored(value) = serde_json::from_str(&json).unwrap();
        assert!(matches!(value, Value::Float(x) if x.is_nan()));
    }
}
