//! `mutagrade derive`: writes a new suite, whose cases each have a new bug in a known-good reference.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::options::{self, Global};
use super::{setup, terminal};
use crate::code::Language;
use crate::error::{Error, Exit};
use crate::mutation::{self, DeriveOptions};
use crate::suite::derived::{self, Siblings};
use crate::suite::{Case, FixturePolicy};
use crate::text;

/// Write a new suite of repair tasks, by putting new bugs into each case's known-good code
#[derive(clap::Args)]
pub struct Args {
    /// The folder for the new suite, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The cases to derive from [default: all that have known-good code]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// How many new cases to make from each one
    #[arg(long, value_name = "N", default_value = "10")]
    count: NonZeroUsize,
    /// Make other bugs. The same seed gives the same suite
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Work from the reference in this language [default: Rust, else Python, else C]
    #[arg(long, value_parser = options::language)]
    language: Option<Language>,
    /// How many mistakes each new case has
    #[arg(long, value_name = "K", default_value = "1")]
    edits: NonZeroUsize,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Required, &args.cases)?;
    let mut cases = suite.select(&args.cases)?;
    derived::check_folder(&args.folder, &suite)?;
    if args.cases.is_empty() {
        leave_out_those_with_no_reference(&mut cases, args.language);
    }
    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify(&engine, &cases);

    let options = DeriveOptions {
        count: args.count.get(),
        edits: args.edits.get(),
        seed: args.seed,
        language: args.language,
    };
    let progress = terminal::progress("deriving", cases.len());
    // A fault of one case does not stop the others. A failure of the machine does, since the suite
    // would not be the one that the seed stands for.
    let results = engine.map(&verified, |verification| {
        let result = mutation::derive(&engine, verification, options);
        progress.inc(1);
        match result {
            Err(Error::Machine(cause)) => Err(cause),
            other => Ok(other),
        }
    })?;
    drop(progress);
    let mut all = Vec::new();
    let mut problems = Vec::new();
    for result in results {
        match result {
            Ok(siblings) => all.push(siblings),
            Err(problem) => problems.push(problem),
        }
    }
    warn_of_shortfalls(&all, options);
    let exit = terminal::report_problems(&problems);

    all.retain(|siblings| !siblings.bugs.is_empty());
    if all.is_empty() {
        return Err(Error::Input("no case yields a bug, so nothing was written".to_owned()));
    }
    derived::write(&args.folder, &suite, &all)?;
    terminal::print_line(&format!(
        "Derived {} from {}, in {}",
        text::count(all.iter().map(|siblings| siblings.bugs.len()).sum(), "case"),
        all.len(),
        args.folder.display()
    ))?;
    Ok(exit)
}

/// Drops each case that has no known-good code, or none in `language` if that is given, and says so.
fn leave_out_those_with_no_reference(cases: &mut Vec<&Case>, language: Option<Language>) {
    let mut left_out = Vec::new();
    cases.retain(|case| {
        let has_one = case.references.iter().any(|reference| {
            reference.role.is_known_good()
                && language.is_none_or(|it| it == reference.code.language)
        });
        if !has_one {
            left_out.push(case.id.as_str());
        }
        has_one
    });
    if !left_out.is_empty() {
        terminal::warn(&format!(
            "left out {} with no fixed.{}: {}",
            text::count(left_out.len(), "case"),
            language.map_or("*", Language::extension),
            text::shorten(&left_out.join(", "), 200)
        ));
    }
}

fn warn_of_shortfalls(all: &[Siblings], options: DeriveOptions) {
    let mut is_any_short = false;
    for Siblings { parent, bugs, .. } in all {
        if bugs.len() < options.count {
            is_any_short = true;
            let asked = text::count(options.count, "bug");
            terminal::warn(&format!("{} yields only {} of {asked}", parent.id, bugs.len()));
        }
    }
    if is_any_short {
        terminal::note(
            "each bug must fail the visible fixtures in a way of its own. More visible fixtures, a \
             longer reference or another --edits may yield more",
        );
    }
}
