//! The part of the page on the students, or on the models: each case's verdicts, and its mistakes.

use std::collections::HashMap;

use super::answer::ShownAnswer;
use super::capped::Capped;
use super::data::PageData;
use super::mistake_line::MistakeLine;
use super::wording::line;
use crate::results::cohort::Cohort;
use crate::results::mistakes::{MistakeCounter, UnusableFiles};
use crate::results::{Detail, Plan, Record, VerdictCounts};
use crate::verdict::Verdict;

const CASES_SHOWN: usize = 200;
/// How many fingerprints are told apart, in all cases together.
const FINGERPRINTS: usize = 20_000;
/// How many fingerprints get a line of their own, in all cases together.
const FINGERPRINTS_LISTED: usize = 2_000;
/// How many get one in a single case: of a class, and of models, few of whose samples keep a detail.
const LISTED_OF_A_CLASS: usize = 200;
const LISTED_OF_MODELS: usize = 12;
/// How many lines a card shows before it folds the rest away.
const LINES_UNFOLDED: usize = 10;

/// What the page shows of one cohort.
pub struct CohortSection {
    pub is_models: bool,
    pub verdicts: Vec<VerdictBar>,
    /// The cases that somebody answered.
    pub cases: Capped<CaseCard>,
    /// The ids of the other cases.
    pub unanswered: Capped<String>,
}

/// What the page shows of one case, for one cohort.
pub struct CaseCard {
    /// The id of its element. A link to the card stays good when other cases are added.
    pub anchor: String,
    pub id: String,
    pub is_hardest: bool,
    pub title: Option<String>,
    pub verdicts: Vec<VerdictBar>,
    /// The largest groups of mistakes.
    pub mistakes: Vec<MistakeLine>,
    /// The other groups, which are folded away.
    pub more_mistakes: Vec<MistakeLine>,
}

/// One verdict's part of a bar chart. `start` and `width` are in per cent.
pub struct VerdictBar {
    pub verdict: Verdict,
    pub count: usize,
    pub start: f64,
    pub width: f64,
}

/// Takes a cohort's records one by one, and then makes its [`CohortSection`].
pub struct SectionBuilder<'a> {
    pub cohort: Cohort<'a>,
    plan: &'a Plan,
    unusable_files: UnusableFiles<'a>,
    /// The places in the plan of the cases that somebody answered.
    answered: Vec<usize>,
    unanswered: Vec<usize>,
    /// One for each of the answered cases that is shown, in the order of `answered`.
    counters: Vec<MistakeCounter<ShownAnswer<'a>>>,
    /// The place in `counters` of each case that is shown, by its id.
    places: HashMap<&'a str, usize>,
}

impl<'a> SectionBuilder<'a> {
    pub fn new(cohort: Cohort<'a>, plan: &'a Plan) -> SectionBuilder<'a> {
        let (answered, unanswered): (Vec<usize>, Vec<usize>) =
            (0..plan.cases.len()).partition(|&column| cohort.has_answered(column));
        let fingerprints_per_case = FINGERPRINTS / answered.len().clamp(1, CASES_SHOWN);
        let mut counters = Vec::new();
        let mut places = HashMap::new();
        for &column in answered.iter().take(CASES_SHOWN) {
            places.insert(plan.cases[column].id.as_str(), counters.len());
            counters.push(MistakeCounter::new(fingerprints_per_case));
        }
        let unusable_files = UnusableFiles::among(&plan.files);
        SectionBuilder { cohort, plan, unusable_files, answered, unanswered, counters, places }
    }

    /// The places in the plan of the cases that are shown.
    pub fn shown_columns(&self) -> &[usize] {
        &self.answered[..self.counters.len()]
    }

    /// Counts the mistake of one of the cohort's records, if its case is shown. If the record is of a
    /// student whom `data` lists, the answer is added there too.
    pub fn add(&mut self, record: &Record, detail: Option<&'a Detail>, data: &mut PageData) {
        let Some(&place) = self.places.get(record.case.as_str()) else { return };
        if !self.cohort.counts(record.verdict) {
            return;
        }
        let counter = &mut self.counters[place];
        let mistake = if self.unusable_files.explain(record) {
            Some(counter.add_unusable(record, || ShownAnswer::of(record, detail)))
        } else {
            counter.add(record, detail, || ShownAnswer::of(record, detail))
        };
        if let Some(student) = data.student_place(&record.submitter) {
            data.add_answer(
                student,
                self.answered[place],
                mistake,
                &ShownAnswer::of(record, detail),
            );
        }
    }

    /// Makes the section, and puts an example of each of its mistakes in `data`.
    pub fn finish(self, data: &mut PageData) -> CohortSection {
        let SectionBuilder { cohort, plan, answered, unanswered, counters, .. } = self;
        let listed = if cohort.is_models { LISTED_OF_MODELS } else { LISTED_OF_A_CLASS };
        let listed = listed.min(FINGERPRINTS_LISTED / counters.len().max(1));
        let hardest = cohort.hardest(&answered);
        let prefix = if cohort.is_models { "samples" } else { "case" };
        let mut cards = Vec::new();
        for (&column, counter) in answered.iter().zip(counters) {
            let case = &plan.cases[column];
            let mut mistakes = Vec::new();
            for group in counter.into_groups(listed) {
                let example = data.add_example(column, group.numbers.clone(), &group.example);
                mistakes.push(MistakeLine::of(&group, cohort.is_models, example));
            }
            let more_mistakes = mistakes.split_off(mistakes.len().min(LINES_UNFOLDED));
            cards.push(CaseCard {
                anchor: format!("{prefix}-{}", line(&case.id)),
                is_hardest: hardest.contains(&column),
                id: line(&case.id),
                title: case.title.as_deref().map(line),
                verdicts: bars(&cohort.verdicts(&[column])),
                mistakes,
                more_mistakes,
            });
        }
        CohortSection {
            is_models: cohort.is_models,
            verdicts: bars(&cohort.verdicts(&answered)),
            cases: Capped { shown: cards, total: answered.len() },
            unanswered: Capped::of(unanswered, CASES_SHOWN, |column| line(&plan.cases[column].id)),
        }
    }
}

/// The parts of a bar chart, from left to right.
fn bars(verdicts: &VerdictCounts) -> Vec<VerdictBar> {
    let total = verdicts.total() as f64;
    let mut bars = Vec::new();
    let mut end = 0.0;
    for (verdict, count) in verdicts.iter() {
        let width = 100.0 * count as f64 / total;
        end += width;
        bars.push(VerdictBar { verdict, count, start: end - width, width });
    }
    bars
}
