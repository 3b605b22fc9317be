//! Source text as a row of top-level pieces: imports, definitions and statements.
//!
//! A model's reply may spread one program over several blocks, and pieces are what is moved between
//! them. Any text has pieces, whether or not it would compile.

pub mod braces;
mod headers;

use std::collections::HashSet;

use super::lexer::words;

/// An import, a definition or a statement, with the comments and blank lines before it.
///
/// The pieces of a text, end to end, are that text.
#[derive(Clone, Debug)]
pub struct Piece<'a> {
    pub text: &'a str,
    /// Its words, literals and punctuation marks, without its comments.
    pub tokens: Vec<&'a str>,
    pub kind: PieceKind,
    /// The names that it defines or imports, as far as they can be told.
    pub names: Vec<&'a str>,
    /// It does not stop in the middle of a bracket, a string or a statement.
    pub is_finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PieceKind {
    Import,
    Function,
    /// A class, a struct, an alias or a module.
    Type,
    /// A Rust `impl`. Its name is that of the type that it extends.
    Methods,
    /// A variable, a constant or a macro.
    Variable,
    /// Anything else, such as a test, a loop or the comments that end the text.
    Statement,
}

impl<'a> Piece<'a> {
    pub fn is_a_definition(&self) -> bool {
        !matches!(self.kind, PieceKind::Import | PieceKind::Statement)
    }

    /// The names that it may take from the top level. A field or a method, after a `.`, is none.
    pub fn mentions(&self) -> Vec<&'a str> {
        let mut names = Vec::new();
        for (at, &token) in self.tokens.iter().enumerate() {
            let before = &self.tokens[..at];
            let is_member = before.ends_with(&["."]) && !before.ends_with(&[".", "."]);
            // A format string may name a variable between braces.
            let is_plain_string = token.ends_with(['"', '\'']) && !token.contains('{');
            if !is_member && !is_plain_string {
                names.extend(words(token));
            }
        }
        names
    }

    /// The names that it mentions, without those that it plainly gives a value to itself.
    pub fn free_names(&self) -> Vec<&'a str> {
        let mut bound = HashSet::new();
        for at in 0..self.tokens.len() {
            match self.tokens[at..] {
                // A type in an annotation.
                [":", name, "=", ..] if name.starts_with(char::is_uppercase) => {}
                ["." | "(" | ",", _, "=", ..] | [_, _, "=", "=" | ">", ..] => {}
                ["def" | "fn" | "let", name, ..]
                | ["for", name, "in" | ",", ..]
                | [_, name, "=", ..] => _ = bound.insert(name),
                _ => {}
            }
        }
        let mut names = self.mentions();
        if !self.tokens.contains(&"global") {
            names.retain(|name| !bound.contains(name));
        }
        names
    }
}

/// Where `part`, which must be a slice of `text`, starts in it.
pub(super) fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_') && !token.ends_with('"')
}

/// The tokens that are in no bracket, and the bracket that opens each outermost pair.
pub(super) fn outer_tokens<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut outer = Vec::new();
    let mut depth = 0usize;
    for &token in tokens {
        if depth == 0 {
            outer.push(token);
        }
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    outer
}
