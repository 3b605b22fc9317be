//! The inputs that a case allows, and drawing from them.
//!
//! A seed must always give the same fixtures. So the order in which this code takes numbers from its
//! generator is part of what it does.

mod draw;
mod draw_number;
mod infer;
mod input_space;
mod simplify;
#[cfg(test)]
mod tests;
mod value_space;

pub use draw::DrawBias;
pub use input_space::InputSpace;
