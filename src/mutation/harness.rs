//! The test harness of one case: its reference and mutants, built and ready to be called.

use super::input::{AnsweredInput, Input};
use super::mutants::{self, Mutant, Mutations};
use super::oracle::Oracle;
use super::space::{DrawBias, InputSpace};
use crate::build::{Artifact, Route};
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::judge::{JudgedCall, Likeness, Observation, Rule};
use crate::language;
use crate::limits::Limits;
use crate::random::Random;
use crate::run::{Calls, RunSettings};
use crate::suite::{Case, Reference, Role, layout};
use crate::verdict::SolverError;

/// The known-good files get one part in this many of the CPU limit. An input that takes them longer
/// is unfair to slower solvers.
const ORACLE_TIME_DIVISOR: u64 = 4;
/// The mutants of a quick reference get one part in this many, so that endless ones stop early.
const MUTANT_TIME_DIVISOR: u64 = 20;
/// No part of the CPU limit is shorter than this, unless the limit itself is.
const SHORTEST_CPU_MS: u64 = 50;
/// A reference is quick if it does not run out of this time, even when it is unoptimised.
const QUICK_CPU_MS: u64 = 10;
/// How many drawn inputs a reference is timed on, besides the visible fixtures.
const TIMED_DRAWS: usize = 50;

/// All that `mutate` and `harden` need to call a case's reference and its mutants.
pub struct Harness<'a> {
    pub engine: &'a Engine,
    pub case: &'a Case,
    /// The known-good file that is mutated.
    pub reference: &'a Reference,
    pub oracle: Oracle<'a>,
    pub space: InputSpace,
    /// The numbers that the reference mentions.
    pub constants: Vec<f64>,
    pub mutants: Vec<BuiltMutant>,
    /// How many more mutants there were, which do not build.
    pub unbuilt: usize,
    /// How mutants and known-bad code are run.
    pub settings: RunSettings<'a>,
    /// How mutants and known-bad code are built.
    pub route: Route,
}

pub struct BuiltMutant {
    pub mutant: Mutant,
    pub artifact: Artifact,
}

impl<'a> Harness<'a> {
    /// Builds the case's known-good files, and the mutants of one: of that in `language`, if given.
    pub fn new(
        engine: &'a Engine,
        case: &'a Case,
        language: Option<Language>,
    ) -> Result<Harness<'a>, Error> {
        if let Some(fault) = engine.checker(case).fault(|fixture| !fixture.generated)? {
            return Err(Error::Input(fault));
        }
        let known_good = choose_known_good(engine, case, language)?;
        let reference = known_good[0];
        let oracle = build_oracle(engine, case, &known_good)?;
        let Mutations { mutants, numbers, strings } = mutants::mutate(&reference.code);
        let mut space = InputSpace::of(case);
        for arg in &mut space.args {
            arg.suggest_strings(&strings);
        }
        let mut harness = Harness {
            engine,
            case,
            reference,
            oracle,
            space,
            constants: numbers,
            mutants: Vec::new(),
            unbuilt: 0,
            settings: full_settings(case),
            route: Route::Full,
        };
        let is_quick = harness.reference_is_quick()?;
        if is_quick {
            harness.settings = with_part_of_the_time(harness.settings, MUTANT_TIME_DIVISOR);
            harness.route = Route::Shortcut;
        }
        harness.build_mutants(mutants)?;
        tracing::debug!(
            case = case.id,
            reference = reference.file,
            built = harness.mutants.len(),
            unbuilt = harness.unbuilt,
            is_quick,
            cpu_ms = harness.settings.limits.cpu_ms,
            "made the mutants"
        );
        Ok(harness)
    }

    /// Encodes these inputs once, for any number of solvers to be called on.
    pub fn encode_calls<'i>(&self, inputs: impl Iterator<Item = &'i Input>) -> Calls {
        Calls::new(&self.case.contract.signature, inputs.map(Vec::as_slice))
    }

    /// Calls a mutant or a known-bad file, until a failure that would cost it its worker.
    pub fn observe(
        &self,
        solver: &Artifact,
        calls: &Calls,
    ) -> Result<Vec<Observation>, MachineError> {
        self.engine.observe(solver, RunSettings { stop_at_failure: true, ..self.settings }, calls)
    }

    /// For each solver, the indices of the `inputs` that it fails.
    pub fn failures(
        &self,
        solvers: &[&Artifact],
        inputs: &[AnsweredInput],
    ) -> Result<Vec<Vec<usize>>, MachineError> {
        let calls = self.encode_calls(inputs.iter().map(|input| &input.args));
        // An error that is expected must not end the calls.
        let stop_at_failure = inputs.iter().all(|input| input.expected.value().is_some());
        let settings = RunSettings { stop_at_failure, ..self.settings };
        self.engine.map(solvers, |solver| {
            self.failed(self.engine.observe(solver, settings, &calls)?, inputs)
        })
    }

    /// The indices of the `inputs` that a solver failed, given what it did on each.
    pub fn failed(
        &self,
        seen: Vec<Observation>,
        inputs: &[AnsweredInput],
    ) -> Result<Vec<usize>, MachineError> {
        let mut calls = Vec::new();
        for (seen, input) in seen.into_iter().zip(inputs) {
            calls.push(JudgedCall::new(&input.args, &input.expected, seen));
        }
        self.engine.checker(self.case).rule_on(&mut calls)?;
        let mut failed = Vec::new();
        for (index, call) in calls.iter().enumerate() {
            let was_run = !matches!(call.seen, Observation::Unrun);
            if was_run && call.likeness(Rule::of(self.case)) != Likeness::Equal {
                failed.push(index);
            }
        }
        Ok(failed)
    }

    /// Whether the reference is so fast, even unoptimised, that its mutants can be built that way
    /// too, and endless ones stopped early.
    fn reference_is_quick(&self) -> Result<bool, MachineError> {
        let settings = self.oracle.settings;
        let artifact = match self.engine.build(&self.reference.code, settings, Route::Shortcut) {
            Ok(artifact) => artifact,
            Err(SolverError::Code(_)) => return Ok(false),
            Err(SolverError::Machine(cause)) => return Err(cause),
        };
        let mut random = Random::new(0, "timing");
        let drawn: Vec<Input> =
            (0..TIMED_DRAWS).map(|_| self.space.draw(&mut random, DrawBias::USUAL)).collect();
        let calls = self.encode_calls(self.case.visible.iter().map(|it| &it.args).chain(&drawn));
        let seen = self.engine.observe(&artifact, with_cpu_ms(settings, QUICK_CPU_MS), &calls)?;
        // Calls are left unrun after two timeouts.
        Ok(!seen.iter().any(|seen| matches!(seen, Observation::Unrun)))
    }

    fn build_mutants(&mut self, mutants: Vec<Mutant>) -> Result<(), MachineError> {
        let codes: Vec<&Code> = mutants.iter().map(|mutant| &mutant.code).collect();
        let built = self.engine.build_all(&codes, full_settings(self.case), self.route)?;
        for (mutant, artifact) in mutants.into_iter().zip(built) {
            match artifact {
                Some(artifact) => self.mutants.push(BuiltMutant { mutant, artifact }),
                None => self.unbuilt += 1,
            }
        }
        Ok(())
    }
}

/// The settings under which a submission to the case is run.
pub fn full_settings(case: &Case) -> RunSettings<'_> {
    RunSettings::of(&case.contract)
}

fn with_part_of_the_time(settings: RunSettings, divisor: u64) -> RunSettings {
    let whole = settings.limits.cpu_ms;
    with_cpu_ms(settings, (whole / divisor).max(SHORTEST_CPU_MS).min(whole))
}

fn with_cpu_ms(settings: RunSettings, cpu_ms: u64) -> RunSettings {
    RunSettings { limits: Limits { cpu_ms, ..settings.limits }, ..settings }
}

/// The known-good files that this machine can run. There is at least one, and the first is to be
/// mutated: it is in `language` if that is given, `fixed` if it can be, and else the cheapest.
fn choose_known_good<'a>(
    engine: &Engine,
    case: &'a Case,
    language: Option<Language>,
) -> Result<Vec<&'a Reference>, Error> {
    let mut known_good: Vec<&Reference> =
        case.references.iter().filter(|reference| reference.role.is_known_good()).collect();
    // False sorts before true.
    known_good.sort_by_key(|reference| {
        (
            !is_in(language, reference),
            !can_run(engine, reference),
            reference.role != Role::Fixed,
            language::of(reference.code.language).mutation_cost(),
        )
    });
    let Some(first) = known_good.first().filter(|first| is_in(language, first)) else {
        let id = &case.id;
        let extension = language.map_or("<ext>", Language::extension);
        let path = layout::reference(id, &format!("fixed.{extension}"));
        return Err(Error::Input(format!("{id} has no known-good code to work from; add {path}")));
    };
    engine.toolchains.get(first.code.language)?;
    known_good.retain(|reference| can_run(engine, reference));
    Ok(known_good)
}

/// Whether a reference is in the language that was asked for. Any is, if none was.
fn is_in(language: Option<Language>, reference: &Reference) -> bool {
    language.is_none_or(|language| language == reference.code.language)
}

/// Whether this machine has the toolchain for a reference.
pub fn can_run(engine: &Engine, reference: &Reference) -> bool {
    engine.toolchains.get(reference.code.language).is_ok()
}

/// Builds the known-good files, of which the first is the reference.
fn build_oracle<'a>(
    engine: &'a Engine,
    case: &'a Case,
    known_good: &[&Reference],
) -> Result<Oracle<'a>, Error> {
    let settings = full_settings(case);
    let built = engine.map(known_good, |it| Ok(engine.build(&it.code, settings, Route::Full)))?;
    let mut artifacts = Vec::new();
    for (reference, built) in known_good.iter().zip(built) {
        match built {
            Ok(artifact) => artifacts.push(artifact),
            Err(error) => {
                return Err(does_not_build(case, reference, &error.into_failure()?.message));
            }
        }
    }
    Ok(Oracle {
        engine,
        case,
        settings: with_part_of_the_time(settings, ORACLE_TIME_DIVISOR),
        reference: artifacts.remove(0),
        others: artifacts,
    })
}

fn does_not_build(case: &Case, reference: &Reference, why: &str) -> Error {
    let path = layout::reference(&case.id, &reference.file);
    let why = why.replace(&reference.code.language.working_name(), &reference.file);
    Error::Input(format!("{path}: known-good code does not build: {why}"))
}
