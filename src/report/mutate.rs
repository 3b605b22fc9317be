//! What `mutate` prints, as text or as JSON.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::mutant_diff::{MutantDiff, not_told_apart};
use super::style::{BOLD, paint};
use crate::judge::Rule;
use crate::judge::named_values;
use crate::mutation::{Counterexample, FixturePlace, Measurement, MutantStatus};
use crate::results::FORMAT;
use crate::suite::Case;
use crate::text;
use crate::value::Value;

/// The report on every case that could be measured. Its fields are those of `mutate --json`.
#[derive(Serialize)]
pub struct MutationReport<'a> {
    format: u32,
    pub cases: Vec<MeasuredCase<'a>>,
}

/// The report on one case.
#[derive(Serialize)]
pub struct MeasuredCase<'a> {
    #[serde(rename = "case")]
    pub id: &'a str,
    reference: &'a str,
    mutants: usize,
    unbuilt: usize,
    killed_by_visible: usize,
    killed: usize,
    visible_score: f64,
    pub score: f64,
    /// The score with the survivors left out that nothing tells from the reference.
    proven_score: f64,
    /// The known-bad files whose outputs some mutant reproduces.
    rediscovered: BTreeSet<&'a str>,
    /// The survivors that are proven wrong come first.
    survivors: Vec<SurvivorReport>,
    /// The mutants that only the hidden fixtures kill.
    killed_by_hidden: Vec<MutantDiff>,
    kill_nothing_new: Vec<FixturePlace>,
    /// Each duplicate, followed by the earlier fixture that has the same arguments.
    duplicates: Vec<[FixturePlace; 2]>,
    near_ties: Vec<FixturePlace>,
    near_discontinuities: Vec<FixturePlace>,
    #[serde(skip)]
    case: &'a Case,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

/// Which survivors are shown in full. The others are counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    ProvenWrong,
    All,
}

#[derive(Serialize)]
struct SurvivorReport {
    #[serde(flatten)]
    diff: MutantDiff,
    #[serde(flatten)]
    status: SurvivorStatus,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum SurvivorStatus {
    Wrong {
        args: Vec<Value>,
        actual: Value,
        expected: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        raises: Option<String>,
    },
    NotToldApart {
        inputs_tried: usize,
        differs_on_unfair_inputs: bool,
    },
}

impl Serialize for FixturePlace {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

impl<'a> MutationReport<'a> {
    pub fn new(cases: Vec<MeasuredCase<'a>>) -> MutationReport<'a> {
        MutationReport { format: FORMAT, cases }
    }

    pub fn render(&self, listing: Listing) -> String {
        self.cases.iter().map(|case| case.render(listing)).collect()
    }
}

impl<'a> MeasuredCase<'a> {
    pub fn of(case: &'a Case, measurement: Measurement<'a>) -> MeasuredCase<'a> {
        let Measurement { reference, tested, unbuilt, sampling_note, fixtures } = measurement;
        let mutants = tested.len();
        let matched = tested.iter().filter_map(|tested| tested.matches);
        let rediscovered = matched.map(|known_bad| known_bad.name.as_str()).collect();

        let mut survivors = Vec::new();
        let mut killed_by_hidden = Vec::new();
        for tested in tested {
            let status = match tested.status {
                MutantStatus::KilledByVisible => continue,
                MutantStatus::KilledByHidden => {
                    killed_by_hidden.push(MutantDiff::of(reference, &tested.mutant));
                    continue;
                }
                MutantStatus::Wrong(Counterexample { args, actual, expected }) => {
                    let raises = expected.error().map(str::to_owned);
                    let expected = expected.value().cloned().unwrap_or(Value::Null);
                    SurvivorStatus::Wrong { args, actual, expected, raises }
                }
                MutantStatus::NotToldApart { inputs_tried, differs_on_unfair_inputs } => {
                    SurvivorStatus::NotToldApart { inputs_tried, differs_on_unfair_inputs }
                }
            };
            let diff = MutantDiff::of(reference, &tested.mutant);
            survivors.push(SurvivorReport { diff, status });
        }
        survivors.sort_by_key(|survivor| !survivor.is_proven_wrong());

        let killed = mutants - survivors.len();
        let killed_by_visible = killed - killed_by_hidden.len();
        let proven = killed + survivors.iter().filter(|it| it.is_proven_wrong()).count();
        MeasuredCase {
            id: &case.id,
            reference: &reference.file,
            mutants,
            unbuilt,
            killed_by_visible,
            killed,
            visible_score: killed_by_visible as f64 / mutants as f64,
            score: killed as f64 / mutants as f64,
            proven_score: if proven == 0 { 1.0 } else { killed as f64 / proven as f64 },
            note: sampling_note,
            rediscovered,
            survivors,
            killed_by_hidden,
            kill_nothing_new: fixtures.redundant,
            duplicates: fixtures.duplicates.iter().map(|it| [it.place, it.first]).collect(),
            near_ties: fixtures.near_ties,
            near_discontinuities: fixtures.discontinuous,
            case,
        }
    }

    fn render(&self, listing: Listing) -> String {
        let MeasuredCase { id, mutants, reference, unbuilt, .. } = self;
        let mut page =
            format!(": {mutants} mutants of {reference}, and {unbuilt} more that do not build\n");
        if let Some(note) = &self.note {
            page += &format!("  {note}\n");
        }
        let wrong = self.survivors.iter().filter(|it| it.is_proven_wrong()).count();
        let (proven_wrong, others) = self.survivors.split_at(wrong);
        for survivor in proven_wrong {
            page += &survivor.render(self.case);
        }
        if wrong > 0 {
            let count = text::count(wrong, "wrong mutant");
            page += &format!(
                "\n  The fixtures let {count} pass. To close these holes, run `mutagrade harden {id}`.\n\n"
            );
        }
        page += &score_line("score, visible fixtures", self.visible_score, self.killed_by_visible);
        if !self.case.hidden.is_empty() {
            page += &score_line("score, with hidden ones", self.score, self.killed);
        }
        page += &score_line("of those proven wrong", self.proven_score, self.killed);
        if listing == Listing::All {
            page.extend(others.iter().map(|survivor| survivor.render(self.case)));
            page += "\n";
        } else if let Some(SurvivorReport {
            status: SurvivorStatus::NotToldApart { inputs_tried, .. },
            ..
        }) = others.first()
        {
            let count = text::count(others.len(), "survivor");
            page += &format!(
                "  {count}: {}. --all lists each.\n",
                not_told_apart(*inputs_tried, false)
            );
        }
        page += &self.fixture_lines();
        paint(BOLD, self.id) + &text::inert(&page) + "\n"
    }

    /// A line for each kind of weakness that some fixtures have.
    fn fixture_lines(&self) -> String {
        let duplicates: Vec<FixturePlace> = self.duplicates.iter().map(|[own, _]| *own).collect();
        let near_tie = if Rule::of(self.case).accepts_other_results() {
            "have rounding errors for which correct code could fail them"
        } else {
            "are so near a rounding tie that correct code could fail them"
        };
        let mut lines = String::new();
        for (weakness, places) in [
            ("kill nothing new", &self.kill_nothing_new),
            ("are duplicates", &duplicates),
            (near_tie, &self.near_ties),
            ("lie on a discontinuity, where correct code could differ", &self.near_discontinuities),
        ] {
            if !places.is_empty() {
                lines += &format!("  Fixtures that {weakness}: {}\n", list_places(places));
            }
        }
        lines
    }
}

impl SurvivorReport {
    fn is_proven_wrong(&self) -> bool {
        matches!(self.status, SurvivorStatus::Wrong { .. })
    }

    fn render(&self, case: &Case) -> String {
        let finding = match &self.status {
            SurvivorStatus::Wrong { args, actual, expected, raises } => {
                let expected = raises.clone().unwrap_or(expected.to_string());
                let args = named_values(&case.contract.signature.args, args);
                let actual =
                    if *actual == Value::Null { "no value".to_owned() } else { actual.to_string() };
                format!("WRONG: on {args} it gives {actual}, not {expected}")
            }
            SurvivorStatus::NotToldApart { inputs_tried, differs_on_unfair_inputs } => {
                not_told_apart(*inputs_tried, *differs_on_unfair_inputs)
            }
        };
        self.diff.render_survivor(&finding)
    }
}

fn score_line(label: &str, score: f64, killed: usize) -> String {
    format!("  {label:<26}{:5.1}%  ({killed} killed)\n", 100.0 * score)
}

/// Lists places by file, with runs of lines joined: `fixtures.jsonl:1-2, 5; hidden.jsonl:7`.
fn list_places(places: &[FixturePlace]) -> String {
    let mut files = Vec::new();
    for in_file in places.chunk_by(|a, b| a.file == b.file) {
        let mut runs = Vec::new();
        for run in in_file.chunk_by(|a, b| a.line + 1 == b.line) {
            runs.push(match run {
                [first, .., last] => format!("{}-{}", first.line, last.line),
                _ => run[0].line.to_string(),
            });
        }
        files.push(format!("{}:{}", in_file[0].file, runs.join(", ")));
    }
    files.join("; ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_lines_are_joined_within_a_file() {
        let places = [("a", 1), ("a", 2), ("a", 3), ("a", 5), ("b", 6), ("b", 7)];
        let places = places.map(|(file, line)| FixturePlace { file, line });
        assert_eq!(list_places(&places), "a:1-3, 5; b:6-7");
    }
}
