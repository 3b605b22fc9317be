//! Text from outside: decoding it, making it safe to show, and cutting it to size.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a file as editors save it: UTF-8 or UTF-16, with or without a BOM, with any line
/// ending. Bytes that are not UTF-8 are read as Windows-1252, which covers Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let (encoding, content) = match Encoding::for_bom(bytes) {
        Some((encoding, bom_length)) => (encoding, &bytes[bom_length..]),
        None => (encoding_without_bom(bytes), bytes),
    };
    let text = if encoding == UTF_8 {
        decode_utf8_or_latin(content)
    } else {
        encoding.decode_without_bom_handling(content).0.into_owned()
    };
    if !text.contains('\r') {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// As [`decode`], but a file that is not UTF-8 is read as its `# coding:` line says, if it can be.
///
/// UTF-8 stays UTF-8 whatever the line says, so text that has been decoded can be decoded again.
pub fn decode_python(bytes: &[u8]) -> String {
    if str::from_utf8(bytes).is_err()
        && Encoding::for_bom(bytes).is_none()
        && let Some(encoding) = declared_encoding(bytes)
        && let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return decode(text.as_bytes());
    }
    decode(bytes)
}

/// The encoding that a comment names in one of a Python file's first two lines, as in PEP 263.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = decode(&bytes[..bytes.len().min(1024)]);
    for line in head.lines().take(2).map(str::trim) {
        if !line.is_empty() && !line.starts_with('#') {
            return None;
        }
        if let Some((_, rest)) = line.split_once("coding:").or(line.split_once("coding=")) {
            let mut names =
                rest.trim_start().split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
            return encoding_named(names.next()?);
        }
    }
    None
}

/// The encoding that Python knows by this name. The library knows the web's names.
fn encoding_named(name: &str) -> Option<&'static Encoding> {
    let name = name.to_lowercase().replace('_', "-");
    let run_together = name.replace('-', "");
    let label = match run_together.as_str() {
        "cp932" | "mskanji" | "shiftjis" => "shift_jis",
        "cp936" | "ms936" => "gbk",
        "cp949" | "ms949" | "uhc" | "euckr" => "euc-kr",
        "cp950" | "ms950" => "big5",
        "cp874" => "windows-874",
        "eucjp" | "ujis" => "euc-jp",
        "macroman" => "macintosh",
        "maccyrillic" => "x-mac-cyrillic",
        _ => &name,
    };
    let encoding =
        Encoding::for_label(label.as_bytes()).or(Encoding::for_label(run_together.as_bytes()))?;
    if encoding.is_ascii_compatible() { Some(encoding) } else { None }
}

/// The encoding of a file that has no BOM.
///
/// Code and data are mostly ASCII, so in UTF-16 most of every other byte is zero.
fn encoding_without_bom(bytes: &[u8]) -> &'static Encoding {
    let head = &bytes[..bytes.len().min(512)];
    let zeros_first = every_other_byte_is_mostly_zero(head, 0);
    let zeros_second = every_other_byte_is_mostly_zero(head, 1);
    if zeros_first == zeros_second {
        UTF_8
    } else if zeros_first {
        UTF_16BE
    } else {
        UTF_16LE
    }
}

/// Whether over half of the bytes at `start`, `start + 2` and so on are zero.
fn every_other_byte_is_mostly_zero(bytes: &[u8], start: usize) -> bool {
    let zeros = bytes.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    zeros * 4 > bytes.len()
}

/// Decodes UTF-8, and reads each byte that is not part of it as Windows-1252.
fn decode_utf8_or_latin(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text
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
    if !text.contains(needs_escape) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    for c in text.chars() {
        if needs_escape(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// Whether [`inert`] spells out this character.
fn needs_escape(c: char) -> bool {
    match c {
        '\n' | '\t' => false,
        // These change the direction of the text around them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        // XML forbids these.
        '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

/// As [`inert`], for text that must stay on one line.
pub fn inert_line(text: &str) -> String {
    inert(text).replace('\n', "\\n").replace('\t', "\\t")
}

/// Cuts the end off text to leave at most `limit` characters, the last of which marks the cut.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.chars().nth(limit).is_none() {
        return Cow::Borrowed(text);
    }
    let mut start: String = text.chars().take(limit.saturating_sub(1)).collect();
    start.push('…');
    Cow::Owned(start)
}

/// Cuts the middle out of text to leave at most `limit` characters. A message then keeps both its
/// subject and its remedy.
pub fn abridge(text: &str, limit: usize) -> Cow<'_, str> {
    let length = text.chars().count();
    if length <= limit {
        return Cow::Borrowed(text);
    }
    let kept_at_each_end = limit.saturating_sub(1) / 2;
    let start: String = text.chars().take(kept_at_each_end).collect();
    let end: String = text.chars().skip(length - kept_at_each_end).collect();
    Cow::Owned(format!("{start}…{end}"))
}

/// Indents each line by this many spaces. Every line ends in a newline, with no space before it.
pub fn indent(text: &str, by: usize) -> String {
    let margin = " ".repeat(by);
    let mut indented = String::new();
    for line in text.lines() {
        indented += format!("{margin}{line}").trim_end();
        indented.push('\n');
    }
    indented
}

/// A number with its noun, as in "1 case" and "2 cases".
pub fn count(n: usize, noun: &str) -> String {
    let plural = if n == 1 { "" } else { "s" };
    format!("{n} {noun}{plural}")
}

/// A number with at most four decimals, and no trailing zeros.
pub fn number(value: f64) -> String {
    let rounded = (value * 1e4).round() / 1e4;
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

/// A share from 0 to 1 as a percentage, such as "12.5%".
pub fn percent(share: f64) -> String {
    format!("{}%", number(share * 100.0))
}

/// The candidate that `word` is most likely a misspelling of, whatever the letter case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, 100).to_lowercase();
    candidates.into_iter().max_by(|a, b| similarity(&word, a).total_cmp(&similarity(&word, b)))
}

/// How alike two words are, from 0 to 2: by how few edits part them, and by how they start.
fn similarity(lowercase_word: &str, candidate: &str) -> f64 {
    let candidate = candidate.to_lowercase();
    strsim::normalized_damerau_levenshtein(lowercase_word, &candidate)
        + strsim::jaro_winkler(lowercase_word, &candidate)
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
    fn a_coding_line_counts_where_python_would_read_it_and_the_file_is_not_utf8() {
        for (saved, ending) in [
            (&b"# coding: cp932\r\n\x95\x5c"[..], "\n表"),
            (b"#!/bin/python\n# -*- coding: KOI8_R -*-\n\xc1", "\nа"),
            (b"# vim: set fileencoding=latin-2 :\n\xb1", "\ną"),
            ("# coding: cp932\n表".as_bytes(), "\n表"),
            (b"x = 1\n# coding: koi8-r\n\xe9", "\né"),
            (b"# coding: utf-8\n\xe9", "\né"),
            (b"# coding: utf-16\n\xe9", "\né"),
            (b"# coding: unheard-of\n\xe9", "\né"),
        ] {
            assert!(decode_python(saved).ends_with(ending), "{saved:?}");
        }
    }

    #[test]
    fn a_name_that_is_not_utf8_is_spelled_out() {
        let path = Path::new(OsStr::from_bytes(b"folder/caf\xe9.c"));
        assert_eq!(file_name(path), "caf\\xe9.c");
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\0\u{9b}\r\nb"), "a\\u{1b}[2J\\u{0}\\u{9b}\\r\nb");
        assert_eq!(inert("é\t\u{202e}\u{ffff}"), "é\t\\u{202e}\\u{ffff}");
        assert_eq!(inert_line("a\tb\n"), "a\\tb\\n");
    }

    #[test]
    fn a_shortened_text_keeps_its_start() {
        assert_eq!(shorten("éabcdü", 5), "éabc…");
        assert_eq!(shorten("éabcü", 5), "éabcü");
    }

    #[test]
    fn an_abridged_text_keeps_both_ends() {
        assert_eq!(abridge("éabcdefü", 5), "éa…fü");
        assert_eq!(abridge("éabcü", 5), "éabcü");
    }

    #[test]
    fn indenting_leaves_no_trailing_spaces() {
        assert_eq!(indent("a \n\n b", 2), "  a\n\n   b\n");
    }

    #[test]
    fn only_a_count_of_one_is_singular() {
        assert_eq!([0, 1, 2].map(|n| count(n, "case")), ["0 cases", "1 case", "2 cases"]);
    }

    #[test]
    fn a_number_has_at_most_four_decimals_and_no_negative_zero() {
        assert_eq!([2.0, 0.5, 2.0 / 3.0, -0.00001].map(number), ["2", "0.5", "0.6667", "0"]);
    }

    #[test]
    fn the_nearest_word_is_found_in_any_letter_case() {
        assert_eq!(nearest("CUP_MS", ["memory_mb", "cpu_ms", "load_ms"]), Some("cpu_ms"));
        assert_eq!(nearest("word", []), None);
    }
}
