use std::path::PathBuf;

use super::{Global, grade, terminal};
use crate::error::{Error, Exit};
use crate::report::shards::Shards;
use crate::report::{self, Run};
use crate::suite::Suite;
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
    let out = args.out.map_or_else(
        || Suite::locate(global.suite.as_deref()).map(|root| root.join("results")),
        Ok,
    )?;
    let folder = grade::claim(&out)?;
    let mut run = Run::new(shards.plan(), folder.spool()?);
    let errors = shards.join(&mut run, &mut folder.earlier(), &out)?;
    report::publish(&run, &folder, |_| Ok(()))?;
    grade::show(&run, &out)?;
    let unreadable =
        super::complain(&run.plan.unreadable.into_iter().map(Error::Input).collect::<Vec<_>>());
    if errors == 0 {
        return Ok(unreadable);
    }
    terminal::error(&format!(
        "{} had the verdict {}; grade their shards again",
        text::count(errors, "record"),
        Verdict::Error
    ));
    Ok(Exit::GraderFailed)
}
