//! Making mutants, to find the holes in a case's fixtures, and fixtures, to close them.

mod edges;
mod harden;
mod hunt;
mod lab;
mod measure;
mod operators;
mod oracle;
mod space;
mod syntax;
mod variables;

pub use harden::{Hardened, harden};
pub use measure::{Fate, Measurement, Tested, measure};

use crate::value::Value;

/// The arguments of one call.
type Input = Vec<Value>;

/// The same for two inputs exactly when they are the same.
fn key(input: &[Value]) -> String {
    input.iter().map(|value| format!("{value},")).collect()
}
