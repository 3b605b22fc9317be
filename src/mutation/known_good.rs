//! Choosing the reference that is mutated, and building all of a case's known-good files.

use super::nudge::Thoroughness;
use super::oracle::Oracle;
use crate::build::Route;
use crate::code::Language;
use crate::engine::Engine;
use crate::error::Error;
use crate::language;
use crate::limits::Limits;
use crate::run::RunSettings;
use crate::suite::{Case, Reference, Role, layout};

/// The known-good files get one part in this many of the CPU limit. An input that takes them longer
/// is unfair to slower solvers.
const ORACLE_TIME_DIVISOR: u64 = 4;
/// No part of the CPU limit is shorter than this, unless the limit itself is.
const SHORTEST_CPU_MS: u64 = 50;

pub fn with_part_of_the_time(settings: RunSettings, divisor: u64) -> RunSettings {
    let whole = settings.limits.cpu_ms;
    with_cpu_ms(settings, (whole / divisor).max(SHORTEST_CPU_MS).min(whole))
}

pub fn with_cpu_ms(settings: RunSettings, cpu_ms: u64) -> RunSettings {
    RunSettings { limits: Limits { cpu_ms, ..settings.limits }, ..settings }
}

/// The known-good files that this machine can run. There is at least one, and the first is to be
/// mutated: it is in `language` if that is given, `fixed` if it can be, and else the cheapest.
pub fn choose_known_good<'a>(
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
            // Only Python says which of several classes an error has.
            case.contract.preconditions.raises.len() > 1
                && reference.code.language != Language::Python,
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
pub fn build_oracle<'a>(
    engine: &'a Engine,
    case: &'a Case,
    known_good: &[&Reference],
    has_exact_arithmetic: bool,
) -> Result<Oracle<'a>, Error> {
    let settings = RunSettings::of(&case.contract);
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
        has_exact_arithmetic,
        thoroughness: Thoroughness::Full,
    })
}

fn does_not_build(case: &Case, reference: &Reference, why: &str) -> Error {
    let path = layout::reference(&case.id, &reference.file);
    let why = why.replace(&reference.code.language.working_name(), &reference.file);
    Error::Input(format!("{path}: known-good code does not build: {why}"))
}
