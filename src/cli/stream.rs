//! `mutagrade stream`: one thread reads samples from standard input, while the engine grades them.

mod answers;
mod cases;
mod feed;
mod meta;
mod pipes;

use std::io::BufReader;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use cases::StreamCases;
use feed::StreamFeed;
use pipes::{START_A_THREAD, StreamInput, StreamOutput};

use super::options::{Bulk, Global, Grading};
use super::setup;
use crate::engine::VerifiedCases;
use crate::error::{Doing, Error, Exit};
use crate::intake::SelectedCases;
use crate::lines::{NumberedLine, NumberedLines};
use crate::model::samples::{SampleStream, StreamItem};
use crate::results::Grader;
use crate::submission::Submission;
use crate::verdict::Verdict;

/// How many samples may wait to be graded. Beyond that, standard input is not read.
const QUEUE_LENGTH: usize = 512;
/// Up to this many cases are read and verified at the start. With more, each waits for its first sample.
const MOST_VERIFIED_AT_THE_START: usize = 32;

/// Grade samples from standard input, and write each record as soon as it is ready
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    grading: Grading,
    #[command(flatten)]
    bulk: Bulk,
    /// Add each visible fixture's outcome to a record, as `check --json` does
    #[arg(long)]
    observations: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit, Error> {
    let mut suite = global.suite_without_fixtures()?;
    if suite.select(&args.grading.case)?.len() <= MOST_VERIFIED_AT_THE_START {
        suite.read_fixtures_of(&args.grading.case)?;
    }
    let cases = suite.select(&args.grading.case)?;
    let stop = args.bulk.stop(&suite)?;
    let mut options = global.options();
    options.use_cache = !args.grading.no_cache;
    if let Some(jobs) = args.bulk.jobs {
        options.jobs = jobs.get();
    }
    let engine = setup::engine(&suite, options)?;
    let output = StreamOutput::watched()?;
    let verified = StreamCases::new(&suite, &cases, &engine);
    let samples = SampleStream::new(SelectedCases { suite: &suite, cases: &cases });
    let grader = Grader {
        engine: &engine,
        cases: &verified,
        selection: args.grading.selection(),
        stop,
        explainer: None,
    };

    let (queue, arrivals) = mpsc::sync_channel(QUEUE_LENGTH);
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, || read_input(samples, queue, &output))
            .doing(START_A_THREAD)?;
        grader.grade_as_they_come(StreamFeed::new(arrivals, &output), usize::MAX, |_, graded| {
            if !verified.is_sound(&graded.record.case) {
                let line = graded.submission.reply.map_or(0, |reply| reply.line);
                let why = "the case is unsound; run `mutagrade verify`";
                answers::reject(line, why, graded.submission.meta.as_deref(), &output);
                return;
            }
            if graded.record.verdict == Verdict::Error {
                output.note_failure();
            }
            if args.observations {
                let case = verified.verification(&graded.record.case).case;
                answers::observed_record(&graded, case, grader.selection, &output);
            } else {
                answers::record(&graded, &output);
            }
        });
        Ok(output.exit())
    })
}

/// Queues each sample on standard input to be graded, and answers all else with a rejection.
fn read_input(mut samples: SampleStream, queue: SyncSender<Submission>, output: &StreamOutput) {
    let input = BufReader::with_capacity(1 << 16, StreamInput { output });
    for NumberedLine { number, mut text } in NumberedLines::new(input) {
        let meta = text.as_mut().ok().and_then(meta::take);
        for item in samples.read_line(number, text) {
            match item {
                StreamItem::Reject(why) => answers::reject(number, &why, meta.as_deref(), output),
                StreamItem::Grade(mut submission) => {
                    submission.meta = meta.clone();
                    if queue.send(*submission).is_err() {
                        return;
                    }
                }
            }
        }
    }
}
