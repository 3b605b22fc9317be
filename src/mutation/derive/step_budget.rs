//! How much work a variant of a Python reference may do, in steps and not by the clock.
//!
//! So an endless loop is stopped within milliseconds, and a slow variant is refused on every machine.

use crate::code::{Code, Language};
use crate::engine::{Engine, PythonFile, PythonFunction};
use crate::error::MachineError;
use crate::judge::Observation;
use crate::suite::{Case, Fixture};
use crate::value::{Type, Value};
use crate::verdict::SolverError;

/// Steps are counted on only so many visible fixtures, and on none that is so heavy for the reference.
const MOST_FIXTURES: usize = 100;
const HEAVY_STEPS: usize = 20_000;
/// A variant may take this many times the reference's steps on a fixture, and always so many.
const TIMES_THE_REFERENCE: usize = 10;
const FEWEST_STEPS: usize = 5000;

pub struct StepBudget<'a> {
    engine: &'a Engine,
    case: &'a Case,
    /// It is empty for native code.
    allowances: Vec<Allowance<'a>>,
}

/// A fixture, and the steps at which a call on it is stopped.
struct Allowance<'a> {
    fixture: &'a Fixture,
    steps: usize,
}

impl<'a> StepBudget<'a> {
    pub fn of(
        engine: &'a Engine,
        case: &'a Case,
        reference: &Code,
    ) -> Result<StepBudget<'a>, MachineError> {
        let mut budget = StepBudget { engine, case, allowances: Vec::new() };
        if reference.language != Language::Python {
            return Ok(budget);
        }
        let fixtures = case.visible.iter().take(MOST_FIXTURES);
        let trial: Vec<Allowance> =
            fixtures.map(|fixture| Allowance { fixture, steps: HEAVY_STEPS }).collect();
        let counts = budget.count(reference, "mutagrade_steps", &trial)?;
        for (Allowance { fixture, .. }, taken) in trial.into_iter().zip(counts) {
            if taken < HEAVY_STEPS {
                let steps = (taken * TIMES_THE_REFERENCE).max(FEWEST_STEPS);
                budget.allowances.push(Allowance { fixture, steps });
            }
        }
        Ok(budget)
    }

    pub fn allows(&self, variant: &Code) -> Result<bool, MachineError> {
        if self.allowances.is_empty() {
            return Ok(true);
        }
        let counts = self.count(variant, "mutagrade_steps_until_overrun", &self.allowances)?;
        Ok(counts.iter().zip(&self.allowances).all(|(&taken, allowed)| taken < allowed.steps))
    }

    /// The steps that code takes on each fixture, by one of the counters in `steps.py`.
    /// A call that cannot be counted has the most that there can be.
    fn count(
        &self,
        code: &Code,
        counter: &str,
        allowances: &[Allowance],
    ) -> Result<Vec<usize>, MachineError> {
        let contract = &self.case.contract;
        let source = format!("{}\n{}", code.source(), include_str!("../templates/steps.py"));
        let file = PythonFile::new(&source, &contract.preludes);
        let args = vec![Type::String, Type::I64, contract.signature.args_type()];
        let function = match PythonFunction::new(self.engine, file, counter, args, Type::I64) {
            Ok(function) => function,
            Err(SolverError::Code(_)) => return Ok(vec![usize::MAX; allowances.len()]),
            Err(SolverError::Machine(cause)) => return Err(cause),
        };
        let mut calls = Vec::new();
        for Allowance { fixture, steps } in allowances {
            calls.push(vec![
                Value::Str(contract.signature.entry.clone()),
                Value::Int(*steps as i128),
                Value::List(fixture.args.clone()),
            ]);
        }
        let counts = function.call(&calls)?.into_iter().map(|seen| match seen {
            Observation::Returned(Value::Int(steps)) => steps as usize,
            _ => usize::MAX,
        });
        Ok(counts.collect())
    }
}
