//! `report.html`: one file that works offline.
//!
//! The headlines are written as HTML. The students' table, code and diffs are made on demand by
//! `report.js`, from [`data`]. Every list has a cap, and the page says when it has reached one.

mod cohort;
mod data;
mod mistakes;
mod models;

use std::io::{self, Write};

use askama::Template;
use sha2::{Digest, Sha256};

use self::cohort::Cohort;
use self::data::{Answer, Data};
use self::models::Models;
use crate::results::{Attention, RunResults};
use crate::text::{self, number};
use crate::verdict::Verdict;

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");

const ATTENTION_SHOWN: usize = 300;
const LINE_SHOWN: usize = 200;

#[derive(Template)]
#[template(path = "report.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    run: &'a RunResults,
    glance: Option<Glance>,
    attention: Capped<Concern>,
    models: Models,
    cohorts: Vec<Cohort<'a>>,
    students: Capped<()>,
    is_short_of_room: bool,
    /// JSON that is safe inside a `script` element.
    data: String,
}

pub fn write(run: &RunResults, to: &mut dyn Write) -> io::Result<()> {
    let mut cohorts = [Cohort::of(run, false), Cohort::of(run, true)];
    let mut data = Data::new(run, &cohorts[0]);
    for record in run.records() {
        let (record, detail) = record?;
        let Some(place) = run.tally.place_of(&record.submitter) else { continue };
        let cohort = &mut cohorts[usize::from(run.tally.rows[place].is_model)];
        let Some(case) = cohort.case_of(&record) else { continue };
        let mistake = case.census.add(&record, detail);
        if data.wants(place) {
            data.add(place, case.column, mistake, &Answer::of(&record, detail));
        }
    }
    data.make_room_for_examples();
    for case in cohorts.iter_mut().flat_map(|cohort| &mut cohort.cases.shown) {
        case.mistakes = std::mem::take(&mut case.census).into_mistakes(case.column, &mut data);
    }
    let page = Page {
        run,
        glance: Glance::of(run),
        attention: Capped::of(run.attention(), ATTENTION_SHOWN, |item| Concern::of(&item, run)),
        models: Models::ranked(run),
        students: data.students(cohorts[0].submitters),
        is_short_of_room: data.is_short_of_room(),
        data: data.to_json()?,
        cohorts: cohorts.into_iter().filter(|cohort| cohort.submitters > 0).collect(),
    };
    page.write_into(to)
}

/// The first few of a list, and the length of all of it.
struct Capped<T> {
    shown: Vec<T>,
    of: usize,
}

impl<T> Capped<T> {
    fn of<U>(all: impl IntoIterator<Item = U>, cap: usize, show: impl FnMut(U) -> T) -> Capped<T> {
        let mut all = all.into_iter();
        let shown: Vec<T> = all.by_ref().take(cap).map(show).collect();
        Capped { of: shown.len() + all.count(), shown }
    }

    fn is_cut(&self) -> bool {
        self.shown.len() < self.of
    }
}

/// The students' totals. One that is not known, for the grader's error, is left out.
struct Glance {
    students: usize,
    mean: String,
    median: String,
    full_marks: usize,
    late: usize,
}

impl Glance {
    fn of(run: &RunResults) -> Option<Glance> {
        let students = || run.tally.rows.iter().filter(|row| !row.is_model);
        students().next()?;
        let mut totals: Vec<f64> =
            students().filter_map(|row| row.points(&run.plan.cases)).collect();
        totals.sort_by(f64::total_cmp);
        let (known, most) = (totals.len(), run.plan.max_points());
        let mean = |totals: &[f64]| match totals.len() {
            0 => "–".to_owned(),
            n => number((totals.iter().sum::<f64>() / n as f64 * 100.0).round() / 100.0),
        };
        Some(Glance {
            students: students().count(),
            mean: mean(&totals),
            median: mean(&totals[known.saturating_sub(1) / 2..known.min(known / 2 + 1)]),
            full_marks: totals.iter().filter(|&&total| total >= most).count(),
            late: students().filter(|row| row.late).count(),
        })
    }
}

/// Something that needs a person.
struct Concern {
    who: String,
    about: String,
    why: String,
}

impl Concern {
    fn of(item: &Attention, run: &RunResults) -> Concern {
        let row = run.tally.place_of(item.submitter).map(|place| &run.tally.rows[place]);
        Concern {
            who: line(&row.map_or(item.submitter.to_owned(), |row| row.label())),
            about: line(item.about),
            why: prose(item.why),
        }
    }
}

/// A name from outside, short and on one line. Markup is escaped later, by whatever embeds it.
fn line(name: &str) -> String {
    spell_separators(&text::inert_line(&text::shorten(name, LINE_SHOWN)))
}

fn prose(words: &str) -> String {
    spell_separators(&text::inert(&text::shorten(words, 4 * LINE_SHOWN)))
}

fn spell_separators(text: &str) -> String {
    text.replace('\u{2028}', "\\u{2028}").replace('\u{2029}', "\\u{2029}")
}

/// A sign for each verdict, so that its colour is never all that tells it.
fn sign(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✓",
        Verdict::Wrong => "✗",
        Verdict::Crash => "!",
        Verdict::Timeout => "T",
        Verdict::Memory => "M",
        Verdict::Forbidden => "F",
        Verdict::CompileError => "C",
        Verdict::Invalid => "?",
        Verdict::Missing => "–",
        Verdict::Error => "E",
    }
}

/// How a Content-Security-Policy names the one script or style that it allows.
fn policy_hash(source: &str) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let hash = Sha256::digest(source);
    let byte = |at: usize| usize::from(hash.get(at).copied().unwrap_or(0));
    let digit =
        |bit: usize| DIGITS[(byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (10 - bit % 8) & 63];
    let base64: String = (0..256).step_by(6).map(|bit| char::from(digit(bit))).collect();
    format!("'sha256-{base64}='")
}

#[cfg(test)]
mod tests;
