//! The inputs that a case allows, and drawing from them.
//!
//! Each argument has a `value_space`, which `infer` makes of its domain and of the written fixtures. A
//! `relation` ties arguments together. An `input_space` is all of those for one case. Nothing here runs
//! code, so the contract's `requires` are the `sampler`'s to apply.
//!
//! A seed must always give the same fixtures. So the order in which this code takes numbers from its
//! generator is part of what it does.

mod assumptions;
mod draw;
mod draw_number;
mod draw_pattern;
mod draw_text;
mod enforce;
mod graph;
mod infer;
mod infer_python;
mod input_space;
mod relation;
mod simplify;
#[cfg(test)]
mod tests;
mod value_space;
mod vary;

pub use assumptions::Assumptions;
pub use draw::DrawBias;
pub use input_space::{Clues, InputSpace, written_inputs};
