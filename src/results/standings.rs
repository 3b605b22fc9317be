//! The ranking of a run's models, which the terminal and `report.html` both show.
//!
//! Scores on different cases do not compare, so only models with samples for the same units are
//! ranked against each other.

use std::cmp::Reverse;

use super::cohort::Cohort;
use super::comparison::{ModelDifference, ROUNDING};
use super::plan::Plan;
use super::sample_counts::SampleCounts;
use super::scores::mean_pass_at_k;
use super::statistics::ConfidenceInterval;
use super::tally::{SubmitterTally, Tally};

/// Where a lead is the same in every group, its interval has no width, and proves nothing. It takes
/// this many groups for a lead in all of them to have a chance of under 5% by luck.
const GROUPS_FOR_A_SWEEP: usize = 6;

/// A model's place in the ranking.
pub struct Standing<'a> {
    pub model: &'a SubmitterTally,
    /// From 1, among the models of its league. Models that tie share a rank. There is none without a
    /// score, or for a model that is alone in one of several leagues.
    pub rank: Option<usize>,
    /// Numbers the sets of models that have samples for the same units, from 0.
    pub league: usize,
}

/// The models of a run. The league with the most units comes first, and within a league the best
/// pass@k for the lowest k. Models that tie stay in the order of the run.
pub fn standings<'a>(tally: &'a Tally, plan: &Plan) -> Vec<Standing<'a>> {
    let leagues = leagues(tally);
    let mut standings = Vec::new();
    for (league, models) in leagues.iter().enumerate() {
        let mut scored: Vec<_> = models.iter().map(|&model| (score(model, plan), model)).collect();
        scored.sort_by_key(|&(score, _)| Reverse(score));
        let has_rivals = models.len() > 1 || leagues.len() == 1;
        for &(score, model) in &scored {
            let ahead = scored.partition_point(|&(other, _)| other > score);
            let rank = if score.is_some() && has_rivals { Some(ahead + 1) } else { None };
            standings.push(Standing { model, rank, league });
        }
    }
    standings
}

fn leagues(tally: &Tally) -> Vec<Vec<&SubmitterTally>> {
    let mut leagues: Vec<Vec<&SubmitterTally>> = Vec::new();
    for model in Cohort::models(tally).members {
        match leagues.iter_mut().find(|league| league[0].units.keys().eq(model.units.keys())) {
            Some(league) => league.push(model),
            None => leagues.push(vec![model]),
        }
    }
    leagues.sort_by_key(|league| Reverse(league[0].units.len()));
    leagues
}

/// The score that a model is ranked by, in whole steps, so that rounding errors break no tie.
fn score(model: &SubmitterTally, plan: &Plan) -> Option<u64> {
    let units: Vec<SampleCounts> = model.units.values().copied().collect();
    let pass = mean_pass_at_k(&units, *plan.ks.first()?, |unit| unit.passed)?;
    Some((pass / ROUNDING).round() as u64)
}

/// A sentence for each ranked model, on its lead over the next one and whether that is significant.
pub fn leads(standings: &[Standing], plan: &Plan) -> Vec<String> {
    let mut sentences = Vec::new();
    for (first, second) in standings.iter().zip(standings.iter().skip(1)) {
        if first.league != second.league {
            continue;
        }
        let Some(lead) = ModelDifference::of_tallies(second.model, first.model, plan) else {
            continue;
        };
        let ModelDifference { old, new, k, difference, .. } = &lead;
        sentences.push(if first.rank == second.rank {
            format!("{new} and {old} tie in pass@{k}.")
        } else {
            format!("{new} leads {old} by {difference:.3} in pass@{k}, {}.", significance(&lead))
        });
    }
    sentences
}

fn significance(lead: &ModelDifference) -> String {
    match lead.interval_95 {
        Some(ConfidenceInterval { low, high })
            if high - low > ROUNDING || lead.groups >= GROUPS_FOR_A_SWEEP =>
        {
            let verdict = if low > 0.0 { "significant" } else { "not significant" };
            format!("which is {verdict}: the paired 95% interval is [{low:+.3}, {high:+.3}]")
        }
        _ => "but there are too few cases to say whether that is significant".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::record::Record;
    use crate::results::testing::{plan, record, sample, samples, tally};
    use crate::verdict::Verdict::{Error, Pass};

    const CASES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

    /// A model's ten samples for each of the first few cases, of which this many pass.
    fn model(name: &str, passed: &[usize]) -> Vec<Record> {
        CASES.iter().zip(passed).flat_map(|(case, &n)| samples(name, case, n, 10)).collect()
    }

    fn ranks(records: &[Vec<Record>]) -> String {
        let plan = plan(&CASES);
        let tally = tally(&plan, &records.concat());
        let mut ranks = Vec::new();
        for Standing { model, rank, league } in standings(&tally, &plan) {
            ranks.push(format!("{league}:{}:{}", rank.unwrap_or(0), model.submitter));
        }
        ranks.join(" ")
    }

    #[test]
    fn models_that_tie_share_a_rank_and_stay_in_order() {
        // As floats, 0.3 + 0.2 + 0.1 is less than 0.1 + 0.2 + 0.3.
        let records = [
            model("last", &[0, 0, 0]),
            model("tie-z", &[3, 2, 1]),
            model("tie-a", &[1, 2, 3]),
            model("best", &[9, 9, 9]),
            vec![record("ada", "a", Pass)],
        ];
        assert_eq!(ranks(&records), "0:1:best 0:2:tie-z 0:2:tie-a 0:4:last");
    }

    #[test]
    fn only_models_with_the_same_units_are_ranked_against_each_other() {
        let records = [
            vec![sample("unscored", "a", 0, Error)],
            model("narrow", &[10]),
            model("weak", &[1, 1]),
            model("strong", &[5, 5]),
        ];
        assert_eq!(ranks(&records), "0:1:strong 0:2:weak 1:0:narrow 2:0:unscored");
    }

    #[test]
    fn a_lead_is_significant_if_its_paired_interval_is_above_zero() {
        let too_few = "but there are too few cases to say whether that is significant.";
        for (first, second, words) in [
            (
                &[9, 6, 3][..],
                &[4, 2, 0][..],
                "by 0.400 in pass@1, which is significant: the paired",
            ),
            (&[9, 1, 3], &[4, 2, 0], "which is not significant"),
            (&[9], &[1], too_few),
            (&[10, 10], &[0, 0], too_few),
            (&[10; 6], &[0; 6], "which is significant"),
            (&[1, 2], &[2, 1], "y and x tie in pass@1."),
        ] {
            let plan = plan(&CASES);
            let tally = tally(&plan, &[model("y", second), model("x", first)].concat());
            let leads = leads(&standings(&tally, &plan), &plan);
            assert!(leads.len() == 1 && leads[0].contains(words), "{leads:?}");
        }
    }
}
