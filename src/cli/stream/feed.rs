//! Hands a stream's samples to the engine, and tells the engine when they pause.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::pipes::StreamOutput;
use crate::submission::Submission;

/// The shortest gap that counts as a pause. Samples that arrive closer together may be compiled together.
const PAUSE: Duration = Duration::from_millis(1);

/// The samples as they arrive, with one `None` at each pause. It ends with the input or the output.
pub struct StreamFeed<'a> {
    arrivals: Receiver<Submission>,
    output: &'a StreamOutput,
    /// The engine knows of the pause, so the wait for the next sample may last any time.
    is_paused: bool,
}

impl<'a> StreamFeed<'a> {
    pub fn new(arrivals: Receiver<Submission>, output: &'a StreamOutput) -> StreamFeed<'a> {
        StreamFeed { arrivals, output, is_paused: true }
    }
}

impl Iterator for StreamFeed<'_> {
    type Item = Option<Submission>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.output.has_stopped() {
            return None;
        }
        let arrival = if self.is_paused {
            self.arrivals.recv().map_err(RecvTimeoutError::from)
        } else {
            self.arrivals.recv_timeout(PAUSE)
        };
        self.is_paused = arrival.is_err();
        match arrival {
            Ok(submission) => Some(Some(submission)),
            Err(RecvTimeoutError::Timeout) => Some(None),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }
}
