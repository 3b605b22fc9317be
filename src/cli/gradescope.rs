//! `mutagrade gradescope`, and the unlisted command that its autograder calls.

use std::path::{Path, PathBuf};

use super::options::Global;
use super::{setup, terminal};
use crate::course::gradescope::{autograder, results};
use crate::course::package;
use crate::error::{Error, Exit};
use crate::judge::Verification;
use crate::results::{Record, read_records, shards};
use crate::suite::FixturePolicy;
use crate::{files, text};

/// Write an autograder for Gradescope
#[derive(clap::Args)]
pub struct Args {
    /// The file to write
    #[arg(value_name = "ZIP")]
    zip: PathBuf,
    /// Only this case. May be repeated
    #[arg(long, value_name = "ID")]
    case: Vec<String>,
    /// The build of mutagrade to put in it [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Show each student a smallest failing input, and the line where one edit repairs the code
    #[arg(long)]
    explain: bool,
}

/// Print one student's records as Gradescope's results.json
#[derive(clap::Args)]
pub struct ResultsArgs {
    /// A results.jsonl. The failed fixtures come from the shard.json beside it
    records: PathBuf,
}

/// Writes the autograder's zip, once every case is known to be sound.
pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Required, &args.case)?;
    let cases = suite.select(&args.case)?;
    autograder::check_path(&args.zip)?;
    let grader = autograder::read_grader(args.binary.as_deref())?;

    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify_first(&engine, &cases, |_| true)?;
    if let Some(cause) = verified.iter().find_map(Verification::error) {
        return Err(cause.clone().into());
    }
    files::replace(&args.zip, &autograder::zip(&suite, &cases, grader, args.explain)?)?;

    terminal::print_line(&format!(
        "Wrote an autograder of {} to {}. It holds the answers, so keep it from students.\n\
         Upload it with Ubuntu 22.04 as the base image, and set the autograder's points to {}.",
        text::count(cases.len(), "case"),
        args.zip.display(),
        cases.iter().map(|case| case.contract.weight).sum::<f64>()
    ))?;
    for warning in autograder::warnings(&suite, &cases) {
        terminal::warn(&warning);
    }
    if let Some(warning) = package::public_repairs_warning(&cases) {
        terminal::warn(&warning);
    }
    Ok(Exit::Done)
}

/// Prints `results.json`. The autograder's script calls this on the platform.
pub fn results(global: &Global, args: ResultsArgs) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Required)?;
    let records: Vec<Record> = read_records(&args.records)?.collect::<Result<_, _>>()?;
    let details = shards::details_in(args.records.parent().unwrap_or(Path::new("")))?;
    terminal::print_json(&results::render(&suite.cases, &records, &details))?;
    Ok(Exit::Done)
}
