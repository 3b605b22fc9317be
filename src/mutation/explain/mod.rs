//! `--explain`: a smallest input that a submission fails, and one edit that repairs it.
//!
//! Both are searches that go by counts, and both end with a run under the case's own limits. Neither
//! changes a verdict.

mod counterexample;
mod explainer;
mod reference;
mod repair;
mod wrong_answer;

pub use counterexample::FailingInput;
pub use explainer::{Explainer, Findings};
