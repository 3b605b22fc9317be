//! `harden`: drawing fixtures that are fair, and that kill whatever fair fixtures can.

use super::fixture_pool::FixturePool;
use super::harness::{Harness, can_run, full_settings};
use super::input::{AnsweredInput, Input};
use super::kills::KillCounts;
use super::mutants::Mutant;
use super::search;
use super::space::DrawBias;
use super::thresholds;
use super::visible::draw_visible;
use crate::build::Artifact;
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::random::Random;
use crate::suite::{Case, Fixture, Reference, layout};

/// How many hidden fixtures are drawn. Counterexamples may bring the number above this.
const HIDDEN: usize = 200;
/// A mistake is rarely made exactly as its mutant is, so each gets this many fixtures if it can.
const KILLS_WANTED: usize = 2;
/// How many inputs are drawn with each corner of an argument, in the hope that one is fair.
const TRIES_PER_CORNER: usize = 6;

/// What the user asked of `harden`.
#[derive(Clone, Copy)]
pub struct HardenOptions {
    /// The language of the reference to work from.
    pub language: Option<Language>,
    pub seed: u64,
    /// Draw the generated visible fixtures again, even if they are still right.
    pub redraw_visible: bool,
}

/// The fixtures that were drawn for a case, and what still passes them.
pub struct Hardened<'a> {
    /// New visible fixtures, if they had to be drawn.
    pub visible: Option<Vec<Fixture>>,
    pub hidden: Vec<Fixture>,
    pub reference: &'a Reference,
    /// How many mutants of the reference build.
    pub mutants: usize,
    pub survivors: Vec<SurvivingMutant>,
    /// The known-bad files that fail no fixture.
    pub passing_known_bad: Vec<&'a Reference>,
    /// How many inputs were tried on each survivor.
    pub inputs_tried: usize,
}

/// A mutant that no fair input was found to kill.
pub struct SurvivingMutant {
    pub mutant: Mutant,
    pub differs_on_unfair_inputs: bool,
}

struct BuiltReference<'a> {
    reference: &'a Reference,
    artifact: Artifact,
}

/// Draws hidden fixtures for a case, and visible ones if it needs them. Nothing is written.
pub fn harden<'a>(
    engine: &'a Engine,
    case: &'a Case,
    options: HardenOptions,
) -> Result<Hardened<'a>, Error> {
    let harness = Harness::new(engine, case, options.language)?;
    let known_bad = build_known_bad(&harness)?;
    let bad_artifacts: Vec<&Artifact> = known_bad.iter().map(|built| &built.artifact).collect();

    let mut visible = None;
    if let Some(reason) = reason_to_draw_visible(&harness, options)? {
        tracing::debug!(case = case.id, reason, "drawing visible fixtures");
        visible = Some(draw_visible(&harness, &bad_artifacts)?);
    }
    let mutants = harness.mutants.iter().map(|built| &built.artifact);
    let mut kills = KillCounts::new(mutants.chain(bad_artifacts).collect());
    let pool = kept_fixtures(case, visible.as_deref());
    let hidden = draw_hidden(&harness, pool, &mut kills, options.seed)?;
    if hidden.is_empty() && visible.as_ref().unwrap_or(&case.visible).is_empty() {
        return Err(Error::Input(format!(
            "{}: the reference gives a fair result on none of the inputs drawn. Narrow the ranges in \
             contract.toml to where it works and is well conditioned",
            case.id
        )));
    }

    let KillCounts { counts, inputs_tried, .. } = kills;
    let (of_mutants, of_known_bad) = counts.split_at(harness.mutants.len());
    let mut survivors = Vec::new();
    for (built, count) in harness.mutants.into_iter().zip(of_mutants) {
        if count.kills == 0 {
            let differs_on_unfair_inputs = count.differed;
            survivors.push(SurvivingMutant { mutant: built.mutant, differs_on_unfair_inputs });
        }
    }
    let passing = known_bad.iter().zip(of_known_bad).filter(|(_, count)| count.kills == 0);
    Ok(Hardened {
        visible,
        hidden,
        reference: harness.reference,
        mutants: of_mutants.len(),
        survivors,
        passing_known_bad: passing.map(|(built, _)| built.reference).collect(),
        inputs_tried,
    })
}

/// The case's known-bad files that build on this machine.
fn build_known_bad<'a>(harness: &Harness<'a>) -> Result<Vec<BuiltReference<'a>>, MachineError> {
    let mut references: Vec<&Reference> = harness.case.references.iter().collect();
    references.retain(|it| !it.role.is_known_good() && can_run(harness.engine, it));
    let codes: Vec<&Code> = references.iter().map(|reference| &reference.code).collect();
    let artifacts = harness.engine.build_all(&codes, harness.settings, harness.route)?;
    let mut built = Vec::new();
    for (reference, artifact) in references.into_iter().zip(artifacts) {
        if let Some(artifact) = artifact {
            built.push(BuiltReference { reference, artifact });
        }
    }
    Ok(built)
}

/// Why visible fixtures must be drawn, if they must. It is an error if the reference fails a fixture
/// that a person wrote.
fn reason_to_draw_visible(
    harness: &Harness,
    options: HardenOptions,
) -> Result<Option<&'static str>, Error> {
    let reason = if fails_generated_visible(harness)? {
        "the reference fails some that were generated"
    } else if harness.case.stale {
        "some that were generated no longer fit the contract"
    } else if harness.case.visible.is_empty() {
        "the case has none"
    } else if options.redraw_visible {
        "--visible asks for them"
    } else {
        return Ok(None);
    };
    Ok(Some(reason))
}

/// Whether the reference fails a generated visible fixture. It is an error if it fails a written one.
fn fails_generated_visible(harness: &Harness) -> Result<bool, Error> {
    let case = harness.case;
    let written_hidden = case.hidden.iter().filter(|fixture| !fixture.generated);
    let fixtures: Vec<&Fixture> = case.visible.iter().chain(written_hidden).collect();
    let inputs: Vec<AnsweredInput> = fixtures.iter().copied().map(AnsweredInput::of).collect();
    let calls = harness.encode_calls(inputs.iter().map(|input| &input.args));
    let seen = harness.engine.observe(&harness.oracle.reference, full_settings(case), &calls)?;
    let failed = harness.failed(seen, &inputs)?;
    let Some(&written) = failed.iter().find(|&&i| !fixtures[i].generated) else {
        return Ok(!failed.is_empty());
    };
    let path = if written < case.visible.len() {
        layout::visible_fixtures(&case.id)
    } else {
        layout::hidden_fixtures(&case.id)
    };
    Err(Error::Input(format!(
        "{path}:{}: the known-good {} fails this fixture, so nothing was drawn from it. Mend one of \
         them",
        fixtures[written].line, harness.reference.file
    )))
}

/// The fixtures that the case will have besides the hidden ones that are drawn. Those that a person
/// wrote always stay. `new_visible` takes the place of the generated visible ones.
fn kept_fixtures(case: &Case, new_visible: Option<&[Fixture]>) -> FixturePool {
    let mut kept: Vec<&Fixture> = case.visible.iter().collect();
    if let Some(new_visible) = new_visible {
        kept.retain(|fixture| !fixture.generated);
        kept.extend(new_visible);
    }
    kept.extend(case.hidden.iter().filter(|fixture| !fixture.generated));
    let mut pool = FixturePool::default();
    pool.add(kept.into_iter().map(AnsweredInput::of));
    pool
}

/// Draws hidden fixtures that are not in the pool, and counts what they and the pool kill.
///
/// Corners, thresholds and random draws make three quarters of them. The rest are counterexamples to
/// the solvers that those miss, and more random draws.
fn draw_hidden(
    harness: &Harness,
    mut pool: FixturePool,
    kills: &mut KillCounts,
    seed: u64,
) -> Result<Vec<Fixture>, MachineError> {
    let case = harness.case;
    let kept = pool.fixtures.len();
    let mut random = Random::new(seed, &case.id);
    pool.add(draw_corners(harness, &mut random)?);
    pool.add(thresholds::find(harness, &mut random)?);
    pool.fill(kept + HIDDEN * 3 / 4, harness, &mut random)?;

    kills.count(harness, &pool)?;
    // A generator's purpose is part of its seed, so other words here would give other fixtures.
    let mut seeded_search = Random::new(seed, &format!("hunt {}", case.id));
    kills.raise_to(KILLS_WANTED, harness, &mut pool, &mut seeded_search)?;
    kills.raise_to(1, harness, &mut pool, &mut search::standard_generator(case))?;
    pool.fill(kept + HIDDEN, harness, &mut random)?;

    let mut drawn = pool.fixtures.split_off(kept);
    random.shuffle(&mut drawn);
    Ok(drawn.into_iter().map(|input| input.into_fixture(1)).collect())
}

/// A fair input for each corner of each argument, in which the other arguments are ordinary.
fn draw_corners(
    harness: &Harness,
    random: &mut Random,
) -> Result<Vec<AnsweredInput>, MachineError> {
    let space = &harness.space;
    let mut tries: Vec<Input> = Vec::new();
    for (arg, of_arg) in space.args.iter().enumerate() {
        for corner in of_arg.corners(random) {
            for _ in 0..TRIES_PER_CORNER {
                let ordinary = space.draw(random, DrawBias::NONE);
                tries.push(space.with(&ordinary, arg, corner.clone(), random));
            }
        }
    }
    let fair = harness.oracle.keep_fair(tries.clone())?;
    let mut corners = Vec::new();
    for of_corner in tries.chunks(TRIES_PER_CORNER) {
        if let Some(found) = fair.iter().find(|input| of_corner.contains(&input.args)) {
            corners.push(found.clone());
        }
    }
    corners.truncate(HIDDEN / 4);
    Ok(corners)
}
