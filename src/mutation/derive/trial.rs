//! Running variants of a reference, to learn which are wrong, quick, and the same in every run.

use super::step_budget::StepBudget;
use crate::build::{Artifact, Route};
use crate::code::Code;
use crate::engine::{Engine, FixtureSet};
use crate::error::MachineError;
use crate::judge::{Evaluation, Observation, Outcome, Selection, forbidden_uses};
use crate::mutation::known_good::{with_cpu_ms, with_part_of_the_time};
use crate::run::{Calls, RunSettings};
use crate::suite::Case;
use crate::value::Value;
use crate::verdict::{SolverError, Verdict};

/// A way to build variants, and the part of the CPU limit that they get.
struct Pace {
    route: Route,
    time_divisor: u64,
}

/// The first of these that leaves the reference time to spare is used, or else the last.
const PACES: [Pace; 3] = [
    Pace { route: Route::Shortcut, time_divisor: 20 },
    Pace { route: Route::Full, time_divisor: 3 },
    Pace { route: Route::Full, time_divisor: 1 },
];
/// A variant gets at least this many times as long as the reference needs, if the limit allows.
const TIME_MARGIN: u64 = 3;

/// How the kinds of crash start that the language defines. Any other is a signal or a full stack.
const ORDERLY_CRASHES: [&str; 5] = ["raises", "panics", "throws", "returns", "fails an assertion"];
/// Python's errors for code that would not build in another language, or that has run away.
const UNFIT_ERRORS: [&str; 6] = [
    "NameError",
    "UnboundLocalError",
    "TypeError",
    "AttributeError",
    "RecursionError",
    "MemoryError",
];

/// How a variant did on the visible fixtures, of which it fails at least one.
pub struct Trial {
    artifact: Artifact,
    pub fingerprint: String,
    pub passes_some: bool,
    pub crashes: bool,
}

/// Builds and runs the variants of one reference.
pub struct Runner<'a> {
    engine: &'a Engine,
    case: &'a Case,
    route: Route,
    settings: RunSettings<'a>,
    step_budget: StepBudget<'a>,
    visible: FixtureSet<'a>,
    all: FixtureSet<'a>,
    /// The arguments of the visible fixtures, in their order and against it.
    forwards: Calls,
    backwards: Calls,
}

impl<'a> Runner<'a> {
    /// Gives none if `reference` does not pass the case.
    pub fn new(
        engine: &'a Engine,
        case: &'a Case,
        reference: &Code,
    ) -> Result<Option<Runner<'a>>, MachineError> {
        let full = RunSettings::of(&case.contract);
        let all = FixtureSet::new(case, Selection::All);
        for Pace { route, time_divisor } in PACES {
            let artifact = match engine.build(reference, full, route) {
                Ok(artifact) => artifact,
                Err(SolverError::Code(_)) => return Ok(None),
                Err(SolverError::Machine(cause)) => return Err(cause),
            };
            let settings = with_part_of_the_time(full, time_divisor);
            let mut strict = settings;
            if time_divisor > 1 {
                strict = with_cpu_ms(settings, settings.limits.cpu_ms.div_ceil(TIME_MARGIN));
            }
            if evaluate(engine, &all, &artifact, strict)?.verdict() != Verdict::Pass {
                continue;
            }
            let args = case.visible.iter().map(|fixture| fixture.args.as_slice());
            return Ok(Some(Runner {
                engine,
                case,
                route,
                settings,
                step_budget: StepBudget::of(engine, case, reference)?,
                visible: FixtureSet::new(case, Selection::Visible),
                all,
                forwards: Calls::new(&case.contract.signature, args.clone()),
                backwards: Calls::new(&case.contract.signature, args.rev()),
            }));
        }
        Ok(None)
    }

    /// The trial of each variant. One that does not build, or could not be a task, has none.
    pub fn try_all(&self, variants: &[&Code]) -> Result<Vec<Option<Trial>>, MachineError> {
        let full = RunSettings::of(&self.case.contract);
        let built = self.engine.build_all(variants, full, self.route)?;
        self.engine.map(variants.iter().zip(built), |(code, artifact)| match artifact {
            Some(artifact)
                if forbidden_uses(self.case, code).is_empty()
                    && self.step_budget.allows(code)? =>
            {
                self.try_one(artifact)
            }
            _ => Ok(None),
        })
    }

    fn try_one(&self, artifact: Artifact) -> Result<Option<Trial>, MachineError> {
        let evaluation = evaluate(self.engine, &self.visible, &artifact, self.settings)?;
        let is_a_task = evaluation.verdict() != Verdict::Pass
            && is_orderly(&evaluation)
            && evaluation.outcomes().any(Outcome::returned);
        if !is_a_task {
            return Ok(None);
        }
        Ok(evaluation.fingerprint().map(|fingerprint| Trial {
            artifact,
            fingerprint,
            passes_some: evaluation.outcomes().any(Outcome::passed),
            crashes: !evaluation.outcomes().all(Outcome::returned),
        }))
    }

    /// The share of all the fixtures that a variant fails.
    ///
    /// It has none if a hidden fixture shows it to be unfit, or if it does not repeat its results.
    pub fn share_failed(&self, trial: &Trial) -> Result<Option<f64>, MachineError> {
        let evaluation = evaluate(self.engine, &self.all, &trial.artifact, self.settings)?;
        if !is_orderly(&evaluation)
            || evaluation.fingerprint().as_ref() != Some(&trial.fingerprint)
            || self.depends_on_earlier_calls(&trial.artifact)?
        {
            return Ok(None);
        }
        let failed = evaluation.outcomes().filter(|outcome| !outcome.passed()).count();
        Ok(Some(failed as f64 / evaluation.outcomes().count() as f64))
    }

    /// Whether the results change with the order of the calls, as they do if stray memory is read.
    fn depends_on_earlier_calls(&self, artifact: &Artifact) -> Result<bool, MachineError> {
        let mut backwards = self.results(artifact, &self.backwards)?;
        backwards.reverse();
        // They are compared as text, so that a NaN equals itself.
        Ok(format!("{backwards:?}") != format!("{:?}", self.results(artifact, &self.forwards)?))
    }

    /// The value that each call returns, if it returns one.
    fn results(
        &self,
        artifact: &Artifact,
        calls: &Calls,
    ) -> Result<Vec<Option<Value>>, MachineError> {
        let mut results = Vec::new();
        for seen in self.engine.observe(artifact, RunSettings::of(&self.case.contract), calls)? {
            results.push(match seen {
                Observation::Returned(value) => Some(value),
                _ => None,
            });
        }
        Ok(results)
    }
}

/// Runs an artifact on fixtures. A lone timeout is believed only the second time, since one stall of
/// the machine must not change what a seed gives.
fn evaluate(
    engine: &Engine,
    fixtures: &FixtureSet,
    artifact: &Artifact,
    settings: RunSettings,
) -> Result<Evaluation, MachineError> {
    let evaluation = engine.evaluate_artifact(fixtures, artifact, settings)?;
    if evaluation.outcomes().filter(|it| it.verdict() == Verdict::Timeout).count() == 1 {
        return engine.evaluate_artifact(fixtures, artifact, settings);
    }
    Ok(evaluation)
}

/// Whether every call ends with a result, or with an error that a careless but working program has.
fn is_orderly(evaluation: &Evaluation) -> bool {
    evaluation.rejection.is_none()
        && evaluation.outcomes().all(|it| it.returned() || it.verdict() == Verdict::Crash)
        && evaluation.all_crash_kinds().iter().all(|kind| {
            ORDERLY_CRASHES.iter().any(|start| kind.starts_with(start))
                && !UNFIT_ERRORS.iter().any(|class| kind.ends_with(class))
        })
}
