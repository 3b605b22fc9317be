use std::path::PathBuf;

use super::{Global, terminal};
use crate::error::{Error, Exit};
use crate::files::{self, Links, MIB};
use crate::judge::{Record, Verification};
use crate::package::{self, autograder, results};
use crate::suite::Fixtures;
use crate::text;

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
}

/// Print one student's records as Gradescope's results.json
#[derive(clap::Args)]
pub struct ResultsArgs {
    /// A results.jsonl
    records: PathBuf,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(Fixtures::Required)?;
    let cases = suite.select(&args.case)?;
    autograder::check_path(&args.zip)?;
    let grader = autograder::grader(args.binary.as_deref())?;

    let verified = super::verify(&super::engine(&suite, global.options())?, &cases);
    super::warn_of_gaps(&verified);
    if let Some(cause) = verified.iter().find_map(Verification::error) {
        return Err(cause.clone().into());
    }
    let faults: Vec<String> = verified.iter().flat_map(Verification::faults).collect();
    if !faults.is_empty() {
        return Err(Error::Input(format!(
            "a case is unsound, so nothing was written. Mend it, or pick others with --case:\n{}",
            faults.join("\n")
        )));
    }
    files::replace(&args.zip, &autograder::zip(&suite, &cases, grader)?)?;

    terminal::print_line(&format!(
        "Wrote an autograder of {} to {}. It holds the answers, so keep it from students.\n\
         Upload it with Ubuntu 22.04 as the base image, and set the autograder's points to {}.",
        text::count(cases.len(), "case"),
        args.zip.display(),
        cases.iter().copied().map(results::weight).sum::<f64>()
    ))?;
    let warnings = autograder::warnings(&suite, &cases).into_iter();
    warnings.chain(package::public_repairs(&cases)).for_each(|warning| terminal::warn(&warning));
    Ok(Exit::Done)
}

pub fn results(global: &Global, ResultsArgs { records: path }: ResultsArgs) -> Result<Exit, Error> {
    let suite = global.suite(Fixtures::Required)?;
    let lines = files::read(&path, Links::Follow, 64 * MIB);
    let lines = lines.map_err(|cause| Error::unreadable(&path, cause))?;
    let records = serde_json::Deserializer::from_slice(&lines).into_iter::<Record>();
    let records: Vec<Record> =
        records.collect::<Result<_, _>>().map_err(|cause| Error::unreadable(&path, cause))?;
    terminal::print_json(&results::render(&suite.cases, &records)).map(|()| Exit::Done)
}
