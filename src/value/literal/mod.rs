//! Values as Python's literals, which is how a fixture spells a value of the type `python`.

mod parse;
mod strings;
mod write;

pub use parse::parse;
pub use write::Literal;
