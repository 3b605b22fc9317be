//! What the grader and a worker say to each other. `worker/python.py` speaks it too.
//!
//! A frame is a 32-bit length and that many bytes. The grader sends [`Setup`], and then a tuple of
//! arguments for each call. The worker sends a [`Response`] once it has loaded the code, and for each
//! call. Numbers are little-endian.
//!
//! Waking for each reply would cost more than most calls do, so replies gather in a pipe that the
//! grader is not watching. The worker rings, with one byte on the socket of its requests, before it
//! waits for more of those, and once a frame is begun that might fill the pipe.
//!
//! Its first ring stands for `Confined`, and nothing after that is trusted. The pipe would not do for
//! that, since submitted code could open it through `/proc` and take the word back.

use crate::value::{self, Type, Value};

/// A worker's descriptors, after the standard three.
pub const REPLIES: i32 = 3;
pub const REQUESTS: i32 = 4;
pub const CODE: i32 = 5;
/// The most bytes of replies that a worker writes without ringing.
pub const UNRUNG: usize = 16 << 10;

/// How a worker is to confine itself, what it is to load, and how to call that.
#[derive(Debug, PartialEq)]
pub struct Setup {
    pub memory: u64,
    pub stack: u64,
    /// The grader enforces this limit. A worker checks it too, for calls that end while nobody looks.
    pub cpu_ms: u64,
    pub signature: u64,
    /// The value for `fesetround` during each call.
    pub rounding: i32,
    pub filter: Vec<u8>,
    pub args: Type,
    pub result: Type,
    pub symbol: String,
}

#[derive(Debug, PartialEq)]
pub enum Response {
    /// The grader puts this in place of the first ring.
    Confined,
    Loaded,
    Returned(Value),
    /// A Python exception, as its traceback. The worker goes on to the next call.
    Raised(String),
    /// The worker ends after this.
    Trouble(Trouble, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Trouble {
    Crash = b'C',
    Memory = b'M',
    Slow = b'T',
    NoSolve = b'N',
    OtherContract = b'O',
    Unloadable = b'U',
    Unparsable = b'P',
}

/// Bytes that are no frame, or a frame that is over a limit.
#[derive(Debug, PartialEq)]
pub struct Junk;

pub fn frame(out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend([0; 4]);
    fill(out);
    let length = (out.len() - start - 4) as u32;
    out[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

/// The body of the first frame, once all of it is there.
pub fn first_frame(bytes: &[u8]) -> Result<Option<&[u8]>, Junk> {
    let Some((length, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    match u32::from_le_bytes(*length) as usize {
        length if length == 0 || length > value::MAX_BYTES => Err(Junk),
        length => Ok(rest.get(..length)),
    }
}

/// It is not JSON, since a worker pays a page fault for each piece of code that it runs.
impl Setup {
    pub fn encode(&self, out: &mut Vec<u8>) {
        let numbers = [self.memory, self.stack, self.cpu_ms, self.signature];
        out.extend(numbers.into_iter().flat_map(u64::to_le_bytes));
        out.extend(self.rounding.to_le_bytes());
        frame(out, |out| out.extend(&self.filter));
        encode_type(&self.args, out);
        encode_type(&self.result, out);
        frame(out, |out| out.extend(self.symbol.bytes()));
    }

    pub fn decode(bytes: &[u8]) -> Result<Setup, Junk> {
        let mut from = Decoder { rest: bytes, values_left: usize::MAX };
        Ok(Setup {
            memory: u64::from_le_bytes(from.array()?),
            stack: u64::from_le_bytes(from.array()?),
            cpu_ms: u64::from_le_bytes(from.array()?),
            signature: u64::from_le_bytes(from.array()?),
            rounding: i32::from_le_bytes(from.array()?),
            filter: from.bytes()?.to_vec(),
            args: from.ty()?,
            result: from.ty()?,
            symbol: from.text()?,
        })
    }
}

/// The letters for numbers are those of Python's `struct`.
fn encode_type(ty: &Type, out: &mut Vec<u8>) {
    match ty {
        Type::F64 => out.push(b'd'),
        Type::I64 => out.push(b'q'),
        Type::Bool => out.push(b'b'),
        Type::String => out.push(b's'),
        Type::Json => out.push(b'j'),
        Type::List(_) => out.push(b'['),
        Type::Option(_) => out.push(b'?'),
        Type::Tuple(parts) => head(b'(', parts.len(), out),
    }
    ty.parts().iter().for_each(|part| encode_type(part, out));
}

impl Response {
    pub fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Response::Confined => out.push(b'R'),
            Response::Loaded => out.push(b'L'),
            Response::Returned(value) => {
                out.push(b'V');
                encode(value, out);
            }
            Response::Raised(traceback) => {
                out.push(b'E');
                out.extend(traceback.bytes());
            }
            Response::Trouble(kind, text) => {
                out.push(*kind as u8);
                out.extend(text.bytes());
            }
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Response, Junk> {
        use Trouble::*;
        match bytes {
            [b'R'] => Ok(Response::Confined),
            [b'L'] => Ok(Response::Loaded),
            [b'V', value @ ..] => decode(value, value::MAX_VALUES).map(Response::Returned),
            [b'E', text @ ..] => Ok(Response::Raised(message(text))),
            [tag, text @ ..] => {
                let kinds = [Crash, Memory, Slow, NoSolve, OtherContract, Unloadable, Unparsable];
                let kind = kinds.into_iter().find(|&kind| kind as u8 == *tag).ok_or(Junk)?;
                Ok(Response::Trouble(kind, message(text)))
            }
            [] => Err(Junk),
        }
    }
}

/// A worker's words, cut to a size that a record can hold.
fn message(bytes: &[u8]) -> String {
    const LONGEST: usize = 8192;
    String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).into_owned()
}

fn head(tag: u8, length: usize, out: &mut Vec<u8>) {
    out.push(tag);
    out.extend((length as u32).to_le_bytes());
}

fn text(tag: u8, text: &str, out: &mut Vec<u8>) {
    head(tag, text.len(), out);
    out.extend(text.bytes());
}

pub fn encode(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Null => out.push(b'n'),
        Value::Bool(flag) => out.push(if *flag { b't' } else { b'f' }),
        Value::Int(n) => match i64::try_from(*n) {
            Ok(n) => out.extend([b'i'].into_iter().chain(n.to_le_bytes())),
            Err(_) => out.extend([b'I'].into_iter().chain(n.to_le_bytes())),
        },
        Value::Float(x) => out.extend([b'd'].into_iter().chain(x.to_le_bytes())),
        Value::Str(string) => text(b's', string, out),
        Value::Unfit(what) => text(b'u', what, out),
        Value::List(items) => {
            head(b'[', items.len(), out);
            items.iter().for_each(|item| encode(item, out));
        }
        Value::Map(entries) => {
            head(b'{', entries.len(), out);
            for (key, value) in entries {
                text(b's', key, out);
                encode(value, out);
            }
        }
    }
}

/// As [`encode`], but marks tuples, which Python tells from lists.
pub fn encode_typed(ty: &Type, value: &Value, out: &mut Vec<u8>) {
    match (ty, value) {
        (Type::Tuple(parts), Value::List(items)) => encode_tuple(parts, items, out),
        (Type::List(ty), Value::List(items)) => {
            head(b'[', items.len(), out);
            items.iter().for_each(|item| encode_typed(ty, item, out));
        }
        (Type::Option(ty), _) => encode_typed(ty, value, out),
        _ => encode(value, out),
    }
}

pub fn encode_tuple(parts: &[Type], items: &[Value], out: &mut Vec<u8>) {
    head(b'(', items.len(), out);
    parts.iter().zip(items).for_each(|(ty, item)| encode_typed(ty, item, out));
}

/// Decodes exactly one value, made of at most `values` values.
pub fn decode(bytes: &[u8], values: usize) -> Result<Value, Junk> {
    let mut from = Decoder { rest: bytes, values_left: values.saturating_sub(1) };
    let value = from.value(0)?;
    if from.rest.is_empty() { Ok(value) } else { Err(Junk) }
}

/// A value for serde, as its encoding in Base64. JSON would lose NaN and [`Value::Unfit`].
pub mod as_text {
    use base64::prelude::*;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::value::Value;

    pub fn serialize<S: Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
        let mut bytes = Vec::with_capacity(64);
        super::encode(value, &mut bytes);
        to.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
        let bytes = BASE64_STANDARD.decode(<&str>::deserialize(from)?).map_err(Error::custom)?;
        super::decode(&bytes, usize::MAX).map_err(|_| Error::custom("not a value"))
    }
}

struct Decoder<'a> {
    rest: &'a [u8],
    values_left: usize,
}

impl Decoder<'_> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Junk> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or(Junk)?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// A length that the remaining bytes can honour, since every item takes at least one.
    fn length(&mut self) -> Result<usize, Junk> {
        let length = u32::from_le_bytes(self.array()?) as usize;
        if length <= self.rest.len() { Ok(length) } else { Err(Junk) }
    }

    fn bytes(&mut self) -> Result<&[u8], Junk> {
        let length = self.length()?;
        self.rest.split_off(..length).ok_or(Junk)
    }

    fn text(&mut self) -> Result<String, Junk> {
        str::from_utf8(self.bytes()?).map(str::to_owned).map_err(|_| Junk)
    }

    fn ty(&mut self) -> Result<Type, Junk> {
        Ok(match self.array::<1>()?[0] {
            b'd' => Type::F64,
            b'q' => Type::I64,
            b'b' => Type::Bool,
            b's' => Type::String,
            b'j' => Type::Json,
            b'[' => Type::List(Box::new(self.ty()?)),
            b'?' => Type::Option(Box::new(self.ty()?)),
            b'(' => Type::Tuple(self.items(1, Decoder::ty)?),
            _ => return Err(Junk),
        })
    }

    /// Charges for a container's items before any room is made for them.
    fn items<T>(
        &mut self,
        cost: usize,
        item: impl Fn(&mut Self) -> Result<T, Junk>,
    ) -> Result<Vec<T>, Junk> {
        let length = self.length()?;
        self.values_left = self.values_left.checked_sub(length * cost).ok_or(Junk)?;
        let mut items = Vec::with_capacity(length);
        for _ in 0..length {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Result<Value, Junk> {
        let room = depth <= value::MAX_DEPTH;
        Ok(match self.array::<1>()?[0] {
            b'n' => Value::Null,
            b't' => Value::Bool(true),
            b'f' => Value::Bool(false),
            b'i' => Value::Int(i64::from_le_bytes(self.array()?).into()),
            b'I' => Value::Int(i128::from_le_bytes(self.array()?)),
            b'd' => Value::Float(f64::from_le_bytes(self.array()?)),
            b's' => Value::Str(self.text()?),
            b'u' => Value::Unfit(self.text()?),
            b'[' | b'(' if room => Value::List(self.items(1, |from| from.value(depth + 1))?),
            b'{' if room => Value::Map(self.items(2, |from| match from.array()? {
                [b's'] => Ok((from.text()?, from.value(depth + 1)?)),
                _ => Err(Junk),
            })?),
            _ => return Err(Junk),
        })
    }
}

#[cfg(test)]
mod tests;
