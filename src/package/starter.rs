//! The code that a student starts from.

use crate::build;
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

/// A `solve` with the right signature, which builds and passes nothing.
pub fn stub(case: &Case, language: Language) -> Code {
    let declaration = build::declaration(language, &case.contract.signature);
    let source = match language {
        Language::Rust => format!("pub {declaration} {{\n    todo!()\n}}\n"),
        Language::Python => format!("{declaration}\n    raise NotImplementedError\n"),
        Language::C | Language::Cpp | Language::Prebuilt => format!(
            "{} {{\n    // Fill in *out, and return 0.\n    return 1;\n}}\n",
            declaration.trim_end_matches(';')
        ),
    };
    Code::new(language, source.as_bytes())
}
