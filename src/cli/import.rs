//! `mutagrade import`: adds the records of another collection to the suite.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::import::{self, CaseDraft, Imported, Importer, Placement, SourceRecord};
use crate::suite::{Suite, layout};
use crate::{engine, files, text};

/// Add a public benchmark's tasks, or Failure Map records, to the suite as cases
#[derive(clap::Args)]
pub struct Args {
    /// HumanEval, HumanEval+, MBPP+ or HumanEvalPack; Failure Map records or pages; or a folder of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// Imports every record that can be imported, and then reports those that cannot.
pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let mut drafts = Vec::new();
    let mut tasks = Vec::new();
    let mut refusals = Vec::new();
    for record in args.files.iter().flat_map(|path| import::read(path)) {
        match record {
            Ok(SourceRecord::Draft(draft)) => drafts.push(*draft),
            Ok(SourceRecord::Task(task)) => tasks.push(*task),
            Err(refusal) => refusals.push(refusal),
        }
    }
    if drafts.is_empty() && tasks.is_empty() && !refusals.is_empty() {
        return Ok(terminal::report_problems(&refusals));
    }
    drafts.sort_by_cached_key(CaseDraft::rank);
    if !tasks.is_empty() && Suite::locate(global.suite.as_deref()).is_err() {
        start_suite(global)?;
    }
    let suite = global.suite_without_fixtures()?;

    // The records hold the answers, so the code that is replayed must not read them.
    let engine = setup::engine(&suite, engine::Options { secrets: args.files, ..global.options() });
    let mut importer = Importer::new(&suite, engine.as_ref());
    let progress = terminal::progress("importing", drafts.len() + tasks.len());
    for draft in drafts {
        refusals.extend(show(importer.add_draft(draft), &progress).err());
    }
    let added = importer.add_tasks(tasks, |imported| {
        refusals.extend(show(imported, &progress).err());
    });
    refusals.extend(added.err());
    drop(progress);
    Ok(terminal::report_problems(&refusals))
}

/// Makes an empty suite in the folder of `--suite`, or else in the working directory.
fn start_suite(global: &Global) -> Result<(), Error> {
    let root = global.suite.clone().unwrap_or(".".into());
    files::write_new(&root, &[(layout::CONFIG, "format = 1\n")])?;
    let config = root.join(layout::CONFIG);
    terminal::note(&format!("there was no suite, so {} starts one", config.display()));
    Ok(())
}

/// Says what became of a record. A refusal is given back, to be shown after all the others.
fn show(imported: Imported, progress: &ProgressBar) -> Result<(), Error> {
    let Imported { id, origin, placement, warnings } = imported;
    progress.inc(1);
    progress.suspend(|| {
        if let Ok(placement) = &placement {
            terminal::print_line(&format!("{id}: {}", text::inert_line(&describe(placement))))?;
        }
        for warning in &warnings {
            terminal::warn(&format!("{origin}: {id}: {warning}"));
        }
        placement.map(drop)
    })
}

/// What became of a record, in the words that follow its id.
fn describe(placement: &Placement) -> String {
    match placement {
        Placement::New(case) => format!("imported as the case {case}"),
        Placement::Joined(case) => format!("added as an alias of its family's case, {case}"),
        Placement::Present(case) => format!("already in the suite as {case}; nothing changed"),
        Placement::Edited(case) => format!(
            "already has the case {case}, which was edited; nothing changed. Its `aliases` can be \
             added to by hand"
        ),
    }
}
