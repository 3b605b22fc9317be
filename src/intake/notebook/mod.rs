//! A Jupyter notebook as the Python script that is graded in its place.
//!
//! `file` reads the code cells, `statements` cuts each into statements, and `script` joins those.

mod file;
mod script;
mod statements;

pub use script::Notebook;
