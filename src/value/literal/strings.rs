//! Reading one of Python's strings, or one of its bytes.

use crate::value::Value;

/// What may come before the quote, in lower case.
const PREFIXES: [&str; 6] = ["", "r", "u", "b", "br", "rb"];

/// Whether the text starts with a string or with bytes.
pub fn starts_one(text: &str) -> bool {
    split_prefix(text).is_some()
}

/// Takes a string or bytes from the front of the text.
pub fn take(text: &mut &str) -> Result<Value, String> {
    let (prefix, quoted) = split_prefix(text).ok_or("a string is missing")?;
    let is_triple = quoted.starts_with("'''") || quoted.starts_with("\"\"\"");
    let (quotes, rest) = quoted.split_at(if is_triple { 3 } else { 1 });
    let length = body_length(rest, quotes).ok_or("a string has no closing quote")?;
    *text = &rest[length + quotes.len()..];

    let body = &rest[..length];
    let is_bytes = prefix.contains('b');
    let content =
        if prefix.contains('r') { Some(body.to_owned()) } else { unescape(body, is_bytes) };
    let content = content.ok_or("a string has an escape that cannot be read")?;
    if !is_bytes {
        return Ok(Value::Str(content));
    }
    let bytes: Result<Vec<u8>, _> = content.chars().map(u8::try_from).collect();
    match bytes {
        Ok(bytes) if body.is_ascii() => Ok(Value::Bytes(bytes)),
        _ => Err("bytes hold only ASCII, and escapes up to \\xff".to_owned()),
    }
}

/// The prefix of the string that starts the text, and the text from its quote on.
fn split_prefix(text: &str) -> Option<(String, &str)> {
    let length = text.bytes().take(3).position(|byte| byte == b'\'' || byte == b'"')?;
    let prefix = text[..length].to_lowercase();
    if PREFIXES.contains(&prefix.as_str()) { Some((prefix, &text[length..])) } else { None }
}

/// How many bytes come before the closing quotes.
fn body_length(text: &str, quotes: &str) -> Option<usize> {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if text[at..].starts_with(quotes) {
            return Some(at);
        }
    }
    None
}

/// The text that a string's body stands for, unless it has an escape that cannot be read.
fn unescape(body: &str, is_bytes: bool) -> Option<String> {
    let mut text = String::new();
    let mut rest = body;
    while let Some((before, escape)) = rest.split_once('\\') {
        text += before;
        if is_bytes && escape.starts_with(['u', 'U', 'N']) {
            // Bytes have no such escapes.
            text.push('\\');
            rest = escape;
        } else {
            rest = push_escape(&mut text, escape)?;
        }
    }
    Some(text + rest)
}

/// Adds to `text` what one escape stands for. `escape` starts after the backslash, and the result
/// is what follows the escape.
fn push_escape<'a>(text: &mut String, escape: &'a str) -> Option<&'a str> {
    let letter = escape.chars().next()?;
    let rest = &escape[letter.len_utf8()..];
    match letter {
        'x' => return push_code_point(text, rest, 2, 16),
        'u' => return push_code_point(text, rest, 4, 16),
        'U' => return push_code_point(text, rest, 8, 16),
        '0'..='7' => {
            let length = escape.chars().take(3).take_while(|c| c.is_digit(8)).count();
            return push_code_point(text, escape, length, 8);
        }
        // `\N{...}` would need Unicode's table of names.
        'N' => return None,
        '\n' => {}
        '\\' | '\'' | '"' => text.push(letter),
        'a' => text.push('\x07'),
        'b' => text.push('\x08'),
        't' => text.push('\t'),
        'n' => text.push('\n'),
        'v' => text.push('\x0b'),
        'f' => text.push('\x0c'),
        'r' => text.push('\r'),
        // Python keeps the backslash of an escape that it does not know.
        _ => text.extend(['\\', letter]),
    }
    Some(rest)
}

/// Adds to `text` the character whose code is the first `length` digits, and gives what follows.
fn push_code_point<'a>(
    text: &mut String,
    digits: &'a str,
    length: usize,
    radix: u32,
) -> Option<&'a str> {
    let (code, rest) = digits.split_at_checked(length)?;
    text.push(char::from_u32(u32::from_str_radix(code, radix).ok()?)?);
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_ends_at_its_own_quotes() {
        for (written, value) in [
            (r"'a\'\x41\101\u00e9\q', 1", Value::Str("a'AAé\\q".into())),
            (r#""""a"b""", 1"#, Value::Str("a\"b".into())),
            (r"R'\n\'', 1", Value::Str(r"\n\'".into())),
            (r"b'\xff\u', 1", Value::Bytes(b"\xff\\u".into())),
        ] {
            let mut text = written;
            assert_eq!(take(&mut text), Ok(value));
            assert_eq!(text, ", 1");
        }
    }

    #[test]
    fn what_python_would_not_read_is_refused() {
        for mut written in ["'a", "f'a'", "b'é'", r"'\N{DASH}'", r"'\ud800'", r"b'\777'"] {
            assert!(take(&mut written).is_err(), "{written}");
        }
    }
}
