//! What changes a submitter's points after the fixtures have scored the work: the instructor's
//! decisions, and the penalty for lateness.
//!
//! A run's [`Adjustments`] give each record its [`Adjustment`]. The record's verdict and score stay
//! what the fixtures gave.

mod adjustment;
pub mod changes;
mod decision;
mod policy;
pub mod to_decide;

pub use adjustment::Adjustment;
pub use decision::{Decision, Subject};
pub use policy::Adjustments;
