mod pipes;

use std::collections::HashMap;
use std::io::BufReader;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use pipes::{Input, Output};
use serde_json::json;

use super::options::{Global, Grading};
use super::{setup, terminal};
use crate::engine;
use crate::error::{Doing, Error, Exit};
use crate::intake::SelectedCases;
use crate::model::samples::{self, Rejection};
use crate::results::Grader;
use crate::submission::Submission;
use crate::suite::FixturePolicy;
use crate::verdict::Verdict;

/// Samples that arrive within this of each other may be compiled together.
const TOGETHER: Duration = Duration::from_millis(1);
/// How many samples may wait. Beyond that, the writer does.
const WAITING: usize = 512;
const START_A_THREAD: &str =
    "start a thread (see `ulimit -u`, and any limit on a container's tasks)";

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
    let suite = global.suite(FixturePolicy::Required)?;
    let (cases, defaults) = (suite.select(&args.grading.case)?, global.options());
    let jobs = args.jobs.map_or(defaults.jobs, NonZeroUsize::get);
    let engine = setup::engine(
        &suite,
        engine::Options { jobs, use_cache: !args.grading.no_cache, ..defaults },
    )?;
    let output = Output::watched()?;
    let verified = setup::verify(&engine, &cases);
    setup::warn_of_gaps(&verified);
    let unsound: Vec<&str> =
        verified.iter().filter(|v| !v.faults().is_empty()).map(|v| &*v.case.id).collect();
    unsound.iter().for_each(|case| {
        terminal::warn(&format!("{case} is unsound, so its samples are rejected"))
    });
    let wanted = SelectedCases { suite: &suite, cases: &cases };

    let (sender, arrivals) = mpsc::sync_channel(WAITING);
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, || read(sender, wanted, &unsound, &output))
            .doing(START_A_THREAD)?;
        let grader =
            Grader { engine: &engine, cases: &verified, selection: args.grading.selection() };
        grader.grade_as_they_come(feed(arrivals, &output), usize::MAX, |_, graded| {
            if graded.record.verdict == Verdict::Error {
                output.note_failure();
            }
            output.write(&graded.record);
        });
        Ok(output.exit())
    })
}

/// The samples as they arrive, with a `None` at each pause. It ends with the input or the output.
fn feed(
    arrivals: Receiver<Submission>,
    output: &Output,
) -> impl Iterator<Item = Option<Submission>> + Send {
    let mut idle = true;
    std::iter::from_fn(move || {
        if output.has_stopped() {
            return None;
        }
        let next = if idle {
            arrivals.recv().map_err(RecvTimeoutError::from)
        } else {
            arrivals.recv_timeout(TOGETHER)
        };
        idle = next.is_err();
        match next {
            Ok(submission) => Some(Some(submission)),
            Err(RecvTimeoutError::Timeout) => Some(None),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    })
}

/// Sends each sample on standard input to be graded, and answers all else with a rejection.
fn read(to: SyncSender<Submission>, wanted: SelectedCases, unsound: &[&str], output: &Output) {
    let mut counts: HashMap<(String, String), usize> = HashMap::new();
    for (line, text) in crate::lines::lines(BufReader::with_capacity(1 << 16, Input(output))) {
        let replies = match samples::parse(line, text, "stdin", wanted) {
            Ok(replies) => replies,
            Err(Rejection::Unreadable(why)) => {
                reject(output, line, &why);
                continue;
            }
            Err(Rejection::OtherCase) => {
                reject(output, line, "it is for another case than that of --case");
                continue;
            }
        };
        for reply in replies {
            let submission = match reply {
                Ok(sample) => sample.into_submission(),
                Err(failure) => {
                    let why = "the request failed, so there is no reply to grade";
                    reject(output, line, &format!("{why}: it has {}", failure.brief()));
                    continue;
                }
            };
            if unsound.contains(&&*submission.case) {
                reject(output, line, "the case is unsound; run `mutagrade verify`");
                continue;
            }
            let count =
                counts.entry((submission.submitter.clone(), submission.case.clone())).or_default();
            *count += 1;
            if to.send(Submission { sample: *count - 1, ..submission }).is_err() {
                return;
            }
        }
    }
}

fn reject(output: &Output, line: usize, why: &str) {
    output.write(&json!({"line": line, "rejected": why}));
}
