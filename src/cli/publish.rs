//! What `grade` and `merge` share: claiming the output folder, writing a run to it, and printing it.

use std::path::Path;

use super::{adjust, terminal};
use crate::course::gradebook::Gradebook;
use crate::error::Error;
use crate::intake::Shard;
use crate::report::{self, ranking, table};
use crate::results::{FinishedRun, Folder, RunResults};
use crate::text;

/// At most this many of the things that need a person are printed. `summary.json` has them all.
const ATTENTION_SHOWN: usize = 15;

/// Takes the output folder for this run, and says so if it must first wait for another run.
pub fn claim(out: &Path) -> Result<Folder, Error> {
    Folder::claim(out, || {
        terminal::note(&format!("waiting for another run to finish with {}", out.display()));
    })
}

/// Writes the run's reports to the folder, with the gradebook if one was filled in, and prints the
/// run. Even if that fails, it says where the user's own files now are.
pub fn write_and_print(
    run: &FinishedRun,
    gradebook: Option<&Gradebook>,
    folder: &mut Folder,
) -> Result<(), Error> {
    let written = report::publish(run, gradebook, folder);
    let printed = written.and_then(|()| print_run(&run.results, folder.path()));
    for note in folder.notes() {
        terminal::note(&text::inert_line(note));
    }
    printed
}

/// Says how many of the grader's errors, which the caller has just reported, changed no verdict.
pub fn note_kept_verdicts(run: &FinishedRun) {
    if run.kept_verdicts > 0 {
        terminal::note(&format!(
            "for {} of them, the earlier verdict on the same code is kept",
            run.kept_verdicts
        ));
    }
}

fn print_run(run: &RunResults, out: &Path) -> Result<(), Error> {
    terminal::print(&(table::render(run, terminal::columns()) + &ranking::render(run)))?;
    adjust::show(run)?;
    print_attention(run)?;
    let last_line = match run.plan.shard {
        Some(Shard { number, of }) => format!("Shard {number}/{of} is in {}", out.display()),
        None => format!("The results are in {}; start with report.html", out.display()),
    };
    terminal::print_line(&last_line)
}

/// Prints what needs a person, except what goes to standard error: the unreadable inputs, and the
/// mistakes that nobody makes.
fn print_attention(run: &RunResults) -> Result<(), Error> {
    let mut attention = run.attention();
    attention.retain(|item| !run.plan.unreadable.iter().any(|why| *why == item.why));
    let warned_of = run.mistakes_nobody_makes();
    attention.retain(|item| !warned_of.iter().any(|warning| warning.why == item.why));
    if attention.is_empty() {
        return Ok(());
    }
    terminal::print_line(&format!("Needs a person ({}):", attention.len()))?;
    for item in attention.iter().take(ATTENTION_SHOWN) {
        let line = format!("  {} {}: {}", item.submitter, text::shorten(item.about, 80), item.why);
        terminal::print_line(&text::inert_line(&line))?;
    }
    Ok(())
}
