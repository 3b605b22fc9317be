//! Just enough of a lexer to tell code from comments and literals, in languages that look like C.

/// About how many bytes of source there are for each token. It saves growing the list of tokens.
const USUAL_BYTES_PER_TOKEN: usize = 3;

/// Whether a `/* */` comment may hold another.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockComments {
    Nested,
    Flat,
}

/// The words, literals and punctuation marks of `source`, each as it is written.
///
/// A comment or a literal that is never closed runs to the end of the source.
pub fn tokens(source: &str, comments: BlockComments) -> Vec<&str> {
    let mut tokens = Vec::with_capacity(source.len() / USUAL_BYTES_PER_TOKEN);
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length =
            if is_comment { comment_length(rest, comments) } else { token_length(rest, first) };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !is_comment {
            tokens.push(token);
        }
        rest = after.trim_start();
    }
    tokens
}

/// Every run of letters, digits and underscores in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// Whether every bracket is closed, by one of its own kind.
pub fn is_balanced(tokens: &[&str]) -> bool {
    let mut closers_due = Vec::new();
    for &token in tokens {
        match token {
            "(" => closers_due.push(")"),
            "[" => closers_due.push("]"),
            "{" => closers_due.push("}"),
            ")" | "]" | "}" if closers_due.pop() != Some(token) => return false,
            _ => {}
        }
    }
    closers_due.is_empty()
}

/// How many more braces open than close.
pub fn open_braces(tokens: &[&str]) -> isize {
    let mut open = 0;
    for &token in tokens {
        match token {
            "{" => open += 1,
            "}" => open -= 1,
            _ => {}
        }
    }
    open
}

/// Whether some line, or some comment on a line of its own, starts with `...` in place of code.
pub fn has_an_ellipsis_line(text: &str) -> bool {
    text.lines().any(|line| line.trim().trim_start_matches(['/', '#', '*', ' ']).starts_with("..."))
}

/// What follows a token, up to where a body opens or a statement ends.
#[derive(Clone, Copy, Default)]
pub struct Ahead {
    /// `{` or `;`, unless the text ends first.
    pub end: Option<char>,
    /// How many more round brackets close than open before that.
    pub closed: isize,
}

/// What lies ahead from each token on, and then from the end of the text.
///
/// `ends_statement` is given the tokens from each `;` on. One pass from the end serves signatures of
/// any length.
pub fn look_ahead(tokens: &[&str], ends_statement: fn(&[&str]) -> bool) -> Vec<Ahead> {
    let mut ahead = vec![Ahead::default(); tokens.len() + 1];
    for at in (0..tokens.len()).rev() {
        let next = ahead[at + 1];
        ahead[at] = match tokens[at] {
            ";" if ends_statement(&tokens[at..]) => Ahead { end: Some(';'), closed: 0 },
            "{" => Ahead { end: Some('{'), closed: 0 },
            "(" => Ahead { closed: next.closed - 1, ..next },
            ")" => Ahead { closed: next.closed + 1, ..next },
            _ => next,
        };
    }
    ahead
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The length of the token that `text` starts with, if it ends before the text does.
fn token_length(text: &str, first: char) -> Option<usize> {
    match first {
        '"' => quoted_length(text, '"'),
        '\'' if is_character_literal(text) => quoted_length(text, '\''),
        _ if is_in_word(first) => raw_string_length(text).or_else(|| text.find(|c| !is_in_word(c))),
        _ => Some(first.len_utf8()),
    }
}

/// Tells `'a'` from the lifetime `'a`.
fn is_character_literal(text: &str) -> bool {
    let mut after_quote = text.chars().skip(1);
    after_quote.next() == Some('\\') || after_quote.next() == Some('\'')
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        if c == quote && !escaped {
            return Some(at + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    None
}

/// The length of the Rust raw string, such as `r#"..."#`, that `text` starts with, if it does.
fn raw_string_length(text: &str) -> Option<usize> {
    let after_prefix = ["r", "br", "cr"].iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let after_hashes = after_prefix.trim_start_matches('#');
    let body = after_hashes.strip_prefix('"')?;
    let closer = format!("\"{}", "#".repeat(after_prefix.len() - after_hashes.len()));
    match body.find(&closer) {
        Some(at) => Some(text.len() - body.len() + at + closer.len()),
        None => Some(text.len()),
    }
}

/// The length of the comment that `text` starts with, if it ends before the text does.
fn comment_length(text: &str, comments: BlockComments) -> Option<usize> {
    if text.starts_with("//") {
        return text.find('\n');
    }
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" if comments == BlockComments::Nested => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    Some(at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_vanish_and_literals_stay_whole() {
        let source = r###"a /* b /* c */ d */ "e\" // f" '"' 'g r#"h"i"# '\'' // j
            k"###;
        let wanted = ["a", r#""e\" // f""#, "'\"'", "'", "g", r##"r#"h"i"#"##, r"'\''", "k"];
        assert_eq!(tokens(source, BlockComments::Nested), wanted);
    }

    #[test]
    fn a_flat_comment_ends_at_its_first_closer() {
        assert_eq!(tokens("/* a /* b */ c /*/ d", BlockComments::Flat), ["c"]);
    }

    #[test]
    fn brackets_must_close_in_order() {
        assert!(is_balanced(&["(", "[", "]", ")", "{", "}"]));
        assert!(!is_balanced(&["(", "[", ")", "]"]));
        assert!(!is_balanced(&["{"]));
        assert!(!is_balanced(&["}"]));
    }
}
