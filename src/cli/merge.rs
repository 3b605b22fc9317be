//! `mutagrade merge`: joins the results of shards into those of one run.

use std::path::PathBuf;

use super::options::Global;
use super::{publish, terminal};
use crate::error::{Error, Exit};
use crate::results::shards::Shards;
use crate::suite::{Suite, layout};
use crate::text;
use crate::verdict::Verdict;

/// Join the results of shards into those of one run
#[derive(clap::Args)]
pub struct Args {
    /// The output folder of every shard
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write the results [default: results/ in the suite]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let shards = Shards::open(&args.shards)?;
    let out = match args.out {
        Some(out) => out,
        None => Suite::locate(global.suite.as_deref())?.join(layout::RESULTS),
    };
    let mut folder = publish::claim(&out)?;
    let run = shards.join(&folder)?;
    publish::write_and_print(&run, None, &mut folder)?;

    let unreadable: Vec<Error> =
        run.results.plan.unreadable.iter().cloned().map(Error::Input).collect();
    let exit = terminal::report_problems(&unreadable);
    if run.errors.is_empty() {
        return Ok(exit);
    }
    terminal::error(&format!(
        "{} had the verdict {}; grade their shards again",
        text::count(run.error_count(), "record"),
        Verdict::Error
    ));
    publish::note_kept_verdicts(&run);
    Ok(Exit::GraderFailed)
}
