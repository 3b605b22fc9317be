use super::options::Global;
use super::{setup, terminal};
use crate::error::{Error, Exit};
use crate::report::verify::Report;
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
    let verified = setup::verify(&setup::engine(&suite, global.options())?, &cases);
    let report = Report::of(&verified);
    match args.json {
        true => terminal::print_json(&report)?,
        false => terminal::print(&report.render())?,
    }
    match verified.iter().find_map(|verification| verification.error()) {
        Some(cause) => Err(cause.clone().into()),
        None if report.sound => Ok(Exit::Done),
        None => Ok(Exit::Failed),
    }
}
