//! Rendering records: a file for each format.

pub mod check;
mod folder;
pub mod mutate;
mod style;
pub mod summary;
pub mod table;
pub mod verify;

pub use folder::{Folder, RESULTS};
