//! A case's reference and mutants, built and ready to be called.

use super::operators::{self, Mutant};
use super::oracle::{Oracle, Purpose};
use super::space::{Inputs, Taste};
use super::{Input, key};
use crate::build::{Artifact, Route};
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::judge::Observation;
use crate::limits::Limits;
use crate::random::Random;
use crate::run::RunSettings;
use crate::suite::{Case, Reference, Role};
use crate::value::Value;

/// The order of choice among known-good files: the cheapest to mutate first.
const PREFERRED: [Language; 5] =
    [Language::Rust, Language::Python, Language::C, Language::Cpp, Language::Prebuilt];

/// An input on which every correct solver agrees, and what they give.
#[derive(Clone)]
pub struct Fair {
    pub args: Input,
    pub expected: Value,
}

pub struct Lab<'a> {
    pub case: &'a Case,
    pub reference: &'a Reference,
    pub oracle: Oracle<'a>,
    pub inputs: Inputs,
    /// The numbers that the reference mentions.
    pub landmarks: Vec<f64>,
    pub mutants: Vec<(Mutant, Artifact)>,
    pub unbuilt: usize,
    /// The terms on which mutants and known-bad code run.
    pub terms: RunSettings<'a>,
    pub route: Route,
}

impl<'a> Lab<'a> {
    pub fn new(
        engine: &'a Engine,
        case: &'a Case,
        language: Option<Language>,
    ) -> Result<Lab<'a>, Error> {
        let full = RunSettings::new(&case.contract.signature, case.contract.limits);
        let good = known_good(engine, case, language)?;
        let built =
            engine.map(&good, |reference| engine.prepare(&reference.code, full, Route::Full))?;
        let check =
            |(reference, built): (&&Reference, Result<Artifact, crate::verdict::Failure>)| {
                built.map_err(|why| {
                    let why = why
                        .message
                        .replace(&reference.code.language.working_name(), &reference.file);
                    Error::Input(format!(
                        "reference/{}/{}: known-good code does not build: {why}",
                        case.id, reference.file
                    ))
                })
            };
        let known_good = good.iter().zip(built).map(check).collect::<Result<Vec<_>, _>>()?;

        // What a generator drew says nothing about the domain, and may be from before a change to it.
        let written = case.visible.iter().filter(|fixture| !fixture.generated);
        let examples: Vec<&Input> = written.map(|fixture| &fixture.args).collect();
        let (mutants, landmarks, literals) = operators::mutants(&good[0].code);
        let mut inputs = Inputs::of(case, &examples);
        inputs.args.iter_mut().for_each(|space| space.suggest(&literals));
        // An input that takes the reference over a quarter of the limit is unfair to slower solvers.
        let oracle = Oracle { engine, terms: share_of_time(full, 4), known_good };
        let (terms, route) = match is_quick(&oracle, &good[0].code, case, &inputs)? {
            true => (share_of_time(full, 20), Route::Shortcut),
            false => (full, Route::Full),
        };

        let built = engine.prepare_all(
            &mutants.iter().map(|mutant| &mutant.code).collect::<Vec<_>>(),
            full,
            route,
        )?;
        let unbuilt = built.iter().filter(|artifact| artifact.is_none()).count();
        let mutants = mutants
            .into_iter()
            .zip(built)
            .filter_map(|(mutant, built)| Some((mutant, built?)))
            .collect();
        Ok(Lab {
            case,
            reference: good[0],
            oracle,
            inputs,
            landmarks,
            mutants,
            unbuilt,
            terms,
            route,
        })
    }

    pub fn engine(&self) -> &'a Engine {
        self.oracle.engine
    }

    /// Those of `inputs` that are fair, each once.
    pub fn fair(&self, mut inputs: Vec<Input>) -> Result<Vec<Fair>, MachineError> {
        let mut seen = std::collections::HashSet::new();
        inputs.retain(|input| seen.insert(key(input)));
        let judged = self.oracle.judge(&inputs, Purpose::Drawing)?;
        Ok(inputs
            .into_iter()
            .zip(judged)
            .filter_map(|(args, expected)| Some(Fair { args, expected: expected.ok()? }))
            .collect())
    }

    /// For each suspect, which of `fixtures` it fails.
    pub fn failures(
        &self,
        suspects: &[&Artifact],
        fixtures: &[Fair],
    ) -> Result<Vec<Vec<usize>>, MachineError> {
        let inputs: Vec<Input> = fixtures.iter().map(|fixture| fixture.args.clone()).collect();
        let calls = self.oracle.calls(&inputs);
        let terms = RunSettings { stop_at_failure: true, ..self.terms };
        self.engine().map(suspects, |suspect| {
            let seen = self.engine().observe(suspect, terms, &calls)?;
            Ok((0..seen.len()).filter(|&i| self.differs(&seen[i], &fixtures[i].expected)).collect())
        })
    }

    pub fn differs(&self, seen: &Observation, expected: &Value) -> bool {
        match seen {
            Observation::Returned(actual) => !self.oracle.same(actual, expected),
            Observation::Failed(_) => true,
            Observation::Unrun => false,
        }
    }
}

/// Whether the reference is so fast, even unoptimised, that its mutants can be built that way too,
/// and endless ones stopped early.
fn is_quick(
    oracle: &Oracle,
    reference: &Code,
    case: &Case,
    inputs: &Inputs,
) -> Result<bool, MachineError> {
    let Ok(artifact) = oracle.engine.prepare(reference, oracle.terms, Route::Shortcut)? else {
        return Ok(false);
    };
    let mut random = Random::new(0, "timing");
    let drawn = (0..50).map(|_| inputs.draw(&mut random, Taste::USUAL));
    let inputs: Vec<Input> =
        case.visible.iter().map(|fixture| fixture.args.clone()).chain(drawn).collect();
    let terms =
        RunSettings { limits: Limits { cpu_ms: 10, ..oracle.terms.limits }, ..oracle.terms };
    let seen = oracle.engine.observe(&artifact, terms, &oracle.calls(&inputs))?;
    Ok(!seen.iter().any(|seen| matches!(seen, Observation::Unrun)))
}

fn share_of_time(terms: RunSettings, divisor: u64) -> RunSettings {
    let cpu_ms = (terms.limits.cpu_ms / divisor).max(50).min(terms.limits.cpu_ms);
    RunSettings { limits: Limits { cpu_ms, ..terms.limits }, ..terms }
}

/// The known-good files that this machine can run, with the one to mutate first.
fn known_good<'a>(
    engine: &Engine,
    case: &'a Case,
    language: Option<Language>,
) -> Result<Vec<&'a Reference>, Error> {
    let mut good: Vec<&Reference> =
        case.references.iter().filter(|r| r.role.is_known_good()).collect();
    let asked =
        |reference: &Reference| language.is_none_or(|language| language == reference.code.language);
    let absent = |reference: &Reference| engine.toolchains.get(reference.code.language).err();
    good.sort_by_key(|r| {
        (
            !asked(r),
            absent(r).is_some(),
            r.role != Role::Fixed,
            PREFERRED.iter().position(|&l| l == r.code.language),
        )
    });
    let Some(first) = good.first().filter(|first| asked(first)) else {
        let (id, extension) = (&case.id, language.map_or("<ext>", Language::extension));
        return Err(Error::Input(format!(
            "{id} has no known-good code to work from; add reference/{id}/fixed.{extension}"
        )));
    };
    if let Some(absent) = absent(first) {
        return Err(absent.into());
    }
    good.retain(|reference| absent(reference).is_none());
    Ok(good)
}
