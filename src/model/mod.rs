//! Models: prompting one, collecting its replies, and finding the code in them.

pub mod extract;
mod fences;
pub mod inputs;
pub mod prompt;
pub mod samples;
pub mod sampling;
