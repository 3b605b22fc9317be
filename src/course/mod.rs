//! Course platforms' downloads and gradebooks, the Gradescope autograder, and the students' kit.

pub mod download;
pub mod gradebook;
pub mod gradescope;
pub mod handout;
pub mod package;
