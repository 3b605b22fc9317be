//! The students' kit.

pub mod kit;
pub mod starter;
mod statement;
