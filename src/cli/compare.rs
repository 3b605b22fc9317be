use std::path::PathBuf;

use super::terminal;
use crate::error::{Error, Exit};
use crate::report::compare::Comparison;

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
    match args.json {
        true => terminal::print_json(&comparison)?,
        false => terminal::print(&comparison.render())?,
    }
    Ok(Exit::Done)
}
