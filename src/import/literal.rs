//! Python's literals, read without running anything.

use super::syntax::{Part, Syntax};
use crate::text;
use crate::value::{MAX_DEPTH, Value};

/// As [`Value`], but it keeps apart what Python code can tell apart.
#[derive(Clone, PartialEq)]
pub enum Literal {
    Scalar(Value),
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Dict(Vec<(Value, Literal)>),
}

impl Literal {
    pub fn items(&self) -> Option<&[Literal]> {
        match self {
            Literal::List(items) | Literal::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// A key that is no string is spelled as one. A fixture with such a key is refused.
    pub fn value(&self) -> Value {
        let entry = |(key, item): &(Value, Literal)| match key {
            Value::Str(key) => (key.clone(), item.value()),
            other => (other.to_string(), item.value()),
        };
        match self {
            Literal::Scalar(value) => value.clone(),
            Literal::List(all) | Literal::Tuple(all) => {
                Value::List(all.iter().map(Literal::value).collect())
            }
            Literal::Dict(entries) => Value::Map(entries.iter().map(entry).collect()),
        }
    }

    pub fn has_only_string_keys(&self) -> bool {
        match self {
            Literal::Dict(entries) => entries
                .iter()
                .all(|(key, item)| matches!(key, Value::Str(_)) && item.has_only_string_keys()),
            other => other.items().unwrap_or_default().iter().all(Literal::has_only_string_keys),
        }
    }
}

pub fn of_text(text: &str) -> Option<Literal> {
    read(Syntax::valid(text)?.root().first()?.first()?).ok()
}

pub fn read(part: Part) -> Result<Literal, String> {
    at_depth(part, 0)
}

fn at_depth(part: Part, depth: usize) -> Result<Literal, String> {
    if depth > MAX_DEPTH {
        return Err(format!("a value is over the nesting limit of {MAX_DEPTH} levels"));
    }
    let shown = || text::inert_line(&text::shorten(part.text(), 50));
    let unfit = || format!("`{}` is not a literal that JSON can hold", shown());
    let inner = |part: Option<Part>| at_depth(part.ok_or_else(unfit)?, depth + 1);
    let items = || part.children().into_iter().map(Some).map(inner).collect::<Result<_, _>>();
    let entry = |pair: Part| match inner(pair.field("key"))? {
        Literal::Scalar(key) => Ok((key, inner(pair.field("value"))?)),
        _ => Err(unfit()),
    };
    match part.kind() {
        "list" => items().map(Literal::List),
        "tuple" => items().map(Literal::Tuple),
        "dictionary" => {
            part.children().into_iter().map(entry).collect::<Result<_, _>>().map(Literal::Dict)
        }
        "parenthesized_expression" => inner(part.first()),
        _ => match scalar(part).ok_or_else(unfit)? {
            Value::Int(n) if n < i64::MIN.into() || n > u64::MAX.into() => {
                Err(format!("{} is over the 64-bit limit on integers", shown()))
            }
            value => Ok(Literal::Scalar(value)),
        },
    }
}

fn scalar(part: Part) -> Option<Value> {
    match part.kind() {
        "none" => Some(Value::Null),
        "true" | "false" => Some(Value::Bool(part.kind() == "true")),
        "string" => string(part).map(Value::Str),
        "concatenated_string" => {
            part.children().into_iter().map(string).collect::<Option<_>>().map(Value::Str)
        }
        "unary_operator" => {
            match (part.field("operator")?.text(), number(part.field("argument")?)?) {
                ("+", number) => Some(number),
                ("-", Value::Int(n)) => Some(Value::Int(-n)),
                ("-", Value::Float(x)) => Some(Value::Float(-x)),
                _ => None,
            }
        }
        _ => number(part),
    }
}

fn number(part: Part) -> Option<Value> {
    let digits = || part.text().replace('_', "").to_lowercase();
    let float = |text: &str| text.trim().parse().ok().map(Value::Float);
    match (part.kind(), part.text()) {
        ("integer", _) => {
            let digits = digits();
            let (radix, digits) = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)]
                .into_iter()
                .find_map(|(prefix, radix)| Some((radix, digits.strip_prefix(prefix)?)))?;
            let whole = digits.chars().all(|c| c.is_digit(radix));
            whole.then(|| Value::Int(i128::from_str_radix(digits, radix).unwrap_or(i128::MAX)))
        }
        ("float", _) => float(&digits()),
        (_, name @ ("inf" | "nan" | "math.inf" | "math.nan")) => {
            float(name.trim_start_matches("math."))
        }
        _ => match part.call_of("float")?[..] {
            [spelled] => float(&string(spelled)?),
            _ => None,
        },
    }
}

fn string(part: Part) -> Option<String> {
    let pieces = part.children();
    let start = pieces.first().filter(|start| start.kind() == "string_start")?.text();
    let quotes = start.trim_start_matches(char::is_alphabetic);
    let body = part.text().strip_prefix(start)?.strip_suffix(quotes)?;
    match start.strip_suffix(quotes)? {
        "r" | "R" => Some(body.to_owned()),
        "" | "u" | "U" => unescape(body),
        _ => None,
    }
}

fn unescape(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        text += before;
        let letter = escape.chars().next()?;
        rest = &escape[letter.len_utf8()..];
        let mut coded = |from: usize, length: usize, radix| {
            let code = u32::from_str_radix(escape.get(from..from + length)?, radix).ok()?;
            rest = &escape[from + length..];
            char::from_u32(code)
        };
        match letter {
            '\n' => {}
            '\\' | '\'' | '"' => text.push(letter),
            'x' => text.push(coded(1, 2, 16)?),
            'u' => text.push(coded(1, 4, 16)?),
            'U' => text.push(coded(1, 8, 16)?),
            '0'..='7' => text.push(coded(
                0,
                escape.chars().take(3).take_while(|c| c.is_digit(8)).count(),
                8,
            )?),
            'N' => return None,
            _ => match "abtnvfr".find(letter) {
                Some(at) => text.push(char::from(7 + at as u8)),
                None => text.extend(['\\', letter]),
            },
        }
    }
    Some(text + rest)
}
