//! Knowing the instructor's files when a student hands them back: starters, preludes, checkers and
//! the self-test.

use super::naming::{base, stem, without_copy_mark};
use super::selected::SelectedCases;
use super::source::Source;
use crate::code::{Code, GivenFile};
use crate::language;
use crate::suite::Case;

/// Whether the file is one of the case's starters, or its language's stub, as it was handed out.
pub fn is_starter(source: &Source, case: &Case) -> bool {
    let Some(language) = source.language else { return false };
    let has_more = source.notebook.as_ref().is_some_and(|notebook| notebook.has_python_in_magics);
    if source.text().is_empty() || has_more {
        return false;
    }
    if case.starters().map(Code::source).any(|starter| source.has_the_code_of(starter)) {
        return true;
    }
    let support = language::of(language);
    let signature = &case.contract.signature;
    support.supports(signature) && source.has_the_code_of(&support.stub(signature))
}

/// The name of the prelude, checker or self-test that the file is a copy of, if it is one.
///
/// A copy that was edited is known by its name, unless the student wrote an answer in it.
pub fn given_file<'a>(source: &Source, wanted: SelectedCases<'a>) -> Option<&'a str> {
    if source.is_a_selftest() {
        return Some("selftest.py");
    }
    let path = &source.entry.name;
    for case in &wanted.suite.cases {
        for given in case.contract.preludes.iter().chain(&case.contract.compare.checker) {
            let has_its_name = without_copy_mark(stem(path)) == stem(given.name())
                && base(path).ends_with(&format!(".{}", given.extension()));
            if is_copy_of(source, given) || (has_its_name && !wanted.may_be_answered_by(source)) {
                return Some(given.name());
            }
        }
    }
    None
}

/// Whether the file has the text of a given file.
pub fn is_copy_of(source: &Source, given: &GivenFile) -> bool {
    !source.text().is_empty() && source.text().trim() == given.text.trim()
}
