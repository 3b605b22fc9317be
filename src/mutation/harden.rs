//! `harden`: drawing fixtures that are fair, and that kill whatever fair fixtures can.

use std::collections::HashSet;

use super::edges::edges;
use super::hunt::hunt;
use super::lab::{Fair, Lab};
use super::measure::search_seed;
use super::operators::Mutant;
use super::space::Taste;
use super::{Input, key};
use crate::build::Artifact;
use crate::code::Language;
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::random::Random;
use crate::suite::{Case, Fixture, Reference};

const HIDDEN: usize = 200;
const VARIANTS: usize = 5;
const PER_VARIANT: usize = 8;
/// A mistake is rarely made exactly as its mutant is, so each gets this many fixtures if it can.
const KILLS: usize = 2;

pub struct Hardened<'a> {
    /// New visible fixtures, if they had to be drawn.
    pub visible: Option<Vec<Fixture>>,
    pub hidden: Vec<Fixture>,
    pub reference: &'a Reference,
    pub mutants: usize,
    /// Each mutant that survives, and whether it differs on inputs that are unfair.
    pub survivors: Vec<(Mutant, bool)>,
    pub passing_known_bad: Vec<&'a Reference>,
    pub tried: usize,
}

pub fn harden<'a>(
    engine: &'a Engine,
    case: &'a Case,
    language: Option<Language>,
    seed: u64,
    redraw_visible: bool,
) -> Result<Hardened<'a>, Error> {
    let lab = Lab::new(engine, case, language)?;
    let mut random = Random::new(seed, &case.id);
    let known_bad = case.references.iter().filter(|r| !r.role.is_known_good());
    let known_bad: Vec<&Reference> =
        known_bad.filter(|r| engine.toolchains.get(r.code.language).is_ok()).collect();
    let built = engine.prepare_all(
        &known_bad.iter().map(|r| &r.code).collect::<Vec<_>>(),
        lab.terms,
        lab.route,
    )?;
    let (known_bad, bad): (Vec<&Reference>, Vec<&Artifact>) = known_bad
        .into_iter()
        .zip(&built)
        .filter_map(|(reference, built)| Some((reference, built.as_ref()?)))
        .unzip();

    let outdated = check_against_reference(&lab)? || case.stale || case.visible.is_empty();
    // Visible fixtures are handed out, so they owe nothing to the seed, which may be a secret.
    let visible = (outdated || redraw_visible).then(|| draw_visible(&lab, &bad)).transpose()?;
    let kept = case.visible.iter().filter(|fixture| visible.is_none() || !fixture.generated);
    let kept =
        kept.chain(visible.iter().flatten()).chain(case.hidden.iter().filter(|f| !f.generated));
    let mut set = Set::default();
    set.add(
        kept.map(|fixture| Fair { args: fixture.args.clone(), expected: fixture.expected.clone() }),
    );
    let given = set.fixtures.len();

    set.add(corners(&lab, &mut random)?);
    set.add(edges(&lab, &mut random)?);
    set.fill(&lab, given + HIDDEN * 3 / 4, &mut random)?;

    let suspects: Vec<&Artifact> =
        lab.mutants.iter().map(|(_, artifact)| artifact).chain(bad).collect();
    let mut kills: Vec<usize> =
        lab.failures(&suspects, &set.fixtures)?.iter().map(Vec::len).collect();
    let (mut differed, mut tried) = (vec![false; suspects.len()], 0);
    for (wanted, mut search) in
        [(KILLS, Random::new(seed, &format!("hunt {}", case.id))), (1, search_seed(&lab))]
    {
        let weak: Vec<usize> = (0..suspects.len()).filter(|&i| kills[i] < wanted).collect();
        let artifacts: Vec<&Artifact> = weak.iter().map(|&i| suspects[i]).collect();
        let (catches, count) = hunt(&lab, &artifacts, &mut search)?;
        tried += count;
        weak.iter().zip(&catches).for_each(|(&i, catch)| differed[i] |= catch.differed);
        let mut proofs = Set { keys: set.keys.clone(), fixtures: Vec::new() };
        proofs.add(catches.into_iter().flat_map(|catch| catch.proofs));
        let failures = lab.failures(&artifacts, &proofs.fixtures)?;
        // Take the proof that helps against the most suspects, until none helps against any.
        let mut left: Vec<usize> = (0..proofs.fixtures.len()).collect();
        loop {
            let helped = |proof: usize| {
                weak.iter().zip(&failures).filter(move |(_, failed)| failed.contains(&proof))
            };
            let worth = |proof: &usize| helped(*proof).filter(|(i, _)| kills[**i] < wanted).count();
            let Some(best) = left.iter().copied().max_by_key(worth).filter(|best| worth(best) > 0)
            else {
                break;
            };
            helped(best).for_each(|(&i, _)| kills[i] += 1);
            left.retain(|&proof| proof != best);
            set.add([proofs.fixtures[best].clone()]);
        }
    }
    set.fill(&lab, given + HIDDEN, &mut random)?;
    let mut drawn = set.fixtures.split_off(given);
    random.shuffle(&mut drawn);
    if drawn.is_empty() && visible.as_ref().map_or(case.visible.len(), Vec::len) == 0 {
        return Err(Error::Input(format!(
            "{}: the reference gives a fair result on none of the inputs drawn. Narrow the ranges in \
             contract.toml to where it works and is well conditioned",
            case.id
        )));
    }

    let mutants = lab.mutants.len();
    let passing = known_bad.into_iter().zip(&kills[mutants..]).filter(|(_, kills)| **kills == 0);
    let survivors = lab.mutants.into_iter().enumerate().filter(|(i, _)| kills[*i] == 0);
    Ok(Hardened {
        visible,
        hidden: drawn.into_iter().map(|fair| generated(1, fair)).collect(),
        reference: lab.reference,
        mutants,
        passing_known_bad: passing.map(|(reference, _)| reference).collect(),
        survivors: survivors.map(|(i, (mutant, _))| (mutant, differed[i])).collect(),
        tried,
    })
}

/// Fixtures, no two with the same arguments.
#[derive(Default)]
struct Set {
    fixtures: Vec<Fair>,
    keys: HashSet<String>,
}

impl Set {
    fn add(&mut self, all: impl IntoIterator<Item = Fair>) {
        self.fixtures
            .extend(all.into_iter().filter(|fixture| self.keys.insert(key(&fixture.args))));
    }

    /// Adds fair draws until there are `size` fixtures, or the domain seems to have no more.
    fn fill(&mut self, lab: &Lab, size: usize, random: &mut Random) -> Result<(), MachineError> {
        for round in 1..=8 {
            let lacking = size.saturating_sub(self.fixtures.len());
            let drawn = (0..lacking * (round + 1)).map(|_| lab.inputs.draw(random, Taste::USUAL));
            let fresh = drawn.filter(|input| !self.keys.contains(&key(input))).collect();
            let fair = lab.fair(fresh)?;
            self.add(fair.into_iter().take(lacking));
        }
        Ok(())
    }
}

/// Each argument at each of its corners, while the others are ordinary.
fn corners(lab: &Lab, random: &mut Random) -> Result<Vec<Fair>, MachineError> {
    const TRIES: usize = 6;
    let mut groups: Vec<Vec<Input>> = Vec::new();
    for (arg, space) in lab.inputs.args.iter().enumerate() {
        for corner in space.corners(random) {
            let mut one = |_| {
                lab.inputs.with(&lab.inputs.draw(random, Taste::PLAIN), arg, corner.clone(), random)
            };
            groups.push((0..TRIES).map(&mut one).collect());
        }
    }
    let fair = lab.fair(groups.concat())?;
    let first =
        |group: &Vec<Input>| fair.iter().find(|fixture| group.contains(&fixture.args)).cloned();
    Ok(groups.iter().filter_map(first).take(HIDDEN / 4).collect())
}

/// Refuses a reference that fails a written fixture, and says whether it fails a generated visible one.
fn check_against_reference(lab: &Lab) -> Result<bool, Error> {
    let case = lab.case;
    let written_hidden = case.hidden.iter().filter(|fixture| !fixture.generated);
    let fixtures: Vec<&Fixture> = case.visible.iter().chain(written_hidden).collect();
    let inputs: Vec<Input> = fixtures.iter().map(|fixture| fixture.args.clone()).collect();
    let terms = crate::run::RunSettings::new(&case.contract.signature, case.contract.limits);
    let seen =
        lab.engine().observe(&lab.oracle.known_good[0], terms, &lab.oracle.calls(&inputs))?;
    let failed: Vec<usize> =
        (0..seen.len()).filter(|&i| lab.differs(&seen[i], &fixtures[i].expected)).collect();
    match failed.iter().find(|&&i| !fixtures[i].generated) {
        Some(&i) => Err(Error::Input(format!(
            "contracts/{}/{}:{}: the known-good {} fails this fixture, so nothing was drawn from it. Mend one of them",
            case.id,
            if i < case.visible.len() { "fixtures.jsonl" } else { "hidden.jsonl" },
            fixtures[i].line,
            lab.reference.file
        ))),
        None => Ok(!failed.is_empty()),
    }
}

/// Variants of mostly ordinary fixtures, each of which catches every known-bad file if it can.
fn draw_visible(lab: &Lab, known_bad: &[&Artifact]) -> Result<Vec<Fixture>, MachineError> {
    let mut random = Random::new(0, &format!("visible {}", lab.case.id));
    let taste = |i: usize| if i % 4 == 3 { Taste::USUAL } else { Taste::PLAIN };
    let pool = lab.fair((0..600).map(|i| lab.inputs.draw(&mut random, taste(i))).collect())?;
    let failures = lab.failures(known_bad, &pool)?;
    let mut unused: Vec<usize> = (0..pool.len()).collect();
    let mut fixtures = Vec::new();
    for variant in 1..=VARIANTS as u32 {
        let mut chosen: Vec<usize> = Vec::new();
        for failed in &failures {
            let caught = chosen.iter().any(|i| failed.contains(i));
            let catcher = unused.iter().position(|i| failed.contains(i)).filter(|_| !caught);
            chosen.extend(catcher.map(|at| unused.remove(at)));
        }
        chosen.extend(
            unused
                .drain(..PER_VARIANT.saturating_sub(chosen.len()).min(unused.len()))
                .collect::<Vec<_>>(),
        );
        fixtures.extend(chosen.into_iter().map(|i| generated(variant, pool[i].clone())));
    }
    Ok(fixtures)
}

fn generated(variant: u32, Fair { args, expected }: Fair) -> Fixture {
    Fixture { variant, index: 0, line: 0, args, expected, generated: true }
}
