//! Values, the types that a contract gives them, and their forms as JSON and as bytes.

#[cfg(test)]
pub mod arbitrary;
pub mod as_base64;
pub mod codec;
mod conform;
mod json;
pub mod literal;
mod order;
mod signature;
mod types;
mod values;

pub use conform::ValueSource;
pub use json::non_finite_name;
pub use order::{Equality, sorted_by_key};
pub use signature::{DEFAULT_ENTRY, Field, Returns, Signature};
pub use types::Type;
pub use values::{MAX_BYTES, MAX_DEPTH, MAX_VALUES, Value, whole};
