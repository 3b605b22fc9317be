//! The build ladder: code is built by the quickest route that suits it, and again by a surer one
//! whenever the route may be to blame for a failure.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use crate::build::{Artifact, Built, Precompiled, Route};
use crate::code::{Code, Language};
use crate::error::MachineError;
use crate::language::{self, BuildTools, Diagnostics, SolverSource, Toolchains};
use crate::limits::Limits;
use crate::run::{RunSettings, Servers, Solver};
use crate::sandbox::{Protections, Sandbox};
use crate::suite;
use crate::verdict::{Cause, Failure, Remarks, SolverError, Verdict};

/// A batch's compile gets a fixed time, and a share for each member. Beyond that it would have been
/// quicker to build each alone, and the batch most likely holds one that never finishes compiling.
const BATCH_COMPILE_MS: u64 = 3000;
const MEMBER_COMPILE_MS: u64 = 50;
/// Unoptimised code gets this fraction of each time limit, which leaves no doubt that the optimised
/// code would be within the whole limit.
const UNOPTIMISED_SHARE: u64 = 10;

/// Some code, and how it is to be run.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub code: &'a Code,
    pub settings: RunSettings<'a>,
    /// The quickest route that it may take when it is built alone.
    pub quickest: Route,
}

impl<'a> Job<'a> {
    /// Whether the code's language has every type of the signature.
    fn is_supported(&self) -> bool {
        language::of(self.code.language).supports(self.settings.signature)
    }

    fn source(&self) -> SolverSource<'a> {
        SolverSource {
            code: self.code,
            signature: self.settings.signature,
            all_preludes: self.settings.preludes,
        }
    }
}

/// What is to be done with a solver once it has loaded. It is done afresh for each route that is tried.
pub type Work<'a, T> = &'a dyn Fn(&mut Solver) -> Result<T, MachineError>;

/// The result of some [`Work`], and the artifact that gave it.
pub struct Finished<T> {
    pub result: T,
    pub artifact: Artifact,
    /// What there is to say of how the code was built and loaded.
    pub remarks: Remarks,
}

/// What came of running one artifact.
enum RouteOutcome<T> {
    Stands(T),
    /// It failed in a way that it might not by this surer route.
    RetryBy(Route),
}

pub struct Ladder {
    toolchains: Arc<Toolchains>,
    protections: Protections,
    /// The suite's folder. Submitted code may read nothing in it but a toolchain or the user's modules.
    suite: PathBuf,
    /// The paths that no submitted code may read.
    secrets: Vec<PathBuf>,
    precompiled: Precompiled,
    expects_early_errors: AtomicBool,
    /// These are started on first use, since a run that is all in the cache needs no sandbox.
    servers: OnceLock<Result<Servers, MachineError>>,
}

impl Ladder {
    pub fn new(
        toolchains: Arc<Toolchains>,
        protections: Protections,
        suite: PathBuf,
        secrets: Vec<PathBuf>,
    ) -> Ladder {
        Ladder {
            toolchains,
            protections,
            suite,
            secrets,
            precompiled: Precompiled::default(),
            expects_early_errors: AtomicBool::new(true),
            servers: OnceLock::new(),
        }
    }

    pub fn servers(&self) -> Result<&Servers, MachineError> {
        self.servers.get_or_init(|| self.start_servers()).as_ref().map_err(Clone::clone)
    }

    fn start_servers(&self) -> Result<Servers, MachineError> {
        let hidden = [&self.secrets[..], std::slice::from_ref(&self.suite)].concat();
        let sandbox = Arc::new(Sandbox::new(self.protections, &hidden, suite::builtin::packed())?);
        // Copying the binary for the workers takes a while, and can overlap the first compile. If it
        // fails here, it fails again where that can be reported.
        let early = Arc::downgrade(&sandbox);
        let _ = std::thread::Builder::new().spawn(move || {
            if let Some(sandbox) = early.upgrade() {
                let _ = sandbox.own_command("");
            }
        });
        Ok(Servers::new(sandbox, &self.secrets))
    }

    /// The first rung: builds jobs together, and gives what became of each.
    ///
    /// If there are several, they must be one submitter's, in one language, and able to share a batch.
    pub fn build_batch(&self, jobs: &[Job], diagnostics: Diagnostics) -> Vec<Built> {
        if jobs.len() > 1 && jobs.iter().all(Job::is_supported) {
            match self.try_batch(jobs, diagnostics) {
                Ok(built) => return built,
                // Any trouble with the machine shows again when each is built alone.
                Err(cause) => tracing::debug!(cause = cause.0, "a batch could not be built"),
            }
        }
        jobs.iter().map(|_| Built::TryNextRoute).collect()
    }

    fn try_batch(
        &self,
        jobs: &[Job],
        diagnostics: Diagnostics,
    ) -> Result<Vec<Built>, MachineError> {
        let mut limits = jobs[0].settings.limits;
        limits.compile_ms = BATCH_COMPILE_MS + MEMBER_COMPILE_MS * jobs.len() as u64;
        for job in jobs {
            limits.compile_ms = limits.compile_ms.min(job.settings.limits.compile_ms);
        }
        let language = jobs[0].code.language;
        let solvers: Vec<SolverSource> = jobs.iter().map(Job::source).collect();
        language::of(language).build_batch(&self.tools(language, limits)?, &solvers, diagnostics)
    }

    /// Builds and loads a job's code, and does `work` with it, by the first route whose outcome stands.
    ///
    /// `from_batch` is what a batch made of the code, or `TryNextRoute` if it was in none. If the code
    /// fails to load, `remarks` is left with what there is to say of that.
    pub fn climb<T>(
        &self,
        job: Job,
        from_batch: Built,
        work: Work<T>,
        remarks: &mut Remarks,
    ) -> Result<Finished<T>, SolverError> {
        let language = job.code.language;
        if !job.is_supported() {
            let why = format!(
                "the case has a value of the type python, which {language} code lacks; answer it in Python"
            );
            return Err(Failure::new(Verdict::Invalid, why).into());
        }
        let mut built = from_batch;
        let mut next_route = job.quickest;
        loop {
            match built {
                Built::Ready(artifact) => match self.run(&artifact, job.settings, work, remarks)? {
                    RouteOutcome::Stands(result) => {
                        let remarks = std::mem::take(remarks);
                        return Ok(Finished { result, artifact, remarks });
                    }
                    RouteOutcome::RetryBy(surer) => {
                        tracing::debug!(route = ?artifact.route, ?surer, "the route may be to blame");
                        next_route = surer;
                    }
                },
                Built::Refused(failure) => {
                    if failure.cause == Cause::AbsentLibrary {
                        let sentence = failure.message.lines().next().unwrap_or_default();
                        remarks.for_a_person.push(sentence.to_owned());
                    }
                    return Err(failure.into());
                }
                Built::TryNextRoute => {}
            }
            let tools = self.tools(language, job.settings.limits)?;
            let tools = BuildTools { is_traced: job.settings.is_traced, ..tools };
            built = language::of(language).build(&tools, job.source(), next_route)?;
            next_route = Route::Full;
        }
    }

    fn tools(&self, language: Language, limits: Limits) -> Result<BuildTools<'_>, MachineError> {
        Ok(BuildTools {
            toolchain: self.toolchains.get(language)?,
            sandbox: &self.servers()?.sandbox,
            precompiled: &self.precompiled,
            expects_early_errors: &self.expects_early_errors,
            limits,
            is_traced: false,
        })
    }

    /// The submitter's own line for each of these addresses in a traced job's artifact that has one.
    pub fn lines_at(
        &self,
        job: Job,
        artifact: &Artifact,
        addresses: &BTreeSet<u64>,
    ) -> Result<BTreeMap<u64, String>, MachineError> {
        if addresses.is_empty() {
            return Ok(BTreeMap::new());
        }
        let tools = self.tools(job.code.language, job.settings.limits)?;
        language::of(job.code.language).lines_at(&tools, job.code, artifact, addresses)
    }

    /// Loads an artifact and does `work` with it.
    ///
    /// An unoptimised one gets a tenth of the time, and only its results and panics stand. A timeout or
    /// a signal may come from the lack of optimisation.
    fn run<T>(
        &self,
        artifact: &Artifact,
        mut settings: RunSettings,
        work: Work<T>,
        remarks: &mut Remarks,
    ) -> Result<RouteOutcome<T>, SolverError> {
        let is_optimised = artifact.route.is_optimised();
        if !is_optimised {
            settings.limits.cpu_ms = settings.limits.cpu_ms.div_ceil(UNOPTIMISED_SHARE);
            settings.limits.load_ms = settings.limits.load_ms.div_ceil(UNOPTIMISED_SHARE);
            settings.stop_at_failure = true;
        }
        let mut solver =
            match Solver::load_with_remarks(self.servers()?, artifact, settings, remarks) {
                Ok(solver) => solver,
                // It may need a library that only a full build links it with.
                Err(SolverError::Code(_)) if artifact.route < Route::Full => {
                    return Ok(RouteOutcome::RetryBy(Route::Full));
                }
                Err(error) => return Err(error),
            };
        let result = work(&mut solver)?;
        if !is_optimised && solver.has_failed_abruptly() {
            return Ok(RouteOutcome::RetryBy(Route::Full));
        }
        if artifact.fills_large_locals && solver.has_timed_out() {
            return Ok(RouteOutcome::RetryBy(Route::Unfilled));
        }
        Ok(RouteOutcome::Stands(result))
    }
}
