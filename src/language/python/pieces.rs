//! The top-level pieces of Python source.

use super::lexer::{LogicalLine, logical_lines};
use crate::language::pieces::{Piece, PieceKind, is_name, outer_tokens};

/// Words that start a line which must have a colon.
const BLOCK_STARTS: [&str; 11] =
    ["class", "def", "elif", "else", "except", "finally", "for", "if", "try", "while", "with"];
/// Tokens that no statement ends with.
const NEVER_LAST: &str =
    ": = + - / % < > & | ^ ! @ \\ \" ' and as assert else from if import in is not or";
/// The commonest names in the module `math`.
const MATH: &str = "acos asin atan atan2 ceil comb copysign cos degrees exp fabs factorial floor fmod \
    fsum gcd hypot inf isclose isfinite isinf isnan isqrt log log10 log2 pi prod radians sin sqrt tan trunc";

pub fn pieces(text: &str) -> Vec<Piece<'_>> {
    let lines = logical_lines(text);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut groups = lines.chunk_by(goes_on).peekable();
    while let Some(group) = groups.next() {
        let end = if groups.peek().is_some() { group[group.len() - 1].end } else { text.len() };
        let head = group.iter().find(|line| line.tokens[0] != "@").unwrap_or(&group[0]);
        let (kind, names) = read_head(head, group.len() > 1);
        pieces.push(Piece {
            text: &text[start..end],
            tokens: group.iter().flat_map(|line| line.tokens.iter().copied()).collect(),
            kind,
            names,
            is_finished: is_finished(group),
        });
        start = end;
    }
    if start < text.len() {
        let kind = PieceKind::Statement;
        pieces.push(Piece { text, tokens: vec![], kind, names: vec![], is_finished: true });
    }
    pieces
}

/// Whether `line` belongs to the same top-level statement as the line before it.
fn goes_on(previous: &LogicalLine, line: &LogicalLine) -> bool {
    !line.indent.is_empty()
        || previous.tokens[0] == "@"
        || matches!(line.tokens[0], "else" | "elif" | "except" | "finally")
}

/// What a piece is, going by its first line and by whether it `has_more_lines`.
fn read_head<'a>(head: &LogicalLine<'a>, has_more_lines: bool) -> (PieceKind, Vec<&'a str>) {
    match head.tokens[..] {
        _ if !head.indent.is_empty() => (PieceKind::Statement, Vec::new()),
        ["def", name, ..] | ["async", "def", name, ..] => (PieceKind::Function, vec![name]),
        ["class", name, ..] => (PieceKind::Type, vec![name]),
        // Nothing can be indented under an import or an assignment, unless that is part of a body.
        _ if has_more_lines => (PieceKind::Statement, Vec::new()),
        ["import" | "from", ..] => (PieceKind::Import, imported(&head.tokens)),
        _ => match assigned(&head.tokens) {
            Some(names) => (PieceKind::Variable, names),
            None => (PieceKind::Statement, Vec::new()),
        },
    }
}

/// The names that an import binds.
fn imported<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    if tokens == ["from", "math", "import", "*"] {
        return MATH.split_whitespace().collect();
    }
    let list = tokens.rsplit(|&token| token == "import").next().unwrap_or_default();
    let mut names = Vec::new();
    for item in list.split(|&token| token == ",") {
        let name = item.rsplit(|&token| token == "as").next().unwrap_or_default();
        names.extend(name.iter().find(|token| is_name(token)));
    }
    names
}

/// The names on the left of an assignment, if there is nothing else there but an annotation.
fn assigned<'a>(tokens: &[&'a str]) -> Option<Vec<&'a str>> {
    let equals = tokens.iter().position(|&token| token == "=")?;
    let targets = tokens[..equals].split(|&token| token == ":").next()?;
    if tokens.get(equals + 1) == Some(&"=") || BLOCK_STARTS.contains(&tokens[0]) {
        return None;
    }
    let mut names = Vec::new();
    for target in targets.split(|&token| token == ",") {
        let [name] = target else { return None };
        names.push(*name);
    }
    Some(names)
}

/// Whether a top-level statement could end where it does.
fn is_finished(lines: &[LogicalLine]) -> bool {
    let last = &lines[lines.len() - 1];
    let outer = outer_tokens(&last.tokens);
    let lacks_its_colon = BLOCK_STARTS.contains(&outer[0]) && !outer.contains(&":");
    let stops_short = match last.tokens[..] {
        [.., before, "."] => is_name(before) || before == ")",
        [.., before, "*"] => before != "import",
        ["@", ..] => true,
        [.., end] => NEVER_LAST.split(' ').any(|token| token == end),
        [] => false,
    };
    let has_a_lone_quote = last.tokens.iter().any(|&token| token == "\"" || token == "'");
    let has_a_handler = lines.iter().any(|line| matches!(line.tokens[0], "except" | "finally"));
    let lacks_a_handler = !has_a_handler && lines.iter().any(|line| line.tokens[0] == "try");
    !(last.is_left_open || lacks_its_colon || stops_short || has_a_lone_quote || lacks_a_handler)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_into_its_top_level_statements() {
        let text = "import os.path, numpy as np\nfrom a import (b,\nc as d)\n# why\n@cache\n\
            def f(x):\n    '''\ndef g():\n'''\nA, B = 1, 2\nC: int = 3\nif A:\n    pass\nelse:\n    a[0] = 1\n";
        let pieces = pieces(text);
        assert_eq!(pieces.iter().map(|piece| piece.text).collect::<String>(), text);
        let outline: Vec<_> = pieces
            .iter()
            .map(|piece| format!("{:?}({})", piece.kind, piece.names.join(" ")))
            .collect();
        let wanted = "Import(os np) Import(b d) Function(f) Variable(A B) Variable(C) Statement()";
        assert_eq!(outline.join(" "), wanted);
    }

    #[test]
    fn a_statement_that_stops_short_is_unfinished() {
        for text in
            ["f(1,", "assert f(1) ==", "def test", "if a:\n", "'''Tests", "x = 'a", "try:\n a"]
        {
            assert!(!pieces(text)[0].is_finished, "{text}");
        }
        for text in ["x = 1.", "x = ...", "from a import *", "if a: b", "x = 1,", "# (", "x = ''"] {
            assert!(pieces(text)[0].is_finished, "{text}");
        }
    }
}
