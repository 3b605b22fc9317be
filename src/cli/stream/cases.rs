//! The cases of a stream. Each is verified when it is first needed, so a large suite starts at once.

use std::collections::HashMap;
use std::sync::OnceLock;

use crate::cli::{setup, terminal};
use crate::engine::{Engine, VerifiedCases};
use crate::judge::Verification;
use crate::suite::{Case, Suite};

pub struct StreamCases<'a> {
    suite: &'a Suite,
    engine: &'a Engine,
    /// An entry for each selected case, by its id.
    verified: HashMap<&'a str, OnceLock<VerifiedCase<'a>>>,
}

struct VerifiedCase<'a> {
    verification: Verification<'a>,
    is_sound: bool,
}

impl<'a> StreamCases<'a> {
    /// Verifies those of the cases whose fixtures have been read, and leaves the others until later.
    pub fn new(suite: &'a Suite, cases: &[&'a Case], engine: &'a Engine) -> StreamCases<'a> {
        let (read, unread): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|it| it.is_read());
        let mut verified = HashMap::new();
        let verifications = setup::verify(engine, &read);
        setup::warn_of_gaps(&verifications);
        for verification in verifications {
            let case = verification.case;
            verified.insert(case.id.as_str(), OnceLock::from(VerifiedCase::new(verification)));
        }
        for case in unread {
            verified.insert(&case.id, OnceLock::new());
        }
        StreamCases { suite, engine, verified }
    }

    pub fn is_sound(&self, id: &str) -> bool {
        self.verified_case(id).is_sound
    }

    fn verified_case(&self, id: &str) -> &VerifiedCase<'a> {
        self.verified[id].get_or_init(|| {
            let case = self.suite.with_fixtures(id).expect("a sample's fixtures have been read");
            let mut verifications = self.engine.verify(&[case], || {});
            setup::warn_of_gaps(&verifications);
            VerifiedCase::new(verifications.remove(0))
        })
    }
}

impl VerifiedCases for StreamCases<'_> {
    fn verification(&self, id: &str) -> &Verification<'_> {
        &self.verified_case(id).verification
    }
}

impl<'a> VerifiedCase<'a> {
    /// Warns if the case is unsound.
    fn new(verification: Verification<'a>) -> VerifiedCase<'a> {
        let is_sound = verification.faults().is_empty();
        if !is_sound {
            let id = &verification.case.id;
            terminal::warn(&format!("{id} is unsound, so its samples are rejected"));
        }
        VerifiedCase { verification, is_sound }
    }
}
