//! Just enough of a lexer to tell Python's code from its comments and strings.

use crate::language::pieces::offset;

const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// A statement's line, with the lines that its brackets, strings and backslashes join to it.
pub struct LogicalLine<'a> {
    /// Where its first line starts, in bytes.
    pub start: usize,
    /// Where the line after its last one starts.
    pub end: usize,
    /// The white space before its first token.
    pub indent: &'a str,
    /// There is at least one.
    pub tokens: Vec<&'a str>,
    /// The text ends inside one of its brackets or strings.
    pub is_left_open: bool,
}

/// The words, strings and punctuation marks of `source`, each as it is written.
///
/// A string in triple quotes that is never closed runs to the end. Any other quote that is not
/// closed on its line is a token by itself.
pub fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n'),
            '"' | '\'' => string_length(rest),
            '\\' if rest[1..].starts_with(['"', '\'']) => Some(2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if first != '#' {
            tokens.push(token);
        }
        rest = after.trim_start();
    }
    tokens
}

/// The lines that hold code. Blank lines and comments lie between them.
pub fn logical_lines(source: &str) -> Vec<LogicalLine<'_>> {
    let mut lines: Vec<LogicalLine> = Vec::new();
    let mut depth = 0usize;
    let mut previous_end = 0;
    let mut previous = "";
    for token in tokens(source) {
        let at = offset(source, token);
        let gap = &source[previous_end..at];
        if lines.is_empty() || (gap.contains('\n') && depth == 0 && previous != "\\") {
            let start = previous_end + gap.rfind('\n').map_or(0, |newline| newline + 1);
            let indent = &source[start..at];
            lines.push(LogicalLine { start, end: 0, indent, tokens: vec![], is_left_open: false });
        }
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = token;
        previous_end = at + token.len();
        let line = lines.last_mut().expect("the first token starts a line");
        line.tokens.push(token);
        line.end = previous_end;
        line.is_left_open = depth > 0 || quotes_left_open(token).is_some();
    }
    for line in &mut lines {
        line.end = source[line.end..].find('\n').map_or(source.len(), |at| line.end + at + 1);
    }
    lines
}

/// The triple quotes that will end the string that is open after a line, given those before it.
pub fn string_open_after(line: &str, open: Option<&'static str>) -> Option<&'static str> {
    let mut code = line;
    if let Some(quotes) = open {
        let Some(length) = length_through(line, quotes) else { return open };
        code = &line[length..];
    }
    if !TRIPLE_QUOTES.iter().any(|quotes| code.contains(quotes)) {
        return None;
    }
    quotes_left_open(tokens(code).last()?)
}

/// The triple quotes that a token starts with, if it does not end with them.
fn quotes_left_open(token: &str) -> Option<&'static str> {
    let quotes = TRIPLE_QUOTES.into_iter().find(|quotes| token.starts_with(quotes))?;
    if length_through(&token[3..], quotes).is_none() { Some(quotes) } else { None }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the string that `text` starts with, unless it runs to the end.
fn string_length(text: &str) -> Option<usize> {
    if let Some(quotes) = TRIPLE_QUOTES.into_iter().find(|quotes| text.starts_with(quotes)) {
        return Some(3 + length_through(&text[3..], quotes)?);
    }
    Some(1 + length_through(&text[1..], &text[..1]).unwrap_or(0))
}

/// The length of the rest of a string, with its closing `quotes`. Only triple quotes span lines.
fn length_through(text: &str, quotes: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        if bytes[at..].starts_with(quotes.as_bytes()) {
            return Some(at + quotes.len());
        }
        if bytes[at] == b'\n' && quotes.len() == 1 {
            return None;
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_strings_and_backslashes_join_lines() {
        let source = "a = (1,\n2)  # it's (\n\n  b = '''\n#''' \\\n+ '#'\nc = [";
        let lines = logical_lines(source);
        let found: Vec<_> =
            lines.iter().map(|line| (&source[line.start..line.end], line.is_left_open)).collect();
        let second = "  b = '''\n#''' \\\n+ '#'\n";
        assert_eq!(found, [("a = (1,\n2)  # it's (\n", false), (second, false), ("c = [", true)]);
    }

    #[test]
    fn quotes_in_a_string_or_a_comment_open_nothing() {
        assert_eq!(string_open_after("a = \"'''\"  # \"\"\"", None), None);
        assert_eq!(string_open_after("end''' + \"\"\"", Some("'''")), Some("\"\"\""));
        assert_eq!(string_open_after("\"\"\"", Some("'''")), Some("'''"));
    }
}
