//! Finding a smallest input that a submission fails.

use serde::{Deserialize, Serialize};

use super::reference::PreparedReference;
use super::wrong_answer::WrongAnswer;
use crate::build::{Artifact, Route};
use crate::error::Error;
use crate::judge::{FixtureFeedback, JudgedCall, Outcome};
use crate::mutation::input::AnsweredInput;
use crate::mutation::shrink::{FailureSearch, shrink};
use crate::run::RunSettings;
use crate::text;
use crate::value::Value;

/// How many of the simplest failed fixtures are looked at.
const FIXTURES_TRIED: usize = 4;

/// A record's `counterexample`. Users read these fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailingInput {
    pub args: Vec<Value>,
    /// The submission's rounded result, or null if it gives none.
    pub actual: Value,
    /// The reference's rounded result, or null if an error is expected.
    pub expected: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raises: Option<String>,
}

/// An input that the submission has been seen to fail, when called on nothing else.
pub struct Confirmed {
    pub input: AnsweredInput,
    pub shown: FailingInput,
    /// The arguments by name, and a few lines on what went wrong.
    pub words: String,
}

/// What came of the search.
pub enum Search {
    Found(Confirmed),
    /// The code fails only after other calls.
    PassesAlone,
    /// The fixtures that it fails break this condition of the contract's, and no other input failed.
    OnlyInvalidFixtures(String),
}

/// Looks for the simplest input that the code fails.
///
/// A drawn input is a better start than a hidden fixture, which would be given away if it cannot shrink.
pub fn find(answer: WrongAnswer, reference: &PreparedReference) -> Result<Search, Error> {
    let harness = &reference.harness;
    let settings = RunSettings::of(&answer.case.contract);
    let solver = match answer.engine.build(answer.code, settings, Route::Full) {
        Ok(solver) => solver,
        Err(error) => return Err(Error::Input(error.into_failure()?.message)),
    };
    let mut failed = Vec::new();
    let mut broken_condition = None;
    for fixture in answer.failed_fixtures().into_iter().take(FIXTURES_TRIED) {
        match harness.sampler.first_breach(&[&fixture.args])? {
            Some(breach) => broken_condition = Some(breach.condition),
            None => failed.push(fixture),
        }
    }

    let drawn = reference.drawn.iter().map(|input| input.args.clone()).collect();
    let mut starts =
        Vec::from_iter(FailureSearch::new(harness, &solver).simplest_failure(drawn, None)?);
    for fixture in &failed {
        let is_visible = answer.case.visible.iter().any(|visible| visible.args == fixture.args);
        if is_visible || starts.is_empty() {
            starts.push(fixture.clone());
        }
    }
    if starts.is_empty()
        && let Some(condition) = broken_condition
    {
        return Ok(Search::OnlyInvalidFixtures(condition));
    }
    for input in shrink(harness, &solver, starts)?.into_iter().chain(failed) {
        if let Some(confirmed) = confirm(answer, &solver, input)? {
            return Ok(Search::Found(confirmed));
        }
    }
    Ok(Search::PassesAlone)
}

/// Calls the solver on one input, in a worker of its own and under the case's own limits.
///
/// Gives nothing if the solver passes. A failure that shrinking found may be owed to its shorter time
/// limit. And a solver that had been called on hidden inputs could put those in the result that is shown.
fn confirm(
    answer: WrongAnswer,
    solver: &Artifact,
    input: AnsweredInput,
) -> Result<Option<Confirmed>, Error> {
    let WrongAnswer { engine, case, code, .. } = answer;
    let calls = answer.judging().encode_calls(std::slice::from_ref(&input));
    let seen = engine.observe(solver, RunSettings::of(&case.contract), &calls)?;
    let Some(seen) = seen.into_iter().next() else { return Ok(None) };
    let mut judged = [JudgedCall::new(&input.args, &input.expected, seen)];
    engine.checker(case).rule_on(&mut judged)?;
    let [call] = judged;
    let outcome = Outcome::of(case, code.language, call);
    if outcome.passed() {
        return Ok(None);
    }
    let fixture = input.clone().into_fixture(0);
    let feedback = FixtureFeedback::of_counterexample(case, &fixture, &outcome);
    Ok(Some(Confirmed {
        shown: FailingInput {
            args: input.args.clone(),
            actual: feedback.actual(),
            expected: feedback.expected(),
            raises: input.expected.error().map(str::to_owned),
        },
        words: format!("{}\n{}", feedback.args(), text::indent(&feedback.details(), 2).trim_end()),
        input,
    }))
}
