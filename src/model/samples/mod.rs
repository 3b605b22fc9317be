//! Sample files: a model's replies, as benchmarks' harnesses and batch APIs store them.
//!
//! All are read as JSON Lines, which `convert` makes of the forms that are not.

mod batch;
mod bigcode;
pub mod completion;
mod conversations;
mod convert;
mod file;
mod parse;
mod sample;
mod skipped;
mod snapshot;
mod stream;
#[cfg(test)]
mod test_suite;

pub use conversations::Conversations;
pub use file::{SampleFile, holds_samples};
pub use parse::{MOST_TURNS, Rejection, parse};
pub use sample::Sample;
pub use stream::{SampleStream, StreamItem};
