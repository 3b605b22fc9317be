//! The table that `grade` prints: a row for each submitter and a column for each case.

use std::collections::BTreeMap;
use std::ops::Range;

use anstyle::Style;

use super::style::{self, BOLD, DIM, paint};
use crate::results::RunResults;
use crate::results::tally::{Cell, Row};
use crate::text;
use crate::verdict::Verdict;

const NAME_WIDTH: usize = 32;
/// The header comes again after this many rows, so that one is always on the screen.
const PAGE: usize = 40;
const PLAIN: Style = Style::new();
const MARKS: [(Verdict, char); 10] = [
    (Verdict::Pass, '.'),
    (Verdict::Wrong, 'W'),
    (Verdict::Crash, 'C'),
    (Verdict::Timeout, 'T'),
    (Verdict::Memory, 'M'),
    (Verdict::Forbidden, 'F'),
    (Verdict::CompileError, 'B'),
    (Verdict::Invalid, 'I'),
    (Verdict::Missing, '-'),
    (Verdict::Error, '!'),
];

/// The people of a run, and its cases.
struct Tally<'a> {
    rows: Vec<&'a Row>,
    cases: Vec<String>,
    seen: BTreeMap<Verdict, usize>,
}

/// Spells verdicts out if that fits in `columns`, and otherwise gives each one character.
pub fn render(run: &RunResults, columns: usize) -> String {
    let rows: Vec<&Row> = run.tally.rows.iter().filter(|row| !row.is_model).collect();
    if rows.is_empty() {
        return String::new();
    }
    // A case that nobody answered would only push the others off the screen.
    let answered =
        |column: &usize| rows.iter().any(|row| row.cells[*column].count(Verdict::Missing) == 0);
    let (shown, unanswered): (Vec<usize>, Vec<usize>) =
        (0..run.plan.cases.len()).partition(answered);
    let narrow = |row: &&Row| Row {
        cells: shown.iter().map(|&column| row.cells[column].clone()).collect(),
        ..(*row).clone()
    };
    let narrowed: Vec<Row> = rows.iter().map(narrow).collect();
    let tally = Tally {
        rows: narrowed.iter().collect(),
        cases: shown.iter().map(|&column| run.plan.cases[column].id.clone()).collect(),
        seen: crate::results::tally::total(rows.iter().flat_map(|row| &row.cells)),
    };
    let in_words = in_words(&tally);
    let fits = |line| style::width(&anstream::adapter::strip_str(line).to_string()) <= columns;
    let table = if in_words.lines().all(fits) || shown.is_empty() {
        in_words
    } else {
        in_marks(&tally, columns)
    };
    let each =
        tally.seen.iter().map(|(verdict, n)| paint(style::of(*verdict), &format!("{n} {verdict}")));
    let mut page = format!(
        "{table}\n{}: {}\n",
        text::count(rows.len(), "submitter"),
        each.collect::<Vec<_>>().join(", ")
    );
    if !unanswered.is_empty() {
        let ids = unanswered
            .iter()
            .map(|&column| run.plan.cases[column].id.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let line = format!(
            "Nobody answered {} (counted as missing; --case picks the rest): {ids}",
            text::count(unanswered.len(), "case")
        );
        page += &(text::inert_line(&text::shorten(&line, columns)) + "\n");
    }
    page
}

fn name(row: &Row) -> String {
    // The id tells two people of one name apart, so it is the name that is cut.
    let name = row.name.as_ref().map(|name| format!("{} ", text::shorten(name, NAME_WIDTH - 10)));
    format!(
        "{}{}{}",
        name.unwrap_or_default(),
        text::shorten(&row.submitter, NAME_WIDTH),
        if row.late { " (late)" } else { "" }
    )
}

fn passed<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    let add = |(passed, all), cell: &Cell| {
        (passed + cell.count(Verdict::Pass), all + cell.verdicts.values().sum::<usize>())
    };
    let (passed, all) = cells.fold((0, 0), add);
    format!("{passed}/{all}")
}

/// The verdict that stands for a cell: its commonest.
fn usual(cell: &Cell) -> Verdict {
    cell.verdicts.iter().max_by_key(|(_, count)| **count).map_or(Verdict::Missing, |(v, _)| *v)
}

fn in_words(tally: &Tally) -> String {
    let word = |cell: &Cell| {
        let (verdict, (good, all)) = (usual(cell), cell.fixtures);
        let word = match cell.verdicts.values().sum::<usize>() {
            0 => "-".to_owned(),
            1 if verdict != Verdict::Pass && verdict.was_run() => {
                format!("{verdict} {good}/{all}")
            }
            1 => verdict.to_string(),
            _ => format!("{} pass", passed([cell].into_iter())),
        };
        (style::of(verdict), word)
    };
    let titles =
        ["submitter"].into_iter().chain(tally.cases.iter().map(String::as_str)).chain(["passed"]);
    let header: Vec<_> = titles.map(|title| (BOLD, title.to_owned())).collect();
    let mut lines = Vec::new();
    for page in tally.rows.chunks(PAGE) {
        lines.extend((!lines.is_empty()).then(Vec::new));
        lines.push(header.clone());
        lines.extend(page.iter().map(|row| {
            let cells = [(PLAIN, name(row))].into_iter().chain(row.cells.iter().map(word));
            cells.chain([(PLAIN, passed(row.cells.iter()))]).collect()
        }));
    }
    let totals = (0..tally.cases.len())
        .map(|column| passed(tally.rows.iter().map(|row| &row.cells[column])));
    lines.push(["passed".to_owned()].into_iter().chain(totals).map(|total| (DIM, total)).collect());
    style::grid(&lines)
}

fn in_marks(tally: &Tally, columns: usize) -> String {
    const GROUP: usize = 5;
    let names = tally.rows.iter().map(|row| style::width(&name(row))).max().unwrap_or(0).max(9);
    let across = (columns.saturating_sub(names + 12) / (GROUP + 1)).max(2) * GROUP;
    let mark = |cell: &Cell| {
        let mark = MARKS
            .iter()
            .find(|(verdict, _)| *verdict == usual(cell))
            .map_or('?', |(_, mark)| *mark);
        paint(style::of(usual(cell)), &mark.to_string())
    };
    let block = |cases: Range<usize>, page: &[&Row]| {
        let numbers: String =
            cases.clone().step_by(GROUP).map(|first| format!("{:<6}", first + 1)).collect();
        let mut block = paint(
            BOLD,
            &format!("{}  passed   {}", style::pad("submitter", names), numbers.trim_end()),
        );
        for row in page {
            let groups = row.cells[cases.clone()]
                .chunks(GROUP)
                .map(|group| group.iter().map(mark).collect());
            let marks = groups.collect::<Vec<String>>().join(" ");
            block += &format!(
                "\n{}  {:<8} {marks}",
                style::pad(&name(row), names),
                passed(row.cells.iter())
            );
        }
        block + "\n\n"
    };
    let mut table = String::new();
    for first in (0..tally.cases.len()).step_by(across) {
        let cases = first..tally.cases.len().min(first + across);
        table.extend(tally.rows.chunks(PAGE).map(|page| block(cases.clone(), page)));
    }
    let key = MARKS.iter().filter(|(verdict, _)| tally.seen.contains_key(verdict));
    let key = key.map(|(verdict, mark)| {
        format!("{} {verdict}", paint(style::of(*verdict), &mark.to_string()))
    });
    table + &key.collect::<Vec<_>>().join("   ") + "\n\n" + &case_numbers(tally, columns)
}

/// Which case each column is, and how many passed it.
fn case_numbers(tally: &Tally, columns: usize) -> String {
    let entry = |(column, case): (usize, &String)| {
        let passed = passed(tally.rows.iter().map(|row| &row.cells[column]));
        (PLAIN, format!("{:>3} {case} ({passed})", column + 1))
    };
    let entries: Vec<_> = tally.cases.iter().enumerate().map(entry).collect();
    let widest = entries.iter().map(|(_, entry)| style::width(entry) + 2).max().unwrap_or(1);
    style::grid(&entries.chunks((columns / widest).max(1)).map(<[_]>::to_vec).collect::<Vec<_>>())
}
