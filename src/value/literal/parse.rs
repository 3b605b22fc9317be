//! Reading a Python literal, without running anything.

use num_bigint::BigInt;

use super::strings;
use crate::text;
use crate::value::{Equality, MAX_DEPTH, Value};

/// The most digits in a decimal integer, since reading one takes time in the square of its length.
const MAX_DECIMAL_DIGITS: usize = 100_000;

/// Reads what `ast.literal_eval` reads, and what `repr` adds to that: `inf`, `nan` and `frozenset(...)`.
///
/// An error says what is wrong, and where.
pub fn parse(literal: &str) -> Result<Value, String> {
    let mut parser = LiteralParser { rest: literal };
    let mut value = parser.value(0)?;
    // A tuple needs no parentheses at the top.
    if parser.skip(",") {
        let mut items = vec![value];
        items.extend(parser.items("", 1)?);
        value = Value::Tuple(items);
    }
    if !parser.is_at("") {
        return Err(parser.unexpected("the end"));
    }
    Ok(value)
}

/// A cursor over a literal. Each method takes one thing from the front.
struct LiteralParser<'a> {
    rest: &'a str,
}

impl LiteralParser<'_> {
    /// Takes a value that lies inside `depth` containers.
    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it is over the nesting limit of {MAX_DEPTH} levels"));
        }
        if self.skip("[") {
            return Ok(Value::List(self.items("]", depth + 1)?));
        }
        if self.skip("(") {
            return self.parenthesised(depth + 1);
        }
        if self.skip("{") {
            return self.braced(depth + 1);
        }
        if self.skip("set(") || self.skip("frozenset(") {
            return match &self.items(")", depth + 1)?[..] {
                [] => Ok(Value::Set(Vec::new())),
                [Value::Set(items) | Value::List(items) | Value::Tuple(items)] => {
                    set_of(items.clone())
                }
                _ => Err("`set(...)` takes one list of items".to_owned()),
            };
        }
        if strings::starts_one(self.rest) {
            return self.strings();
        }
        for (word, value) in
            [("None", Value::Null), ("True", Value::Bool(true)), ("False", Value::Bool(false))]
        {
            if self.skip(word) {
                return Ok(value);
            }
        }
        self.sum()
    }

    /// Takes values with commas between them, and then `close`.
    fn items(&mut self, close: &str, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while !self.is_at(close) {
            items.push(self.value(depth)?);
            if !self.skip(",") {
                break;
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    /// Takes what follows a `(`: a tuple, or one value with no comma after it.
    fn parenthesised(&mut self, depth: usize) -> Result<Value, String> {
        if self.skip(")") {
            return Ok(Value::Tuple(Vec::new()));
        }
        let first = self.value(depth)?;
        if self.skip(")") {
            return Ok(first);
        }
        self.expect(",")?;
        let mut items = vec![first];
        items.extend(self.items(")", depth)?);
        Ok(Value::Tuple(items))
    }

    /// Takes what follows a `{`: a dict or a set.
    fn braced(&mut self, depth: usize) -> Result<Value, String> {
        let mut entries = Vec::new();
        while !self.is_at("}") {
            let key = self.value(depth)?;
            if entries.is_empty() && !self.is_at(":") {
                let mut items = vec![key];
                if !self.is_at("}") {
                    self.expect(",")?;
                }
                items.extend(self.items("}", depth)?);
                return set_of(items);
            }
            self.expect(":")?;
            entries.push((key, self.value(depth)?));
            if !self.skip(",") {
                break;
            }
        }
        self.expect("}")?;
        dict_of(entries).map(Value::Dict)
    }

    /// Takes a string or bytes, and any others that follow it, which Python joins to it.
    fn strings(&mut self) -> Result<Value, String> {
        let mut joined = strings::take(&mut self.rest)?;
        loop {
            self.skip_space();
            if !strings::starts_one(self.rest) {
                return Ok(joined);
            }
            match (&mut joined, strings::take(&mut self.rest)?) {
                (Value::Str(text), Value::Str(more)) => *text += &more,
                (Value::Bytes(bytes), Value::Bytes(more)) => bytes.extend(more),
                _ => return Err("bytes and a string cannot be joined".to_owned()),
            }
        }
    }

    /// Takes a number, or a real number plus or minus an imaginary one.
    fn sum(&mut self) -> Result<Value, String> {
        let first = self.signed_number()?;
        if !self.is_at("+") && !self.is_at("-") {
            return Ok(first);
        }
        match (first.as_f64(), self.signed_number()?) {
            (Some(real), Value::Complex(_, imaginary)) => Ok(Value::Complex(real, imaginary)),
            _ => Err("a literal has no arithmetic".to_owned()),
        }
    }

    fn signed_number(&mut self) -> Result<Value, String> {
        if !self.skip("-") {
            self.skip("+");
            return self.number();
        }
        Ok(match self.number()? {
            Value::Int(n) => Value::Int(-n),
            Value::BigInt(n) => Value::integer(-*n),
            other => other.map_floats(&mut |x| -x),
        })
    }

    fn number(&mut self) -> Result<Value, String> {
        if self.skip("float(") {
            self.skip_space();
            let name = strings::take(&mut self.rest)?;
            self.expect(")")?;
            if let Value::Str(text) = &name
                && let Ok(x) = text.trim().parse()
            {
                return Ok(Value::Float(x));
            }
            return Err(format!("{name} is no float"));
        }
        self.skip("math.");
        let (word, rest) = self.rest.split_at(number_length(self.rest));
        let Some(number) = parse_number(&word.replace('_', "").to_lowercase()) else {
            return Err(self.unexpected("a value"));
        };
        self.rest = rest;
        Ok(number)
    }

    /// Skips white space, comments, and backslashes that continue a line.
    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('#') && !self.rest.starts_with("\\\n") {
                return;
            }
            self.rest = self.rest.split_once('\n').unwrap_or_default().1;
        }
    }

    /// Whether `token` comes next. The empty token is the end of the literal.
    fn is_at(&mut self, token: &str) -> bool {
        self.skip_space();
        if token.is_empty() { self.rest.is_empty() } else { self.rest.starts_with(token) }
    }

    /// Skips `token` if that comes next, and says whether it did.
    fn skip(&mut self, token: &str) -> bool {
        let is_next = self.is_at(token);
        if is_next {
            self.rest = &self.rest[token.len()..];
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.skip(token) {
            return Ok(());
        }
        Err(self.unexpected(&if token.is_empty() {
            "the end".to_owned()
        } else {
            format!("`{token}`")
        }))
    }

    fn unexpected(&self, wanted: &str) -> String {
        if self.rest.is_empty() {
            return format!("it ends where {wanted} should be");
        }
        format!(
            "it has `{}` where {wanted} should be",
            text::inert_line(&text::shorten(self.rest, 20))
        )
    }
}

/// How many bytes at the start of the text are one number, or one name.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_hex = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let mut length = 0;
    for (at, byte) in bytes.iter().enumerate() {
        let follows_an_exponent = at > 0 && !is_hex && matches!(bytes[at - 1], b'e' | b'E');
        let is_sign = matches!(byte, b'+' | b'-');
        if !(byte.is_ascii_alphanumeric() || b"_.".contains(byte) || is_sign && follows_an_exponent)
        {
            break;
        }
        length += 1;
    }
    length
}

/// Reads a number that has no sign, no underscore and no capital.
fn parse_number(word: &str) -> Option<Value> {
    if let Some(imaginary) = word.strip_suffix('j') {
        return Some(Value::Complex(0.0, imaginary.parse().ok()?));
    }
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ if !word.bytes().all(|byte| byte.is_ascii_digit()) => {
            return word.parse().ok().map(Value::Float);
        }
        _ if word.len() > MAX_DECIMAL_DIGITS => return None,
        _ => (10, word),
    };
    match i128::from_str_radix(digits, radix) {
        Ok(narrow) => Some(Value::Int(narrow)),
        Err(_) => BigInt::parse_bytes(digits.as_bytes(), radix).map(Value::integer),
    }
}

fn set_of(items: Vec<Value>) -> Result<Value, String> {
    let entries = dict_of(items.into_iter().map(|item| (item, Value::Null)).collect())?;
    Ok(Value::Set(entries.into_iter().map(|(item, _)| item).collect()))
}

/// The entries as Python keeps them: a key that repeats has its first place and its last value.
fn dict_of(entries: Vec<(Value, Value)>) -> Result<Vec<(Value, Value)>, String> {
    if entries.iter().any(|(key, _)| !is_hashable(key)) {
        return Err("a list or a dict cannot be a set's item or a dict's key".to_owned());
    }
    let firsts = Equality::Python.first_places(entries.iter().map(|(key, _)| key));
    let mut kept: Vec<Option<(Value, Value)>> = vec![None; entries.len()];
    for ((key, value), first) in entries.into_iter().zip(firsts) {
        let key = kept[first].take().map_or(key, |(first_key, _)| first_key);
        kept[first] = Some((key, value));
    }
    Ok(kept.into_iter().flatten().collect())
}

/// Whether Python can hash the value. A set counts as a frozen one.
fn is_hashable(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Dict(_)) && value.children().all(is_hashable)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{python_value, seeded};
    use crate::value::literal::Literal;

    #[test]
    fn a_literal_is_read_as_python_reads_it() {
        for (written, read) in [
            (" (1, {2: 'b'}, 3j) ", "(1, {2: 'b'}, 3j)"),
            ("1, 2,", "(1, 2)"),
            ("[(1), (1,), (), {}, set(), {1,},]", "[1, (1,), (), {}, set(), {1}]"),
            (
                "[0x1F, 0o17, 0B11, 1_000, -7, +.5, 1e-3, 2E+2]",
                "[31, 15, 3, 1000, -7, 0.5, 0.001, 200.0]",
            ),
            ("[(1+2j), 1.5-2J, -1j]", "[(1+2j), (1.5-2j), -1j]"),
            ("[float('-inf'), math.inf, nan, 1e999]", "[-inf, inf, nan, inf]"),
            ("{1: 'a', True: 'b', 2: None, 1.0: 'c'}", "{1: 'c', 2: None}"),
            ("{2, 1, 2.0, frozenset({3})}", "{2, 1, frozenset({3})}"),
            ("['a' \"b\"  # joined\n 'c', b'\\xff' b'a']", "['abc', b'\\xffa']"),
            (
                "-170141183460469231731687303715884105729",
                "-170141183460469231731687303715884105729",
            ),
        ] {
            assert_eq!(Literal(&parse(written).unwrap()).to_string(), read);
        }
    }

    #[test]
    fn each_mistake_has_its_own_message() {
        for (written, error) in [
            ("", "it ends where a value should be"),
            ("[1, 2", "it ends where `]` should be"),
            ("[1 2]", "it has `2]` where `]` should be"),
            ("hello", "it has `hello` where a value should be"),
            ("1 2", "it has `2` where the end should be"),
            ("1 + 2", "a literal has no arithmetic"),
            ("{1: 2, 3}", "it has `}` where `:` should be"),
            ("{(1, [2])}", "a list or a dict cannot be a set's item or a dict's key"),
            ("'a' b'b'", "bytes and a string cannot be joined"),
            (&"[".repeat(100_000), "it is over the nesting limit of 100 levels"),
        ] {
            assert_eq!(parse(written), Err(error.to_owned()));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_value_is_read_back_from_its_literal(value in python_value()) {
            prop_assert_eq!(parse(&Literal(&value).to_string()), Ok(value));
        }
    }
}
