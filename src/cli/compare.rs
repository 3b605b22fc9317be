//! `mutagrade compare`: shows what differs between two runs.

use std::path::PathBuf;

use super::terminal;
use crate::error::{Error, Exit};
use crate::report;
use crate::results::comparison::Comparison;

/// Show whose grade differs between two runs and why, or how two models differ
#[derive(clap::Args)]
pub struct Args {
    /// The earlier run's output folder
    old: PathBuf,
    /// The later run's output folder
    new: PathBuf,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let comparison = Comparison::of(&args.old, &args.new)?;
    if args.json {
        terminal::print_json(&comparison)?;
    } else {
        terminal::print(&report::compare::render(&comparison))?;
    }
    Ok(Exit::Done)
}
