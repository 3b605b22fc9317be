//! `mutagrade harden`: draws fixtures for each case, and writes them into the suite.

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::engine::Engine;
use crate::error::{Error, Exit};
use crate::mutation::{self, HardenOptions, Hardened};
use crate::report;
use crate::suite::{self, Case, FixturePolicy, Suite, layout};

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
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Redrawn)?;
    let cases = suite.select(&args.cases)?;
    let engine = setup::engine(&suite, global.options())?;
    let options =
        HardenOptions { language: args.language, seed: args.seed, redraw_visible: args.visible };
    let progress = terminal::progress("hardening", cases.len());
    // A problem with one case does not stop the others.
    let mut problems = Vec::new();
    for case in progress.wrap_iter(cases.into_iter()) {
        let result = harden_and_write(&engine, &suite, case, options)
            .and_then(|hardened| progress.suspend(|| print_report(case, &hardened)));
        if let Err(problem) = result {
            problems.push(problem);
        }
    }
    Ok(terminal::report_problems(&problems))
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
        suite::replace_generated(&suite.root.join(layout::visible_fixtures(&case.id)), visible)?;
    }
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
    terminal::print(&report::harden::render(case, hardened))
}
