//! `mutagrade grade`: grades folders, a course platform's download, or a model's samples.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::options::{Bulk, Global, Grading};
use super::{adjust, gradebook, publish, setup, terminal};
use crate::course::gradebook::Gradebook;
use crate::course::platforms;
use crate::engine::Engine;
use crate::error::{Doing, Error, Exit};
use crate::intake::{SelectedCases, Shard};
use crate::model::inputs::RunInputs;
use crate::mutation::explain::Explainer;
use crate::report::feedback;
use crate::results::{Collector, FinishedRun, Folder, Grader, GradingRequest, Plan, Scoring};
use crate::suite::{FixturePolicy, Suite, layout};
use crate::text;

/// At most this many different failures of the grader are printed.
const FAILURES_SHOWN: usize = 15;

/// Grade folders, a course platform's download, or a model's samples
#[derive(clap::Args)]
pub struct Args {
    /// Folders, zip or tar archives, or .jsonl sample files [default: submissions/ in the suite]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    grading: Grading,
    /// Where to write the results [default: results/ in the suite]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    bulk: Bulk,
    /// The values of k for pass@k
    #[arg(long, value_delimiter = ',', default_value = "1,10")]
    k: Vec<NonZeroUsize>,
    /// Grade only the Kth of N equal parts, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// A Canvas gradebook or Moodle worksheet, to be filled in as gradebook.csv
    #[arg(long, value_name = "CSV", conflicts_with = "shard")]
    gradebook: Option<PathBuf>,
    /// The title or id of the Canvas column to fill, if there are several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    assignment: Option<String>,
    /// A sheet of scores, extensions and comments, such as the to-adjust.csv of the last run
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// For each failure, look for a smallest failing input, and for one edit that repairs the code
    #[arg(long)]
    explain: bool,
}

pub fn run(global: &Global, mut args: Args) -> Result<Exit, Error> {
    let suite = global.suite_for(FixturePolicy::Required, &args.grading.case)?;
    let cases = suite.select(&args.grading.case)?;
    let wanted = SelectedCases { suite: &suite, cases: &cases };
    let stop = args.bulk.stop(&suite)?;
    // A gradebook that cannot be filled in is refused before any time is spent on grading.
    let book = match &args.gradebook {
        Some(path) => Some(Gradebook::read(path, args.assignment.as_deref())?),
        None => None,
    };
    if args.paths.is_empty() {
        args.paths.push(suite.root.join(layout::SUBMISSIONS));
    }
    let out = args.out.clone().unwrap_or_else(|| suite.root.join(layout::RESULTS));

    let inputs = RunInputs::survey(&args.paths, wanted, &platforms::downloads(), &out);
    for warning in &inputs.warnings {
        terminal::warn(warning);
    }
    if inputs.total() == 0 {
        return Ok(terminal::report_problems(&inputs.problems));
    }

    let mut plan = plan(&args, wanted, &inputs);
    plan.adjustments =
        adjust::gather(args.adjust.as_deref(), wanted, &inputs, book.as_ref(), &plan)?;

    let engine = start_engine(global, &args, &suite, &out)?;
    let answered = inputs.answered_cases();
    let verified = setup::verify_first(&engine, &cases, |case| answered.contains(&*case.id))?;
    let grader = Grader {
        engine: &engine,
        cases: &verified,
        selection: args.grading.selection(),
        stop,
        explainer: if args.explain { Some(Explainer::new(&engine)) } else { None },
    };
    let mut folder = publish::claim(&out)?;
    folder.spare_inputs(&args.paths);
    if args.adjust.is_none() {
        adjust::warn_of_unused_sheet(&out);
    }
    let scoring = Scoring::new(&plan, suite.config.partial_credit);
    let collector = Collector::new(plan, scoring, &folder)?;
    let run = grade(&grader, &inputs, args.shard.unwrap_or(Shard::WHOLE), collector)?;

    publish_run(&run, book, &mut folder)?;
    setup::warn_of_unexplained_cases(&grader);
    let exit = report_grader_failures(&run);
    Ok(exit.max(terminal::report_problems(&inputs.problems)))
}

/// Starts an engine whose sandbox hides the submissions and the results from the code that it runs.
fn start_engine(global: &Global, args: &Args, suite: &Suite, out: &Path) -> Result<Engine, Error> {
    let mut options = global.options();
    if let Some(jobs) = args.bulk.jobs {
        options.jobs = jobs.get();
    }
    options.use_cache = !args.grading.no_cache;
    options.secrets = args.paths.clone();
    options.secrets.push(out.to_owned());
    options.secrets.extend(args.adjust.clone());
    setup::engine(suite, options)
}

fn plan(args: &Args, wanted: SelectedCases, inputs: &RunInputs) -> Plan {
    Plan::new(&GradingRequest {
        suite: wanted.suite,
        cases: wanted.cases,
        intake: &inputs.summary(),
        visible_only: args.grading.visible_only,
        shard: args.shard,
        ks: &args.k,
    })
}

/// Grades one shard's submissions, under a progress bar.
fn grade(
    grader: &Grader,
    inputs: &RunInputs,
    shard: Shard,
    mut collector: Collector,
) -> Result<FinishedRun, Error> {
    let progress = terminal::progress("grading", shard.places(inputs.total()).len());
    grader.grade_into(&mut collector, inputs.submissions(shard), || progress.inc(1))?;
    collector.finish()
}

/// Writes and prints the results. If the user gave a gradebook, it is filled in and goes with them.
fn publish_run(
    run: &FinishedRun,
    book: Option<Gradebook>,
    folder: &mut Folder,
) -> Result<(), Error> {
    let Some(mut book) = book else { return publish::write_and_print(run, None, folder) };
    let pages = feedback::pages(&run.results).doing("read the feedback for the gradebook")?;
    let report = book.fill(&run.results, &pages);
    publish::write_and_print(run, Some(&book), folder)?;
    gradebook::show(&report, folder.path())
}

/// Says which submissions the grader failed on, and gives the exit code for that.
fn report_grader_failures(run: &FinishedRun) -> Exit {
    if run.errors.is_empty() {
        return Exit::Done;
    }
    for (why, &count) in run.errors.iter().take(FAILURES_SHOWN) {
        let submissions = text::count(count, "submission");
        terminal::error(&format!("{submissions} could not be graded: {why}"));
    }
    publish::note_kept_verdicts(run);
    Exit::GraderFailed
}
