//! A run's records, added up by submitter and case, and the points that they come to.

use std::collections::{BTreeMap, HashMap};

use super::adjustments::Adjustment;
use super::failure_kind::FailureKind;
use super::plan::CaseInfo;
use super::record::Record;
use super::sample_counts::{SampleCounts, UnitKey};
use super::turns::TurnTally;
use super::verdict_counts::VerdictCounts;
use crate::judge::Count;
use crate::submission::Person;
use crate::verdict::Verdict;

/// How many reasons for a person's attention are kept for one submitter and case.
const MOST_REASONS: usize = 3;

/// The sums of a run's records, as a table with a row for each submitter and a column for each case.
/// Its size does not grow with the number of samples.
pub struct Tally {
    /// In the order of each submitter's first record.
    pub rows: Vec<SubmitterTally>,
    /// The place in `rows` of each submitter.
    places: HashMap<String, usize>,
    columns: usize,
}

/// The sums of one submitter's records.
#[derive(Clone, Debug, PartialEq)]
pub struct SubmitterTally {
    pub submitter: String,
    pub name: Option<String>,
    /// Whether any of the submissions was late.
    pub late: bool,
    /// Whether the submissions are a model's replies, and not a person's files.
    pub is_model: bool,
    /// One for each of the plan's cases.
    pub cells: Vec<CaseTally>,
    pub units: BTreeMap<UnitKey, SampleCounts>,
    pub failures: BTreeMap<FailureKind, usize>,
    pub turns: TurnTally,
}

/// The sums of one submitter's records for one case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseTally {
    pub verdicts: VerdictCounts,
    /// The fixtures of the latest record, visible and hidden together.
    pub fixtures: Count,
    /// The first few different reasons why a person should look at a verdict.
    pub needs_a_person: Vec<String>,
    /// Where the latest record fails only hidden fixtures, the line of the first that it fails.
    pub hidden_line: Option<usize>,
    /// The adjustment of the latest record that has one.
    pub adjustment: Option<Box<Adjustment>>,
    from_fixtures: ScoreSum,
    /// The scores once the instructor's stand in place of the fixtures'.
    before_penalty: ScoreSum,
    adjusted: ScoreSum,
}

/// Adds up scores. The grader's errors have none, and are left out, since they are nobody's zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct ScoreSum {
    sum: f64,
    count: usize,
}

impl Tally {
    /// An empty tally for a plan with this many cases.
    pub fn new(columns: usize) -> Tally {
        Tally { rows: Vec::new(), places: HashMap::new(), columns }
    }

    /// Counts a record. `column` is the place of its case in the plan.
    pub fn add(&mut self, record: &Record, column: usize) {
        let place = match self.place_of(&record.submitter) {
            Some(place) => place,
            None => self.add_row(record),
        };
        self.rows[place].add(record, column);
    }

    /// Adds an empty row for the record's submitter, and returns its place.
    fn add_row(&mut self, record: &Record) -> usize {
        let place = self.rows.len();
        self.places.insert(record.submitter.clone(), place);
        self.rows.push(SubmitterTally {
            submitter: record.submitter.clone(),
            name: record.name.clone(),
            late: false,
            is_model: record.reply.is_some(),
            cells: vec![CaseTally::default(); self.columns],
            units: BTreeMap::new(),
            failures: BTreeMap::new(),
            turns: TurnTally::default(),
        });
        place
    }

    /// The submitter's place in `rows`.
    pub fn place_of(&self, submitter: &str) -> Option<usize> {
        self.places.get(submitter).copied()
    }

    pub fn row_of(&self, submitter: &str) -> Option<&SubmitterTally> {
        Some(&self.rows[self.place_of(submitter)?])
    }

    /// The verdicts of the whole run.
    pub fn verdicts(&self) -> VerdictCounts {
        VerdictCounts::sum(self.rows.iter().flat_map(|row| &row.cells).map(|cell| &cell.verdicts))
    }

    /// Every submitter's verdicts for one case.
    pub fn verdicts_of_case(&self, column: usize) -> VerdictCounts {
        VerdictCounts::sum(self.rows.iter().map(|row| &row.cells[column].verdicts))
    }
}

impl SubmitterTally {
    fn add(&mut self, record: &Record, column: usize) {
        self.late |= record.late;
        self.cells[column].add(record);
        if let Some(kind) = FailureKind::of(record) {
            *self.failures.entry(kind).or_default() += 1;
        }
        let language = record.reply.as_ref().and_then(|reply| reply.asked_language);
        let unit = UnitKey { column, language };
        if !matches!(record.verdict, Verdict::Missing | Verdict::Error) {
            self.units.entry(unit).or_default().add(record.verdict, record.hidden_only);
        }
        if let Some(reply) = &record.reply {
            self.turns.add(record, reply, unit);
        }
    }

    /// The sum of the points for each case. It is unknown if any of those is.
    pub fn points(&self, cases: &[CaseInfo]) -> Option<f64> {
        self.cells.iter().zip(cases).map(|(cell, case)| cell.points(case)).sum()
    }

    /// The submitter's verdicts for all cases.
    pub fn verdicts(&self) -> VerdictCounts {
        VerdictCounts::sum(self.cells.iter().map(|cell| &cell.verdicts))
    }

    /// The submitter's id, after their name if that is known.
    pub fn label(&self) -> String {
        Person { id: &self.submitter, name: self.name.as_deref() }.label()
    }
}

impl CaseTally {
    fn add(&mut self, record: &Record) {
        self.verdicts.add(record.verdict);
        for why in &record.needs_a_person {
            if self.needs_a_person.len() < MOST_REASONS && !self.needs_a_person.contains(why) {
                self.needs_a_person.push(why.clone());
            }
        }
        self.hidden_line = record.hidden_line;
        self.from_fixtures.add(record.score);
        if let Some(adjustment) = &record.adjustment {
            self.before_penalty.add(adjustment.given.or(record.score));
            self.adjusted.add(adjustment.score);
            self.adjustment = Some(Box::new(adjustment.clone()));
        } else {
            self.before_penalty.add(record.score);
            self.adjusted.add(record.score);
        }
        self.fixtures = Count {
            passed: record.visible.passed + record.hidden.passed,
            total: record.visible.total + record.hidden.total,
        };
    }

    /// The points that count, with every adjustment. They are unknown if no record has a score.
    pub fn points(&self, case: &CaseInfo) -> Option<f64> {
        self.points_of(self.adjusted, case)
    }

    pub fn points_before_penalty(&self, case: &CaseInfo) -> Option<f64> {
        self.points_of(self.before_penalty, case)
    }

    pub fn points_from_fixtures(&self, case: &CaseInfo) -> Option<f64> {
        self.points_of(self.from_fixtures, case)
    }

    /// Whether the instructor has looked at this submitter's work, and given it a score.
    pub fn is_settled(&self) -> bool {
        self.adjustment.as_ref().is_some_and(|it| it.given.is_some() && it.mistake.is_none())
    }

    /// The mean score times the case's weight.
    fn points_of(&self, scores: ScoreSum, case: &CaseInfo) -> Option<f64> {
        if self.verdicts.total() == 0 {
            return Some(0.0);
        }
        if scores.count == 0 {
            return None;
        }
        Some(scores.sum / scores.count as f64 * case.weight)
    }
}

impl ScoreSum {
    fn add(&mut self, score: Option<f64>) {
        if let Some(score) = score {
            self.sum += score;
            self.count += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;
    use crate::random::Random;
    use crate::results::testing::{asked_in, plan, record, sample, tally};
    use crate::verdict::Verdict::{CompileError, Error, Missing, Pass, Wrong};

    #[test]
    fn points_are_scores_times_weights() {
        let mut plan = plan(&["a", "b", "unanswered"]);
        plan.cases[0].weight = 2.0;
        plan.cases[1].weight = 3.0;
        let partial = Record { score: Some(0.5), ..record("ada", "b", Wrong) };
        let tally = tally(&plan, &[record("ada", "a", Pass), partial]);
        assert_eq!(tally.rows[0].points(&plan.cases), Some(3.5));
        assert_eq!(tally.rows[0].cells[1].fixtures, Count { passed: 3, total: 10 });
    }

    #[test]
    fn the_graders_error_is_nobodys_zero() {
        let plan = plan(&["a", "b"]);
        let mut records = vec![record("ada", "a", Pass), record("ada", "b", Error)];
        for (number, verdict) in [Pass, Error, Wrong, Pass, Pass].into_iter().enumerate() {
            records.push(sample("model", "a", number, verdict));
        }
        let tally = tally(&plan, &records);
        assert_eq!(tally.rows[0].points(&plan.cases), None);
        assert_eq!(tally.rows[1].points(&plan.cases), Some(0.75));
    }

    #[test]
    fn a_row_tells_who_it_is_for() {
        let late = Record { late: true, name: Some("Ada".into()), ..record("17", "a", Pass) };
        let records = [late, sample("model", "a", 0, Wrong), record("17", "b", Wrong)];
        let tally = tally(&plan(&["a", "b"]), &records);
        let [person, model] = &tally.rows[..] else { panic!("two rows") };
        assert!(person.late && !person.is_model);
        assert!(model.is_model && !model.late);
        assert_eq!([person.label(), model.label()], ["Ada (17)", "model"]);
        assert_eq!([tally.place_of("model"), tally.place_of("Ada")], [Some(1), None]);
        assert_eq!(tally.verdicts().count(Wrong), 2);
        assert_eq!(tally.verdicts_of_case(0).total(), 2);
        assert_eq!(tally.verdicts_of_case(1).total(), 1);
        assert_eq!(person.verdicts().total(), 2);
    }

    #[test]
    fn a_unit_is_a_case_in_a_language_and_holds_only_samples() {
        let records = [
            sample("m", "a", 0, Pass),
            Record { hidden_only: true, ..sample("m", "a", 1, Wrong) },
            sample("m", "a", 2, CompileError),
            sample("m", "a", 3, Error),
            asked_in(Language::C, sample("m", "a", 4, CompileError)),
            sample("m", "b", 0, Missing),
        ];
        let tally = tally(&plan(&["a", "b"]), &records);
        let units = BTreeMap::from([
            (
                UnitKey { column: 0, language: None },
                SampleCounts { samples: 3, passed: 1, passed_visible: 2 },
            ),
            (
                UnitKey { column: 0, language: Some(Language::C) },
                SampleCounts { samples: 1, passed: 0, passed_visible: 0 },
            ),
        ]);
        assert_eq!(tally.rows[0].units, units);
        let failures = [(FailureKind::DidNotCompile, 2), (FailureKind::HiddenOnly, 1)];
        assert_eq!(tally.rows[0].failures, BTreeMap::from(failures));
    }

    #[test]
    fn a_submitters_row_does_not_depend_on_the_order_of_the_records() {
        let plan = plan(&["a", "b"]);
        let mut random = Random::new(1, "tally");
        let mut records = Vec::new();
        for number in 0..60 {
            let model = *random.pick(&["m", "n", "o"]);
            let case = *random.pick(&["a", "b"]);
            let verdict = *random.pick(&[Pass, Wrong, CompileError, Missing, Error]);
            records
                .push(Record { late: random.one_in(20), ..sample(model, case, number, verdict) });
        }
        let first = tally(&plan, &records);
        for _ in 0..20 {
            random.shuffle(&mut records);
            let shuffled = tally(&plan, &records);
            for row in &first.rows {
                assert_eq!(shuffled.row_of(&row.submitter), Some(row));
            }
        }
    }

    #[test]
    fn a_cell_keeps_the_first_few_reasons_for_a_person_once_each() {
        let needs_a_person = ["a", "a", "b", "c", "d"].map(str::to_owned).to_vec();
        let tally = tally(&plan(&["a"]), &[Record { needs_a_person, ..record("ada", "a", Wrong) }]);
        assert_eq!(tally.rows[0].cells[0].needs_a_person, ["a", "b", "c"]);
    }
}
