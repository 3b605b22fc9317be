//! Values, the types that a contract gives them, and their forms as JSON and as bytes.

#[cfg(test)]
pub mod arbitrary;
pub mod as_base64;
pub mod codec;
mod conform;
mod json;
mod signature;
mod types;
mod values;

pub use signature::{Field, Returns, Signature};
pub use types::Type;
pub use values::{MAX_BYTES, MAX_DEPTH, MAX_VALUES, Value, whole};
