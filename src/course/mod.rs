//! Course platforms' downloads and gradebooks, the Gradescope autograder, and the students' kit.
//!
//! Each platform has a file or a folder that implements `platform::Platform`, and a line in
//! `platforms::ALL`.

pub mod adjust_sheet;
mod blackboard;
mod canvas;
pub mod gradebook;
pub mod gradescope;
pub mod handout;
mod moodle;
pub mod package;
mod platform;
pub mod platforms;
