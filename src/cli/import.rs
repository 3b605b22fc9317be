//! `mutagrade import`: adds the records of another collection to the suite.

use std::path::PathBuf;

use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::import::{self, CaseDraft, Importer, Placement};
use crate::suite::FixturePolicy;
use crate::{engine, text};

/// Add Failure Map records to the suite, as cases
#[derive(clap::Args)]
pub struct Args {
    /// A JSON record, JSON Lines of records, a saved page, or a folder of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// Imports every record that can be imported, and then reports those that cannot.
pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Optional)?;
    let mut drafts = Vec::new();
    let mut refusals = Vec::new();
    for record in args.files.iter().flat_map(|path| import::read(path)) {
        match record {
            Ok(draft) => drafts.push(draft),
            Err(refusal) => refusals.push(refusal),
        }
    }
    drafts.sort_by_cached_key(CaseDraft::rank);

    // The records hold the answers, so the code that is replayed must not read them.
    let engine = setup::engine(&suite, engine::Options { secrets: args.files, ..global.options() });
    let mut importer = Importer::new(&suite, engine.as_ref());
    for mut draft in drafts {
        match importer.add(&mut draft) {
            Ok(placement) => {
                let sentence = text::inert_line(&describe(&placement));
                terminal::print_line(&format!("{}: {sentence}", draft.id))?;
            }
            Err(refusal) => refusals.push(refusal),
        }
        for warning in &draft.warnings {
            terminal::warn(&format!("{}: {}: {warning}", draft.origin, draft.id));
        }
    }
    for refusal in &refusals {
        terminal::error(&refusal.to_string());
    }
    Ok(refusals.iter().map(Error::exit).max().unwrap_or(Exit::Done))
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
