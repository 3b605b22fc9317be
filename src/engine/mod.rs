//! Sends code through build, run and judge. Every command that grades comes this way.

mod batches;
mod grading;
mod probing;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use crate::build::{self, Artifact, BuildError, Precompiled, Route, Toolchains};
use crate::cache::{self, Cache};
use crate::code::{Code, Language};
use crate::digest;
use crate::error::MachineError;
use crate::judge::{Evaluation, Observation, Selection};
use crate::limits::Limits;
use crate::run::{self, Calls, RunSettings, Servers, Solver};
use crate::sandbox::{self, Protections, Sandbox};
use crate::suite::{self, Case, Config, Fixture};
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::verdict::Failure;
pub use grading::Evaluated;

pub struct Options {
    pub jobs: usize,
    pub use_cache: bool,
    pub allow_weak_sandbox: bool,
    /// The suite, the submissions and the results: what no submission may read.
    pub secrets: Vec<PathBuf>,
}

pub struct Engine {
    pub toolchains: Toolchains,
    pub protections: Protections,
    jobs: usize,
    cache: Option<Arc<Cache>>,
    secrets: Vec<PathBuf>,
    precompiled: Precompiled,
    /// Started on first use, since a run that is all in the cache needs neither.
    machinery: OnceLock<Result<(Servers, Arc<Sandbox>), MachineError>>,
    /// Whether each language's toolchain has been seen to work.
    proofs: Mutex<HashMap<Language, Result<(), MachineError>>>,
}

/// A case's chosen fixtures, ready to be run.
pub struct FixtureSet<'a> {
    case: &'a Case,
    selection: Selection,
    visible: Calls,
    hidden: Calls,
}

impl<'a> FixtureSet<'a> {
    pub fn new(case: &'a Case, selection: Selection) -> FixtureSet<'a> {
        let signature = &case.contract.signature;
        let calls = |fixtures: Vec<&Fixture>| {
            let mut calls = Calls::new(signature, fixtures.iter().map(|fixture| &fixture.args[..]));
            fixtures.iter().for_each(|fixture| calls.allow_for(fixture.expected.size().0));
            calls
        };
        let (visible, hidden) = (
            calls(selection.visible(case).collect()),
            calls(selection.hidden(case).iter().collect()),
        );
        FixtureSet { case, selection, visible, hidden }
    }

    pub fn terms(&self) -> RunSettings<'a> {
        RunSettings::new(&self.case.contract.signature, self.case.contract.limits)
    }

    /// The terms for a solver that is to [`sit`](FixtureSet::sit) it next.
    fn opening<'b>(&'b self, terms: RunSettings<'b>) -> RunSettings<'b> {
        RunSettings { opening: Some(&self.visible), ..terms }
    }

    fn sit(&self, solver: &mut Solver) -> Result<Evaluation, MachineError> {
        let mut evaluation = Evaluation::default();
        let mut visible = self.selection.visible(self.case);
        solver.call(&self.visible, |seen| {
            visible.next().inspect(|fixture| evaluation.add_visible(self.case, fixture, seen));
        })?;
        evaluation.printed = solver.printed();
        let mut hidden = self.selection.hidden(self.case).iter();
        solver.call(&self.hidden, |seen| {
            hidden.next().inspect(|fixture| evaluation.add_hidden(fixture, seen));
        })?;
        Ok(evaluation)
    }
}

impl Engine {
    pub fn new(config: &Config, options: Options) -> Result<Engine, MachineError> {
        let protections = Protections::probe()?;
        let missing = protections.missing();
        if !missing.is_empty() && !options.allow_weak_sandbox {
            return Err(MachineError(format!(
                "this machine lacks {}. Nothing was run. If you trust the code, pass \
                 --allow-weak-sandbox",
                missing.join(", and ")
            )));
        }
        // It is opened first, so that it exists by the time that the sandbox looks for it.
        let cache = options.use_cache.then(Cache::open).flatten().map(Arc::new);
        Ok(Engine {
            toolchains: Toolchains::new(config, cache.clone()),
            protections,
            jobs: options.jobs,
            cache,
            secrets: options.secrets.into_iter().chain(cache::folder()).collect(),
            precompiled: Precompiled::default(),
            machinery: OnceLock::new(),
            proofs: Mutex::default(),
        })
    }

    /// The version of a language's toolchain, as records show it, if the language has one.
    pub fn toolchain_version(&self, language: Language) -> Option<String> {
        let version = &self.toolchains.get(language).ok()?.version;
        if version.is_empty() { None } else { Some(version.clone()) }
    }

    fn machinery(&self) -> Result<&(Servers, Arc<Sandbox>), MachineError> {
        let start = || {
            let sandbox =
                Arc::new(Sandbox::new(self.protections, &self.secrets, suite::builtin::packed())?);
            // Copying the binary for the workers takes a while, and can overlap the first compile.
            let early = Arc::downgrade(&sandbox);
            let _ = std::thread::Builder::new()
                .spawn(move || early.upgrade().map(|it| it.own_command("").is_ok()));
            Ok((Servers::new(sandbox.clone()), sandbox))
        };
        self.machinery.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    pub fn evaluate(&self, exam: &FixtureSet, code: &Code) -> Result<Evaluation, MachineError> {
        self.evaluate_together(vec![(exam, code.clone())]).next().expect("one job gives one result")
    }

    fn cached(&self, exam: &FixtureSet, code: &Code) -> Option<Evaluation> {
        self.cache.as_ref()?.get(&self.key(exam, code).ok()?)
    }

    fn keep(
        &self,
        exam: &FixtureSet,
        code: &Code,
        evaluation: Evaluation,
    ) -> Result<Evaluation, MachineError> {
        if let Some(cache) = &self.cache {
            cache.put(&self.key(exam, code)?, &evaluation);
        }
        Ok(evaluation)
    }

    fn evaluate_alone(
        &self,
        exam: &FixtureSet,
        code: &Code,
        route: Route,
    ) -> Result<Evaluation, MachineError> {
        let outcome =
            self.with_solver(code, exam.opening(exam.terms()), route, |solver| exam.sit(solver))?;
        match outcome {
            Ok((mut evaluation, artifact)) => {
                evaluation.warnings = artifact.warnings;
                Ok(evaluation)
            }
            Err(failure) => Ok(Evaluation::rejected(failure)),
        }
    }

    /// `None` if the artifact's quick route may be to blame for a failure.
    fn evaluate_quickly(
        &self,
        exam: &FixtureSet,
        artifact: &Artifact,
    ) -> Result<Option<Evaluation>, MachineError> {
        self.run_quickly(artifact, exam.opening(exam.terms()), &|solver| exam.sit(solver))
    }

    /// Only results and panics are the own doing of unoptimised code. After anything else this stops.
    /// The tenth of the time leaves no doubt that the optimised code would be within its limit.
    fn run_quickly<T>(
        &self,
        artifact: &Artifact,
        terms: RunSettings,
        work: &impl Fn(&mut Solver) -> Result<T, MachineError>,
    ) -> Result<Option<T>, MachineError> {
        let Limits { cpu_ms, load_ms, .. } = terms.limits;
        let limits =
            Limits { cpu_ms: cpu_ms.div_ceil(10), load_ms: load_ms.div_ceil(10), ..terms.limits };
        let terms = RunSettings { limits, stop_at_failure: true, ..terms };
        let Ok(mut solver) = Solver::load(&self.machinery()?.0, artifact, terms)? else {
            return Ok(None);
        };
        Ok(Some(work(&mut solver)?).filter(|_| !solver.has_died()))
    }

    /// All that a verdict depends on. The build's hash covers the compilers' flags.
    fn key(&self, exam: &FixtureSet, code: &Code) -> Result<String, MachineError> {
        let toolchain = self.toolchains.get(code.language)?;
        let limits = (exam.case.contract.limits, sandbox::worker_stack());
        let how = format!("{:?}", (code.language, exam.selection, limits, self.protections));
        let grader = concat!(env!("CARGO_PKG_VERSION"), env!("MUTAGRADE_BUILD"));
        Ok(digest::sha256_of_parts([
            grader,
            &toolchain.identity,
            &exam.case.sha256,
            &how,
            &code.sha256,
        ]))
    }

    /// Builds and loads `code` for `work`. Code is blamed for a failure only on a working machine.
    fn with_solver<T>(
        &self,
        code: &Code,
        terms: RunSettings,
        route: Route,
        work: impl Fn(&mut Solver) -> Result<T, MachineError>,
    ) -> Result<Result<(T, Artifact), Failure>, MachineError> {
        let mut outcome = self.attempt(code, terms, route, &work)?;
        match &outcome {
            // A quicker route leaves part of the toolchain untried.
            Ok((_, artifact)) if artifact.route != Route::Full => {}
            Ok(_) => self.note_proof(code.language, Ok(()))?,
            Err(failure) if build::blames_the_machine(failure) => {
                self.prove(code.language)?;
                outcome = self.attempt(code, terms, Route::Full, &work)?;
            }
            Err(_) => self.prove_once(code.language)?,
        }
        if let Err(failure) = &mut outcome {
            run::check_threads(failure)?;
            build::explain_characters(code, failure);
        }
        Ok(outcome)
    }

    fn attempt<T>(
        &self,
        code: &Code,
        terms: RunSettings,
        route: Route,
        work: &impl Fn(&mut Solver) -> Result<T, MachineError>,
    ) -> Result<Result<(T, Artifact), Failure>, MachineError> {
        let toolchain = self.toolchains.get(code.language)?;
        let (servers, sandbox) = self.machinery()?;
        let artifact = match build::build(
            (sandbox, &self.precompiled),
            toolchain,
            (code, terms.signature),
            terms.limits,
            route,
        ) {
            Ok(artifact) => artifact,
            Err(BuildError::Code(failure)) => return Ok(Err(failure)),
            Err(BuildError::Machine(cause)) => return Err(cause),
            Err(BuildError::NoShortcut) => return self.attempt(code, terms, Route::Full, work),
        };
        let done = match artifact.route {
            Route::Full | Route::BareLink => match Solver::load(servers, &artifact, terms)? {
                Ok(mut solver) => work(&mut solver)?,
                Err(failure) if artifact.route == Route::Full => return Ok(Err(failure)),
                // It may need a library that a bare link leaves out.
                Err(_) => return self.attempt(code, terms, Route::Full, work),
            },
            Route::Batch | Route::Shortcut => match self.run_quickly(&artifact, terms, work)? {
                Some(done) => done,
                None => return self.attempt(code, terms, Route::Full, work),
            },
        };
        Ok(Ok((done, artifact)))
    }

    fn prove_once(&self, language: Language) -> Result<(), MachineError> {
        let known = self.proofs.lock().ok().and_then(|proofs| proofs.get(&language).cloned());
        known.unwrap_or_else(|| self.prove(language))
    }

    /// Builds and runs a solver that is known to be right, under the full sandbox.
    pub fn prove(&self, language: Language) -> Result<(), MachineError> {
        let Some(code) = build::canary(language) else { return Ok(()) };
        let args = vec![Field { name: "x".into(), ty: Type::F64 }];
        let signature = Signature { args, returns: Returns::Single(Type::F64) };
        let calls = Calls::new(&signature, [&[Value::Float(0.0)][..]]);
        let seen = self.attempt(
            &code,
            RunSettings::new(&signature, Limits::default()),
            Route::Full,
            &|solver| {
                let mut seen = Observation::Unrun;
                solver.call(&calls, |observation| seen = observation).map(|()| seen)
            },
        )?;
        let why = match seen.map(|(seen, _)| seen) {
            Ok(Observation::Returned(Value::Float(0.0))) => {
                return self.note_proof(language, Ok(()));
            }
            Ok(Observation::Failed(failure)) | Err(failure) => failure.message,
            Ok(_) => "it gave a wrong result".to_owned(),
        };
        let why =
            format!("the {language} toolchain fails on a known-good program; repair it: {why}");
        self.note_proof(language, Err(MachineError::new(why)))
    }

    fn note_proof(
        &self,
        language: Language,
        proof: Result<(), MachineError>,
    ) -> Result<(), MachineError> {
        if let Ok(mut proofs) = self.proofs.lock() {
            proofs.insert(language, proof.clone());
        }
        proof
    }
}
