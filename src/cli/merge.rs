use std::path::PathBuf;

use super::options::Global;
use super::{grade, terminal};
use crate::error::{Error, Exit};
use crate::results::shards::Shards;
use crate::results::{Earlier, RunResults};
use crate::suite::Suite;
use crate::verdict::Verdict;
use crate::{report, text};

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
    let out = args.out.map_or_else(
        || Suite::locate(global.suite.as_deref()).map(|root| root.join("results")),
        Ok,
    )?;
    let mut folder = grade::claim(&out)?;
    let mut run = RunResults::new(shards.plan(), folder.spool()?);
    let scoring = shards.scoring();
    let mut earlier = Earlier::new(&out, &scoring);
    let errors = shards.join(&mut run, &mut earlier, &out)?;
    let published = report::publish(&run, &scoring, &mut folder, |_| Ok(()));
    grade::conclude(published, &run, &folder)?;
    let unreadable = terminal::report_problems(
        &run.plan.unreadable.into_iter().map(Error::Input).collect::<Vec<_>>(),
    );
    if errors == 0 {
        return Ok(unreadable);
    }
    terminal::error(&format!(
        "{} had the verdict {}; grade their shards again",
        text::count(errors, "record"),
        Verdict::Error
    ));
    grade::note_kept_verdicts(&earlier);
    Ok(Exit::GraderFailed)
}
