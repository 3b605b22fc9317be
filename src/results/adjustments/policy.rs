//! The rules by which decisions and lateness apply to a record.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::adjustment::Adjustment;
use super::decision::Decision;
use crate::results::record::Record;
use crate::text::percent;

/// All that adjusts the points of a run. `shard.json` stores these fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adjustments {
    /// In the order of the instructor's sheet. Some may be for cases that this run does not grade.
    pub decisions: Vec<Decision>,
    /// The share of a submitter's earned points that each day of lateness takes.
    pub late_penalty: f64,
    /// How many days late each late submitter is, if the gradebook says.
    pub days_by_gradebook: BTreeMap<String, u32>,
    /// The submitters whom a download marks as late, without saying by how much.
    pub late_by_download: BTreeSet<String>,
}

impl Adjustments {
    /// Whether no record can be adjusted.
    pub fn is_empty(&self) -> bool {
        self.decisions.is_empty() && self.late_penalty == 0.0
    }

    /// Whether the two give every record the same adjustment.
    pub fn agree_with(&self, other: &Adjustments) -> bool {
        self == other || (self.is_empty() && other.is_empty())
    }

    /// How many days late the course platform says that a submitter is. A bare "late" is one day.
    pub fn days_reported(&self, submitter: &str) -> u32 {
        match self.days_by_gradebook.get(submitter) {
            Some(&days) => days,
            None => u32::from(self.late_by_download.contains(submitter)),
        }
    }

    /// Sets the record's adjustment, in place of any that it had.
    pub fn apply(&self, record: &mut Record) {
        record.late |= self.days_by_gradebook.contains_key(&record.submitter);
        let adjustment = self.adjustment_of(record);
        record.adjustment = if adjustment.is_empty() { None } else { Some(adjustment) };
    }

    /// What to tell a person if the rows for the two names of a record's mistake differ in score.
    pub fn conflict_over(&self, record: &Record) -> Option<String> {
        let mut scored = self.decisions_in_force(record);
        scored.retain(|decision| decision.score.is_some());
        let winner = scored.last()?;
        let loser = scored.iter().find(|decision| decision.score != winner.score)?;
        let (won, lost) = (winner.mistake()?, loser.mistake()?);
        Some(format!(
            "the rows for the mistakes `{lost}` and `{won}` give the same work different scores. \
             The row for `{won}` won, with {}; clear one score if that is not what you meant",
            percent(winner.score?)
        ))
    }

    fn adjustment_of(&self, record: &Record) -> Adjustment {
        let decisions = self.decisions_in_force(record);
        let days_reported = self.days_reported(&record.submitter);
        let mut adjustment = Adjustment {
            days_late: days_reported,
            days_reported,
            late_penalty: self.late_penalty,
            ..Adjustment::default()
        };
        for decision in decisions {
            if decision.score.is_some() {
                adjustment.given = decision.score;
                adjustment.mistake = decision.mistake().map(str::to_owned);
            }
            if let Some(days) = decision.days_late {
                adjustment.days_late = days;
            }
            if let Some(comment) = &decision.comment
                && !adjustment.comments.contains(comment)
            {
                adjustment.comments.push(comment.clone());
            }
        }
        if let Some(earned) = adjustment.given.or(record.score) {
            adjustment.score = Some(earned * adjustment.share_kept());
        }
        adjustment
    }

    /// The decisions that apply to a record, with the most particular last, since the last wins.
    ///
    /// A score for the submitter sets their mistake's rows aside, comments and all, because such a
    /// comment explains a mark that the submitter no longer has.
    fn decisions_in_force(&self, record: &Record) -> Vec<&Decision> {
        let (mut in_force, own): (Vec<&Decision>, Vec<&Decision>) = self
            .decisions
            .iter()
            .filter(|decision| decision.is_about(record))
            .partition(|decision| decision.mistake().is_some());
        if own.iter().any(|decision| decision.score.is_some()) {
            in_force.clear();
        }
        in_force.extend(own);
        in_force.sort_by_key(|decision| {
            let by_fingerprint = decision.names_the_fingerprint_of(record);
            (decision.mistake().is_none(), decision.case.is_some(), by_fingerprint)
        });
        in_force
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::adjustments::Subject;
    use crate::results::testing::{decision, plan, record, run};
    use crate::verdict::Verdict;

    fn ada() -> Decision {
        decision(Subject::Submitter("ada".to_owned()))
    }

    fn attempt() -> Decision {
        let comment = Some("Averaged".to_owned());
        Decision { score: Some(0.5), comment, ..decision(Subject::Mistake("Attempt".to_owned())) }
    }

    fn made_the_attempt(verdict: Verdict) -> Record {
        Record { matches: Some("attempt".to_owned()), ..record("ada", "a", verdict) }
    }

    /// The adjustment of a record of ada's, who is three days late at a tenth a day.
    fn adjusted(mut record: Record, decisions: Vec<Decision>) -> Adjustment {
        let days_by_gradebook = BTreeMap::from([("ada".to_owned(), 3)]);
        let before = (record.verdict, record.score);
        Adjustments { decisions, late_penalty: 0.1, days_by_gradebook, ..Adjustments::default() }
            .apply(&mut record);
        assert_eq!((record.verdict, record.score), before);
        record.adjustment.unwrap()
    }

    #[test]
    fn each_day_takes_its_share_until_nothing_is_left() {
        let pass = record("ada", "a", Verdict::Pass);
        assert_eq!(adjusted(pass.clone(), vec![]).score, Some(0.7));
        for (days, score) in [(0, 1.0), (1, 0.9), (10, 0.0), (40, 0.0)] {
            let extension = Decision { days_late: Some(days), ..ada() };
            assert_eq!(adjusted(pass.clone(), vec![extension]).score, Some(score));
        }
    }

    #[test]
    fn the_penalty_applies_to_a_score_that_was_given() {
        let adjustment = adjusted(made_the_attempt(Verdict::Wrong), vec![attempt()]);
        assert_eq!((adjustment.given, adjustment.score), (Some(0.5), Some(0.35)));
        assert_eq!(adjustment.mistake.as_deref(), Some("Attempt"));
    }

    #[test]
    fn a_submitters_score_sets_aside_the_row_for_their_mistake_in_either_order() {
        let own = Decision { score: Some(0.25), ..ada() };
        for decisions in [vec![own.clone(), attempt()], vec![attempt(), own]] {
            let adjustment = adjusted(made_the_attempt(Verdict::Wrong), decisions);
            assert_eq!((adjustment.given, adjustment.mistake), (Some(0.25), None));
            assert!(adjustment.comments.is_empty());
        }
    }

    #[test]
    fn an_extension_leaves_the_row_for_the_mistake_in_force() {
        let extension = Decision { days_late: Some(0), comment: Some("Ill".to_owned()), ..ada() };
        let adjustment = adjusted(made_the_attempt(Verdict::Wrong), vec![extension, attempt()]);
        assert_eq!(adjustment.score, Some(0.5));
        assert_eq!(adjustment.comments, ["Averaged", "Ill"]);
    }

    #[test]
    fn a_row_for_the_case_wins_over_one_for_every_case() {
        let for_a = Decision { case: Some("a".to_owned()), days_late: Some(1), ..ada() };
        let decisions = vec![for_a, Decision { days_late: Some(2), ..ada() }];
        assert_eq!(adjusted(record("ada", "a", Verdict::Pass), decisions.clone()).days_late, 1);
        assert_eq!(adjusted(record("ada", "b", Verdict::Pass), decisions).days_late, 2);
    }

    #[test]
    fn a_fingerprints_score_wins_over_a_names_in_either_order_and_a_person_is_told() {
        let record = Record { fingerprint: Some("0a".into()), ..made_the_attempt(Verdict::Wrong) };
        let narrow = Decision { score: Some(0.25), ..decision(Subject::Mistake("0A".into())) };
        for decisions in [vec![narrow.clone(), attempt()], vec![attempt(), narrow]] {
            assert_eq!(adjusted(record.clone(), decisions.clone()).given, Some(0.25));
            let mut plan = plan(&["a"]);
            plan.adjustments.decisions = decisions;
            let run = run(plan, &[record.clone(), record.clone()]);
            let items = run.attention();
            assert_eq!(items.len(), 1);
            assert!(items[0].why.contains("The row for `0A` won, with 25%"));
        }
        let alike = Decision { subject: Subject::Mistake("0a".into()), ..attempt() };
        let agreeing = Adjustments { decisions: vec![alike, attempt()], ..Adjustments::default() };
        assert_eq!(agreeing.conflict_over(&record), None);
    }

    #[test]
    fn a_pass_makes_no_mistake() {
        assert_eq!(adjusted(made_the_attempt(Verdict::Pass), vec![attempt()]).given, None);
    }

    #[test]
    fn the_graders_error_has_no_score_until_the_instructor_gives_one() {
        let error = record("ada", "a", Verdict::Error);
        assert_eq!(adjusted(error.clone(), vec![]).score, None);
        assert_eq!(adjusted(error, vec![Decision { score: Some(1.0), ..ada() }]).score, Some(0.7));
    }

    #[test]
    fn a_record_that_nothing_applies_to_loses_the_adjustment_that_it_had() {
        let mut record = record("ada", "a", Verdict::Pass);
        record.adjustment = Some(Adjustment::default());
        let days_by_gradebook = BTreeMap::from([("ada".to_owned(), 3)]);
        Adjustments { days_by_gradebook, ..Adjustments::default() }.apply(&mut record);
        assert_eq!(record.adjustment, None);
    }
}
