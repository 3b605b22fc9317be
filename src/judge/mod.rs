//! Judging: comparing what a solver returned with what a fixture expects, and saying what came of it.
//!
//! An [`Observation`] is what one call gave. The case's [`Rule`] makes an [`Outcome`] of it, and the
//! outcomes of one solver are an [`Evaluation`]. The evaluations of a case's references are its
//! [`Verification`]. [`Feedback`] is what a submitter may be told. Nothing here does any I/O.

mod behaviour;
mod conditions;
mod count;
mod crash_kind;
mod evaluation;
mod feedback;
mod fixture_feedback;
mod forbidden;
mod hidden_failures;
mod judged_call;
mod matching;
mod observation;
mod outcome;
mod rule;
mod selection;
mod soundness;
#[cfg(test)]
pub(crate) mod test_case;
mod trace;
mod verification;

pub use behaviour::describe_behaviour;
pub use conditions::{conditions, forbid_sentence};
pub use count::Count;
pub use evaluation::{Evaluation, Visibility};
pub use feedback::{Audience, Explanation, Feedback, FullResult};
pub use fixture_feedback::{FAILURES_SHOWN, FixtureFeedback, named_values};
pub use forbidden::forbidden_uses;
pub use judged_call::JudgedCall;
pub use observation::{Observation, Ruling};
pub use outcome::Outcome;
pub use rule::{Likeness, Rule};
pub use selection::Selection;
pub use trace::{Trace, excerpt};
pub use verification::{ReferenceRun, Verification};
