//! A Python function of the grader's that calls an author's code, built and run as any solver is.

use super::evaluator::Engine;
use crate::build::{Artifact, Route};
use crate::code::{Code, GivenFile, Language};
use crate::error::MachineError;
use crate::judge::Observation;
use crate::limits::Limits;
use crate::run::{Calls, RunSettings};
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::verdict::SolverError;

/// How many calls go to one worker. Two timeouts cost the rest of them.
const CALLS_PER_WORKER: usize = 1000;

/// A file of Python, with what it is run under.
#[derive(Clone, Copy)]
pub struct PythonFile<'a> {
    pub source: &'a str,
    pub preludes: &'a [GivenFile],
    pub limits: Limits,
}

pub struct PythonFunction<'a> {
    engine: &'a Engine,
    preludes: Vec<GivenFile>,
    limits: Limits,
    signature: Signature,
    artifact: Artifact,
}

impl<'a> PythonFunction<'a> {
    /// Loads a file that defines `entry`.
    pub fn new(
        engine: &'a Engine,
        PythonFile { source, preludes, limits }: PythonFile,
        entry: &str,
        args: Vec<Type>,
        result: Type,
    ) -> Result<PythonFunction<'a>, SolverError> {
        let args = args.into_iter().map(|ty| Field { name: "argument".to_owned(), ty }).collect();
        let signature =
            Signature { entry: entry.to_owned(), ..Signature::new(args, Returns::Single(result)) };
        let code = Code::new(Language::Python, source.as_bytes());
        let settings = RunSettings { preludes, ..RunSettings::new(&signature, limits) };
        let artifact = engine.build(&code, settings, Route::Full)?;
        Ok(PythonFunction { engine, preludes: preludes.to_vec(), limits, signature, artifact })
    }

    /// What the function does on each of these lists of arguments.
    pub fn call(&self, all: &[Vec<Value>]) -> Result<Vec<Observation>, MachineError> {
        let settings = RunSettings {
            preludes: &self.preludes,
            ..RunSettings::new(&self.signature, self.limits)
        };
        let seen = self.engine.map(all.chunks(CALLS_PER_WORKER), |chunk| {
            let calls = Calls::new(&self.signature, chunk.iter().map(Vec::as_slice));
            self.engine.observe(&self.artifact, settings, &calls)
        })?;
        Ok(seen.into_iter().flatten().collect())
    }
}

impl<'a> PythonFile<'a> {
    /// A file that has these preludes, and the usual limits.
    pub fn new(source: &'a str, preludes: &'a [GivenFile]) -> PythonFile<'a> {
        PythonFile { source, preludes, limits: Limits::default() }
    }
}
