//! The pieces and the function bodies of Rust, C and C++, which mark their blocks with braces.

use super::{Piece, PieceKind, headers, is_name, offset, outer_tokens};
use crate::language::lexer;

/// Words that start a statement, which may look like a definition.
const STATEMENT_STARTS: [&str; 12] = [
    "do", "else", "for", "if", "let", "loop", "match", "return", "switch", "throw", "try", "while",
];
const TYPE_KEYWORDS: [&str; 8] =
    ["class", "enum", "mod", "namespace", "struct", "trait", "type", "union"];

/// The pieces of a text, given its tokens.
pub fn pieces<'a>(text: &'a str, mut tokens: &[&'a str]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    while !tokens.is_empty() {
        let length = if is_directive(tokens) {
            Some(directive_length(text, tokens))
        } else {
            item_length(tokens)
        };
        let (own, later) = tokens.split_at(length.unwrap_or(tokens.len()));
        let end = if length.is_some() { end_of_piece(text, own, later) } else { text.len() };
        let (kind, names) = if is_directive(own) { read_directive(own) } else { read_item(own) };
        let is_finished = length.is_some();
        pieces.push(Piece {
            text: &text[start..end],
            tokens: own.to_vec(),
            kind,
            names,
            is_finished,
        });
        start = end;
        tokens = later;
    }
    let comments = &text[start..];
    if !comments.is_empty() {
        pieces.push(Piece {
            text: comments,
            tokens: Vec::new(),
            kind: PieceKind::Statement,
            names: Vec::new(),
            is_finished: comments.rfind("/*") <= comments.rfind("*/"),
        });
    }
    pieces
}

/// Whether these are the pieces of a function's inside: some statement returns, or closes it.
pub fn is_body(pieces: &[Piece]) -> bool {
    let mut has_statements = false;
    for piece in pieces {
        let is_statement = matches!(piece.kind, PieceKind::Statement | PieceKind::Variable);
        if piece.tokens == ["}"] {
            return has_statements;
        }
        if piece.kind == PieceKind::Statement && piece.tokens.contains(&"return") {
            return true;
        }
        has_statements |= is_statement;
    }
    false
}

/// Whether a text, given its tokens, lacks nothing but the brace that ends its last function.
pub fn lacks_its_last_brace(tokens: &[&str]) -> bool {
    lexer::open_braces(tokens) == 1 && lexer::is_balanced(&[tokens, &["}"]].concat())
}

fn is_directive(tokens: &[&str]) -> bool {
    matches!(tokens, ["#", name, ..] if is_name(name))
}

/// How many tokens are on a directive's line, and on the lines that a `\` joins to it.
fn directive_length(text: &str, tokens: &[&str]) -> usize {
    for at in 1..tokens.len() {
        let gap = &text[offset(text, tokens[at - 1])..offset(text, tokens[at])];
        if gap.contains('\n') && tokens[at - 1] != "\\" {
            return at;
        }
    }
    tokens.len()
}

/// How many tokens the first item or statement has, unless the text ends inside it.
fn item_length(tokens: &[&str]) -> Option<usize> {
    let mut depth = 0;
    // After these, a `}` is not yet the end.
    let mut awaits_semicolon = false;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "[" | "{" => depth += 1,
            // A bracket that nothing opened is a piece by itself.
            ")" | "]" | "}" if depth == 0 => return Some(at.max(1)),
            ")" | "]" => depth -= 1,
            "}" => {
                depth -= 1;
                let goes_on = matches!(tokens.get(at + 1), Some(&(";" | "else" | "catch")));
                if depth == 0 && !awaits_semicolon && !goes_on {
                    return Some(at + 1);
                }
            }
            ";" if depth == 0 => return Some(at + 1),
            "typedef" | "use" if at == 0 => awaits_semicolon = true,
            _ => {}
        }
    }
    None
}

/// Where the piece with the tokens `own` ends: with its line, unless the next piece starts on it.
fn end_of_piece(text: &str, own: &[&str], later: &[&str]) -> usize {
    let last = own[own.len() - 1];
    let end = offset(text, last) + last.len();
    let gap = &text[end..later.first().map_or(text.len(), |next| offset(text, next))];
    match gap.split_once('\n') {
        Some((rest_of_line, _)) if !rest_of_line.contains("/*") => end + rest_of_line.len() + 1,
        _ => end,
    }
}

fn read_directive<'a>(tokens: &[&'a str]) -> (PieceKind, Vec<&'a str>) {
    match tokens {
        ["#", "include", "<", header @ .., ">"] => {
            (PieceKind::Import, headers::names_in(&header.concat()))
        }
        ["#", "define", name, ..] => (PieceKind::Variable, vec![*name]),
        _ => (PieceKind::Statement, Vec::new()),
    }
}

fn read_item<'a>(tokens: &[&'a str]) -> (PieceKind, Vec<&'a str>) {
    let outer = outer_tokens(tokens);
    let mut head = &outer[..];
    while let ["#", "[", rest @ ..] | ["pub", "(", rest @ ..] | ["pub", rest @ ..] = head {
        head = rest;
    }
    match head {
        ["using", name, "=", ..] => (PieceKind::Type, vec![*name]),
        ["using", "namespace", ..] => (PieceKind::Import, Vec::new()),
        ["use" | "using", ..] | ["extern", "crate", ..] => (PieceKind::Import, imported(tokens)),
        [first, ..] if STATEMENT_STARTS.contains(first) => (PieceKind::Statement, Vec::new()),
        _ => match read_definition(head) {
            Some((kind, name)) => (kind, vec![name]),
            None => (PieceKind::Statement, Vec::new()),
        },
    }
}

/// The last name of each path in a `use` or a `using`.
fn imported<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for at in 0..tokens.len() {
        match tokens[at..] {
            [module, ":", ":", "{", "self", ..] => names.push(module),
            [name, "," | "}" | ";", ..] if is_name(name) && name != "self" => names.push(name),
            _ => {}
        }
    }
    names
}

/// What an item defines, going by the tokens that are outside its brackets.
fn read_definition<'a>(head: &[&'a str]) -> Option<(PieceKind, &'a str)> {
    let end = head.iter().position(|&token| matches!(token, "{" | ";")).unwrap_or(head.len());
    let has_braces = head.get(end) == Some(&"{");
    let before_value = head[..end].split(|&token| token == "=").next()?;
    if head.first() == Some(&"typedef") {
        return Some((PieceKind::Type, last_name(head)?));
    }
    if head.first() == Some(&"impl") {
        let mut types = head[..end].rsplit(|&token| token == "for").next()?.iter();
        let name = types.find(|name| name.len() > 1 && name.starts_with(char::is_uppercase))?;
        return Some((PieceKind::Methods, *name));
    }
    if let Some(pair) = before_value.windows(2).find(|pair| pair[0] == "fn" && is_name(pair[1])) {
        return if has_braces { Some((PieceKind::Function, pair[1])) } else { None };
    }
    if let ["const" | "static", name, ":", next, ..] | ["static", "mut", name, ":", next, ..] = head
        && *next != ":"
    {
        return Some((PieceKind::Variable, *name));
    }
    if let Some(bracket) = before_value.iter().position(|&token| token == "(")
        && has_braces
    {
        let has_a_result_type = bracket > 1 && is_name(head[bracket - 1]);
        let is_a_method_call = head[..bracket].contains(&".");
        if has_a_result_type && !is_a_method_call {
            return Some((PieceKind::Function, head[bracket - 1]));
        }
        return None;
    }
    let has_a_value = before_value.len() < end;
    let keyword = before_value.iter().rposition(|token| TYPE_KEYWORDS.contains(token));
    if let Some(at) = keyword
        && (!has_a_value || head[at] == "type")
    {
        return Some((PieceKind::Type, *head.get(at + 1).filter(|name| is_name(name))?));
    }
    let declarator = before_value.split(|&token| token == "[").next()?;
    let is_declared = declarator.iter().filter(|token| is_name(token)).count() > 1
        && !declarator.iter().any(|&token| matches!(token, "." | "(" | "-" | "!"));
    if is_declared { Some((PieceKind::Variable, last_name(declarator)?)) } else { None }
}

fn last_name<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    tokens.iter().rev().find(|token| is_name(token)).copied()
}

#[cfg(test)]
mod tests {
    use crate::code::Language;
    use crate::language;

    fn outline(language: Language, text: &str) -> String {
        let pieces = language::of(language).pieces(text);
        assert_eq!(pieces.iter().map(|piece| piece.text).collect::<String>(), text);
        let mut parts = Vec::new();
        for piece in pieces {
            let end = if piece.is_finished { "" } else { "..." };
            parts.push(format!("{:?}({}){end}", piece.kind, piece.names.join(" ")));
        }
        parts.join(" ")
    }

    #[test]
    fn rust_is_cut_into_its_items() {
        let text = "use std::{cmp::{self, max}, fmt as f};\n/// }\n#[derive(Clone)]\n\
            pub struct Pt { x: u8 }\nimpl<T> Add<T> for Pt {}\nconst G: [u8; 1] = [1];\n\
            pub(crate) fn f<T>(x: T) -> impl Iterator<Item = u8> { \"}\" }\nlet y = f(1);\nfn g() { h(";
        assert_eq!(
            outline(Language::Rust, text),
            "Import(cmp max f) Type(Pt) Methods(Pt) Variable(G) Function(f) Statement() Function(g)..."
        );
    }

    #[test]
    fn c_is_cut_into_its_directives_and_items() {
        let text = "#include<vector>\n#define TWICE(x) \\\n 2 * x\nusing namespace std;\n\
            typedef struct { int a; } Pair;\nstatic const int T[] = {1};\nint f(int);\n\
            template <class T> struct P *f(T x) { return 0; }\nstruct Q { int a; };\nx = f(1); /* cut";
        assert_eq!(
            outline(Language::Cpp, text),
            "Import(vector) Variable(TWICE) Import() Type(Pair) Variable(T) Statement() Function(f) \
             Type(Q) Statement() Statement()..."
        );
    }
}
