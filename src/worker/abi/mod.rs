//! Values in the plain C layout that a native solver takes and gives.

#![warn(clippy::wildcard_enum_match_arm)]

mod arguments;
mod layout;
mod result;

pub use arguments::ArgumentBuffer;
pub use result::{ResultBuffer, too_large};
