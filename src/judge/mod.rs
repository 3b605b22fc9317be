//! Rounding, comparing, scoring and naming the mistake. Nothing here does any I/O.

mod compare;
mod count;
mod evaluation;
mod observation;
mod soundness;

pub use compare::{Likeness, differences, likeness, round, rounded};
pub use count::Count;
pub use evaluation::{Evaluation, Outcome, Selection};
pub use observation::Observation;
pub use soundness::{ReferenceRun, Verification};
