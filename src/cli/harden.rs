use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::suite::{self, Case, FixturePolicy};
use crate::{mutation, report};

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
    let progress = terminal::progress("hardening", cases.len());
    let harden = |case: &Case| {
        let done = mutation::harden(&engine, case, args.language, args.seed, args.visible)?;
        let folder = suite.root.join("contracts").join(&case.id);
        if let Some(visible) = &done.visible {
            suite::replace_generated(&folder.join("fixtures.jsonl"), visible)?;
        }
        suite::replace_generated(&folder.join("hidden.jsonl"), &done.hidden)?;
        progress.suspend(|| {
            for passing in &done.passing_known_bad {
                terminal::warn(&format!(
                    "reference/{}/{}: no fair input tells it from the reference, so the case is unsound. \
                     Widen the ranges, or name it fixed-<name> if it is correct",
                    case.id, passing.file
                ));
            }
            terminal::print(&report::mutate::hardened(case, &done))
        })
    };
    let problems: Vec<Error> =
        progress.wrap_iter(cases.into_iter()).filter_map(|case| harden(case).err()).collect();
    Ok(terminal::report_problems(&problems))
}
