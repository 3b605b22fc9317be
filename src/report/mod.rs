//! Rendering what `results` has computed, for the output folder and for the terminal.
//!
//! Each file of the output folder is a [`run_report::RunReport`] in a module of its own, and is listed
//! in the table in `publish.rs`. No policy on grades is decided here.

pub mod check;
mod code_folder;
pub mod compare;
pub mod feedback;
mod files_csv;
mod gradebook_csv;
mod grades_csv;
pub mod harden;
mod html;
mod junit;
mod mutant_diff;
pub mod mutate;
mod publish;
pub mod ranking;
mod records;
mod run_report;
mod shard_manifest;
mod spreadsheet;
mod style;
mod summary;
pub mod table;
mod to_adjust_csv;
pub mod verify;

pub use publish::publish;
