//! The code that a student starts from.

use crate::code::{Code, Language};
use crate::engine::{Engine, FixtureSet};
use crate::judge::Selection;
use crate::language;
use crate::suite::{Case, Role};

/// The starter code of one case in one language.
pub struct Starter {
    pub code: Code,
    /// Whether this is an empty `solve`, since the case has no `broken` file for the language.
    pub is_stub: bool,
}

impl Starter {
    /// The case's `broken` file for this language, or else a stub.
    ///
    /// A file that is borrowed from another language is taken only if it builds, since not all C is
    /// C++. Where this machine cannot tell, as without an engine, it is taken all the same.
    pub fn new(case: &Case, language: Language, engine: Option<&Engine>) -> Starter {
        if let Some(broken) = case.reference_for(Role::Broken, language) {
            if broken.code.language == language {
                return Starter { code: broken.code.clone(), is_stub: false };
            }
            let borrowed = Code::new(language, broken.code.bytes());
            if !engine.is_some_and(|engine| is_rejected(engine, case, &borrowed)) {
                tracing::debug!(
                    case = case.id,
                    ?language,
                    file = broken.file,
                    "borrowed a starter"
                );
                return Starter { code: borrowed, is_stub: false };
            }
        }
        tracing::debug!(
            case = case.id,
            ?language,
            "no broken file builds, so the starter is a stub"
        );
        let stub = language::of(language).stub(&case.contract.signature);
        Starter { code: Code::new(language, stub.as_bytes()), is_stub: true }
    }
}

/// Whether the code is known not to build or load.
fn is_rejected(engine: &Engine, case: &Case, code: &Code) -> bool {
    let fixtures = FixtureSet::new(case, Selection::Visible);
    engine.evaluate(&fixtures, code).is_ok_and(|evaluation| evaluation.rejection.is_some())
}

/// The name of a starter's file, such as `mean.py`. It is also the name to hand in.
pub(super) fn file_name(case: &Case, language: Language) -> String {
    format!("{}.{}", case.id, language.extension())
}

/// The path of a starter in the kit, such as `mean/mean.py`.
pub(super) fn path(case: &Case, language: Language) -> String {
    format!("{}/{}", case.id, file_name(case, language))
}
