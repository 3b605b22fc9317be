//! The code that a student starts from.

use crate::code::{Code, Language};
use crate::suite::Case;

/// The case's `broken` file in this language. C++ falls back on C's, if `builds` takes it as C++.
pub fn broken(case: &Case, language: Language, builds: impl Fn(&Code) -> bool) -> Option<Code> {
    let written_in = |language| case.starters().find(|code| code.language == language).cloned();
    written_in(language).or_else(|| {
        let c = written_in(Language::C).filter(|_| language == Language::Cpp)?;
        Some(Code::new(language, c.bytes())).filter(builds)
    })
}
