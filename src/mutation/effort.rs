//! How much work is spent on a case. It goes by counts, so that a seed always gives the same fixtures.

use super::input::Input;
use crate::code::Language;
use crate::engine::{Engine, PythonFile, PythonFunction};
use crate::error::MachineError;
use crate::judge::Observation;
use crate::suite::{Case, Reference};
use crate::value::{Type, Value};
use crate::verdict::SolverError;

/// A Python reference is slow from this many steps for a call, on average. A step is about a line.
const SLOW_STEPS: usize = 400;
/// The most steps that are counted of one call.
const MOST_STEPS: usize = 100_000;
/// An input is too heavy if it takes this many times the steps of the median one, and at least so many.
const HEAVY_TIMES_THE_MEDIAN: usize = 50;
const HEAVY_STEPS: usize = 20_000;
/// About how many steps Python takes in a millisecond, on a slow machine.
const STEPS_PER_MS: usize = 2500;

const MOST_SLOWNESS: usize = 32;
/// The slowness of a reference that only the clock shows to be slow.
pub const SLOW_BY_THE_CLOCK: usize = 16;
/// How many times as long as in native code even a trivial call takes in Python.
const PYTHON_CALL_COST: usize = 3;
const MOST_MUTANTS: usize = 2000;
const FEWEST_MUTANTS: usize = 60;
const FEWEST_DRAWS: usize = 60;

pub struct Effort<'a> {
    /// How many times slower the reference is than an ordinary one: 1, or a small power of two.
    pub slowness: usize,
    is_python: bool,
    /// How long the heaviest input that was tried may take the reference, by its steps.
    pub heaviest_ms: u64,
    /// What tells the inputs that are far heavier than most, if there are any.
    step_limit: Option<StepLimit<'a>>,
}

struct StepLimit<'a> {
    counter: PythonFunction<'a>,
    entry: &'a str,
    most: usize,
}

impl<'a> Effort<'a> {
    /// Counts a Python reference's steps on some inputs. Native code is taken to be quick.
    pub fn of(
        engine: &'a Engine,
        case: &'a Case,
        reference: &Reference,
        inputs: &[Input],
    ) -> Result<Effort<'a>, MachineError> {
        let is_python = reference.code.language == Language::Python;
        let mut effort = Effort { slowness: 1, is_python, heaviest_ms: 0, step_limit: None };
        if !is_python || inputs.is_empty() {
            return Ok(effort);
        }
        let signature = &case.contract.signature;
        let source = format!("{}\n{}", reference.code.source(), include_str!("templates/steps.py"));
        let args = vec![Type::String, Type::I64, signature.args_type()];
        let file = PythonFile::new(&source, &case.contract.preludes);
        let counter = match PythonFunction::new(engine, file, "mutagrade_steps", args, Type::I64) {
            Ok(counter) => counter,
            Err(SolverError::Code(_)) => return Ok(effort),
            Err(SolverError::Machine(cause)) => return Err(cause),
        };
        let mut limit = StepLimit { counter, entry: &signature.entry, most: MOST_STEPS };
        let mut steps = limit.count(inputs)?;
        steps.sort_unstable();
        let (median, heaviest) = (steps[steps.len() / 2], steps[steps.len() - 1]);
        limit.most = (median * HEAVY_TIMES_THE_MEDIAN).clamp(HEAVY_STEPS, MOST_STEPS);
        let mean = steps.iter().map(|&it| it.min(limit.most)).sum::<usize>() / steps.len();
        effort.slowness = mean.div_ceil(SLOW_STEPS).next_power_of_two().min(MOST_SLOWNESS);
        effort.heaviest_ms = (heaviest.min(limit.most) / STEPS_PER_MS) as u64;
        tracing::debug!(case = case.id, median, mean, heaviest, "counted the reference's steps");
        if heaviest >= MOST_STEPS && median < MOST_STEPS {
            effort.step_limit = Some(limit);
        }
        Ok(effort)
    }

    pub fn is_slow(&self) -> bool {
        self.slowness > 1
    }

    pub fn most_mutants(&self) -> usize {
        (MOST_MUTANTS / (self.slowness * self.slowness)).max(FEWEST_MUTANTS)
    }

    /// How many inputs to draw for a search that would take `usual` with a quick native reference.
    pub fn draws(&self, usual: usize) -> usize {
        let cost = self.slowness * if self.is_python { PYTHON_CALL_COST } else { 1 };
        (usual / cost).max(FEWEST_DRAWS)
    }

    /// Whether each input is light enough to be worth running. An endless one never is.
    pub fn are_light(&self, inputs: &[Input]) -> Result<Vec<bool>, MachineError> {
        let Some(limit) = &self.step_limit else { return Ok(vec![true; inputs.len()]) };
        Ok(limit.count(inputs)?.into_iter().map(|steps| steps < limit.most).collect())
    }
}

impl StepLimit<'_> {
    /// The reference's steps on each input, up to the limit.
    fn count(&self, inputs: &[Input]) -> Result<Vec<usize>, MachineError> {
        let mut calls = Vec::new();
        for input in inputs {
            calls.push(vec![
                Value::Str(self.entry.to_owned()),
                Value::Int(self.most as i128),
                Value::List(input.clone()),
            ]);
        }
        let counts = self.counter.call(&calls)?.into_iter().map(|seen| match seen {
            Observation::Returned(Value::Int(steps)) => steps as usize,
            _ => self.most,
        });
        Ok(counts.collect())
    }
}
