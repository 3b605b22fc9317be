//! Rounding, comparing, scoring and naming the mistake. Nothing here does any I/O.

mod compare;
mod evaluation;
mod record;
mod soundness;

pub use compare::{Likeness, differences, likeness, round, rounded};
pub use evaluation::{Evaluation, Outcome, Selection};
pub use record::{Count, FORMAT, Record};
pub use soundness::{Trial, Verification};
