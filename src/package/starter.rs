//! The code that a student starts from.

use crate::submission::{Code, Language};
use crate::suite::Case;

/// The case's `broken` file in this language. C++ falls back on C's, if `builds` takes it as C++.
pub fn broken(case: &Case, language: Language, builds: impl Fn(&Code) -> bool) -> Option<Code> {
    let written_in = |language| {
        let mut all = case.references.iter();
        all.find(|r| r.name == "broken" && r.code.language == language).map(|r| r.code.clone())
    };
    written_in(language).or_else(|| {
        let c = written_in(Language::C).filter(|_| language == Language::Cpp)?;
        Some(Code::new(language, c.bytes())).filter(builds)
    })
}
