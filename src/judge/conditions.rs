//! What prompts and the kit say of how a case is judged, beyond its author's statement.

use std::collections::BTreeSet;

use super::rule::Rule;
use crate::code::Language;
use crate::language;
use crate::suite::Case;

/// A sentence on the comparison rule unless that is the default, one on what the case forbids, and one
/// for each of `languages` on the errors that the contract or the visible fixtures call for.
pub fn conditions(case: &Case, languages: &[Language]) -> Vec<String> {
    let mut sentences = Vec::from_iter(Rule::of(case).sentence());
    sentences.extend(forbid_sentence(case));
    let mut classes: BTreeSet<&str> =
        case.visible.iter().filter_map(|it| it.expected.error()).collect();
    classes.extend(case.contract.preconditions.raises.iter().map(String::as_str));
    if classes.is_empty() {
        return sentences;
    }
    let classes = Vec::from_iter(classes).join(" or ");
    for &language in languages {
        let how = language::of(language).how_to_raise(&classes);
        sentences.push(format!("Where an error is called for, {language} code must {how}."));
    }
    sentences
}

/// The sentence on what the case forbids, if it forbids anything.
pub fn forbid_sentence(case: &Case) -> Option<String> {
    if case.contract.forbid.is_empty() {
        return None;
    }
    let names = case.contract.forbid.join("`, `");
    Some(format!("The function, and whatever it calls, may not use: `{names}`."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::TestCase;

    #[test]
    fn only_what_departs_from_the_default_is_said() {
        assert!(conditions(&TestCase::doubling().load(), &Language::SOURCE).is_empty());
        let case = TestCase::new(
            "args = []\nreturns = 'list<f64>'\ncompare = { order = 'any', places = 2 }",
        )
        .visible(r#"{"args": [], "raises": "ValueError"}"#)
        .hidden(r#"{"args": [], "raises": "Secret"}"#);
        assert_eq!(
            conditions(&case.load(), &[Language::Python, Language::Rust]),
            [
                "The items of the result may be in any order. Floats are rounded to 2 decimal places before they are compared.",
                "Where an error is called for, Python code must raise ValueError.",
                "Where an error is called for, Rust code must panic or return Err."
            ]
        );
    }
}
