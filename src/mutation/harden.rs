//! `harden`: drawing fixtures that are fair, and that kill whatever fair fixtures can.

use super::crowd::{Crowd, CrowdFindings};
use super::fixture_pool::FixturePool;
use super::harness::Harness;
use super::input::{AnsweredInput, Input};
use super::kills::KillCounts;
use super::known_good::can_run;
use super::mutants::Mutant;
use super::space::{Assumptions, DrawBias};
use super::visible::draw_visible;
use super::{rare_results, search, shortfall, thresholds, weak_fixtures};
use crate::build::Artifact;
use crate::code::{Code, Language};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::random::Random;
use crate::run::RunSettings;
use crate::suite::{Case, Fixture, Reference, layout};
use crate::text;

/// How many hidden fixtures are drawn. Counterexamples may bring the number above this.
const HIDDEN: usize = 200;
/// A mistake is rarely made exactly as its mutant is, so each gets this many fixtures if it can.
const KILLS_WANTED: usize = 2;
/// How many inputs are drawn with each corner of an argument, in the hope that one is fair.
const TRIES_PER_CORNER: usize = 6;

/// What the user asked of `harden`.
#[derive(Clone, Copy)]
pub struct HardenOptions<'a> {
    /// The language of the reference to work from.
    pub language: Option<Language>,
    pub seed: u64,
    /// Draw the generated visible fixtures again, even if they are still right.
    pub redraw_visible: bool,
    /// Real submissions to the case, if the user gave a path for them.
    pub against: Option<&'a [Code]>,
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

/// A stage that `harden` has come to.
pub struct Progress {
    /// What it is doing now.
    pub stage: String,
    /// Whether the stage is the first, or may take a while.
    pub is_notable: bool,
}

impl HardenOptions<'_> {
    fn report(self, harness: &Harness, stage: &str) {
        let is_notable = harness.effort.is_slow() || self.against.is_some();
        (self.on_progress)(Progress { stage: stage.to_owned(), is_notable });
    }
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
    /// What the user is told if the mutants are only a sample.
    pub sampling_note: Option<String>,
    pub assumptions: Assumptions,
    pub crowd: Option<CrowdFindings>,
    /// Why there are few hidden fixtures, and what is weak about the case's fixtures now.
    pub warnings: Vec<String>,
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
    (options.on_progress)(Progress { stage: "building the mutants".to_owned(), is_notable: true });
    let mut harness = Harness::new(engine, case, options.language)?;
    let known_bad = build_known_bad(&harness)?;
    let bad_artifacts: Vec<&Artifact> = known_bad.iter().map(|built| &built.artifact).collect();
    let reason_to_draw_visible = reason_to_draw_visible(&harness, options)?;
    if let Some(submissions) = options.against {
        options
            .report(&harness, &format!("trying {}", text::count(submissions.len(), "submission")));
        harness.crowd = Crowd::gather(
            harness.judging(),
            submissions,
            &fixtures_for_the_crowd(case, reason_to_draw_visible.is_some())?,
        )?;
    }

    let mut visible = None;
    if let Some(reason) = reason_to_draw_visible {
        tracing::debug!(case = case.id, reason, "drawing visible fixtures");
        options.report(&harness, "drawing visible fixtures");
        visible = Some(draw_visible(&harness, &bad_artifacts)?);
    }
    let mutants = harness.mutants.iter().map(|built| &built.artifact);
    let mut kills = KillCounts::new(mutants.chain(bad_artifacts).collect());
    let pool = kept_fixtures(case, visible.as_deref());
    let drawn = draw_hidden(&harness, pool, &mut kills, options)?;
    tracing::debug!(case = case.id, dropped = ?harness.dropped(), "drew the hidden fixtures");

    let mut warnings = Vec::new();
    if drawn.len() < HIDDEN / 2 {
        let why = shortfall::explain(&harness, drawn.len())?;
        if drawn.is_empty() && visible.as_ref().unwrap_or(&case.visible).is_empty() {
            return Err(Error::Input(why));
        }
        if drawn.is_empty() && case.hidden.iter().any(|fixture| fixture.generated) {
            return Err(Error::Input(format!("{why}. The case keeps the fixtures that it had")));
        }
        warnings.push(why);
    }
    let crowd = match options.against {
        Some(_) => Some(harness.crowd.findings(harness.judging(), &drawn)?),
        None => None,
    };
    let hidden: Vec<Fixture> = drawn.into_iter().map(|input| input.into_fixture(1)).collect();
    warnings.extend(weak_fixtures::warnings(
        engine,
        &as_it_will_be(case, visible.as_deref(), &hidden),
    )?);
    let (sampling_note, assumptions) =
        (harness.sampling_note(), harness.sampler.space.assumptions(case));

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
        sampling_note,
        assumptions,
        crowd,
        warnings,
    })
}

/// The fixtures that a real submission must pass to be listened to: the written ones, or else the visible.
fn fixtures_for_the_crowd(
    case: &Case,
    visible_are_outdated: bool,
) -> Result<Vec<AnsweredInput>, Error> {
    let mut fixtures: Vec<&Fixture> =
        case.fixtures().filter(|fixture| !fixture.generated).collect();
    if fixtures.is_empty() && !visible_are_outdated {
        fixtures.extend(&case.visible);
    }
    if fixtures.is_empty() {
        return Err(Error::Input(format!(
            "{}: --against uses the submissions that pass the written fixtures, and there are none. Write a few",
            layout::visible_fixtures(&case.id)
        )));
    }
    Ok(fixtures.into_iter().map(AnsweredInput::of).collect())
}

/// The case once these fixtures have taken the place of the generated ones, which puts them last.
fn as_it_will_be(case: &Case, visible: Option<&[Fixture]>, hidden: &[Fixture]) -> Case {
    let mut new = case.clone();
    for (file, drawn) in [(&mut new.visible, visible), (&mut new.hidden, Some(hidden))] {
        let Some(drawn) = drawn else { continue };
        let mut fixtures = file.to_vec();
        fixtures.retain(|fixture| !fixture.generated);
        fixtures.extend_from_slice(drawn);
        for (index, fixture) in fixtures.iter_mut().enumerate() {
            fixture.line = index + 1;
        }
        *file = fixtures.into();
    }
    new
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
    let generated = harness.case.visible.iter().filter(|fixture| fixture.generated);
    let generated: Vec<&Input> = generated.map(|fixture| &fixture.args).collect();
    let reason = if fails_generated_visible(harness)? {
        "the reference fails some that were generated"
    } else if harness.case.stale {
        "some that were generated no longer fit the contract"
    } else if harness.sampler.first_breach(&generated)?.is_some() {
        "some that were generated are not allowed"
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
    let calls = harness.judging().encode_calls(&inputs);
    let seen = harness.engine.observe(
        &harness.oracle.reference,
        RunSettings::of(&case.contract),
        &calls,
    )?;
    let failed = harness.judging().failed(seen, &inputs)?;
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
/// Corners, thresholds, rare results and random draws make three quarters of them. The rest are
/// counterexamples to the solvers that those miss, and more random draws.
fn draw_hidden(
    harness: &Harness,
    mut pool: FixturePool,
    kills: &mut KillCounts,
    options: HardenOptions,
) -> Result<Vec<AnsweredInput>, Error> {
    let case = harness.case;
    let kept = pool.fixtures.len();
    let mut random = Random::new(options.seed, &case.id);
    options.report(harness, "drawing hidden fixtures");
    pool.add(draw_corners(harness, &mut random)?);
    pool.add(thresholds::find(harness, &mut random)?);
    pool.add_fair(rare_results::find(harness, &mut random)?, rare_results::WANTED, harness)?;
    pool.fill(kept + HIDDEN * 3 / 4, harness, &mut random)?;

    options.report(harness, &format!("running {}", text::count(harness.mutants.len(), "mutant")));
    kills.count(harness, &pool, KILLS_WANTED)?;
    options.report(harness, "searching for inputs that kill the survivors");
    let mut seeded = Random::new(options.seed, &format!("seeded search {}", case.id));
    kills.raise_to(KILLS_WANTED, harness, &mut pool, search::ROUNDS, &mut seeded)?;
    kills.raise_to(1, harness, &mut pool, search::ROUNDS, &mut search::standard_generator(case))?;
    if !harness.crowd.members.is_empty() {
        options.report(harness, "searching for faults in the submissions");
        let mut of_crowd = KillCounts::new(harness.crowd.members.iter().collect());
        of_crowd.count(harness, &pool, 1)?;
        of_crowd.raise_to(1, harness, &mut pool, 1, &mut seeded)?;
    }
    pool.fill(kept + HIDDEN, harness, &mut random)?;

    let mut drawn = pool.fixtures.split_off(kept);
    random.shuffle(&mut drawn);
    Ok(drawn)
}

/// A fair input for each corner of each argument, in which the other arguments are ordinary.
fn draw_corners(
    harness: &Harness,
    random: &mut Random,
) -> Result<Vec<AnsweredInput>, MachineError> {
    if harness.sampler.only_generates {
        return Ok(Vec::new());
    }
    let space = &harness.sampler.space;
    let mut tries: Vec<Input> = Vec::new();
    for (arg, of_arg) in space.args.iter().enumerate() {
        for corner in of_arg.corners(random) {
            for _ in 0..TRIES_PER_CORNER {
                let ordinary = space.draw(random, DrawBias::NONE);
                tries.push(space.with(&ordinary, arg, corner.clone(), random));
            }
        }
    }
    let fair = harness.keep_fair(tries.clone())?;
    let mut corners = Vec::new();
    for of_corner in tries.chunks(TRIES_PER_CORNER) {
        if let Some(found) = fair.iter().find(|input| of_corner.contains(&input.args)) {
            corners.push(found.clone());
        }
    }
    corners.truncate(HIDDEN / 4);
    Ok(corners)
}
