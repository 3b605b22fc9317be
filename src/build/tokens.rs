//! Just enough of a lexer to tell code from comments and literals, in Rust, C and C++.

use crate::code::Language;

/// The words, literals and punctuation marks of `source`, each as it is written.
pub fn tokens(source: &str, language: Language) -> Vec<&str> {
    let mut all = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '/' if comment && language == Language::Rust => nested_comment(rest),
            '/' if comment => rest[2..].find("*/").map(|at| at + 4),
            '"' => quoted(rest, '"'),
            '\'' if is_character(rest) => quoted(rest, '\''),
            _ if in_word(first) => raw_string(rest).or_else(|| rest.find(|c| !in_word(c))),
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !comment {
            all.push(token);
        }
        rest = after.trim_start();
    }
    all
}

/// Whether every bracket is closed, by one of its own kind.
pub fn is_balanced<'a>(words: &[&'a str]) -> bool {
    let mut open = Vec::new();
    let fits = |&word: &&'a str| match word {
        "(" | "[" | "{" => {
            open.push(word);
            true
        }
        ")" | "]" | "}" => {
            matches!((open.pop(), word), (Some("("), ")") | (Some("["), "]") | (Some("{"), "}"))
        }
        _ => true,
    };
    words.iter().all(fits) && open.is_empty()
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Tells `'a'` from the lifetime `'a`.
fn is_character(text: &str) -> bool {
    let mut chars = text.chars().skip(1);
    chars.next() == Some('\\') || chars.next() == Some('\'')
}

fn quoted(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let closes = |&(_, c): &(usize, char)| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    };
    text.char_indices().skip(1).find(closes).map(|(at, _)| at + 1)
}

fn raw_string(text: &str) -> Option<usize> {
    let after_r = ["r", "br", "cr"].iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let hashes = &after_r[..after_r.len() - after_r.trim_start_matches('#').len()];
    let body = after_r[hashes.len()..].strip_prefix('"')?;
    let end = body.find(&format!("\"{hashes}")).map_or(body.len(), |at| at + 1 + hashes.len());
    Some(text.len() - body.len() + end)
}

fn nested_comment(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_vanish_and_literals_stay_whole() {
        let source = r###"a /* b /* c */ d */ "e\" // f" '"' 'g r#"h"i"# '\'' // j
            k"###;
        let wanted = ["a", r#""e\" // f""#, "'\"'", "'", "g", r##"r#"h"i"#"##, r"'\''", "k"];
        assert_eq!(tokens(source, Language::Rust), wanted);
    }
}
