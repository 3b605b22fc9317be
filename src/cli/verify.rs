//! `mutagrade verify`: runs each case's references, and says whether the case is sound.

use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::report::verify::VerifyReport;
use crate::suite::FixturePolicy;

/// Show that known-good code passes and known-bad code fails
#[derive(clap::Args)]
pub struct Args {
    /// The cases to verify [default: all]
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Required)?;
    let cases = suite.select(&args.cases)?;
    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify(&engine, &cases);
    let report = VerifyReport::of(&verified);
    if args.json {
        terminal::print_json(&report)?;
    } else {
        terminal::print(&report.render())?;
    }
    if let Some(cause) = verified.iter().find_map(|verification| verification.error()) {
        return Err(cause.clone().into());
    }
    Ok(if report.sound { Exit::Done } else { Exit::Failed })
}
