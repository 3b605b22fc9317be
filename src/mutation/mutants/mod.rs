//! Making mutants: copies of a reference, each with one of the mistakes that people make.
//!
//! This works on the source text alone. Nothing here builds or runs any code.

mod confusions;
mod edit;
mod exactness;
mod generate;
mod literals;
mod operators;
mod repairs;
pub mod slips;
mod suspects;
mod syntax;
mod variables;

pub use generate::{Mutant, clues, mutate};
pub use suspects::{Evidence, LineEdit, likeliest_repairs};
