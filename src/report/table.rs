//! The table that `grade` prints: a row for each person and a column for each case.
//!
//! Verdicts are spelled out if that fits the terminal. Otherwise each is a mark of one character.

use super::style::{self, BOLD, DIM, PLAIN, StyledText, paint, styled};
use crate::results::cohort::Cohort;
use crate::results::tally::{CaseTally, SubmitterTally};
use crate::results::{CaseInfo, RunResults, VerdictCounts};
use crate::text;
use crate::verdict::Verdict;

const NAME_WIDTH: usize = 32;
/// The header comes again after this many rows, so that one is always on the screen.
const ROWS_PER_HEADER: usize = 40;
/// Marks come in groups of this many, with a space between two groups.
const MARKS_PER_GROUP: usize = 5;
/// The columns that a line of marks keeps for the points, with the spaces before and after them.
const POINTS_WIDTH: usize = 18;
/// The most cases that the table names in a `--case` option.
const IDS_SUGGESTED: usize = 10;

/// The people of a run, and the cases that are shown.
struct ClassTable<'a> {
    people: Vec<&'a SubmitterTally>,
    /// All of the plan's cases.
    cases: &'a [CaseInfo],
    /// The places in `cases` of those that are shown.
    shown: Vec<usize>,
    /// The people's verdicts for the cases that are shown.
    verdicts: VerdictCounts,
}

/// The table for a terminal of this width, with the totals under it. It is empty if the run has no
/// people.
pub fn render(run: &RunResults, width: usize) -> String {
    let class = Cohort::people(&run.tally);
    if class.members.is_empty() {
        return String::new();
    }
    let cases = &run.plan.cases;
    let columns: Vec<usize> = (0..cases.len()).collect();
    // A case that nobody answered would only push the others off the screen.
    let (unanswered, shown): (Vec<usize>, Vec<usize>) =
        columns.into_iter().partition(|&column| is_missing_for_all(&class.members, column));
    let verdicts = class.verdicts(&shown);
    let table = ClassTable { people: class.members, cases, shown, verdicts };

    let mut page = table.in_words();
    if !fits(&page, width) && !table.shown.is_empty() {
        page = table.in_marks(width);
    }
    page += &format!("\n{}\n", table.totals_line());
    if !unanswered.is_empty() {
        page += &table.unanswered_lines(&unanswered);
    }
    page
}

fn is_missing_for_all(people: &[&SubmitterTally], column: usize) -> bool {
    people.iter().all(|person| person.cells[column].verdicts.count(Verdict::Missing) > 0)
}

/// Whether every line of styled text fits in this many columns.
fn fits(page: &str, width: usize) -> bool {
    page.lines().all(|line| style::width(&anstream::adapter::strip_str(line).to_string()) <= width)
}

impl ClassTable<'_> {
    /// A line such as "3 submitters: 4 pass, 2 wrong".
    fn totals_line(&self) -> String {
        let mut counts = Vec::new();
        for (verdict, count) in self.verdicts.iter() {
            counts.push(paint(style::of(verdict), &format!("{count} {verdict}")));
        }
        let submitters = text::count(self.people.len(), "submitter");
        if counts.is_empty() {
            return submitters;
        }
        format!("{submitters}: {}", counts.join(", "))
    }

    /// Says what the cases that nobody answered do to the points, and how to leave them out.
    fn unanswered_lines(&self, unanswered: &[usize]) -> String {
        let worth: f64 = unanswered.iter().map(|&column| self.cases[column].weight).sum();
        let mut lines = format!(
            "Nobody answered {} of the {}, so {} of the points are earned by no one.\n",
            unanswered.len(),
            text::count(self.cases.len(), "case"),
            text::number(worth)
        );
        if (1..=IDS_SUGGESTED).contains(&self.shown.len()) {
            let ids: Vec<&str> = self.shown.iter().map(|&at| self.cases[at].id.as_str()).collect();
            lines += &format!("To grade only the rest, add\n  --case {}\n", ids.join(","));
        } else if !self.shown.is_empty() {
            lines += "To grade only the rest, name them with --case.\n";
        }
        lines
    }

    /// One person's points, as `grades.csv` has them, and the most that there are: "3.5 of 4".
    fn points_of(&self, person: &SubmitterTally) -> String {
        let points = person.points(self.cases).map_or("?".to_owned(), text::number);
        let most: f64 = self.cases.iter().map(|case| case.weight).sum();
        format!("{points} of {}", text::number(most))
    }

    /// How many of the records for one case passed, as in "3/4".
    fn passed_in(&self, column: usize) -> String {
        passed(&VerdictCounts::sum(self.people.iter().map(|person| &person.cells[column].verdicts)))
    }

    /// The table with each verdict spelled out.
    fn in_words(&self) -> String {
        let mut header = vec![styled(BOLD, "submitter")];
        let mut footer = vec![styled(DIM, "passed")];
        for &column in &self.shown {
            header.push(styled(BOLD, &self.cases[column].id));
            footer.push(styled(DIM, self.passed_in(column)));
        }
        header.push(styled(BOLD, "points"));

        let mut rows = Vec::new();
        for people in self.people.chunks(ROWS_PER_HEADER) {
            if !rows.is_empty() {
                rows.push(Vec::new());
            }
            rows.push(header.clone());
            rows.extend(people.iter().map(|person| self.row_in_words(person)));
        }
        rows.push(footer);
        style::align(&rows)
    }

    fn row_in_words(&self, person: &SubmitterTally) -> Vec<StyledText> {
        let mut row = vec![styled(PLAIN, name(person))];
        row.extend(self.shown.iter().map(|&column| cell_in_words(&person.cells[column])));
        row.push(styled(PLAIN, self.points_of(person)));
        row
    }

    /// The table with a mark for each verdict, and then the keys to the marks and to the columns.
    /// Cases that do not fit side by side go in further blocks.
    fn in_marks(&self, width: usize) -> String {
        let widest_name = self.people.iter().map(|person| style::width(&name(person))).max();
        let name_width = widest_name.unwrap_or(0).max("submitter".len());
        let groups_across = width.saturating_sub(name_width + POINTS_WIDTH) / (MARKS_PER_GROUP + 1);
        let cases_across = groups_across.max(2) * MARKS_PER_GROUP;

        let mut page = String::new();
        for (block, columns) in self.shown.chunks(cases_across).enumerate() {
            for people in self.people.chunks(ROWS_PER_HEADER) {
                page += &marks_header(block * cases_across + 1, columns.len(), name_width);
                for person in people {
                    page += &self.row_in_marks(person, columns, name_width);
                }
                page.push('\n');
            }
        }
        format!("{page}{}\n\n{}", self.key_to_marks(), self.key_to_columns(width))
    }

    fn row_in_marks(
        &self,
        person: &SubmitterTally,
        columns: &[usize],
        name_width: usize,
    ) -> String {
        let mut groups: Vec<String> = Vec::new();
        for group in columns.chunks(MARKS_PER_GROUP) {
            let verdicts = group.iter().map(|&column| person.cells[column].verdicts.commonest());
            groups.push(verdicts.map(mark).collect());
        }
        let name = style::pad(&name(person), name_width);
        let points = style::pad(&format!("  {} ", self.points_of(person)), POINTS_WIDTH);
        format!("{name}{points}{}\n", groups.join(" "))
    }

    fn key_to_marks(&self) -> String {
        let entries =
            self.verdicts.iter().map(|(verdict, _)| format!("{} {verdict}", mark(verdict)));
        entries.collect::<Vec<_>>().join("   ")
    }

    /// Which case each column's number stands for, and how many passed it.
    fn key_to_columns(&self, width: usize) -> String {
        let mut entries = Vec::new();
        let mut widest = 1;
        for (place, &column) in self.shown.iter().enumerate() {
            let id = &self.cases[column].id;
            let entry = format!("{:>3} {id} ({})", place + 1, self.passed_in(column));
            widest = widest.max(style::width(&entry) + 2);
            entries.push(styled(PLAIN, entry));
        }
        let across = (width / widest).max(1);
        style::align(&entries.chunks(across).map(<[_]>::to_vec).collect::<Vec<_>>())
    }
}

/// The line above a block of marks. It numbers the first case of each group, from `first_number`.
fn marks_header(first_number: usize, case_count: usize, name_width: usize) -> String {
    let mut numbers = String::new();
    for number in (first_number..first_number + case_count).step_by(MARKS_PER_GROUP) {
        numbers += &style::pad(&number.to_string(), MARKS_PER_GROUP + 1);
    }
    let submitter = style::pad("submitter", name_width);
    let points = style::pad("  points", POINTS_WIDTH);
    paint(BOLD, &format!("{submitter}{points}{}", numbers.trim_end())) + "\n"
}

/// A person's name and id. The id tells two people of one name apart, so the name is cut shorter.
fn name(person: &SubmitterTally) -> String {
    let id = text::shorten(&person.submitter, NAME_WIDTH);
    let late = if person.late { " (late)" } else { "" };
    match &person.name {
        Some(name) => format!("{} {id}{late}", text::shorten(name, NAME_WIDTH - 10)),
        None => format!("{id}{late}"),
    }
}

fn passed(verdicts: &VerdictCounts) -> String {
    format!("{}/{}", verdicts.count(Verdict::Pass), verdicts.total())
}

fn cell_in_words(cell: &CaseTally) -> StyledText {
    let verdict = cell.verdicts.commonest();
    let words = match cell.verdicts.total() {
        0 => "-".to_owned(),
        1 if verdict != Verdict::Pass && verdict.was_run() => {
            format!("{verdict} {}", cell.fixtures)
        }
        1 => verdict.to_string(),
        _ => format!("{} pass", passed(&cell.verdicts)),
    };
    styled(style::of(verdict), words)
}

/// The one character that stands for a verdict, in the verdict's colour.
fn mark(verdict: Verdict) -> String {
    let mark = match verdict {
        Verdict::Pass => ".",
        Verdict::Wrong => "W",
        Verdict::Crash => "C",
        Verdict::Timeout => "T",
        Verdict::Memory => "M",
        Verdict::Forbidden => "F",
        Verdict::CompileError => "B",
        Verdict::Invalid => "I",
        Verdict::Missing => "-",
        Verdict::Error => "!",
    };
    paint(style::of(verdict), mark)
}
