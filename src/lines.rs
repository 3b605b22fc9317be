//! JSON Lines as text: lines of bounded length, and escapes that a JSON parser would refuse.

use std::io::{BufRead, Read};

use crate::text;

const MAX_LINE: usize = 16 << 20;

/// Each line that is not blank, with its number from 1. It ends after an error of the reader's.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = (usize, Result<String, String>)> {
    let mut broken = false;
    let next = move |number| {
        let mut bytes = Vec::new();
        let read = reader
            .by_ref()
            .take(if broken { 0 } else { MAX_LINE as u64 + 1 })
            .read_until(b'\n', &mut bytes);
        let line = match read {
            Ok(0) => return None,
            Ok(length) if length > MAX_LINE => {
                broken = !bytes.ends_with(b"\n") && reader.skip_until(b'\n').is_err();
                Err(format!("the line is over the length limit of {} MiB", MAX_LINE >> 20))
            }
            Ok(_) => {
                Ok(String::from_utf8(bytes).unwrap_or_else(|latin| text::decode(latin.as_bytes())))
            }
            Err(cause) => {
                broken = true;
                Err(format!("nothing can be read from here on: {cause}"))
            }
        };
        Some((number, line))
    };
    let blank = |line: &String| line.trim_start_matches('\u{feff}').trim().is_empty();
    (1..).map_while(next).filter(move |(_, line)| !line.as_ref().is_ok_and(blank))
}

/// Python writes half a surrogate pair where a reply was cut inside an emoji. That is no valid text,
/// but the line is still a sample. Whole pairs are left alone.
pub fn without_lone_surrogates(line: &str) -> std::borrow::Cow<'_, str> {
    if !line.contains("\\ud") && !line.contains("\\uD") {
        return line.into();
    }
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), line);
    while let Some(at) = rest.find('\\') {
        let (before, escape) = rest.split_at(at);
        let (length, lone) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, false),
            (Some(0xd800..=0xdfff), _) => (6, true),
            _ => (if escape.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended.extend([before, if lone { "\\ufffd" } else { &escape[..length] }]);
        rest = &escape[length..];
    }
    (mended + rest).into()
}
