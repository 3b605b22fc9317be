//! What `mutate` and `harden` print.

use std::collections::BTreeSet;

use serde::Serialize;

use super::check::named;
use super::style::{BOLD, paint};
use crate::code::Code;
use crate::mutation::{Fate, Hardened, Measurement, Tested};
use crate::results::FORMAT;
use crate::suite::{Case, Reference};
use crate::text;
use crate::value::Value;

#[derive(Serialize)]
pub struct Report<'a> {
    format: u32,
    pub cases: Vec<CaseReport<'a>>,
}

#[derive(Serialize)]
pub struct CaseReport<'a> {
    pub case: &'a str,
    reference: &'a str,
    mutants: usize,
    unbuilt: usize,
    killed_by_visible: usize,
    killed: usize,
    visible_score: f64,
    pub score: f64,
    /// The known-bad files whose outputs some mutant reproduces.
    rediscovered: BTreeSet<&'a str>,
    survivors: Vec<Survivor>,
    /// The mutants that only the hidden fixtures kill.
    killed_by_hidden: Vec<Change>,
    kill_nothing_new: Vec<String>,
    duplicates: Vec<(String, String)>,
    near_ties: Vec<String>,
    near_discontinuities: Vec<String>,
    #[serde(skip)]
    source: &'a Case,
}

#[derive(Serialize)]
struct Change {
    operator: &'static str,
    line: usize,
    diff: String,
}

#[derive(Serialize)]
struct Survivor {
    #[serde(flatten)]
    change: Change,
    #[serde(flatten)]
    finding: Finding,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Finding {
    Wrong { args: Vec<Value>, actual: Value, expected: Value },
    NotToldApart { inputs_tried: usize, differs_on_unfair_inputs: bool },
}

impl<'a> Report<'a> {
    pub fn new() -> Report<'a> {
        Report { format: FORMAT, cases: Vec::new() }
    }
}

impl<'a> CaseReport<'a> {
    pub fn of(case: &'a Case, measured: Measurement<'a>) -> CaseReport<'a> {
        let Measurement { reference, tested, .. } = &measured;
        let change = |Tested { mutant, .. }: &Tested| Change {
            operator: mutant.operator,
            line: mutant.line,
            diff: diff(reference, &mutant.code),
        };
        let survivor = |tested: &Tested| {
            let finding = match &tested.fate {
                Fate::Wrong { args, actual, expected } => Finding::Wrong {
                    args: args.clone(),
                    actual: actual.clone(),
                    expected: expected.clone(),
                },
                &Fate::NotToldApart { tried, differs_unfairly } => Finding::NotToldApart {
                    inputs_tried: tried,
                    differs_on_unfair_inputs: differs_unfairly,
                },
                _ => return None,
            };
            Some(Survivor { change: change(tested), finding })
        };
        let place = |&i: &usize| match case.visible.get(i) {
            Some(fixture) => format!("fixtures.jsonl:{}", fixture.line),
            None => format!("hidden.jsonl:{}", case.hidden[i - case.visible.len()].line),
        };
        let mut survivors: Vec<Survivor> = tested.iter().filter_map(survivor).collect();
        survivors.sort_by_key(|survivor| !matches!(survivor.finding, Finding::Wrong { .. }));
        let by_hidden: Vec<Change> =
            tested.iter().filter(|t| matches!(t.fate, Fate::KilledByHidden)).map(change).collect();
        let killed = tested.len() - survivors.len();
        CaseReport {
            case: &case.id,
            reference: &reference.file,
            mutants: tested.len(),
            unbuilt: measured.unbuilt,
            killed_by_visible: killed - by_hidden.len(),
            killed,
            visible_score: (killed - by_hidden.len()) as f64 / tested.len() as f64,
            score: killed as f64 / tested.len() as f64,
            rediscovered: tested
                .iter()
                .filter_map(|t| t.matches)
                .map(|known| known.name.as_str())
                .collect(),
            survivors,
            killed_by_hidden: by_hidden,
            kill_nothing_new: measured.idle.iter().map(place).collect(),
            duplicates: measured
                .duplicates
                .iter()
                .map(|(own, first)| (place(own), place(first)))
                .collect(),
            near_ties: measured.near_ties.iter().map(place).collect(),
            near_discontinuities: measured.discontinuous.iter().map(place).collect(),
            source: case,
        }
    }

    pub fn render(&self) -> String {
        let CaseReport { mutants, reference, unbuilt, .. } = self;
        let score = |label, killed, score: f64| {
            format!("  {label:<26}{:5.1}%  ({killed} killed)\n", 100.0 * score)
        };
        let mut page =
            format!(": {mutants} mutants of {reference}, and {unbuilt} more that do not build\n");
        page += &score("score, visible fixtures", self.killed_by_visible, self.visible_score);
        if !self.source.hidden.is_empty() {
            page += &score("score, with hidden ones", self.killed, self.score);
        }
        for Survivor { change, finding } in &self.survivors {
            let finding = match finding {
                Finding::Wrong { args, actual, expected } => {
                    let gives = if *actual == Value::Null {
                        "gives no value".to_owned()
                    } else {
                        format!("gives {actual}")
                    };
                    format!(
                        "WRONG: on {} it {gives}, not {expected}",
                        named(&self.source.contract.signature.args, args)
                    )
                }
                Finding::NotToldApart { inputs_tried, differs_on_unfair_inputs } => {
                    untold(*inputs_tried, *differs_on_unfair_inputs)
                }
            };
            page += &survivor(change, &finding);
        }
        page += "\n";
        let duplicates: Vec<String> = self.duplicates.iter().map(|(own, _)| own.clone()).collect();
        for (what, places) in [
            ("kill nothing new", &self.kill_nothing_new),
            ("are duplicates", &duplicates),
            ("are so near a rounding tie that correct code could fail them", &self.near_ties),
            ("lie on a discontinuity, where correct code could differ", &self.near_discontinuities),
        ] {
            page.extend(
                (!places.is_empty()).then(|| format!("  Fixtures that {what}: {}\n", runs(places))),
            );
        }
        if self.survivors.iter().any(|survivor| matches!(survivor.finding, Finding::Wrong { .. })) {
            page += &format!("  To close these holes, run `mutagrade harden {}`.\n", self.case);
        }
        paint(BOLD, self.case) + &text::inert(&page) + "\n"
    }
}

pub fn hardened(case: &Case, done: &Hardened) -> String {
    let visible =
        done.visible.as_ref().map(|all| format!("{} visible and ", all.len())).unwrap_or_default();
    let (hidden, file) = (text::count(done.hidden.len(), "hidden fixture"), &done.reference.file);
    let killed = done.mutants - done.survivors.len();
    let mut page = format!(
        ": drew {visible}{hidden}. The case kills {killed} of {} mutants of {file}.\n",
        done.mutants
    );
    let (unfair, silent): (Vec<_>, Vec<_>) =
        done.survivors.iter().partition(|(_, differs)| *differs);
    for (mutant, _) in unfair {
        let change = Change {
            operator: mutant.operator,
            line: mutant.line,
            diff: diff(done.reference, &mutant.code),
        };
        page += &survivor(&change, &untold(done.tried, true));
    }
    if !silent.is_empty() {
        let count = text::count(
            silent.len(),
            if silent.len() < done.survivors.len() { "more survivor" } else { "survivor" },
        );
        page += &format!(
            "  {count}: {}. `mutagrade mutate {}` shows each.\n",
            untold(done.tried, false),
            case.id
        );
    }
    paint(BOLD, &case.id) + &text::inert(&page)
}

fn untold(tried: usize, differs_unfairly: bool) -> String {
    let unfair =
        if differs_unfairly { ", except on some that correct code could fail too" } else { "" };
    format!("not told apart after {tried} inputs{unfair}")
}

fn survivor(change: &Change, finding: &str) -> String {
    let lines: String = change
        .diff
        .lines()
        .skip(2)
        .filter(|line| !line.starts_with("@@"))
        .map(|line| format!("    {line}\n"))
        .collect();
    format!("\n  Survivor at line {} ({}), {finding}\n{lines}", change.line, change.operator)
}

fn diff(reference: &Reference, mutant: &Code) -> String {
    let diff = similar::TextDiff::from_lines(reference.code.source(), mutant.source());
    diff.unified_diff().context_radius(0).header(&reference.file, "mutant").to_string()
}

/// Places such as `file:1`, `file:2` and `file:5`, as `file:1-2, 5`.
fn runs(places: &[String]) -> String {
    let split = |place: &'_ String| {
        place
            .split_once(':')
            .map(|(file, line)| (file.to_owned(), line.parse::<usize>().unwrap_or(0)))
    };
    let places: Vec<(String, usize)> = places.iter().filter_map(split).collect();
    let of_file = |in_file: &[(String, usize)]| {
        let run = |run: &[(String, usize)]| match run {
            [first, .., last] => format!("{}-{}", first.1, last.1),
            _ => run[0].1.to_string(),
        };
        format!(
            "{}:{}",
            in_file[0].0,
            in_file.chunk_by(|a, b| a.1 + 1 == b.1).map(run).collect::<Vec<_>>().join(", ")
        )
    };
    places.chunk_by(|a, b| a.0 == b.0).map(of_file).collect::<Vec<_>>().join("; ")
}
