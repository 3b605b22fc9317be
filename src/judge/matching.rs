//! Naming a submission's mistake: finding the known-bad file that it behaves like.

use super::evaluation::Evaluation;
use super::outcome::Outcome;
use super::selection::Selection;
use super::verification::Verification;
use crate::code::Code;
use crate::suite::{Case, Reference};
use crate::verdict::Verdict;

impl<'a> Verification<'a> {
    /// The known-bad file whose outputs a failing submission reproduces.
    ///
    /// `own` is the evaluation of `code` on the fixtures of `selection`. The visible outputs must be
    /// the same. The hidden ones decide between several such files, and they must be the same too
    /// if the submission fails only there.
    pub fn matched(
        &self,
        code: &Code,
        own: &Evaluation,
        selection: Selection,
    ) -> Option<&'a Reference> {
        if own.rejection.is_some() || own.verdict() == Verdict::Pass {
            return None;
        }
        if own.stopped_early {
            // One failure is no evidence of one mistake.
            let mut known_bad = self.known_bad().map(|(reference, _)| reference);
            return known_bad.find(|reference| reference.code.sha256 == code.sha256);
        }
        let has_outputs = own.outcomes().any(Outcome::returned);
        let mut first_visible_match = None;
        for (reference, theirs) in self.known_bad() {
            // Two crashes are no evidence of one mistake, unless the code is the very same.
            if !has_outputs && reference.code.sha256 != code.sha256 {
                continue;
            }
            if !same_behaviour(own.visible.iter(), selected(self.case, selection, theirs)) {
                continue;
            }
            if same_behaviour(own.hidden.iter(), theirs.hidden.iter()) {
                return Some(reference);
            }
            if first_visible_match.is_none() && !own.fails_only_hidden() {
                first_visible_match = Some(reference);
            }
        }
        first_visible_match
    }
}

/// A reference's outcomes on the selected visible fixtures. A reference is always run on them all.
fn selected<'a>(
    case: &'a Case,
    selection: Selection,
    reference: &'a Evaluation,
) -> impl Iterator<Item = &'a Outcome> {
    let all = case.visible.iter().zip(&reference.visible);
    all.filter(move |(fixture, _)| selection.has(fixture)).map(|(_, outcome)| outcome)
}

fn same_behaviour<'a>(
    own: impl Iterator<Item = &'a Outcome>,
    theirs: impl Iterator<Item = &'a Outcome>,
) -> bool {
    own.map(Outcome::behaviour).eq(theirs.map(Outcome::behaviour))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;
    use crate::judge::test_case::{TestCase, evaluation, evaluation_on, verification};

    const CRASHES: &str = "crash crash crash | crash crash";

    fn case() -> Case {
        TestCase::doubling().references(&["broken.py", "attempt.py"]).load()
    }

    /// The name of the file that a submission with the results `own` is matched to.
    fn matched(broken: &str, attempt: &str, own: &str) -> Option<String> {
        let case = case();
        let code = Code::new(Language::Python, b"other code");
        let verified = verification(&case, &[broken, attempt]);
        let found = verified.matched(&code, &evaluation(&case, own), Selection::All)?;
        Some(found.name.clone())
    }

    #[test]
    fn the_visible_outputs_must_be_the_same() {
        assert_eq!(matched("2 0 0 | 0 0", "2 1 1 | 0 0", "2 1 1 | 8 10").unwrap(), "attempt");
        assert_eq!(matched("2 0 0 | 0 0", "2 1 1 | 0 0", "2 1 0 | 0 0"), None);
    }

    #[test]
    fn the_hidden_outputs_decide_between_files_and_else_the_first_wins() {
        assert_eq!(matched("2 0 0 | 0 0", "2 0 0 | 1 1", "2 0 0 | 1 1").unwrap(), "attempt");
        assert_eq!(matched("2 0 0 | 0 0", "2 0 0 | 1 1", "2 0 0 | 5 5").unwrap(), "broken");
    }

    #[test]
    fn code_that_fails_only_hidden_fixtures_must_match_on_those() {
        assert_eq!(matched("2 4 6 | 0 0", "2 4 6 | 1 1", "2 4 6 | 1 1").unwrap(), "attempt");
        assert_eq!(matched("2 4 6 | 0 0", "2 4 6 | 1 1", "2 4 6 | 5 5"), None);
    }

    #[test]
    fn code_that_passes_matches_nothing() {
        assert_eq!(matched("2 4 6 | 8 10", CRASHES, "2 4 6 | 8 10"), None);
    }

    #[test]
    fn code_that_only_crashes_matches_only_its_own_copy() {
        assert_eq!(matched(CRASHES, CRASHES, CRASHES), None);
        let case = case();
        let copy = &case.references[1].code;
        let both_crash = verification(&case, &[CRASHES, CRASHES]);
        let found = both_crash.matched(copy, &evaluation(&case, CRASHES), Selection::All);
        assert_eq!(found.unwrap().name, "attempt");

        let neither_builds = verification(&case, &["compile_error", "compile_error"]);
        let rejected = evaluation(&case, "compile_error");
        assert!(neither_builds.matched(copy, &rejected, Selection::All).is_none());
    }

    #[test]
    fn one_variant_is_matched_on_its_own_fixtures() {
        let case = case();
        let verified = verification(&case, &["0 0 0 | 0 0", "0 0 1 | 0 0"]);
        let own = evaluation_on(&case, Selection::Variant(2), "1");
        let found = verified.matched(&case.references[0].code, &own, Selection::Variant(2));
        assert_eq!(found.unwrap().name, "attempt");
    }
}
