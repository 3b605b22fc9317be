//! How one piece of code did on a case's fixtures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::crash_kind;
use super::hidden_failures::HiddenFailures;
use super::judged_call::JudgedCall;
use super::observation::Ruling;
use super::outcome::{Outcome, expected_result};
use super::rule::Rule;
use super::trace::{Trace, excerpt};
use crate::code::{Code, Language};
use crate::suite::{Case, Fixture, layout};
use crate::verdict::{Failure, Remarks, Verdict};
use crate::{digest, language, text};

/// About how many bytes of wrong results one evaluation keeps for showing.
const SHOWN_BYTES: usize = 1 << 20;

/// How one piece of code did on a case's fixtures.
///
/// This is what is cached, so it holds no name of a submitter or of a submitter's file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evaluation {
    /// Why no fixture could be run. If there is such a reason, there are no outcomes.
    pub rejection: Option<Failure>,
    /// An outcome for each selected visible fixture, in order.
    pub visible: Vec<Outcome>,
    /// An outcome for each selected hidden fixture, in order. None holds a value or a message.
    pub hidden: Vec<Outcome>,
    /// How the first few of those failed. Only the holder of the suite may be told.
    pub hidden_failures: HiddenFailures,
    /// The start of what the code printed on the visible fixtures.
    pub printed: String,
    /// What a replay found of some visible fixtures, by their places in `visible`. It is cached apart.
    #[serde(skip)]
    pub traces: BTreeMap<usize, Trace>,
    #[serde(default)]
    pub remarks: Remarks,
    /// Whether the outcomes end at the first failure, so that nothing is known of later fixtures.
    #[serde(default)]
    pub stopped_early: bool,
    /// The kind of each crash on a hidden fixture, in order. A kind quotes nothing of a message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hidden_crash_kinds: Vec<String>,
    /// The size of the wrong results so far.
    #[serde(skip)]
    shown_bytes: usize,
    /// How many wrong results are as near to the expected ones as 32-bit floats would get.
    #[serde(skip)]
    within_single_precision: usize,
    /// Whether the checker has failed on a result so far.
    #[serde(skip)]
    checker_has_failed: bool,
}

/// Which of a case's two files a fixture is in.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Visible,
    Hidden,
}

impl Evaluation {
    /// The evaluation of code that could not be built or loaded.
    pub fn rejected(failure: Failure) -> Evaluation {
        Evaluation { rejection: Some(failure), ..Evaluation::default() }
    }

    /// An evaluation with no outcomes yet, which will keep how the first `most` hidden fixtures fail.
    pub fn keeping_hidden_failures(most: usize) -> Evaluation {
        Evaluation { hidden_failures: HiddenFailures::keeping(most), ..Evaluation::default() }
    }

    /// Adds the outcome of the next fixture. That of a hidden one keeps nothing that could give it away.
    pub fn add(
        &mut self,
        case: &Case,
        language: Language,
        visibility: Visibility,
        fixture: &Fixture,
        call: JudgedCall,
    ) {
        if let Some(Ruling::CheckerFailed(why)) = &call.ruling {
            self.note_failure_of_checker(case, visibility, fixture, why);
        }
        let mut outcome = Outcome::of(case, language, call);
        if !outcome.passed()
            && language::of(language).float_types().is_some()
            && let Some(actual) = outcome.kept_result()
            && Rule::of(case).is_within_single_precision(actual, &expected_result(case, fixture))
        {
            self.within_single_precision += 1;
        }
        if visibility == Visibility::Hidden {
            self.hidden_failures.add(case, self.hidden.len(), fixture, &outcome);
            self.hidden_crash_kinds.extend(kind_of_crash(&outcome));
            self.hidden.push(outcome.concealed());
            return;
        }
        if let Some(result) = outcome.kept_result() {
            self.shown_bytes += result.measure().in_memory();
            if self.shown_bytes > SHOWN_BYTES {
                outcome.keep_words_only(case, fixture);
            }
        }
        self.visible.push(outcome);
    }

    /// Lists the first result that the checker failed on, for a person to judge.
    fn note_failure_of_checker(
        &mut self,
        case: &Case,
        visibility: Visibility,
        fixture: &Fixture,
        why: &str,
    ) {
        if std::mem::replace(&mut self.checker_has_failed, true) {
            return;
        }
        // The checker's own words could give a hidden fixture away.
        let (file, why) = match visibility {
            Visibility::Visible => (layout::visible_fixtures(&case.id), format!(": {why}")),
            Visibility::Hidden => (layout::hidden_fixtures(&case.id), String::new()),
        };
        self.remarks.for_a_person.push(format!(
            "the checker failed on the result for {file}:{}, which counts as wrong{why}",
            fixture.line
        ));
    }

    /// Adds a note if the code uses 32-bit floats, and those are enough to explain a wrong result.
    pub fn note_single_precision(&mut self, code: &Code) {
        let support = language::of(code.language);
        if self.within_single_precision > 0
            && let Some([single, double]) = support.float_types()
            && support.tokens(code.source()).iter().any(|token| token.ends_with(single))
        {
            let fixtures = text::count(self.within_single_precision, "fixture");
            self.remarks.notes.push(format!(
                "On {fixtures} the result is off by no more than the rounding errors of {single}, which \
                 holds only about 7 digits. Use {double}."
            ));
        }
    }

    /// The first lines of `printed`, without what the messages of the visible failures have.
    pub fn own_output(&self) -> String {
        let mut messages = Vec::new();
        for outcome in &self.visible {
            if let Outcome::Failed(failure) = outcome {
                messages.push(failure.message.as_str());
            }
        }
        let mut printed = self.printed.as_str();
        if !messages.is_empty() && printed.ends_with('…') {
            // The line that was cut may be a part of a message.
            printed = printed.rsplit_once('\n').map_or(printed, |(whole_lines, _)| whole_lines);
        }
        excerpt(printed, &messages)
    }

    /// The visible outcomes, and then the hidden ones.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.visible.iter().chain(&self.hidden)
    }

    /// Whether the last outcome so far is a failure.
    pub fn has_just_failed(&self) -> bool {
        self.hidden.last().or(self.visible.last()).is_some_and(|outcome| !outcome.passed())
    }

    /// The verdict of the rejection, or else of the first fixture that did not pass.
    pub fn verdict(&self) -> Verdict {
        if let Some(rejection) = &self.rejection {
            return rejection.verdict;
        }
        match self.outcomes().find(|outcome| !outcome.passed()) {
            Some(first_failure) => first_failure.verdict(),
            None => Verdict::Pass,
        }
    }

    /// Whether the code fails, and only ever by a near miss.
    pub fn near_miss(&self) -> bool {
        self.verdict() == Verdict::Wrong
            && !self.stopped_early
            && self.outcomes().all(|outcome| {
                outcome.passed() || matches!(outcome, Outcome::Wrong { near_miss: true, .. })
            })
    }

    /// Whether the code passes every visible fixture, and fails a hidden one.
    pub fn fails_only_hidden(&self) -> bool {
        self.visible.iter().all(Outcome::passed) && !self.hidden.iter().all(Outcome::passed)
    }

    /// The kind of each crash on the visible fixtures, or on the hidden ones, in order.
    pub(super) fn crash_kinds(&self, visibility: Visibility) -> Vec<String> {
        match visibility {
            Visibility::Visible => self.visible.iter().filter_map(kind_of_crash).collect(),
            Visibility::Hidden => self.hidden_crash_kinds.clone(),
        }
    }

    /// The kind of each crash on any fixture.
    pub fn all_crash_kinds(&self) -> Vec<String> {
        [self.crash_kinds(Visibility::Visible), self.crash_kinds(Visibility::Hidden)].concat()
    }

    /// The kind of the crash that kept the code from loading, if one did.
    pub(super) fn crash_on_loading(&self) -> Option<String> {
        let rejection = self.rejection.as_ref()?;
        if rejection.verdict != Verdict::Crash {
            return None;
        }
        Some(crash_kind::of(&rejection.message))
    }

    /// A hash that is the same for all code that makes the same mistake. Code that was rejected has
    /// none, unless it crashed while it loaded.
    ///
    /// It covers the outcomes that show the mistake: the visible ones, unless all of those pass. Wrong
    /// results give the same hash in any language. A crash adds its kind, which is the language's own.
    pub fn fingerprint(&self) -> Option<String> {
        let mut bytes = Vec::new();
        if self.rejection.is_some() {
            bytes.extend(self.crash_on_loading()?.bytes());
        } else {
            let only_hidden = self.fails_only_hidden();
            let (visibility, outcomes) = if only_hidden {
                (Visibility::Hidden, &self.hidden)
            } else {
                (Visibility::Visible, &self.visible)
            };
            for outcome in outcomes {
                bytes.extend(outcome.behaviour().to_le_bytes());
            }
            bytes.push(u8::from(only_hidden));
            bytes.extend(self.crash_kinds(visibility).join("\n").bytes());
        }
        Some(format!("{:016x}", digest::short(&bytes)))
    }
}

/// The kind of an outcome's crash. None if the outcome is no crash.
fn kind_of_crash(outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::Failed(failure) if failure.verdict == Verdict::Crash => {
            Some(crash_kind::of(&failure.message))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Observation;
    use crate::judge::test_case::{TestCase, evaluation};
    use crate::value::Value;

    #[test]
    fn the_first_failure_gives_the_verdict() {
        let case = TestCase::doubling().load();
        for (results, verdict, near_miss, only_hidden) in [
            ("2 4 6 | 8 10", Verdict::Pass, false, false),
            ("2 0 crash | 8 10", Verdict::Wrong, false, false),
            ("2 crash 0 | 0 0", Verdict::Crash, false, false),
            ("2 4 6 | 8 timeout", Verdict::Timeout, false, true),
            ("2.000001 4 6 | 8 9.999999", Verdict::Wrong, true, false),
            ("2 4 6 | 8.000001 10", Verdict::Wrong, true, true),
            ("2.000001 4 6 | 8 0", Verdict::Wrong, false, false),
            ("compile_error", Verdict::CompileError, false, false),
        ] {
            let evaluation = evaluation(&case, results);
            assert_eq!(evaluation.verdict(), verdict, "{results}");
            assert_eq!(evaluation.near_miss(), near_miss, "{results}");
            assert_eq!(evaluation.fails_only_hidden(), only_hidden, "{results}");
        }
    }

    #[test]
    fn nothing_of_a_hidden_fixture_is_kept() {
        let case = TestCase::doubling().load();
        let stored = serde_json::to_string(&evaluation(&case, "2 4 6 | 7 crash").hidden).unwrap();
        assert!(stored.contains("Wrong") && stored.contains("Failed"), "{stored}");
        assert!(!stored.contains("shown") && !stored.contains("your-submission"), "{stored}");
    }

    fn fingerprint(case: &Case, results: &str) -> Option<String> {
        evaluation(case, results).fingerprint()
    }

    #[test]
    fn a_fingerprint_goes_by_the_hidden_fixtures_only_if_the_visible_ones_pass() {
        let case = TestCase::doubling().load();
        assert_eq!(fingerprint(&case, "2 0 6 | 8 10"), fingerprint(&case, "2 0 6 | 0 0"));
        assert_ne!(fingerprint(&case, "2 0 6 | 8 10"), fingerprint(&case, "2 1 6 | 8 10"));
        assert_ne!(fingerprint(&case, "2 4 6 | 8 0"), fingerprint(&case, "2 4 6 | 8 1"));
        assert_eq!(fingerprint(&case, "compile_error"), None);
    }

    #[test]
    fn a_fingerprint_with_no_crash_is_of_the_bytes_that_format_1_has() {
        let case = TestCase::doubling().load();
        let pass_then_timeout_then_hidden = [0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 1];
        assert_eq!(
            fingerprint(&case, "2 4 6 | 8 timeout").unwrap(),
            format!("{:016x}", digest::short(&pass_then_timeout_then_hidden))
        );
    }

    #[test]
    fn each_kind_of_crash_has_its_own_fingerprint() {
        let case = TestCase::doubling().load();
        for results in ["2 raises:_ 6 | 8 10", "2 4 6 | 8 raises:_"] {
            let [key, index] = ["KeyError", "IndexError"]
                .map(|class| fingerprint(&case, &results.replace('_', class)));
            assert_ne!(key, index);
        }
        assert!(fingerprint(&case, "crash_on_load").is_some());
    }

    #[test]
    fn wrong_results_past_a_mebibyte_are_kept_as_words() {
        let case = TestCase::doubling().load();
        let half = Value::List(vec![Value::Str("x".repeat(524_288 - 2 * size_of::<Value>()))]);
        let mut evaluation = Evaluation::default();
        for (fixture, result) in case.visible.iter().zip([half.clone(), half, Value::Int(7)]) {
            let call =
                JudgedCall::new(&fixture.args, &fixture.expected, Observation::Returned(result));
            evaluation.add(&case, Language::Python, Visibility::Visible, fixture, call);
        }
        let kept: Vec<bool> = evaluation.outcomes().map(|it| it.kept_result().is_some()).collect();
        assert_eq!(kept, [true, true, false]);
        let words = evaluation.visible[2].detail(&case, &case.visible[2]);
        assert_eq!(words, "value is 7, expected 6.0");
    }

    #[test]
    fn single_precision_is_noted_only_if_the_code_has_it_and_it_explains_the_result() {
        let case = TestCase::doubling().visible(r#"{"args": [500], "expected": 1000}"#).load();
        let fixture = &case.visible[0];
        for (source, result, notes) in
            [("float y;", 1000.00006, 1), ("double y;", 1000.00006, 0), ("float y;", 1100.0, 0)]
        {
            let seen = Observation::Returned(Value::Float(result));
            let call = JudgedCall::new(&fixture.args, &fixture.expected, seen);
            let mut evaluation = Evaluation::default();
            evaluation.add(&case, Language::C, Visibility::Visible, fixture, call);
            evaluation.note_single_precision(&Code::new(Language::C, source.as_bytes()));
            assert_eq!(evaluation.remarks.notes.len(), notes, "{source} {result}");
        }
    }
}
