//! Reading the instructor's sheet of adjustments, as a spreadsheet saves it.
//!
//! `rows` finds the cells, `cells` reads the numbers in them, and `people` finds whom a row names,
//! by way of `names`. `decisions` makes each row a decision about this run.

mod cells;
mod decisions;
mod names;
mod people;
mod rows;

pub use decisions::{AdjustSheet, has_decisions};
pub use people::People;
pub use rows::{DECISION_COLUMNS, INFORMATION_COLUMNS};

/// The name of the sheet that each run writes, ready to be filled in.
pub const FILE: &str = "to-adjust.csv";
