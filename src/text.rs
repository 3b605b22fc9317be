//! Text from outside: decoding it, and showing it without letting it act.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a file as editors save it: UTF-8 or UTF-16, with or without a BOM, with any line
/// ending. Bytes that are not UTF-8 are read as Windows-1252, which covers Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, bytes) = match Encoding::for_bom(bytes) {
        Some((encoding, length)) => (Some(encoding), &bytes[length..]),
        None => (bare_utf16(bytes), bytes),
    };
    let mut text = String::with_capacity(bytes.len());
    match encoding.filter(|&encoding| encoding != encoding_rs::UTF_8) {
        Some(utf16) => text += &utf16.decode_without_bom_handling(bytes).0,
        None => {
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
            }
        }
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

/// Code and data are mostly ASCII, so in UTF-16 most of every other byte is zero.
fn bare_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(512)];
    let mostly_zero =
        |start| head.iter().skip(start).step_by(2).filter(|&&b| b == 0).count() * 4 > head.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Some(UTF_16LE),
        (true, false) => Some(UTF_16BE),
        _ => None,
    }
}

/// A file name as text. Bytes that are not UTF-8 are spelled out, so that two names stay apart.
pub fn of_name(name: impl AsRef<OsStr>) -> String {
    let mut text = String::new();
    for chunk in name.as_ref().as_bytes().utf8_chunks() {
        text += chunk.valid();
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// The last part of a path, as [`of_name`] spells it.
pub fn file_name(path: &Path) -> String {
    of_name(path.file_name().unwrap_or_default())
}

/// Spells out every character that a terminal or an XML parser would act on, except `\n` and `\t`.
pub fn inert(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if acts(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// As [`inert`], for text that must stay on one line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Cuts text to at most `limit` characters, marking the cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.chars().take(limit.saturating_sub(1)).chain(['…']).collect())
}

/// Cuts the middle out of text to leave at most `limit` characters. A message then keeps both its
/// subject and its remedy.
pub fn abridge(text: &str, limit: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= limit {
        return Cow::Borrowed(text);
    }
    let kept = limit.saturating_sub(1) / 2;
    let (start, end) = (text.chars().take(kept), text.chars().skip(length - kept));
    Cow::Owned(start.chain(['…']).chain(end).collect())
}

pub fn indent(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{}\n", format!("{:by$}{line}", "").trim_end())).collect()
}

/// "1 case", "2 cases".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

/// At most four decimals, and no trailing zeros.
pub fn number(value: f64) -> String {
    ((value * 1e4).round() / 1e4 + 0.0).to_string()
}

/// The candidate that takes the fewest edits to reach.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, 100).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &candidate)
            + strsim::jaro_winkler(&word, &candidate)
    };
    candidates.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_a_file_reads_the_same() {
        let clean = "// café\nint x;\n";
        let little: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = clean.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [
            format!("\u{feff}{clean}").into_bytes(),
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            b"// caf\xe9\nint x;\n".to_vec(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
        ] {
            assert_eq!(decode(&saved), clean, "{saved:?}");
        }
    }

    #[test]
    fn an_abridged_text_keeps_both_ends() {
        assert_eq!(abridge("éabcdefü", 5), "éa…fü");
        assert_eq!(abridge("éabcü", 5), "éabcü");
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\0\u{9b}\r\nb"), "a\\u{1b}[2J\\u{0}\\u{9b}\\r\nb");
    }
}
