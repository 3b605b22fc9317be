//! The stream's standard input and output, which both end once nobody reads the records.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::Serialize;

use crate::cli::terminal::{self, Delivery};
use crate::error::{Doing, Error, Exit};

/// What the grader was doing, for the error when a thread cannot be started.
pub const START_A_THREAD: &str =
    "start a thread (see `ulimit -u`, and any limit on a container's tasks)";
/// How long a wait on one pipe lasts before the waiter looks whether the stream has stopped.
const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// How long the samples that are being graded may hold up a stream that has stopped.
const GRACE_PERIOD: Duration = Duration::from_secs(1);

/// Standard output, shared by the stream's threads.
#[derive(Default)]
pub struct StreamOutput {
    /// The reader has gone, or a write failed.
    stopped: AtomicBool,
    /// The grader itself failed, on a sample or on a write.
    failed: AtomicBool,
}

impl StreamOutput {
    /// Starts a thread that notices when the reader goes, even while nothing is being written.
    pub fn watched() -> Result<Arc<StreamOutput>, Error> {
        let output = Arc::new(StreamOutput::default());
        let watched = output.clone();
        thread::Builder::new().spawn(move || watched.watch()).doing(START_A_THREAD)?;
        Ok(output)
    }

    /// Writes one line. The stream stops if it cannot be written.
    pub fn write(&self, value: &impl Serialize) {
        if self.has_stopped() {
            return;
        }
        match terminal::json_line(value).and_then(|line| terminal::deliver(&line)) {
            Ok(Delivery::Written) => {}
            Ok(Delivery::ReaderGone) => self.stop(),
            Err(error) => {
                terminal::error(&error.to_string());
                self.note_failure();
                self.stop();
            }
        }
    }

    /// Makes the exit code say that the grader failed.
    pub fn note_failure(&self) {
        self.failed.store(true, Ordering::SeqCst);
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped.load(Ordering::SeqCst)
    }

    /// The stream's exit code. A sample's own verdict does not change it.
    pub fn exit(&self) -> Exit {
        if self.failed.load(Ordering::SeqCst) { Exit::GraderFailed } else { Exit::Done }
    }

    fn stop(&self) {
        self.stopped.store(true, Ordering::SeqCst);
    }

    /// Waits until the stream stops, and then ends the process if it does not end by itself.
    ///
    /// A sample cannot be interrupted, and may take minutes. As after any sudden end, the workers
    /// die with the grader, and the reaper ends the compilers and removes the scratch space.
    fn watch(&self) {
        while !self.has_stopped() {
            // With no event asked for, only an error or a hang-up is reported.
            if has_event(io::stdout(), PollFlags::empty()) {
                self.stop();
            }
        }
        thread::sleep(GRACE_PERIOD);
        std::process::exit(self.exit() as i32);
    }
}

/// Standard input, which ends early if the output stops.
pub struct StreamInput<'a> {
    pub output: &'a StreamOutput,
}

impl Read for StreamInput<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.output.has_stopped() {
            if has_event(io::stdin(), PollFlags::IN) {
                // The standard library's buffer would hide waiting lines from `poll`.
                return Ok(rustix::io::read(io::stdin(), buffer)?);
            }
        }
        Ok(0)
    }
}

/// Waits a moment for one of `events`, an error or a hang-up.
fn has_event(pipe: impl AsFd, events: PollFlags) -> bool {
    poll(&mut [PollFd::new(&pipe, events)], Some(&POLL_INTERVAL)).is_ok_and(|ready| ready > 0)
}
