//! The people of a run, or its models, taken together. Reports keep the two apart.

use super::plan::Plan;
use super::statistics::{mean, median};
use super::tally::{SubmitterTally, Tally};
use super::verdict_counts::VerdictCounts;
use crate::verdict::Verdict;

/// All the people of a run, or all its models.
pub struct Cohort<'a> {
    pub is_models: bool,
    /// In the order of the tally.
    pub members: Vec<&'a SubmitterTally>,
}

/// The figures for a class as a whole. A total that is unknown, because of the grader's error, is
/// left out of the mean, the median and the full marks.
#[derive(Debug, PartialEq)]
pub struct ClassStatistics {
    pub students: usize,
    pub mean: Option<f64>,
    pub median: Option<f64>,
    /// How many students have every point.
    pub full_marks: usize,
    /// How many students were late.
    pub late: usize,
}

impl<'a> Cohort<'a> {
    pub fn people(tally: &'a Tally) -> Cohort<'a> {
        let members = tally.rows.iter().filter(|row| !row.is_model).collect();
        Cohort { is_models: false, members }
    }

    pub fn models(tally: &'a Tally) -> Cohort<'a> {
        let members = tally.rows.iter().filter(|row| row.is_model).collect();
        Cohort { is_models: true, members }
    }

    /// Whether a record with this verdict counts among the cohort's.
    ///
    /// A case that a model was never asked is a gap in its coverage, and not a sample.
    pub fn counts(&self, verdict: Verdict) -> bool {
        !(self.is_models && verdict == Verdict::Missing)
    }

    /// Whether any member handed in anything for the case.
    pub fn has_answered(&self, column: usize) -> bool {
        self.members.iter().any(|row| {
            let verdicts = &row.cells[column].verdicts;
            verdicts.total() > verdicts.count(Verdict::Missing)
        })
    }

    /// The members' verdicts for these cases, as far as they [count](Cohort::counts).
    pub fn verdicts(&self, columns: &[usize]) -> VerdictCounts {
        let cells = self.members.iter().flat_map(|row| columns.iter().map(|&at| &row.cells[at]));
        let mut verdicts = VerdictCounts::sum(cells.map(|cell| &cell.verdicts));
        if !self.counts(Verdict::Missing) {
            verdicts.remove(Verdict::Missing);
        }
        verdicts
    }

    /// Those of these cases that the smallest share of answers pass, leaving out the grader's errors.
    /// There are none unless some other case is easier.
    pub fn hardest(&self, columns: &[usize]) -> Vec<usize> {
        let mut shares = Vec::new();
        for &column in columns {
            let verdicts = self.verdicts(&[column]);
            let graded = verdicts.total() - verdicts.count(Verdict::Error);
            if graded > 0 {
                shares.push((column, verdicts.count(Verdict::Pass) as f64 / graded as f64));
            }
        }
        let lowest = shares.iter().map(|&(_, share)| share).fold(1.0, f64::min);
        if shares.iter().all(|&(_, share)| share == lowest) {
            return Vec::new();
        }
        shares.into_iter().filter(|&(_, share)| share == lowest).map(|(column, _)| column).collect()
    }
}

impl ClassStatistics {
    /// The figures for the people of a run. None if it has no people.
    pub fn of(tally: &Tally, plan: &Plan) -> Option<ClassStatistics> {
        let students = Cohort::people(tally).members;
        if students.is_empty() {
            return None;
        }
        let mut totals: Vec<f64> =
            students.iter().filter_map(|student| student.points(&plan.cases)).collect();
        // A sum of floats depends on their order, and the mean must not depend on the students'.
        totals.sort_by(f64::total_cmp);
        let max_points = plan.max_points();
        Some(ClassStatistics {
            students: students.len(),
            mean: mean(&totals),
            median: median(&totals),
            full_marks: totals.iter().filter(|&&total| total >= max_points).count(),
            late: students.iter().filter(|student| student.late).count(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::record::Record;
    use crate::results::testing::{plan, record, sample, tally};
    use crate::verdict::Verdict::{Error, Missing, Pass, Wrong};

    #[test]
    fn a_missing_answer_counts_for_a_person_but_not_for_a_model() {
        let records = [
            record("ada", "a", Pass),
            record("ada", "b", Missing),
            sample("model", "a", 0, Missing),
            sample("model", "b", 0, Wrong),
        ];
        let tally = tally(&plan(&["a", "b", "c"]), &records);
        let people = Cohort::people(&tally);
        let models = Cohort::models(&tally);
        assert_eq!(Vec::from_iter(people.verdicts(&[0, 1]).iter()), [(Pass, 1), (Missing, 1)]);
        assert_eq!(Vec::from_iter(people.verdicts(&[1]).iter()), [(Missing, 1)]);
        assert_eq!(Vec::from_iter(models.verdicts(&[0, 1]).iter()), [(Wrong, 1)]);
        assert!(models.counts(Wrong) && people.counts(Wrong));
        assert_eq!([0, 1, 2].map(|column| people.has_answered(column)), [true, false, false]);
        assert_eq!([0, 1, 2].map(|column| models.has_answered(column)), [false, true, false]);
    }

    #[test]
    fn the_hardest_case_has_the_smallest_share_of_passes_and_is_harder_than_some_other() {
        let records = [
            [record("ada", "a", Pass), record("ada", "b", Pass), record("ada", "c", Pass)],
            [record("bob", "a", Error), record("bob", "b", Missing), record("bob", "c", Wrong)],
        ];
        let tally = tally(&plan(&["a", "b", "c"]), &records.concat());
        let class = Cohort::people(&tally);
        assert_eq!(class.hardest(&[0, 1]), [1]);
        assert_eq!(class.hardest(&[0, 1, 2]), [1, 2]);
        assert!(class.hardest(&[1, 2]).is_empty() && class.hardest(&[1]).is_empty());
    }

    #[test]
    fn a_class_is_its_people_and_unknown_totals_are_left_out() {
        let mut plan = plan(&["a"]);
        plan.cases[0].weight = 12.0;
        let records = [
            record("ada", "a", Pass),
            Record { late: true, ..record("bob", "a", Wrong) },
            Record { score: Some(0.25), ..record("cy", "a", Wrong) },
            record("di", "a", Error),
            sample("model", "a", 0, Pass),
        ];
        let wanted = ClassStatistics {
            students: 4,
            mean: Some(5.0),
            median: Some(3.0),
            full_marks: 1,
            late: 1,
        };
        assert_eq!(ClassStatistics::of(&tally(&plan, &records), &plan), Some(wanted));
        assert_eq!(ClassStatistics::of(&tally(&plan, &records[4..]), &plan), None);
        assert_eq!(ClassStatistics::of(&tally(&plan, &records[3..]), &plan).unwrap().mean, None);
    }
}
