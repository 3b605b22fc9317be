use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::options::{Global, Grading};
use super::{setup, terminal};
use crate::course::gradebook::{self, Gradebook};
use crate::error::{Error, Exit};
use crate::intake::{Intake, SelectedCases, Shard};
use crate::report::{self, ranking, table};
use crate::results::Grader;
use crate::results::{Detail, Earlier, Folder, Graded, Plan, Record, RunResults, Scoring};
use crate::suite::{Case, FixturePolicy, hash};
use crate::verdict::Verdict;
use crate::{engine, text};

const ATTENTION_SHOWN: usize = 15;

/// Grade folders, a course platform's download, or a model's samples
#[derive(clap::Args)]
pub struct Args {
    /// Folders, .zip files or .jsonl sample files [default: submissions/ in the suite]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    grading: Grading,
    /// Where to write the results [default: results/ in the suite]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many submissions to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// The values of k for pass@k
    #[arg(long, value_delimiter = ',', default_value = "1,10")]
    k: Vec<NonZeroUsize>,
    /// Grade only the Kth of N equal parts, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = shard)]
    shard: Option<Shard>,
    /// A Canvas gradebook or Moodle worksheet, to be filled in as gradebook.csv
    #[arg(long, value_name = "CSV", conflicts_with = "shard")]
    gradebook: Option<PathBuf>,
    /// The title or id of the Canvas column to fill, if there are several
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    assignment: Option<String>,
}

pub fn run(global: &Global, mut args: Args) -> Result<Exit, Error> {
    let suite = global.suite(FixturePolicy::Required)?;
    let (cases, selection) = (suite.select(&args.grading.case)?, args.grading.selection());
    let book =
        args.gradebook.as_deref().map(|path| Gradebook::read(path, args.assignment.as_deref()));
    let mut book = book.transpose()?;
    if args.paths.is_empty() {
        args.paths.push(suite.root.join("submissions"));
    }
    let out = args.out.unwrap_or_else(|| suite.root.join("results"));
    let intake = Intake::survey(&args.paths, SelectedCases { suite: &suite, cases: &cases }, &out);
    intake.warnings.iter().for_each(|warning| terminal::warn(warning));
    if intake.len() == 0 {
        return Ok(terminal::report_problems(&intake.problems));
    }
    let defaults = global.options();
    let options = engine::Options {
        jobs: args.jobs.map_or(defaults.jobs, NonZeroUsize::get),
        use_cache: !args.grading.no_cache,
        secrets: [&args.paths[..], std::slice::from_ref(&out)].concat(),
        ..defaults
    };
    let engine = setup::engine(&suite, options)?;
    let needed = intake.needed();
    let verified = setup::verify_first(&engine, &cases, |case| needed.contains(&*case.id))?;
    let mut folder = claim(&out)?;
    let mut ks: Vec<usize> = args.k.into_iter().map(NonZeroUsize::get).collect();
    ks.sort_unstable();
    ks.dedup();
    let plan = Plan {
        cases: Plan::cases(&cases),
        suite_cases: suite.cases.len(),
        suite_sha256: hash::of_suite(
            &cases,
            args.grading.visible_only,
            suite.config.partial_credit,
        ),
        inputs_sha256: intake.sha256(),
        total: intake.len(),
        shard: args.shard,
        ks,
        files: intake.notes.clone(),
        unreadable: intake.problems.iter().map(ToString::to_string).collect(),
    };
    let scoring = Scoring::new(&plan, suite.config.partial_credit);
    let mut run = RunResults::new(plan, folder.spool()?);

    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let progress = terminal::progress("grading", shard.places(intake.len()).len());
    let by_id: HashMap<&str, &Case> = cases.iter().map(|&case| (&*case.id, case)).collect();
    let digest = |graded: Graded| {
        progress.inc(1);
        let detail = Detail::of(&graded, by_id[&*graded.record.case], selection);
        (graded.record, detail)
    };
    let mut earlier = Earlier::new(&out, &scoring);
    let (mut errors, mut written) = (BTreeMap::new(), Ok(()));
    let add = |(record, detail): (Record, Detail)| {
        if record.verdict == Verdict::Error {
            *errors.entry(record.message.clone()).or_insert(0) += 1;
        }
        if written.is_ok() {
            written = run.add(&earlier.settle(record), Some(detail));
        }
    };
    Grader { engine: &engine, cases: &verified, selection }.grade(
        intake.submissions(shard),
        digest,
        add,
    );
    drop(progress);
    written.and_then(|()| run.finish()).map_err(|cause| Error::unwritable(&out, cause))?;

    let gaps = book.as_mut().map(|book| book.fill(&run));
    let published = report::publish(&run, &scoring, &mut folder, |draft| {
        book.iter().try_for_each(|book| draft.write(gradebook::FILE, |file| book.write(file)))
    });
    conclude(published, &run, &folder)?;
    gaps.iter().try_for_each(|gaps| super::gradebook::show(gaps, &out))?;
    for (why, count) in errors.iter().take(ATTENTION_SHOWN) {
        terminal::error(&format!(
            "{} could not be graded: {why}",
            text::count(*count, "submission")
        ));
    }
    note_kept_verdicts(&earlier);
    Ok(terminal::report_problems(&intake.problems).max(if errors.is_empty() {
        Exit::Done
    } else {
        Exit::GraderFailed
    }))
}

pub(super) fn claim(out: &Path) -> Result<Folder, Error> {
    Folder::claim(out, || {
        terminal::note(&format!("waiting for another run to finish with {}", out.display()))
    })
}

/// Shows the run if it was published, and in any case says where the user's own files are.
pub(super) fn conclude(
    published: Result<(), Error>,
    run: &RunResults,
    folder: &Folder,
) -> Result<(), Error> {
    let shown = published.and_then(|()| show(run, folder.path()));
    for note in folder.notes() {
        terminal::note(&text::inert_line(note));
    }
    shown
}

pub(super) fn note_kept_verdicts(earlier: &Earlier) {
    if earlier.kept > 0 {
        terminal::note(&format!(
            "for {} of them, the earlier verdict on the same code is kept",
            earlier.kept
        ));
    }
}

fn show(run: &RunResults, out: &Path) -> Result<(), Error> {
    terminal::print(&(table::render(run, terminal::columns()) + &ranking::render(run)))?;
    let mut attention = run.attention();
    // Those go to standard error.
    attention.retain(|item| !run.plan.unreadable.iter().any(|why| why == item.why));
    if !attention.is_empty() {
        terminal::print_line(&format!("Needs a person ({}):", attention.len()))?;
    }
    for item in attention.iter().take(ATTENTION_SHOWN) {
        let line = format!("  {} {}: {}", item.submitter, text::shorten(item.about, 80), item.why);
        terminal::print_line(&text::inert_line(&line))?;
    }
    let last = match run.plan.shard {
        Some(Shard { number, of }) => format!("Shard {number}/{of} is in {}", out.display()),
        None => format!("The results are in {}; start with report.html", out.display()),
    };
    terminal::print_line(&last)
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text
        .split_once('/')
        .and_then(|(number, of)| Some((number.parse().ok()?, of.parse().ok()?)));
    let shard = numbers
        .map(|(number, of)| Shard { number, of })
        .filter(|shard| (1..=shard.of).contains(&shard.number));
    shard.ok_or("write K/N, with K from 1 to N".to_owned())
}
