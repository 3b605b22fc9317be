use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::{Global, Grading, complain, terminal};
use crate::engine::Engine;
use crate::error::{Error, Exit};
use crate::intake::{Intake, Wanted};
use crate::judge::{Record, Verification};
use crate::report::summary::Tally;
use crate::report::{self, Folder, table};
use crate::suite::{Case, Fixtures};
use crate::verdict::Verdict;
use crate::{engine, text};

/// Grade folders of submissions
#[derive(clap::Args)]
pub struct Args {
    /// What to grade [default: submissions/ in the suite]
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
}

pub fn run(global: &Global, mut args: Args) -> Result<Exit, Error> {
    let suite = global.suite(Fixtures::Required)?;
    let cases = suite.select(args.grading.case.as_slice())?;
    if args.paths.is_empty() {
        args.paths.push(suite.root.join("submissions"));
    }
    let intake =
        Intake::survey(&args.paths, Wanted { suite: &suite, only: args.grading.only(&suite)? });
    if intake.len() == 0 {
        return Ok(complain(&intake.problems));
    }
    let out = args.out.unwrap_or_else(|| suite.root.join("results"));
    let defaults = global.options();
    let options = engine::Options {
        jobs: args.jobs.map_or(defaults.jobs, NonZeroUsize::get),
        use_cache: !args.grading.no_cache,
        secrets: [&args.paths[..], std::slice::from_ref(&out)].concat(),
        ..defaults
    };
    let engine = super::engine(&suite, options)?;
    let verified = verify_first(&engine, &cases, |case| intake.needs(case))?;
    let waiting =
        || terminal::note(&format!("waiting for another run to finish with {}", out.display()));
    let folder = Folder::claim(&out, waiting)?;

    let mut records = Vec::new();
    let progress = terminal::progress("grading", intake.len());
    let (selection, tick) = (args.grading.selection(), || progress.inc(1));
    engine.grade(&verified, selection, intake.submissions(), tick, |graded| {
        records.push(graded.record)
    });
    drop(progress);

    let errors = errors(&records);
    let kept = folder.keep_verdicts(&mut records);
    let mut tally = Tally::new(cases.iter().map(|case| case.id.clone()).collect());
    records.iter().for_each(|record| tally.add(record));
    let ks: Vec<usize> = args.k.into_iter().map(NonZeroUsize::get).collect();
    folder.publish(|draft| {
        draft.write(report::RESULTS, |file| {
            records
                .iter()
                .try_for_each(|record| writeln!(file, "{}", serde_json::to_string(record)?))
        })?;
        draft.write("summary.json", |file| {
            writeln!(file, "{}", serde_json::to_string_pretty(&tally.summary(&ks))?)
        })
    })?;
    terminal::print(&table::render(&tally, terminal::columns()))?;
    terminal::print_line(&format!("The results are in {}", out.display()))?;

    for (why, count) in &errors {
        terminal::error(&format!(
            "{} could not be graded: {why}",
            text::count(*count, "submission")
        ));
    }
    if kept > 0 {
        terminal::note(&format!(
            "for {kept} of them, the earlier verdict on the same code is kept"
        ));
    }
    Ok(complain(&intake.problems).max(if errors.is_empty() {
        Exit::Done
    } else {
        Exit::GraderFailed
    }))
}

/// Verifies the cases that are needed, and refuses to go on if one of them is unsound.
pub(super) fn verify_first<'a>(
    engine: &Engine,
    cases: &[&'a Case],
    needed: impl Fn(&Case) -> bool,
) -> Result<Vec<Verification<'a>>, Error> {
    let (needed, idle): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| needed(case));
    let mut verified = super::verify(engine, &needed);
    super::warn_of_gaps(&verified);
    let faults: Vec<String> = verified.iter().flat_map(Verification::faults).collect();
    if !faults.is_empty() {
        return Err(Error::Input(format!(
            "a case is unsound, so nothing was graded. Mend it, or pick another with --case:\n{}",
            faults.join("\n")
        )));
    }
    verified.extend(idle.into_iter().map(|case| Verification { case, trials: Vec::new() }));
    Ok(verified)
}

/// Each distinct cause of an `error`, and how many records it has.
fn errors(records: &[Record]) -> BTreeMap<String, usize> {
    let mut causes = BTreeMap::new();
    for record in records.iter().filter(|record| record.verdict == Verdict::Error) {
        *causes.entry(record.message.clone()).or_default() += 1;
    }
    causes
}
