//! Sample files: a model's replies as JSON Lines, in the forms of human-eval, EvalPlus and batch APIs.

pub mod completion;
mod file;
mod parse;
mod sample;
mod skipped;
mod snapshot;
mod stream;
#[cfg(test)]
mod test_suite;

pub use file::{SampleFile, is_sample_file};
pub use parse::{Rejection, parse};
pub use sample::Sample;
pub use stream::{SampleStream, StreamItem};
