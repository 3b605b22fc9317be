//! The engine itself, and how it evaluates code on fixtures: from the cache, or else by the ladder.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checker::Checker;
use super::fixture_set::FixtureSet;
use super::health::ToolchainHealth;
use super::ladder::{Job, Ladder, Work};
use crate::build::{Built, Route};
use crate::cache::{self, Cache};
use crate::code::{Code, Language};
use crate::digest;
use crate::error::MachineError;
use crate::judge::{Evaluation, Rule};
use crate::language::{Diagnostics, Toolchains};
use crate::sandbox::{self, Protections};
use crate::suite::{Case, Config};
use crate::verdict::Remarks;

pub struct Options {
    /// How many pieces of code to work on at once.
    pub jobs: usize,
    pub use_cache: bool,
    pub allow_weak_sandbox: bool,
    /// The answers, the submissions and the results: what no submitted code may read.
    pub secrets: Vec<PathBuf>,
    /// How many failures of hidden fixtures each evaluation keeps for the holder of the suite.
    pub hidden_failures_kept: usize,
    /// Whether a person's code gets a trace for each visible fixture, or only for its first failures.
    pub traces_every_fixture: bool,
}

/// Builds, runs and judges code, for one suite on this machine.
pub struct Engine {
    pub toolchains: Arc<Toolchains>,
    pub protections: Protections,
    pub(super) jobs: usize,
    pub(super) ladder: Ladder,
    pub(super) health: ToolchainHealth,
    cache: Option<Arc<Cache>>,
    hidden_failures_kept: usize,
    pub(super) traces_every_fixture: bool,
}

/// Some code, and the fixtures that it is to be evaluated on.
pub(super) struct Candidate<'a> {
    pub fixtures: &'a FixtureSet<'a>,
    pub code: Code,
}

/// How far a candidate has got once its batch is built.
enum Progress {
    Cached(Evaluation),
    ToRun(Built),
}

impl Candidate<'_> {
    fn job(&self) -> Job<'_> {
        Job { code: &self.code, settings: self.fixtures.settings(), quickest: Route::Shortcut }
    }
}

impl Engine {
    /// Fails if the machine lacks a protection, unless the options allow that.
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
        // The cache is opened first, so that its folder exists by the time that the sandbox closes it.
        let cache = if options.use_cache { Cache::open().map(Arc::new) } else { None };
        let secrets = options.secrets.into_iter().chain(cache::folder()).collect();
        let toolchains = Arc::new(Toolchains::new(&config.root, &config.toolchains, cache.clone()));
        Ok(Engine {
            ladder: Ladder::new(toolchains.clone(), protections, config.root.clone(), secrets),
            toolchains,
            protections,
            jobs: options.jobs,
            health: ToolchainHealth::default(),
            cache,
            hidden_failures_kept: options.hidden_failures_kept,
            traces_every_fixture: options.traces_every_fixture,
        })
    }

    /// The version of a language's toolchain, as records show it, if the language has one.
    pub fn toolchain_version(&self, language: Language) -> Option<String> {
        let version = &self.toolchains.get(language).ok()?.version;
        if version.is_empty() { None } else { Some(version.clone()) }
    }

    /// Builds and runs a solver that is known to be right, and fails if the toolchain does.
    pub fn test_toolchain(&self, language: Language) -> Result<(), MachineError> {
        self.health.test(&self.ladder, language)
    }

    pub fn checker<'a>(&'a self, case: &'a Case) -> Checker<'a> {
        Checker { case, ladder: &self.ladder, health: &self.health }
    }

    pub fn evaluate(&self, fixtures: &FixtureSet, code: &Code) -> Result<Evaluation, MachineError> {
        let candidate = Candidate { fixtures, code: code.clone() };
        self.evaluate_together(vec![candidate]).next().expect("each candidate is evaluated")
    }

    /// Evaluates each candidate, in order. They are compiled at once, but each runs only in its turn.
    ///
    /// If there are several, they must be one submitter's, in one language, and able to share a batch.
    pub(super) fn evaluate_together(
        &self,
        candidates: Vec<Candidate>,
    ) -> impl Iterator<Item = Result<Evaluation, MachineError>> {
        let progress = self.recall_or_build(&candidates);
        candidates.into_iter().zip(progress).map(|(candidate, progress)| {
            let mut evaluation = match progress {
                Progress::Cached(evaluation) => {
                    tracing::debug!(verdict = evaluation.verdict().name(), "taken from the cache");
                    evaluation
                }
                Progress::ToRun(from_batch) => self.run_and_cache(&candidate, from_batch)?,
            };
            // This comes after the cache, where a reference and a submission can share an entry.
            if candidate.fixtures.applies_forbid {
                evaluation.apply_forbid(candidate.fixtures.case, &candidate.code);
            }
            Ok(evaluation)
        })
    }

    /// Takes what it can from the cache, and builds the other candidates as a batch.
    fn recall_or_build(&self, candidates: &[Candidate]) -> Vec<Progress> {
        let cached: Vec<Option<Evaluation>> = candidates.iter().map(|it| self.recall(it)).collect();
        let mut jobs = Vec::new();
        for (candidate, cached) in candidates.iter().zip(&cached) {
            if cached.is_none() {
                jobs.push(candidate.job());
            }
        }
        let mut built = self.ladder.build_batch(&jobs, Diagnostics::Exact).into_iter();
        let mut progress = Vec::new();
        for cached in cached {
            progress.push(match cached {
                Some(evaluation) => Progress::Cached(evaluation),
                None => Progress::ToRun(built.next().expect("a batch answers for each job")),
            });
        }
        progress
    }

    fn recall(&self, candidate: &Candidate) -> Option<Evaluation> {
        self.cache.as_ref()?.get(&self.cache_key(candidate).ok()?)
    }

    fn run_and_cache(
        &self,
        candidate: &Candidate,
        from_batch: Built,
    ) -> Result<Evaluation, MachineError> {
        let fixtures = candidate.fixtures;
        let work: Work<Evaluation> =
            &|solver| fixtures.run(solver, self.checker(fixtures.case), self.hidden_failures_kept);
        let mut remarks = Remarks::default();
        let climbed = self.health.climb_with_remarks(
            &self.ladder,
            candidate.job(),
            from_batch,
            work,
            &mut remarks,
        );
        let mut route = None;
        let mut evaluation = match climbed {
            Ok(finished) => {
                route = Some(finished.artifact.route);
                let mut evaluation = finished.result;
                evaluation.remarks.extend(finished.remarks);
                evaluation.note_single_precision(&candidate.code);
                evaluation
            }
            Err(error) => Evaluation::rejected(error.into_failure()?),
        };
        evaluation.remarks.extend(remarks);
        let verdict = evaluation.verdict();
        evaluation.remarks.settle(verdict);
        tracing::debug!(
            toolchain = self.toolchain_version(candidate.code.language),
            route = route.map(tracing::field::debug),
            verdict = evaluation.verdict().name(),
            "evaluated"
        );
        if let Some(cache) = &self.cache {
            cache.put(&self.cache_key(candidate)?, &evaluation);
        }
        Ok(evaluation)
    }

    /// Does some further work on evaluated code, unless the cache has its result.
    ///
    /// `subject` names the work, and all that it depends on beyond what the evaluation does.
    pub fn remembered<T: Serialize + DeserializeOwned, E: From<MachineError>>(
        &self,
        fixtures: &FixtureSet,
        code: &Code,
        subject: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(cache) = &self.cache else { return work() };
        let candidate = Candidate { fixtures, code: code.clone() };
        let key = digest::sha256_of_parts([self.cache_key(&candidate)?.as_str(), subject]);
        if let Some(result) = cache.get(&key) {
            return Ok(result);
        }
        let result = work()?;
        cache.put(&key, &result);
        Ok(result)
    }

    /// A hash of all that an evaluation depends on. The grader's build stands for the compilers' flags.
    fn cache_key(&self, Candidate { fixtures, code }: &Candidate) -> Result<String, MachineError> {
        let grader = concat!(env!("CARGO_PKG_VERSION"), env!("MUTAGRADE_BUILD"));
        let toolchain = &self.toolchains.get(code.language)?.identity;
        let conditions = format!(
            "{:?} {:?} {:?} {:?} {} {:?} {}",
            code.language,
            fixtures.selection,
            fixtures.stop,
            fixtures.case.contract.limits,
            sandbox::worker_stack(),
            self.protections,
            self.hidden_failures_kept
        );
        let case = &fixtures.case.sha256;
        let mut parts = vec![grader, toolchain, case, &conditions, &code.sha256];
        if Rule::of(fixtures.case).has_checker() {
            // What a person is told of a checker names the case's folder.
            parts.extend([&*self.toolchains.get(Language::Python)?.identity, &fixtures.case.id]);
        }
        Ok(digest::sha256_of_parts(parts))
    }
}
