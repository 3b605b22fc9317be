//! `mutate`: how many mutants a case's fixtures kill, and what lets the rest through.

use std::collections::HashMap;

use super::hunt::{hunt, shrink};
use super::lab::Lab;
use super::operators::Mutant;
use super::oracle::{Doubt, Purpose};
use super::{Input, key};
use crate::build::Artifact;
use crate::code::Language;
use crate::engine::{Engine, FixtureSet};
use crate::error::{Error, MachineError};
use crate::judge::{Evaluation, Observation, Outcome, Selection, Verification, rounded};
use crate::random::Random;
use crate::suite::{Fixture, Reference};
use crate::value::Value;
use crate::verdict::Verdict;

pub enum Fate {
    KilledByVisible,
    KilledByHidden,
    /// It survives, and this input proves it wrong. `actual` is null if it fails there.
    Wrong {
        args: Input,
        actual: Value,
        expected: Value,
    },
    /// It survives, and no fair input among those tried tells it apart.
    NotToldApart {
        tried: usize,
        differs_unfairly: bool,
    },
}

pub struct Tested<'a> {
    pub mutant: Mutant,
    pub fate: Fate,
    /// The known-bad file whose outputs it reproduces.
    pub matches: Option<&'a Reference>,
}

/// Fixtures are given by their place among the visible ones followed by the hidden ones.
pub struct Measurement<'a> {
    pub reference: &'a Reference,
    pub tested: Vec<Tested<'a>>,
    pub unbuilt: usize,
    /// Those that kill no mutant which an earlier one does not.
    pub idle: Vec<usize>,
    /// Each with the earlier fixture that has the same arguments.
    pub duplicates: Vec<(usize, usize)>,
    pub near_ties: Vec<usize>,
    pub discontinuous: Vec<usize>,
}

/// The search that `mutate` makes. `harden` ends with the same one, so it leaves it nothing to find.
pub fn search_seed(lab: &Lab) -> Random {
    Random::new(0, &format!("search {}", lab.case.id))
}

pub fn measure<'a>(
    engine: &'a Engine,
    verification: &Verification<'a>,
    language: Option<Language>,
) -> Result<Measurement<'a>, Error> {
    let case = verification.case;
    let lab = Lab::new(engine, case, language)?;
    if lab.mutants.is_empty() {
        let place = format!("reference/{}/{}", case.id, lab.reference.file);
        return Err(Error::Input(format!(
            "{place}: no mutant of it builds; add a fixed file in Rust, C or Python"
        )));
    }
    let exam = FixtureSet::new(case, Selection::All);
    let evaluations =
        engine.map(&lab.mutants, |(_, artifact)| engine.examine(&exam, artifact, lab.terms))?;
    let survivors =
        lab.mutants.iter().zip(&evaluations).filter(|(_, ran)| ran.verdict() == Verdict::Pass);
    let survivors: Vec<&Artifact> = survivors.map(|((_, artifact), _)| artifact).collect();
    let mut fates = fates(&lab, &survivors)?.into_iter();

    let fixtures: Vec<&Fixture> = case.visible.iter().chain(&case.hidden).collect();
    let inputs: Vec<Input> = fixtures.iter().map(|fixture| fixture.args.clone()).collect();
    let doubts = lab.oracle.judge(&inputs, Purpose::Reporting)?;
    let doubted = |doubt| (0..doubts.len()).filter(|&i| doubts[i] == Err(doubt)).collect();
    let first_kills: Vec<usize> =
        evaluations.iter().filter_map(|ran| ran.outcomes().position(|o| !o.passed())).collect();
    let mut first_with: HashMap<String, usize> = HashMap::new();
    let duplicates =
        (0..inputs.len()).map(|i| (i, *first_with.entry(key(&inputs[i])).or_insert(i)));

    let test = |((mutant, _), ran): ((Mutant, Artifact), &Evaluation)| {
        let fate = match ran.verdict() {
            Verdict::Pass => fates.next().expect("every survivor has a fate"),
            _ if ran.rejection.is_none() && ran.visible.iter().all(Outcome::passed) => {
                Fate::KilledByHidden
            }
            _ => Fate::KilledByVisible,
        };
        Tested { matches: verification.matched(&mutant.code, ran, Selection::All), mutant, fate }
    };
    Ok(Measurement {
        reference: lab.reference,
        unbuilt: lab.unbuilt,
        idle: (0..fixtures.len()).filter(|i| !first_kills.contains(i)).collect(),
        duplicates: duplicates.filter(|(own, first)| own != first).collect(),
        near_ties: doubted(Doubt::NearTie),
        discontinuous: doubted(Doubt::Discontinuity),
        tested: lab.mutants.into_iter().zip(&evaluations).map(test).collect(),
    })
}

fn fates(lab: &Lab, survivors: &[&Artifact]) -> Result<Vec<Fate>, MachineError> {
    let (catches, tried) = hunt(lab, survivors, &mut search_seed(lab))?;
    lab.engine().map(survivors.iter().zip(catches), |(survivor, catch)| {
        let Some(proof) = shrink(lab, survivor, catch.proofs)? else {
            return Ok(Fate::NotToldApart { tried, differs_unfairly: catch.differed });
        };
        let calls = lab.oracle.calls(std::slice::from_ref(&proof.args));
        let actual = match lab.engine().observe(survivor, lab.terms, &calls)?.pop() {
            Some(Observation::Returned(value)) => rounded(value),
            _ => Value::Null,
        };
        Ok(Fate::Wrong { args: proof.args, actual, expected: proof.expected })
    })
}
