//! What a solver did on one call, before it is compared with anything.

use crate::value::Value;
use crate::verdict::Failure;

/// What one call of a solver gave.
#[derive(Clone, Debug)]
pub enum Observation {
    /// The solver returned this value, which is not yet rounded.
    Returned(Value),
    /// The solver crashed, or went over a limit.
    Failed(Failure),
    /// The call was not made, because the solver had already timed out twice.
    Unrun,
}
