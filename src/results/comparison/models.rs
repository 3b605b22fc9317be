//! How the pass@1 of a model in one run differs from that of a model in another.

use serde::Serialize;

use super::stored_run::StoredRun;
use crate::results::statistics::{
    ConfidenceInterval, GroupedValue, group_count, grouped_mean, interval, mean,
};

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
    /// The new pass@1 less the old.
    pub difference: f64,
    /// The confidence interval of the difference. There is none if the units are all in one group.
    pub interval_95: Option<ConfidenceInterval>,
    /// False if some unit was graded on other fixtures in the two runs.
    pub same_fixtures: bool,
}

/// The difference for each pair of models that have a unit in common.
///
/// Models are paired by name. If no name is in both runs, each old model is set against each new one.
pub fn differences(old: &StoredRun, new: &StoredRun) -> Vec<ModelDifference> {
    let pairs_by_name = old.models.keys().any(|model| new.models.contains_key(model));
    tracing::debug!(pairs_by_name, "pairing the models of the two runs");
    let mut differences = Vec::new();
    for old_model in old.models.keys() {
        for new_model in new.models.keys() {
            if pairs_by_name && old_model != new_model {
                continue;
            }
            if let Some(difference) = difference(old, old_model, new, new_model) {
                differences.push(difference);
            }
        }
    }
    differences
}

/// The difference between two models. None if they have no unit in common.
fn difference(
    old: &StoredRun,
    old_model: &str,
    new: &StoredRun,
    new_model: &str,
) -> Option<ModelDifference> {
    let new_units = &new.models[new_model];
    let mut old_rates = Vec::new();
    let mut new_rates = Vec::new();
    let mut gains = Vec::new();
    let mut same_fixtures = true;
    for (key, before) in &old.models[old_model] {
        let Some(after) = new_units.get(key) else { continue };
        old_rates.push(before.pass_at_1());
        new_rates.push(after.pass_at_1());
        let gain = after.pass_at_1() - before.pass_at_1();
        gains.push(GroupedValue { group: &after.group, value: gain });
        same_fixtures &= before.fixtures == after.fixtures;
    }
    Some(ModelDifference {
        old: old_model.to_owned(),
        new: new_model.to_owned(),
        units: gains.len(),
        groups: group_count(&gains),
        old_pass_at_1: mean(&old_rates)?,
        new_pass_at_1: mean(&new_rates)?,
        difference: grouped_mean(&gains)?,
        interval_95: interval(&gains).map(|interval| interval.clamp(-1.0, 1.0)),
        same_fixtures,
    })
}
