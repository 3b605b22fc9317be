//! A regular expression that a whole string must match.

use regex::Regex;
use regex_syntax::hir::Hir;

/// The `pattern` of a domain.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// As the contract has it.
    pub text: String,
    /// Its syntax tree, from which strings are drawn.
    pub tree: Hir,
    whole: Regex,
}

impl Pattern {
    /// Reads a regular expression. An error says what is wrong with it.
    pub fn new(text: &str) -> Result<Pattern, String> {
        let tree = regex_syntax::parse(text).map_err(|cause| last_line(&cause))?;
        let whole = Regex::new(&format!(r"\A(?:{tree})\z")).map_err(|cause| last_line(&cause))?;
        Ok(Pattern { text: text.to_owned(), tree, whole })
    }

    /// The pattern of any number of these pieces, one after another.
    pub fn of_pieces<'a>(pieces: impl Iterator<Item = &'a str>) -> Option<Pattern> {
        let pieces: Vec<String> = pieces.map(regex::escape).collect();
        Pattern::new(&format!("(?:{})*", pieces.join("|"))).ok()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.whole.is_match(text)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Pattern) -> bool {
        self.text == other.text
    }
}

/// The part of an error that says why. The lines before it quote the pattern.
fn last_line(cause: &impl ToString) -> String {
    cause.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_string_must_match() {
        let pattern = Pattern::new("a|ab").unwrap();
        assert_eq!(
            ["a", "ab", "abc", "a\n"].map(|it| pattern.matches(it)),
            [true, true, false, false]
        );
        let pieces = Pattern::of_pieces(["U.", "D"].into_iter()).unwrap();
        assert!(pieces.matches("U.DD") && !pieces.matches("UD"));
        assert_eq!(Pattern::new("(a").unwrap_err(), "unclosed group");
    }
}
