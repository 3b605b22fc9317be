//! How the pass@k of one model differs from that of another, overall and on each unit.

use serde::Serialize;

use super::stored_run::{CaseAndLanguage, ModelUnits, StoredRun, StoredUnit};
use crate::code::Language;
use crate::error::Error;
use crate::results::plan::Plan;
use crate::results::statistics::{
    ConfidenceInterval, GroupedValue, group_count, grouped_mean, interval, mean, pass_at_k,
};
use crate::results::tally::SubmitterTally;
use crate::text;

/// Two values of pass@k that are closer than this differ only by rounding.
pub const ROUNDING: f64 = 1e-12;

/// Which models to compare, and by which pass@k.
pub struct ModelChoice {
    /// None leaves the pairing to [`differences`].
    pub pair: Option<ModelPair>,
    pub k: usize,
}

/// The names of two models. A difference is the new one's score less the old one's.
#[derive(Clone)]
pub struct ModelPair {
    pub old: String,
    pub new: String,
}

/// The paired difference between two models, over the units that both have.
#[derive(Serialize)]
pub struct ModelDifference {
    /// The model's name in the old run.
    pub old: String,
    /// The model's name in the new run.
    pub new: String,
    pub units: usize,
    pub groups: usize,
    pub old_pass_at_1: f64,
    pub new_pass_at_1: f64,
    /// The new pass@k less the old.
    pub difference: f64,
    /// The confidence interval of the difference. There is none if the units are all in one group.
    pub interval_95: Option<ConfidenceInterval>,
    /// False if some unit was graded on other fixtures in the two runs.
    pub same_fixtures: bool,
    pub k: usize,
    pub old_pass_at_k: f64,
    pub new_pass_at_k: f64,
    /// How many units only one of the models has. They count in no figure.
    pub unpaired_units: usize,
    /// The units whose pass@k differs, from the new model's greatest gain to its greatest loss.
    pub differing_units: Vec<UnitDifference>,
}

/// Two models' scores on one unit.
#[derive(Serialize)]
pub struct UnitDifference {
    pub case: String,
    pub language: Option<Language>,
    pub old: UnitScore,
    pub new: UnitScore,
    /// The new pass@k less the old.
    pub difference: f64,
}

#[derive(Serialize)]
pub struct UnitScore {
    pub samples: usize,
    pub passed: usize,
    pub pass_at_k: f64,
}

/// A unit that both models have.
struct PairedUnit<'a> {
    key: &'a CaseAndLanguage,
    old: &'a StoredUnit,
    new: &'a StoredUnit,
}

/// The difference for each pair of models that have a unit in common. The two runs may be one.
///
/// Unless the user named a pair, models are paired by name. If no name is in both runs, each old
/// model is set against each new one.
pub fn differences(
    old: &StoredRun,
    new: &StoredRun,
    choice: &ModelChoice,
) -> Result<Vec<ModelDifference>, Error> {
    let pairs = match &choice.pair {
        Some(pair) => vec![pair.clone()],
        None => pair_by_name(old, new),
    };
    let mut differences = Vec::new();
    for pair in &pairs {
        let old_units = old.units_of(&pair.old)?;
        let new_units = new.units_of(&pair.new)?;
        let paired = paired_units(old_units, new_units);
        check_enough_samples(pair, &paired, choice.k)?;
        let unpaired = old_units.len() + new_units.len() - 2 * paired.len();
        differences.extend(difference(pair, &paired, unpaired, choice.k));
    }
    if differences.is_empty() && !pairs.is_empty() {
        let why = "the models have no case in one language in common; \
                   sample both from the same prompts";
        return Err(Error::Input(why.to_owned()));
    }
    Ok(differences)
}

impl ModelDifference {
    /// The difference in pass@k, for the plan's lowest k, between two models of a run that is at hand.
    /// None if they have no unit in common, or too few samples.
    pub fn of_tallies(
        old: &SubmitterTally,
        new: &SubmitterTally,
        plan: &Plan,
    ) -> Option<ModelDifference> {
        let pair = ModelPair { old: old.submitter.clone(), new: new.submitter.clone() };
        let [old_units, new_units] = [old, new].map(|model| units_of_tally(model, plan));
        let paired = paired_units(&old_units, &new_units);
        let unpaired = old_units.len() + new_units.len() - 2 * paired.len();
        difference(&pair, &paired, unpaired, *plan.ks.first()?)
    }
}

fn units_of_tally(model: &SubmitterTally, plan: &Plan) -> ModelUnits {
    let mut units = ModelUnits::new();
    for (key, counts) in &model.units {
        let case = &plan.cases[key.column];
        let unit = StoredUnit {
            group: case.group.clone(),
            samples: counts.samples,
            passed: counts.passed,
            // Within one run, a case has the same fixtures for every model.
            fixtures: 0,
        };
        units.insert(CaseAndLanguage { case: case.id.clone(), language: key.language }, unit);
    }
    units
}

fn pair_by_name(old: &StoredRun, new: &StoredRun) -> Vec<ModelPair> {
    let share_a_name = old.models.keys().any(|model| new.models.contains_key(model));
    tracing::debug!(share_a_name, "pairing the models of the two runs");
    let mut pairs = Vec::new();
    for old_model in old.models.keys() {
        for new_model in new.models.keys() {
            if old_model == new_model || !share_a_name {
                pairs.push(ModelPair { old: old_model.clone(), new: new_model.clone() });
            }
        }
    }
    pairs
}

fn paired_units<'a>(old_units: &'a ModelUnits, new_units: &'a ModelUnits) -> Vec<PairedUnit<'a>> {
    let mut paired = Vec::new();
    for (key, old) in old_units {
        if let Some(new) = new_units.get(key) {
            paired.push(PairedUnit { key, old, new });
        }
    }
    paired
}

/// Fails if a unit has fewer than k samples. To leave that unit out would bias the difference.
fn check_enough_samples(pair: &ModelPair, paired: &[PairedUnit], k: usize) -> Result<(), Error> {
    let mut counts = Vec::new();
    for unit in paired {
        counts.push((unit.old.samples, &pair.old, &unit.key.case));
        counts.push((unit.new.samples, &pair.new, &unit.key.case));
    }
    match counts.into_iter().min() {
        Some((fewest, model, case)) if fewest < k => Err(Error::Input(format!(
            "pass@{k} is undefined, since `{model}` has {} for {case}. \
             Use --k {fewest}, or sample more",
            text::count(fewest, "graded sample")
        ))),
        _ => Ok(()),
    }
}

/// The difference between two models. None if no unit is paired, or one has fewer than k samples.
fn difference(
    pair: &ModelPair,
    paired: &[PairedUnit],
    unpaired_units: usize,
    k: usize,
) -> Option<ModelDifference> {
    let mut gains = Vec::new();
    let mut differing_units = Vec::new();
    for unit in paired {
        let old = UnitScore::of(unit.old, k)?;
        let new = UnitScore::of(unit.new, k)?;
        let difference = new.pass_at_k - old.pass_at_k;
        gains.push(GroupedValue { group: &unit.new.group, value: difference });
        if difference.abs() > ROUNDING {
            let case = unit.key.case.clone();
            let language = unit.key.language;
            differing_units.push(UnitDifference { case, language, old, new, difference });
        }
    }
    differing_units.sort_by(|first, second| second.difference.total_cmp(&first.difference));
    let old_units: Vec<_> = paired.iter().map(|unit| unit.old).collect();
    let new_units: Vec<_> = paired.iter().map(|unit| unit.new).collect();
    Some(ModelDifference {
        old: pair.old.clone(),
        new: pair.new.clone(),
        units: gains.len(),
        groups: group_count(&gains),
        old_pass_at_1: mean_pass_at_k(&old_units, 1)?,
        new_pass_at_1: mean_pass_at_k(&new_units, 1)?,
        difference: grouped_mean(&gains)?,
        interval_95: interval(&gains).map(|interval| interval.clamp(-1.0, 1.0)),
        same_fixtures: paired.iter().all(|unit| unit.old.fixtures == unit.new.fixtures),
        k,
        old_pass_at_k: mean_pass_at_k(&old_units, k)?,
        new_pass_at_k: mean_pass_at_k(&new_units, k)?,
        unpaired_units,
        differing_units,
    })
}

fn mean_pass_at_k(units: &[&StoredUnit], k: usize) -> Option<f64> {
    let mut rates = Vec::new();
    for unit in units {
        rates.push(pass_at_k(unit.samples, unit.passed, k)?);
    }
    mean(&rates)
}

impl UnitScore {
    fn of(unit: &StoredUnit, k: usize) -> Option<UnitScore> {
        let StoredUnit { samples, passed, .. } = *unit;
        Some(UnitScore { samples, passed, pass_at_k: pass_at_k(samples, passed, k)? })
    }
}
