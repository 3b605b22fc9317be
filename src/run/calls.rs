//! The arguments of a series of calls, ready to be sent to a worker.

use std::sync::Arc;
use std::time::Duration;

use crate::protocol;
use crate::value::{Signature, Value, codec};

/// How many values the slowest worker, Python's, packs or unpacks in a millisecond.
const VALUES_PER_MS: u64 = 200;

/// The arguments of some calls, encoded once for every solver that is to get them.
#[derive(Clone)]
pub struct Calls {
    /// A frame for each call, one after another.
    frames: Arc<Vec<u8>>,
    /// Where each call's frame starts.
    starts: Arc<Vec<usize>>,
    /// The time that a worker may need to unpack the largest arguments, or to pack the largest result.
    packing_time: Duration,
}

impl Calls {
    pub fn new<'a>(signature: &Signature, all: impl IntoIterator<Item = &'a [Value]>) -> Calls {
        let types = signature.args_type();
        let mut frames = Vec::new();
        let mut starts = Vec::new();
        let mut most_values = 0;
        for args in all {
            most_values = most_values.max(args.iter().map(|value| value.measure().values).sum());
            starts.push(frames.len());
            protocol::frame(&mut frames, |out| {
                codec::encode(&types.in_python(Value::List(args.to_vec())), out)
            });
        }
        let mut calls =
            Calls { frames: frames.into(), starts: starts.into(), packing_time: Duration::ZERO };
        calls.allow_time_for(most_values);
        calls
    }

    /// Gives each call enough extra time to pack a result of this many values.
    pub fn allow_time_for(&mut self, values: usize) {
        let time = Duration::from_millis(values as u64 / VALUES_PER_MS);
        self.packing_time = self.packing_time.max(time);
    }

    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn packing_time(&self) -> Duration {
        self.packing_time
    }

    /// The frames of the calls from this one on.
    pub(super) fn frames_from(&self, call: usize) -> &[u8] {
        match self.starts.get(call) {
            Some(&start) => &self.frames[start..],
            None => &[],
        }
    }
}
