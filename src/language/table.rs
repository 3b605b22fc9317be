//! The table of languages, and the questions that are put to all of them.

use std::collections::HashSet;

use tree_sitter::{Parser, Tree};

use super::c::{self, C, CPP};
use super::prebuilt::Prebuilt;
use super::python::Python;
use super::rust::Rust;
use super::support::LanguageSupport;
use crate::code::Language;

/// All that the grader does with a language.
pub fn of(language: Language) -> &'static dyn LanguageSupport {
    match language {
        Language::Rust => &Rust,
        Language::C => &C,
        Language::Cpp => &CPP,
        Language::Python => &Python,
        Language::Prebuilt => &Prebuilt,
    }
}

/// The syntax tree of a source, in which syntax errors are nodes. A prebuilt library has none.
pub fn parse(language: Language, source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&of(language).dialect()?.grammar).ok()?;
    parser.parse(source, None)
}

/// The language in which a block of a model's reply defines the function `entry`, if it does in any.
///
/// The language that was `asked` for is tried first, then the one that the block's fence is `tagged`
/// with, and then every other.
pub fn likeliest(
    text: &str,
    entry: &str,
    asked: Option<Language>,
    tagged: Option<Language>,
) -> Option<Language> {
    if let Some(asked) = asked
        && of(asked).defines(text, entry)
    {
        return Some(asked);
    }
    // Python's outline is the strictest, so it is the least likely to claim another's code.
    let mut guesses = tagged.into_iter().chain([Language::Python]).chain(Language::SOURCE);
    let guess = guesses.find(|&language| of(language).defines(text, entry))?;
    if guess == Language::C && c::looks_like_cpp(text) {
        return Some(Language::Cpp);
    }
    Some(guess)
}

/// The names that a text defines and that look like functions, rather than variables or types.
pub fn functions(language: Language, text: &str) -> Vec<&str> {
    let mut before_brackets = HashSet::new();
    for (at, _) in text.match_indices(['(', '<']) {
        let mut backwards =
            text[..at].trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '_');
        before_brackets.extend(backwards.next());
    }
    let mut names: Vec<&str> = of(language).definitions(text).into_iter().collect();
    names.retain(|name| !name.is_empty() && before_brackets.contains(name));
    names
}

/// The language of a function's body, where nothing else tells it. `usual` are those that the case
/// has code in, which settle what the text leaves open.
pub fn likeliest_for_a_body(text: &str, usual: &[Language]) -> Language {
    const SIGNS_OF_RUST: [&str; 7] =
        ["let ", " as f64", " as i64", " as usize", ".iter()", ".len()", "vec!["];
    let tokens = of(Language::Cpp).tokens(text);
    let has_semicolons = text.lines().any(|line| {
        !line.contains('#')
            && line.split("//").next().is_some_and(|it| it.trim_end().ends_with(';'))
    });
    let likely: &[Language] = if !has_semicolons && Python.is_body(text) {
        return Language::Python;
    } else if SIGNS_OF_RUST.iter().any(|sign| text.contains(sign)) {
        &[Language::Rust]
    } else if c::looks_like_cpp(text) || text.contains(".size()") {
        &[Language::Cpp]
    } else if tokens.contains(&"return") {
        &[Language::C, Language::Cpp, Language::Rust]
    } else {
        &[Language::Python, Language::Rust]
    };
    *likely.iter().find(|language| usual.contains(language)).unwrap_or(&likely[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_tells_its_own_language() {
        for (text, language) in [
            ("def solve(x):\n    return x\n", Some(Language::Python)),
            ("fn solve(x: f64) -> f64 { x }", Some(Language::Rust)),
            ("int solve(int x) { return x; }", Some(Language::C)),
            ("int solve(int x) { return std::abs(x); }", Some(Language::Cpp)),
            ("int y = solve(3);", None),
        ] {
            assert_eq!(likeliest(text, "solve", None, None), language, "{text}");
        }
    }

    #[test]
    fn what_was_asked_for_comes_before_a_tag_and_a_tag_before_a_guess() {
        let text = "int solve(int x) { return x; }";
        assert_eq!(
            likeliest(text, "solve", Some(Language::C), Some(Language::Cpp)),
            Some(Language::C)
        );
        assert_eq!(likeliest(text, "solve", None, Some(Language::Cpp)), Some(Language::Cpp));
        assert_eq!(likeliest(text, "solve", Some(Language::Rust), None), Some(Language::C));
    }

    #[test]
    fn every_source_languages_templates_define_solve() {
        for language in Language::SOURCE {
            let support = of(language);
            assert!(support.may_be_an_answer(support.example(), "solve"), "{language}");
            assert!(support.may_be_an_answer(support.canary().unwrap(), "solve"), "{language}");
        }
    }
}
