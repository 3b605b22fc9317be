//! `mutagrade verify`: runs each case's references, and says whether the case is sound.

use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::mutation::weak_fixtures;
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
    let suite = global.suite_for(FixturePolicy::Required, &args.cases)?;
    let cases = suite.select(&args.cases)?;
    let engine = setup::engine(&suite, global.options())?;
    let verified = setup::verify(&engine, &cases);
    let of_fixtures = engine.map(&verified, |verification| {
        if verification.checker_fault.is_some() || verification.error().is_some() {
            return Ok(Vec::new());
        }
        // Grading does not need the preconditions, so a failure to run them is only a warning.
        Ok(weak_fixtures::warnings(&engine, verification.case)
            .unwrap_or_else(|why| vec![why.to_string()]))
    })?;
    let report = VerifyReport::of(&verified, of_fixtures);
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
