//! The shape of source code: what is left of it once its names, comments and layout are set aside.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffOp};

use super::table;
use crate::code::Language;
use crate::digest;

/// The words that say what code does, in any of the languages. Any other word may be a name.
const KEYWORDS: &str = "False None True and as bool break case char class const continue def do \
    double elif else except f32 f64 false float fn for i32 i64 if in int is lambda let long loop \
    match not or raise return struct switch true try u32 u64 unsigned usize void while yield";
/// Fewer tokens in a row than this are common to any two texts, and so are not a starter's.
const SHORTEST_KEPT_RUN: usize = 4;

/// One token of a shape.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part<'a> {
    /// A keyword, a literal, a mark of punctuation or a library's function.
    Fixed(&'a str),
    /// A name that the author chose, by the order in which the names first occur.
    Name(usize),
}

pub struct Shape<'a>(Vec<Part<'a>>);

impl<'a> Shape<'a> {
    /// The shape of the texts of one answer's files.
    pub fn of(language: Language, texts: impl IntoIterator<Item = &'a str>) -> Shape<'a> {
        let mut tokens = Vec::new();
        let mut names = HashSet::new();
        for text in texts {
            tokens.extend(table::of(language).tokens(text));
            names.extend(table::of(language).definitions(text));
        }
        if language == Language::Python {
            // A docstring is a comment.
            tokens.retain(|token| !token.starts_with("\"\"\"") && !token.starts_with("'''"));
        }
        // A word that is only ever called, and never defined, is a library's: `min` is not `max`.
        for (index, &token) in tokens.iter().enumerate() {
            let is_defined = index > 0 && matches!(tokens[index - 1], "def" | "fn");
            if is_defined || tokens.get(index + 1) != Some(&"(") {
                names.insert(token);
            }
        }
        names.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        for keyword in KEYWORDS.split_whitespace() {
            names.remove(keyword);
        }

        let mut numbers = HashMap::new();
        let mut parts = Vec::new();
        for token in tokens {
            // Formatters add a comma before a closing bracket, and change the quotes.
            if matches!(token, ")" | "]" | "}") && parts.last() == Some(&Part::Fixed(",")) {
                parts.pop();
            }
            let next_number = numbers.len();
            parts.push(if names.contains(token) {
                Part::Name(*numbers.entry(token).or_insert(next_number))
            } else {
                Part::Fixed(token.trim_matches(['"', '\'']))
            });
        }
        Shape(parts)
    }

    pub fn token_count(&self) -> usize {
        self.0.len()
    }

    pub fn sha256(&self) -> String {
        digest::sha256_of_parts(self.0.iter().map(|part| match part {
            Part::Fixed(text) => format!("={text}"),
            Part::Name(number) => number.to_string(),
        }))
    }

    /// Whether at least `count` of its tokens are not from `starter`.
    pub fn adds_at_least(&self, count: usize, starter: &Shape) -> bool {
        // This also spares a long answer the time that a comparison would take.
        if self.token_count() >= starter.token_count() + count {
            return true;
        }
        let mut kept = 0;
        for step in
            similar::capture_diff_slices(Algorithm::Myers, &starter.blurred(), &self.blurred())
        {
            if let DiffOp::Equal { len, .. } = step
                && len >= SHORTEST_KEPT_RUN
            {
                kept += len;
            }
        }
        self.token_count() - kept >= count
    }

    /// The parts with all names alike, since one new name changes the number of every later one.
    fn blurred(&self) -> Vec<Part<'a>> {
        let mut parts = self.0.clone();
        for part in &mut parts {
            if let Part::Name(number) = part {
                *number = 0;
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_same(language: Language, first: &str, second: &str) -> bool {
        Shape::of(language, [first]).sha256() == Shape::of(language, [second]).sha256()
    }

    #[test]
    fn names_comments_and_layout_make_no_difference() {
        assert!(are_same(
            Language::Python,
            "def twice(x): return 2*x\ndef solve(a, b): return max(twice(a), b, 'c')",
            "def dbl(n):\n  '''Mine.'''\n  return 2 * n  # two\n\n\
             def solve(p, q):\n  return max(\n    dbl(p), q, \"c\",\n  )",
        ));
        assert!(are_same(
            Language::C,
            "int f(int a) { return a; } int solve(int b) { return f(b); }",
            "/* Mine */ int g(int x)\n{\n  return x;\n}\nint solve(int y) { return g(y); } // end",
        ));
    }

    #[test]
    fn what_the_code_does_makes_a_difference() {
        let first = "def solve(a, b): return max(a, b) and a - 1";
        for (from, to) in
            [("max", "min"), ("and", "or"), ("a - 1", "b - 1"), ("-", "+"), ("1", "2")]
        {
            assert!(!are_same(Language::Python, first, &first.replace(from, to)), "{to}");
        }
    }

    #[test]
    fn only_the_tokens_that_the_starter_lacks_are_added() {
        let starter = Shape::of(Language::Python, ["a = f(1, 2); b = a + 1"]);
        let answer = Shape::of(Language::Python, ["x = f(1, 7); y = x + 1 - 5"]);
        assert!(answer.adds_at_least(3, &starter));
        assert!(!answer.adds_at_least(4, &starter));
    }
}
