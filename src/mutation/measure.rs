//! `mutate`: how many mutants a case's fixtures kill, and what lets the rest through.

use std::collections::{HashMap, HashSet};

use super::fairness::{Fairness, InputSource};
use super::harness::Harness;
use super::input::{AnsweredInput, Input, key};
use super::mutants::Mutant;
use super::search::{self, search};
use super::shrink::shrink;
use crate::build::Artifact;
use crate::code::Language;
use crate::engine::{Engine, FixtureSet};
use crate::error::{Error, MachineError};
use crate::judge::{Evaluation, Observation, Rule, Selection, Verification};
use crate::suite::{Case, Expected, Reference, layout};
use crate::value::Value;
use crate::verdict::Verdict;

/// How well a case's fixtures tell the mutants of its reference from the reference itself.
pub struct Measurement<'a> {
    pub reference: &'a Reference,
    /// Every mutant that builds. There is at least one.
    pub tested: Vec<TestedMutant<'a>>,
    /// How many more mutants there were, which do not build.
    pub unbuilt: usize,
    /// What the user is told if the mutants are only a sample.
    pub sampling_note: Option<String>,
    pub fixtures: FixtureReview,
}

pub struct TestedMutant<'a> {
    pub mutant: Mutant,
    pub status: MutantStatus,
    /// The known-bad file whose outputs the mutant reproduces.
    pub matches: Option<&'a Reference>,
}

/// What the fixtures, and the search after them, made of a mutant.
pub enum MutantStatus {
    KilledByVisible,
    KilledByHidden,
    /// The mutant survives the fixtures, but is proven wrong.
    Wrong(Counterexample),
    /// The mutant survives, and no fair input among those tried tells it from the reference.
    NotToldApart {
        inputs_tried: usize,
        differs_on_unfair_inputs: bool,
    },
}

/// A fair input on which a mutant is wrong.
pub struct Counterexample {
    pub args: Input,
    /// The mutant's rounded result, or null if it gives none.
    pub actual: Value,
    pub expected: Expected,
}

/// The fixtures that add nothing to a case, or that correct code could fail.
#[derive(Default)]
pub struct FixtureReview {
    /// These kill no mutant that an earlier fixture does not.
    pub redundant: Vec<FixturePlace>,
    pub duplicates: Vec<DuplicateFixture>,
    pub near_ties: Vec<FixturePlace>,
    pub discontinuous: Vec<FixturePlace>,
}

/// A fixture with the same arguments as an earlier one.
pub struct DuplicateFixture {
    pub place: FixturePlace,
    pub first: FixturePlace,
}

/// Where a fixture is written. It is shown as `fixtures.jsonl:3`.
#[derive(Clone, Copy)]
pub struct FixturePlace {
    pub file: &'static str,
    pub line: usize,
}

impl FixturePlace {
    /// The place of a fixture, by its index among the visible ones followed by the hidden ones.
    fn of(case: &Case, index: usize) -> FixturePlace {
        if let Some(fixture) = case.visible.get(index) {
            return FixturePlace { file: layout::VISIBLE_FILE, line: fixture.line };
        }
        let fixture = &case.hidden[index - case.visible.len()];
        FixturePlace { file: layout::HIDDEN_FILE, line: fixture.line }
    }
}

impl std::fmt::Display for FixturePlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Runs the mutants of a case's reference on its fixtures. `language` picks the reference.
pub fn measure<'a>(
    engine: &'a Engine,
    verification: &Verification<'a>,
    language: Option<Language>,
) -> Result<Measurement<'a>, Error> {
    // Against a reference that fails, every mutant would count as killed.
    if verification.checker_fault.is_some()
        || verification.known_good().any(|(_, evaluation)| evaluation.verdict() != Verdict::Pass)
    {
        return Err(Error::Input(verification.faults().join("\n")));
    }
    let case = verification.case;
    let harness = Harness::new(engine, case, language)?;
    if harness.mutants.is_empty() {
        let path = layout::reference(&case.id, &harness.reference.file);
        return Err(Error::Input(format!(
            "{path}: no mutant of it builds; add a fixed file in Rust, C or Python"
        )));
    }
    let all_fixtures = FixtureSet::new(case, Selection::All);
    let evaluations = engine.map(&harness.mutants, |built| {
        engine.evaluate_artifact(&all_fixtures, &built.artifact, harness.settings)
    })?;
    let statuses = statuses(&harness, &evaluations)?;
    let fixtures = review_fixtures(&harness, &evaluations)?;

    let sampling_note = harness.sampling_note();
    let mut tested = Vec::new();
    for ((built, evaluation), status) in harness.mutants.into_iter().zip(&evaluations).zip(statuses)
    {
        let matches = verification.matched(&built.mutant.code, evaluation, Selection::All);
        tested.push(TestedMutant { mutant: built.mutant, status, matches });
    }
    Ok(Measurement {
        reference: harness.reference,
        tested,
        unbuilt: harness.unbuilt,
        sampling_note,
        fixtures,
    })
}

/// The status of each mutant, given its evaluation on all the fixtures.
fn statuses(harness: &Harness, evaluations: &[Evaluation]) -> Result<Vec<MutantStatus>, Error> {
    let mut survivors = Vec::new();
    for (built, evaluation) in harness.mutants.iter().zip(evaluations) {
        if evaluation.verdict() == Verdict::Pass {
            survivors.push(&built.artifact);
        }
    }
    let mut of_survivors = survivor_statuses(harness, &survivors)?.into_iter();
    let mut statuses = Vec::new();
    for evaluation in evaluations {
        statuses.push(match evaluation.verdict() {
            Verdict::Pass => of_survivors.next().expect("every survivor has a status"),
            _ if evaluation.fails_only_hidden() => MutantStatus::KilledByHidden,
            _ => MutantStatus::KilledByVisible,
        });
    }
    Ok(statuses)
}

/// Searches for a small counterexample to each mutant that passes every fixture.
fn survivor_statuses(
    harness: &Harness,
    survivors: &[&Artifact],
) -> Result<Vec<MutantStatus>, Error> {
    let mut random = search::standard_generator(harness.case);
    let outcome = search(harness, survivors, search::ROUNDS, &mut random)?;
    let statuses =
        harness.engine.map(survivors.iter().zip(outcome.findings), |(survivor, finding)| {
            let Some(input) = shrink(harness, survivor, finding.counterexamples)? else {
                let differs_on_unfair_inputs = finding.differed;
                return Ok(MutantStatus::NotToldApart {
                    inputs_tried: outcome.inputs_tried,
                    differs_on_unfair_inputs,
                });
            };
            Ok(MutantStatus::Wrong(counterexample(harness, survivor, input)?))
        });
    Ok(statuses?)
}

/// Calls a mutant on an input that it fails, to learn what it gives there.
fn counterexample(
    harness: &Harness,
    mutant: &Artifact,
    input: AnsweredInput,
) -> Result<Counterexample, MachineError> {
    let calls = harness.judging().encode_calls(std::slice::from_ref(&input));
    let actual = match harness.engine.observe(mutant, harness.settings, &calls)?.pop() {
        Some(Observation::Returned(value)) => Rule::of(harness.case).normalised(value),
        _ => Value::Null,
    };
    Ok(Counterexample { args: input.args, actual, expected: input.expected })
}

/// Finds the fixtures that are of no use or unfair. `evaluations` are those of the mutants.
fn review_fixtures(
    harness: &Harness,
    evaluations: &[Evaluation],
) -> Result<FixtureReview, MachineError> {
    let case = harness.case;
    let fixtures = case.visible.iter().chain(&case.hidden);
    let inputs: Vec<Input> = fixtures.map(|fixture| fixture.args.clone()).collect();
    let assessed = harness.oracle.assess(&inputs, InputSource::Fixture)?;
    let first_to_kill: HashSet<usize> = evaluations
        .iter()
        .filter_map(|evaluation| evaluation.outcomes().position(|outcome| !outcome.passed()))
        .collect();

    let mut review = FixtureReview::default();
    let mut first_with_args = HashMap::new();
    for (index, (input, fairness)) in inputs.iter().zip(assessed).enumerate() {
        let place = FixturePlace::of(case, index);
        if !first_to_kill.contains(&index) {
            review.redundant.push(place);
        }
        let first = *first_with_args.entry(key(input)).or_insert(index);
        if first != index {
            review
                .duplicates
                .push(DuplicateFixture { place, first: FixturePlace::of(case, first) });
        }
        match fairness {
            Fairness::NearTie => review.near_ties.push(place),
            Fairness::Discontinuity => review.discontinuous.push(place),
            Fairness::Fair(_) | Fairness::NoAnswer => {}
        }
    }
    Ok(review)
}
