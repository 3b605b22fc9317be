//! JSON Lines as text: lines of bounded length, and escapes that a JSON parser would refuse.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use crate::text;

const MAX_LINE_BYTES: usize = 16 << 20;
/// The length of an escape such as `\ud83d`.
const UNICODE_ESCAPE_LENGTH: usize = 6;

/// One line of the input.
#[derive(Debug, PartialEq)]
pub struct NumberedLine {
    /// The first line is number 1, and blank lines count.
    pub number: usize,
    /// The line with its newline, or why it could not be read.
    pub text: Result<String, String>,
}

/// An iterator over the lines of a reader that are not blank. It ends after the reader's first error.
pub struct NumberedLines<R> {
    reader: R,
    lines_read: usize,
    reader_failed: bool,
}

impl<R: BufRead> NumberedLines<R> {
    pub fn new(reader: R) -> NumberedLines<R> {
        NumberedLines { reader, lines_read: 0, reader_failed: false }
    }

    /// Reads one line, blank or not. There is none at the end of the input.
    fn read_line(&mut self) -> Option<Result<String, String>> {
        if self.reader_failed {
            return None;
        }
        let mut bytes = Vec::new();
        let mut bounded = self.reader.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if let Err(cause) = bounded.read_until(b'\n', &mut bytes) {
            self.reader_failed = true;
            return Some(Err(format!("nothing can be read from here on: {cause}")));
        }
        if bytes.is_empty() {
            return None;
        }
        if bytes.len() > MAX_LINE_BYTES {
            if !bytes.ends_with(b"\n") {
                self.reader_failed = self.reader.skip_until(b'\n').is_err();
            }
            let mib = MAX_LINE_BYTES >> 20;
            return Some(Err(format!("the line is over the length limit of {mib} MiB")));
        }
        match String::from_utf8(bytes) {
            Ok(line) => Some(Ok(line)),
            Err(not_utf8) => Some(Ok(text::decode(not_utf8.as_bytes()))),
        }
    }
}

impl<R: BufRead> Iterator for NumberedLines<R> {
    type Item = NumberedLine;

    fn next(&mut self) -> Option<NumberedLine> {
        loop {
            let text = self.read_line()?;
            self.lines_read += 1;
            if !text.as_deref().is_ok_and(is_blank) {
                return Some(NumberedLine { number: self.lines_read, text });
            }
        }
    }
}

/// Whether a line holds only white space, perhaps after a BOM.
fn is_blank(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').trim().is_empty()
}

/// Replaces each escape of half a surrogate pair in a line of JSON with that of U+FFFD.
///
/// Python writes half a pair where a reply was cut inside an emoji. That is no valid text, but the
/// line is still a sample. Whole pairs are left alone.
pub fn without_lone_surrogates(line: &str) -> Cow<'_, str> {
    if !line.contains("\\ud") && !line.contains("\\uD") {
        return Cow::Borrowed(line);
    }
    let mut mended = String::new();
    let mut rest = line;
    while let Some(backslash) = rest.find('\\') {
        mended += &rest[..backslash];
        rest = &rest[backslash..];
        let kept = if starts_with_surrogate_pair(rest) {
            2 * UNICODE_ESCAPE_LENGTH
        } else if matches!(escaped_code_unit(rest), Some(0xd800..=0xdfff)) {
            mended += "\\ufffd";
            rest = &rest[UNICODE_ESCAPE_LENGTH..];
            continue;
        } else if rest.starts_with("\\\\") {
            // The second backslash starts no escape.
            2
        } else {
            1
        };
        mended += &rest[..kept];
        rest = &rest[kept..];
    }
    Cow::Owned(mended + rest)
}

/// Whether `json` starts with the escape of a high surrogate and then that of a low one.
fn starts_with_surrogate_pair(json: &str) -> bool {
    let Some(second) = json.get(UNICODE_ESCAPE_LENGTH..) else {
        return false;
    };
    matches!(escaped_code_unit(json), Some(0xd800..=0xdbff))
        && matches!(escaped_code_unit(second), Some(0xdc00..=0xdfff))
}

/// The UTF-16 code unit of the `\u` escape that `json` starts with, if it starts with one.
fn escaped_code_unit(json: &str) -> Option<u16> {
    let digits = json.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufReader};

    use super::*;

    fn read_all(reader: impl Read) -> Vec<NumberedLine> {
        NumberedLines::new(BufReader::new(reader)).collect()
    }

    fn line(number: usize, text: &str) -> NumberedLine {
        NumberedLine { number, text: Ok(text.to_owned()) }
    }

    fn error(number: usize, why: &str) -> NumberedLine {
        NumberedLine { number, text: Err(why.to_owned()) }
    }

    #[test]
    fn blank_lines_are_skipped_but_counted() {
        let input = b"\xef\xbb\xbf\nfirst\n \r\ncaf\xe9";
        assert_eq!(read_all(&input[..]), [line(2, "first\n"), line(4, "café")]);
    }

    #[test]
    fn a_line_that_is_too_long_spoils_no_other() {
        let too_long = "the line is over the length limit of 16 MiB";
        // With the first length, the newline is the byte that passes the limit.
        for length in [MAX_LINE_BYTES, MAX_LINE_BYTES + 10] {
            let input = "x".repeat(length) + "\nnext\n";
            assert_eq!(read_all(input.as_bytes()), [error(1, too_long), line(2, "next\n")]);
        }
    }

    struct FailingReader;

    impl Read for FailingReader {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("bad disk"))
        }
    }

    #[test]
    fn the_lines_end_after_an_error() {
        let lines = read_all(b"first\n".chain(FailingReader));
        assert_eq!(
            lines,
            [line(1, "first\n"), error(2, "nothing can be read from here on: bad disk")]
        );
    }

    #[test]
    fn half_a_surrogate_pair_is_replaced() {
        assert_eq!(without_lone_surrogates(r"a\ud83d"), r"a\ufffd");
        assert_eq!(without_lone_surrogates(r"\uDE00\n"), r"\ufffd\n");
        assert_eq!(without_lone_surrogates(r"\ud83d\ud83d\ude00"), r"\ufffd\ud83d\ude00");
    }

    #[test]
    fn other_escapes_are_left_alone() {
        for json in [r"\ud83d\ude00", r"\\ud83d", r"\ud7ff\é", r"\ud8"] {
            assert_eq!(without_lone_surrogates(json), json);
        }
    }
}
