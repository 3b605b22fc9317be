use std::path::PathBuf;

use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::import::{self, Draft, Placed, Shelf};
use crate::suite::FixturePolicy;
use crate::{engine, text};

/// Add Failure Map records to the suite, as cases
#[derive(clap::Args)]
pub struct Args {
    /// A JSON record, JSON Lines of records, a saved page, or a folder of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Optional)?;
    let (mut drafts, mut refusals) = (Vec::new(), Vec::new());
    for found in args.files.iter().flat_map(|path| import::read(path)) {
        found.map_or_else(|why| refusals.push(why), |draft| drafts.push(draft));
    }
    drafts.sort_by_cached_key(Draft::rank);

    let engine = setup::engine(&suite, engine::Options { secrets: args.files, ..global.options() });
    let mut shelf = Shelf::new(&suite);
    for mut draft in drafts {
        match shelf.place(&mut draft, &engine) {
            Ok(placed) => terminal::print_line(&outcome(draft.id(), placed))?,
            Err(why) => refusals.push(why),
        }
        for warning in &draft.warnings {
            terminal::warn(&format!("{}: {}: {warning}", draft.origin, draft.id()));
        }
    }
    refusals.iter().for_each(|why| terminal::error(&why.to_string()));
    Ok(refusals.iter().map(Error::exit).max().unwrap_or(Exit::Done))
}

fn outcome(record: &str, placed: Placed) -> String {
    let (what, case, rest) = match placed {
        Placed::New(case) => ("imported as the case", case, ""),
        Placed::Joined(case) => ("added as an alias of its family's case,", case, ""),
        Placed::Present(case) => ("already in the suite as", case, "; nothing changed"),
        Placed::Edited(case) => (
            "already has the case",
            case,
            ", which was edited; nothing changed. Its `aliases` can be added to by hand",
        ),
    };
    format!("{record}: {what} {}{rest}", text::inert_line(&case))
}
