//! Gradescope: its download, and the autograder that runs there.

pub mod autograder;
pub mod binary;
mod download;
pub mod results;
mod roster;

pub use download::Gradescope;
