//! A Python function of the grader's that calls an author's code, built and run as any solver is.

use super::input::Input;
use crate::build::{Artifact, Route};
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::MachineError;
use crate::judge::Observation;
use crate::limits::Limits;
use crate::run::{Calls, RunSettings};
use crate::suite::Case;
use crate::value::{Field, Returns, Signature, Type};
use crate::verdict::SolverError;

/// How many calls go to one worker. Two timeouts cost the rest of them.
const CALLS_PER_WORKER: usize = 1000;

pub struct PythonFunction<'a> {
    engine: &'a Engine,
    case: &'a Case,
    signature: Signature,
    artifact: Artifact,
}

impl<'a> PythonFunction<'a> {
    /// Loads `source`, which defines `entry`, with the case's preludes.
    pub fn new(
        engine: &'a Engine,
        case: &'a Case,
        source: &str,
        entry: &str,
        args: Vec<Type>,
        result: Type,
    ) -> Result<PythonFunction<'a>, SolverError> {
        let args = args.into_iter().map(|ty| Field { name: "argument".to_owned(), ty }).collect();
        let signature =
            Signature { entry: entry.to_owned(), ..Signature::new(args, Returns::Single(result)) };
        let code = Code::new(Language::Python, source.as_bytes());
        let artifact = engine.build(&code, settings(case, &signature), Route::Full)?;
        Ok(PythonFunction { engine, case, signature, artifact })
    }

    /// What the function does on each of these lists of arguments.
    pub fn call(&self, all: &[Input]) -> Result<Vec<Observation>, MachineError> {
        let seen = self.engine.map(all.chunks(CALLS_PER_WORKER), |chunk| {
            let calls = Calls::new(&self.signature, chunk.iter().map(Vec::as_slice));
            self.engine.observe(&self.artifact, settings(self.case, &self.signature), &calls)
        })?;
        Ok(seen.into_iter().flatten().collect())
    }
}

fn settings<'a>(case: &'a Case, signature: &'a Signature) -> RunSettings<'a> {
    RunSettings {
        preludes: &case.contract.preludes,
        ..RunSettings::new(signature, Limits::default())
    }
}
