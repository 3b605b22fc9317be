//! What a solver did on one call, before it is compared with anything.

use crate::value::Value;
use crate::verdict::{Failure, Verdict};

/// What one call of a solver gave.
#[derive(Clone, Debug)]
pub enum Observation {
    /// The solver returned this value, which is not yet rounded.
    Returned(Value),
    /// The solver gave an error in its language's own way, which a fixture may expect.
    Raised {
        /// The names that a Python exception can be expected by. Other languages' errors have none.
        classes: Option<Vec<String>>,
        /// What it is where no fixture expects it.
        failure: Failure,
    },
    /// The solver crashed, or went over a limit.
    Failed(Failure),
    /// The call was not made, because the solver had already timed out twice.
    Unrun,
}

impl Observation {
    pub fn is_a_timeout(&self) -> bool {
        matches!(self, Observation::Failed(failure) if failure.verdict == Verdict::Timeout)
    }

    /// Whether this is the error that a fixture calls `class`. A module before the name does not count.
    pub fn is_error(&self, class: &str) -> bool {
        let name = class.rsplit('.').next().unwrap_or(class);
        match self {
            Observation::Raised { classes: Some(names), .. } => names.iter().any(|own| own == name),
            Observation::Raised { classes: None, .. } => true,
            Observation::Returned(_) | Observation::Failed(_) | Observation::Unrun => false,
        }
    }
}

/// What a case's checker said of a result.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Accepted,
    /// The result is wrong. This is the checker's reason, or is empty.
    Refused(String),
    /// The checker raised, went over a limit or gave no answer, as this says.
    CheckerFailed(String),
}
