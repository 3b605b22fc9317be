//! Failure Map records become cases. A record's code is parsed here, and run only by the engine.

mod domain;
mod draft;
mod infer;
mod input;
mod json;
mod literal;
mod naming;
mod page;
mod record;
mod reference;
mod replay;
mod script;
mod shelf;
mod syntax;

pub use draft::Draft;
pub use input::read;
pub use shelf::{Placed, Shelf};
