//! `mutagrade harden`: draws fixtures for each case, and writes them into the suite.

use std::collections::HashMap;
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::{Code, Language};
use crate::course::platforms;
use crate::engine::{self, Engine};
use crate::error::{Error, Exit};
use crate::intake::{SelectedCases, Shard};
use crate::model::inputs::RunInputs;
use crate::mutation::{self, HardenOptions, Hardened, Progress};
use crate::suite::{self, Case, FixturePolicy, Suite, layout};
use crate::{report, text};

/// Draw hidden fixtures from the reference, and visible ones for a case that has none
#[derive(clap::Args)]
pub struct Args {
    /// The cases to harden [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Draw another set. The same seed gives the same file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Work from the reference in this language [default: Rust, else Python, else C]
    #[arg(long, value_parser = options::language)]
    language: Option<Language>,
    /// Draw the visible fixtures again too. Those that a person wrote are kept
    #[arg(long)]
    visible: bool,
    /// Also use real submissions, read as `grade` reads them. May be repeated
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Redrawn, &args.cases)?;
    let cases = suite.select(&args.cases)?;
    let submissions =
        read_submissions(&args.against, SelectedCases { suite: &suite, cases: &cases })?;
    let engine = setup::engine(
        &suite,
        engine::Options { secrets: args.against.clone(), ..global.options() },
    )?;
    let bar = terminal::progress("hardening", cases.len());
    // Each case is written as soon as it is done. A problem with one does not stop the others.
    let mut problems = Vec::new();
    engine.each(
        &cases,
        |&case| {
            let options = HardenOptions {
                language: args.language,
                seed: args.seed,
                redraw_visible: args.visible,
                against: submissions
                    .as_ref()
                    .map(|all| all.get(&case.id).map_or(&[][..], Vec::as_slice)),
                on_progress: &|progress| show_progress(&bar, case, &progress),
            };
            let hardened = harden_and_write(&engine, &suite, case, options);
            bar.inc(1);
            (case, hardened)
        },
        |(case, hardened)| {
            if let Err(problem) = hardened.and_then(|it| bar.suspend(|| print_report(case, &it))) {
                problems.push(problem);
            }
        },
    );
    drop(bar);
    Ok(terminal::report_problems(&problems))
}

/// The code that was handed in for each case, by its id, if the user gave any path.
fn read_submissions(
    paths: &[PathBuf],
    wanted: SelectedCases,
) -> Result<Option<HashMap<String, Vec<Code>>>, Error> {
    if paths.is_empty() {
        return Ok(None);
    }
    let results = wanted.suite.root.join(layout::RESULTS);
    let mut inputs = RunInputs::survey(paths, wanted, &platforms::downloads(), &results);
    for warning in &inputs.warnings {
        terminal::warn(warning);
    }
    // Fixtures that were drawn without some of the evidence would replace the ones that are there.
    if !inputs.problems.is_empty() {
        return Err(inputs.problems.remove(0));
    }
    let mut by_case: HashMap<String, Vec<Code>> = HashMap::new();
    for submission in inputs.submissions(Shard::WHOLE) {
        by_case.entry(submission.case.clone()).or_default().extend(submission.code().cloned());
    }
    Ok(Some(by_case))
}

/// Shows a stage beside the bar. Where there is no terminal for a bar, a notable stage gets a line.
fn show_progress(bar: &ProgressBar, case: &Case, progress: &Progress) {
    let words = text::inert_line(&format!("{}: {}", case.id, progress.stage));
    if !bar.is_hidden() {
        bar.set_message(words);
    } else if progress.is_notable {
        terminal::note(&words);
    }
}

/// Draws a case's fixtures, and puts them in the place of those that were generated before.
fn harden_and_write<'a>(
    engine: &'a Engine,
    suite: &Suite,
    case: &'a Case,
    options: HardenOptions,
) -> Result<Hardened<'a>, Error> {
    let hardened = mutation::harden(engine, case, options)?;
    if let Some(visible) = &hardened.visible {
        suite::derived::unshare(suite, case, layout::VISIBLE_FILE)?;
        suite::replace_generated(&suite.root.join(layout::visible_fixtures(&case.id)), visible)?;
    }
    suite::derived::unshare(suite, case, layout::HIDDEN_FILE)?;
    let hidden_file = suite.root.join(layout::hidden_fixtures(&case.id));
    suite::replace_generated(&hidden_file, &hardened.hidden)?;
    Ok(hardened)
}

fn print_report(case: &Case, hardened: &Hardened) -> Result<(), Error> {
    for passing in &hardened.passing_known_bad {
        terminal::warn(&format!(
            "{}: no fair input tells it from the reference, so the case is unsound. \
             Widen the ranges, or name it fixed-<name> if it is correct",
            layout::reference(&case.id, &passing.file)
        ));
    }
    for warning in &hardened.warnings {
        terminal::warn(warning);
    }
    for name in &hardened.assumptions.drawn_with_repeats {
        terminal::warn(&format!(
            "{}: no written fixture has a repeated item in `{name}`, and the drawn ones do. If the \
             statement rules out repeats and ties, add `unique = true` to `{name}`",
            case.id
        ));
    }
    terminal::print(&report::harden::render(case, hardened))
}
