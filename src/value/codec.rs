//! The binary encoding of values and types. The Python worker reads and writes it too.
//!
//! Each value or type starts with a one-byte tag. Numbers are little-endian. A string, bytes, a large
//! integer and each container go on with their length, in 32 bits, and then with their content.

use super::{MAX_DEPTH, Type, Value};
use num_bigint::BigInt;

/// The first byte of each kind of value.
mod value_tag {
    pub const NULL: u8 = b'n';
    pub const TRUE: u8 = b't';
    pub const FALSE: u8 = b'f';
    pub const I64: u8 = b'i';
    pub const I128: u8 = b'I';
    pub const FLOAT: u8 = b'd';
    pub const STRING: u8 = b's';
    pub const UNFIT: u8 = b'u';
    pub const LIST: u8 = b'[';
    pub const TUPLE: u8 = b'(';
    /// Its keys are strings.
    pub const MAP: u8 = b'{';
    /// Its keys are any values.
    pub const DICT: u8 = b'D';
    pub const SET: u8 = b'S';
    pub const BYTES: u8 = b'b';
    /// Two floats follow.
    pub const COMPLEX: u8 = b'c';
    /// Its bytes are in two's complement.
    pub const BIG_INT: u8 = b'B';
    /// One value follows. Only the cache uses this.
    pub const PYTHON: u8 = b'p';
}

/// The first byte of each kind of type. The letters for numbers are those of Python's `struct`.
mod type_tag {
    pub const F64: u8 = b'd';
    pub const I64: u8 = b'q';
    pub const BOOL: u8 = b'b';
    pub const STRING: u8 = b's';
    pub const JSON: u8 = b'j';
    pub const LIST: u8 = b'[';
    pub const OPTION: u8 = b'?';
    pub const TUPLE: u8 = b'(';
}

/// The error for bytes that encode nothing, or something that is over a limit.
#[derive(Debug, PartialEq)]
pub struct Malformed;

/// Appends the encoding of a value to `out`.
pub fn encode(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.push(value_tag::NULL),
        Value::Bool(true) => out.push(value_tag::TRUE),
        Value::Bool(false) => out.push(value_tag::FALSE),
        Value::Int(wide) => match i64::try_from(*wide) {
            Ok(narrow) => encode_number(value_tag::I64, narrow.to_le_bytes(), out),
            Err(_) => encode_number(value_tag::I128, wide.to_le_bytes(), out),
        },
        Value::Float(x) => encode_number(value_tag::FLOAT, x.to_le_bytes(), out),
        Value::Str(text) => encode_text(value_tag::STRING, text, out),
        Value::Unfit(description) => encode_text(value_tag::UNFIT, description, out),
        Value::Bytes(bytes) => encode_tagged_bytes(value_tag::BYTES, bytes, out),
        Value::BigInt(n) => encode_tagged_bytes(value_tag::BIG_INT, &n.to_signed_bytes_le(), out),
        Value::Complex(real, imaginary) => {
            encode_number(value_tag::COMPLEX, real.to_le_bytes(), out);
            out.extend(imaginary.to_le_bytes());
        }
        Value::List(items) => encode_items(value_tag::LIST, items, out),
        Value::Tuple(items) => encode_items(value_tag::TUPLE, items, out),
        Value::Set(items) => encode_items(value_tag::SET, items, out),
        Value::Python(inner) => {
            out.push(value_tag::PYTHON);
            encode(inner, out);
        }
        Value::Dict(entries) => {
            encode_header(value_tag::DICT, entries.len(), out);
            for child in value.children() {
                encode(child, out);
            }
        }
        Value::Map(entries) => {
            encode_header(value_tag::MAP, entries.len(), out);
            for (key, value) in entries {
                encode_text(value_tag::STRING, key, out);
                encode(value, out);
            }
        }
    }
}

fn encode_items(tag: u8, items: &[Value], out: &mut Vec<u8>) {
    encode_header(tag, items.len(), out);
    for item in items {
        encode(item, out);
    }
}

/// Appends the encoding of a type as the C ABI has it: its tag, and then the types inside it.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn encode_type(ty: &Type, out: &mut Vec<u8>) {
    match ty {
        Type::F64 => out.push(type_tag::F64),
        Type::I64 => out.push(type_tag::I64),
        Type::Bool => out.push(type_tag::BOOL),
        Type::String => out.push(type_tag::STRING),
        Type::Json => out.push(type_tag::JSON),
        Type::List(_) => out.push(type_tag::LIST),
        Type::Option(_) => out.push(type_tag::OPTION),
        Type::Tuple(parts) => encode_header(type_tag::TUPLE, parts.len(), out),
        Type::Set(_) | Type::Map(_) | Type::Python => return encode_type(&ty.lowered(), out),
    }
    for part in ty.parts() {
        encode_type(part, out);
    }
}

/// Appends bytes after their length, with no tag.
pub fn encode_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    out.extend((bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

fn encode_number<const N: usize>(tag: u8, bytes: [u8; N], out: &mut Vec<u8>) {
    out.push(tag);
    out.extend(bytes);
}

fn encode_text(tag: u8, text: &str, out: &mut Vec<u8>) {
    encode_tagged_bytes(tag, text.as_bytes(), out);
}

fn encode_tagged_bytes(tag: u8, bytes: &[u8], out: &mut Vec<u8>) {
    out.push(tag);
    encode_bytes(bytes, out);
}

/// Appends the start of a container that has `length` items.
fn encode_header(tag: u8, length: usize, out: &mut Vec<u8>) {
    encode_number(tag, (length as u32).to_le_bytes(), out);
}

/// Decodes `bytes` as exactly one value, which is made of at most `max_values` values.
pub fn decode(bytes: &[u8], max_values: usize) -> Result<Value, Malformed> {
    let mut decoder = Decoder { rest: bytes, values_left: max_values.saturating_sub(1) };
    let value = decoder.value(0)?;
    if !decoder.rest.is_empty() {
        return Err(Malformed);
    }
    Ok(value)
}

/// A cursor over encoded bytes. Each method takes one thing from the front.
pub struct Decoder<'a> {
    rest: &'a [u8],
    /// How many more items all containers together may hold.
    values_left: usize,
}

impl<'a> Decoder<'a> {
    /// A decoder with no limit on size or nesting, for bytes that the grader itself wrote.
    pub fn trusting(bytes: &'a [u8]) -> Decoder<'a> {
        Decoder { rest: bytes, values_left: usize::MAX }
    }

    /// Takes a fixed number of bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(Malformed)?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// Takes what [`encode_bytes`] wrote.
    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.length()?;
        self.rest.split_off(..length).ok_or(Malformed)
    }

    /// Takes what [`encode_bytes`] wrote, which must be UTF-8.
    pub fn text(&mut self) -> Result<String, Malformed> {
        let text = str::from_utf8(self.bytes()?).map_err(|_| Malformed)?;
        Ok(text.to_owned())
    }

    /// Takes what [`encode_type`] wrote.
    pub fn ty(&mut self) -> Result<Type, Malformed> {
        Ok(match self.tag()? {
            type_tag::F64 => Type::F64,
            type_tag::I64 => Type::I64,
            type_tag::BOOL => Type::Bool,
            type_tag::STRING => Type::String,
            type_tag::JSON => Type::Json,
            type_tag::LIST => Type::List(Box::new(self.ty()?)),
            type_tag::OPTION => Type::Option(Box::new(self.ty()?)),
            type_tag::TUPLE => {
                let length = self.length()?;
                let mut parts = Vec::with_capacity(length);
                for _ in 0..length {
                    parts.push(self.ty()?);
                }
                Type::Tuple(parts)
            }
            _ => return Err(Malformed),
        })
    }

    fn tag(&mut self) -> Result<u8, Malformed> {
        let [tag] = self.array()?;
        Ok(tag)
    }

    /// Takes a length. Every item takes a byte at least, so it cannot exceed the bytes that remain.
    fn length(&mut self) -> Result<usize, Malformed> {
        let length = u32::from_le_bytes(self.array()?) as usize;
        if length > self.rest.len() {
            return Err(Malformed);
        }
        Ok(length)
    }

    /// Takes a value that lies inside `depth` containers.
    fn value(&mut self, depth: usize) -> Result<Value, Malformed> {
        Ok(match self.tag()? {
            value_tag::NULL => Value::Null,
            value_tag::TRUE => Value::Bool(true),
            value_tag::FALSE => Value::Bool(false),
            value_tag::I64 => Value::Int(i64::from_le_bytes(self.array()?).into()),
            value_tag::I128 => Value::Int(i128::from_le_bytes(self.array()?)),
            value_tag::FLOAT => Value::Float(f64::from_le_bytes(self.array()?)),
            value_tag::STRING => Value::Str(self.text()?),
            value_tag::UNFIT => Value::Unfit(self.text()?),
            value_tag::BYTES => Value::Bytes(self.bytes()?.to_vec()),
            value_tag::BIG_INT => Value::integer(BigInt::from_signed_bytes_le(self.bytes()?)),
            value_tag::COMPLEX => {
                Value::Complex(f64::from_le_bytes(self.array()?), f64::from_le_bytes(self.array()?))
            }
            value_tag::LIST => Value::List(self.items(depth)?),
            value_tag::TUPLE => Value::Tuple(self.items(depth)?),
            value_tag::SET => Value::Set(self.items(depth)?),
            value_tag::PYTHON => {
                self.admit_container(depth, 1)?;
                Value::Python(Box::new(self.value(depth + 1)?))
            }
            value_tag::DICT => self.dict(depth)?,
            value_tag::MAP => self.map(depth)?,
            _ => return Err(Malformed),
        })
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, Malformed> {
        let length = self.length()?;
        self.admit_container(depth, length)?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(self.value(depth + 1)?);
        }
        Ok(items)
    }

    fn dict(&mut self, depth: usize) -> Result<Value, Malformed> {
        let length = self.length()?;
        self.admit_container(depth, 2 * length)?;
        let mut entries = Vec::with_capacity(length);
        for _ in 0..length {
            entries.push((self.value(depth + 1)?, self.value(depth + 1)?));
        }
        Ok(Value::Dict(entries))
    }

    fn map(&mut self, depth: usize) -> Result<Value, Malformed> {
        let length = self.length()?;
        // A key counts as a value too.
        self.admit_container(depth, 2 * length)?;
        let mut entries = Vec::with_capacity(length);
        for _ in 0..length {
            if self.tag()? != value_tag::STRING {
                return Err(Malformed);
            }
            let key = self.text()?;
            entries.push((key, self.value(depth + 1)?));
        }
        Ok(Value::Map(entries))
    }

    /// Checks a container against the limits, and counts its values, before any room is made for it.
    fn admit_container(&mut self, depth: usize, values: usize) -> Result<(), Malformed> {
        if depth > MAX_DEPTH || values > self.values_left {
            return Err(Malformed);
        }
        self.values_left -= values;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::value::MAX_VALUES;
    use crate::value::arbitrary::{any_type, any_value, seeded};

    fn encoded(value: &Value) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(value, &mut bytes);
        bytes
    }

    #[test]
    fn the_bytes_are_those_that_the_python_worker_expects() {
        let value = serde_json::from_str(r#"[null, true, -2, 1.0, {"k": "é"}]"#).unwrap();
        let expected: [&[u8]; 4] = [
            b"[\x05\0\0\0nt",
            b"i\xfe\xff\xff\xff\xff\xff\xff\xff",
            b"d\0\0\0\0\0\0\xf0\x3f",
            b"{\x01\0\0\0s\x01\0\0\0ks\x02\0\0\0\xc3\xa9",
        ];
        assert_eq!(encoded(&value), expected.concat());
    }

    #[test]
    fn a_tuple_is_marked_wherever_its_type_says_so() {
        let ty: Type = "tuple<list<option<tuple<bool>>>, json>".parse().unwrap();
        let bytes = encoded(&ty.in_python(serde_json::from_str("[[[false], null], []]").unwrap()));
        assert_eq!(bytes, b"(\x02\0\0\0[\x02\0\0\0(\x01\0\0\0fn[\0\0\0\0");
    }

    #[test]
    fn huge_lengths_deep_nesting_and_extra_bytes_are_malformed() {
        assert_eq!(decode(b"[\xff\xff\xff\x7f", usize::MAX), Err(Malformed));
        let deep = [b"[\x01\0\0\0".repeat(100_000), b"n".to_vec()].concat();
        assert_eq!(decode(&deep, usize::MAX), Err(Malformed));
        assert_eq!(decode(b"nn", usize::MAX), Err(Malformed));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_value_comes_back_as_it_was(value in any_value()) {
            prop_assert_eq!(decode(&encoded(&value), MAX_VALUES), Ok(value));
        }

        #[test]
        fn a_type_comes_back_as_the_c_abi_has_it(ty in any_type()) {
            let mut bytes = Vec::new();
            encode_type(&ty, &mut bytes);
            prop_assert_eq!(Decoder::trusting(&bytes).ty(), Ok(ty.lowered()));
        }

        #[test]
        fn a_damaged_value_is_malformed_or_no_larger_than_its_bytes(
            value in any_value(),
            damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
        ) {
            let mut bytes = encoded(&value);
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            if let Ok(decoded) = decode(&bytes, MAX_VALUES) {
                let size = decoded.measure();
                prop_assert!(size.values + size.text_bytes <= bytes.len());
            }
        }

        #[test]
        fn a_value_over_its_allowance_is_malformed(value in any_value()) {
            let bytes = encoded(&value);
            let values = value.measure().values;
            prop_assert!(decode(&bytes, values).is_ok());
            prop_assert!(values == 1 || decode(&bytes, values - 1) == Err(Malformed));
        }
    }
}
