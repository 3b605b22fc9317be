//! `mutagrade compare`: shows what differs between two runs, or between two models of one run.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::terminal;
use crate::error::{Error, Exit};
use crate::report;
use crate::results::comparison::{Comparison, ModelChoice, ModelPair};

/// Show whose grade differs between two runs and why, or how two models differ
#[derive(clap::Args)]
pub struct Args {
    /// The earlier run's output folder, or that of the one run which has both models
    old: PathBuf,
    /// The later run's output folder
    new: Option<PathBuf>,
    /// Compare these two models. With two runs, A is from the earlier and B from the later
    #[arg(long, value_name = "A,B", value_parser = parse_models)]
    models: Option<ModelPair>,
    /// Compare the models' pass@N
    #[arg(long, value_name = "N", default_value = "1")]
    k: NonZeroUsize,
    /// Print the comparison as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let choice = ModelChoice { pair: args.models, k: args.k.get() };
    let comparison = match &args.new {
        Some(new) => Comparison::of_two_runs(&args.old, new, &choice)?,
        None => Comparison::within_run(&args.old, &choice)?,
    };
    if args.json {
        terminal::print_json(&comparison)?;
    } else {
        terminal::print(&report::compare::render(&comparison))?;
    }
    Ok(Exit::Done)
}

/// Reads the value of `--models`.
fn parse_models(given: &str) -> Result<ModelPair, &'static str> {
    match given.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [old, new] if !old.is_empty() && !new.is_empty() => {
            Ok(ModelPair { old: old.to_owned(), new: new.to_owned() })
        }
        _ => Err("name two models, with a comma between them"),
    }
}
