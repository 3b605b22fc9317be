//! Finding a smallest input that a submission fails.

use serde::{Deserialize, Serialize};

use super::wrong_answer::WrongAnswer;
use crate::build::{Artifact, Route};
use crate::error::Error;
use crate::judge::{FixtureFeedback, JudgedCall, Outcome};
use crate::mutation::harness::Harness;
use crate::mutation::input::AnsweredInput;
use crate::mutation::shrink::{FailureSearch, shrink};
use crate::random::Random;
use crate::run::RunSettings;
use crate::text;
use crate::value::Value;

/// How many inputs are drawn in the hope of a simpler start than any fixture gives.
const DRAWS: usize = 100;
/// How many inputs come from an author's generator, since those cannot be shrunk.
const GENERATED: usize = 1000;
/// How many failed fixtures are tried alone, if the shrunk input passes alone.
const FIXTURES_TRIED: usize = 3;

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

/// The simplest failing input that can be found. There is none if the code fails only after other calls.
pub fn find(answer: WrongAnswer, harness: &Harness) -> Result<Option<Confirmed>, Error> {
    let settings = RunSettings::of(&answer.case.contract);
    let solver = match answer.engine.build(answer.code, settings, Route::Full) {
        Ok(solver) => solver,
        Err(error) => return Err(Error::Input(error.into_failure()?.message)),
    };
    let mut failed = answer.failed_fixtures();
    failed.truncate(FIXTURES_TRIED);
    let Some(simplest) = failed.first() else { return Ok(None) };

    let sampler = &harness.sampler;
    let count = harness.effort.draws(if sampler.only_generates { GENERATED } else { DRAWS });
    let drawn = sampler.draw(count, sampler.bias(), &mut Random::new(0, "explaining"))?;
    let start = FailureSearch::new(harness, &solver).simplest_failure(drawn, &simplest.args)?;
    let shrunk = shrink(harness, &solver, vec![start.unwrap_or(simplest.clone())])?;
    for input in shrunk.into_iter().chain(failed) {
        if let Some(confirmed) = confirm(answer, &solver, input)? {
            return Ok(Some(confirmed));
        }
    }
    Ok(None)
}

/// Calls the solver on one input, in a worker of its own and under the case's own limits.
///
/// Shrinking gave it less time. And a worker that had seen other inputs could give those away.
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
