use std::collections::HashMap;
use std::io::{self, BufReader};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

use serde_json::json;

use super::{Global, Grading, terminal};
use crate::engine;
use crate::error::{Error, Exit};
use crate::intake::Wanted;
use crate::intake::samples::{self, Rejection};
use crate::submission::Submission;
use crate::suite::Fixtures;
use crate::verdict::Verdict;

/// Samples that arrive within this of each other may be compiled together.
const TOGETHER: Duration = Duration::from_millis(1);
/// How many samples may wait. Beyond that, the writer does.
const WAITING: usize = 512;

/// Grade samples from standard input, and write each record as soon as it is ready
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    grading: Grading,
    /// How many samples to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let suite = global.suite(Fixtures::Required)?;
    let (cases, defaults) = (suite.select(&args.grading.case)?, global.options());
    let jobs = args.jobs.map_or(defaults.jobs, NonZeroUsize::get);
    let engine = super::engine(
        &suite,
        engine::Options { jobs, use_cache: !args.grading.no_cache, ..defaults },
    )?;
    let verified = super::verify(&engine, &cases);
    super::warn_of_gaps(&verified);
    let unsound: Vec<&str> =
        verified.iter().filter(|v| !v.faults().is_empty()).map(|v| &*v.case.id).collect();
    unsound.iter().for_each(|case| {
        terminal::warn(&format!("{case} is unsound, so its samples are rejected"))
    });
    let wanted = Wanted { suite: &suite, cases: &cases };

    let (sender, arrivals) = mpsc::sync_channel(WAITING);
    let mut idle = true;
    let feed = std::iter::from_fn(move || {
        let next = if idle {
            arrivals.recv().map_err(|_| RecvTimeoutError::Disconnected)
        } else {
            arrivals.recv_timeout(TOGETHER)
        };
        idle = next.is_err();
        (!matches!(next, Err(RecvTimeoutError::Disconnected))).then(|| next.ok())
    });
    let mut outcome = Ok(Exit::Done);
    std::thread::scope(|scope| {
        scope.spawn(|| read(sender, wanted, &unsound));
        engine.grade_as_they_come(
            &verified,
            args.grading.selection(),
            (feed, usize::MAX),
            |_, graded| match terminal::print_json(&graded.record) {
                Ok(()) if graded.record.verdict != Verdict::Error => {}
                printed => outcome = printed.map(|()| Exit::GraderFailed),
            },
        );
    });
    outcome
}

fn read(to: SyncSender<Submission>, wanted: Wanted, unsound: &[&str]) {
    let mut counts: HashMap<(String, String), usize> = HashMap::new();
    for (line, text) in samples::lines(BufReader::with_capacity(1 << 16, io::stdin())) {
        let reject =
            |why: &str| drop(terminal::print_json(&json!({"line": line, "rejected": why})));
        match samples::parse(line, text, "stdin", wanted) {
            Ok(all) => {
                for submission in all.into_iter().map(samples::Sample::into_submission) {
                    if unsound.contains(&&*submission.case) {
                        reject("the case is unsound; run `mutagrade verify`");
                        continue;
                    }
                    let count = counts
                        .entry((submission.submitter.clone(), submission.case.clone()))
                        .or_default();
                    *count += 1;
                    let _ = to.send(Submission { sample: *count - 1, ..submission });
                }
            }
            Err(Rejection::Unreadable(why)) => reject(&why),
            Err(Rejection::FailedRequest) => {
                reject("the request failed, so there is no reply to grade")
            }
            Err(Rejection::OtherCase) => reject("it is for another case than that of --case"),
        }
    }
}
