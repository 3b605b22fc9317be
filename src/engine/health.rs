//! Whether each toolchain and each prelude works. Code is blamed for failing to build or load only
//! where they do.

use std::collections::HashMap;
use std::sync::Mutex;

use super::ladder::{Finished, Job, Ladder, Work};
use crate::build::{Built, Route};
use crate::code::{Code, Language};
use crate::digest;
use crate::error::MachineError;
use crate::judge::Observation;
use crate::language;
use crate::limits::Limits;
use crate::run::{self, Calls, RunSettings};
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::verdict::{Cause, Failure, Remarks, SolverError};

/// What this run has seen of each language's toolchain.
#[derive(Default)]
pub struct ToolchainHealth {
    known: Mutex<HashMap<Language, Result<(), MachineError>>>,
    /// What came of each set of preludes that was tried, by a hash of them and of the stub.
    preludes: Mutex<HashMap<String, Result<(), MachineError>>>,
}

impl ToolchainHealth {
    /// As [`Ladder::climb`], but a failure is the code's only if its toolchain is seen to work.
    ///
    /// After a failure that looks like the machine's, the toolchain is tested anew and the code gets a
    /// second try.
    pub fn climb<T>(
        &self,
        ladder: &Ladder,
        job: Job,
        from_batch: Built,
        work: Work<T>,
    ) -> Result<Finished<T>, SolverError> {
        self.climb_with_remarks(ladder, job, from_batch, work, &mut Remarks::default())
    }

    /// As [`ToolchainHealth::climb`]. If the code fails to load, `remarks` has what there is to say.
    pub fn climb_with_remarks<T>(
        &self,
        ladder: &Ladder,
        job: Job,
        from_batch: Built,
        work: Work<T>,
        remarks: &mut Remarks,
    ) -> Result<Finished<T>, SolverError> {
        let language = job.code.language;
        let mut failure = match ladder.climb(job, from_batch, work, remarks) {
            Ok(finished) => {
                // A quicker route leaves part of the toolchain untried.
                if finished.artifact.route == Route::Full {
                    self.remember(language, Ok(()));
                }
                return Ok(finished);
            }
            Err(error) => error.into_failure()?,
        };
        if matches!(failure.cause, Cause::MachineTrouble | Cause::NoThread) {
            self.test(ladder, language)?;
            let in_full = Job { quickest: Route::Full, ..job };
            failure = match ladder.climb(in_full, Built::TryNextRoute, work, remarks) {
                Ok(finished) => return Ok(finished),
                Err(error) => error.into_failure()?,
            };
            run::check_threads(&failure)?;
        } else {
            self.test_unless_known(ladder, language)?;
        }
        self.test_preludes(ladder, job, &failure)?;
        language::point_out_lookalike(job.code, &mut failure);
        Err(failure.into())
    }

    /// Builds and runs a solver that is known to be right, by the full route, and fails if that does.
    pub fn test(&self, ladder: &Ladder, language: Language) -> Result<(), MachineError> {
        let Some(canary) = language::of(language).canary() else { return Ok(()) };
        let health = match run_canary(ladder, &Code::new(language, canary.as_bytes()))? {
            Observation::Returned(Value::Float(0.0)) => Ok(()),
            Observation::Failed(failure) | Observation::Raised { failure, .. } => {
                run::check_threads(&failure)?;
                Err(broken(language, &failure.message))
            }
            _ => Err(broken(language, "it gave a wrong result")),
        };
        tracing::debug!(language = language.key(), works = health.is_ok(), "tested the toolchain");
        self.remember(language, health.clone());
        health
    }

    /// Builds and loads a stub with the job's preludes, if they may be why it failed. Fails if that does.
    fn test_preludes(
        &self,
        ladder: &Ladder,
        job: Job,
        failure: &Failure,
    ) -> Result<(), MachineError> {
        let language = job.code.language;
        let preludes = language.preludes(job.settings.preludes);
        let support = language::of(language);
        // A compiler names the file of each error. A failure to load may name none.
        if !preludes
            .iter()
            .any(|it| failure.verdict.was_run() || failure.message.contains(it.name()))
        {
            return Ok(());
        }
        let mut source: String = preludes.iter().map(|file| support.inclusion_of(file)).collect();
        source += &support.stub(job.settings.signature);
        let texts = preludes.iter().map(|file| file.text.as_str());
        let key = digest::sha256_of_parts(texts.chain([language.key(), &source]));
        if let Some(health) = self.preludes.lock().ok().and_then(|known| known.get(&key).cloned()) {
            return health;
        }
        let code = Code::new(language, source.as_bytes());
        let settings = RunSettings { first_calls: None, ..job.settings };
        let stub = Job { code: &code, settings, quickest: Route::Full };
        let health =
            match ladder.climb(stub, Built::TryNextRoute, &|_| Ok(()), &mut Remarks::default()) {
                Ok(_) => Ok(()),
                Err(error) => Err(MachineError(format!(
                    "the case's prelude fails in {language}, so its author must mend it:\n{}",
                    error.into_failure()?.message
                ))),
            };
        if let Ok(mut known) = self.preludes.lock() {
            known.insert(key, health.clone());
        }
        health
    }

    fn test_unless_known(&self, ladder: &Ladder, language: Language) -> Result<(), MachineError> {
        let known = self.known.lock().ok().and_then(|known| known.get(&language).cloned());
        match known {
            Some(health) => health,
            None => self.test(ladder, language),
        }
    }

    fn remember(&self, language: Language, health: Result<(), MachineError>) {
        if let Ok(mut known) = self.known.lock() {
            known.insert(language, health);
        }
    }
}

/// Builds a language's canary, which computes a sine, and calls it on zero.
fn run_canary(ladder: &Ladder, code: &Code) -> Result<Observation, MachineError> {
    let args = vec![Field { name: "x".into(), ty: Type::F64 }];
    let signature = Signature::new(args, Returns::Single(Type::F64));
    let calls = Calls::new(&signature, [&[Value::Float(0.0)][..]]);
    let job = Job {
        code,
        settings: RunSettings::new(&signature, Limits::default()),
        quickest: Route::Full,
    };
    let work: Work<Observation> = &|solver| {
        let mut last = Observation::Unrun;
        solver.call(&calls, |observation| {
            last = observation;
            Ok(())
        })?;
        Ok(last)
    };
    match ladder.climb(job, Built::TryNextRoute, work, &mut Remarks::default()) {
        Ok(finished) => Ok(finished.result),
        Err(error) => Ok(Observation::Failed(error.into_failure()?)),
    }
}

fn broken(language: Language, why: &str) -> MachineError {
    MachineError::new(format!(
        "the {language} toolchain fails on a known-good program; repair it: {why}"
    ))
}
