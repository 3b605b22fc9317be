//! Gradescope: its download, and the autograder that runs there.

pub mod autograder;
mod binary;
pub mod results;
pub mod roster;
