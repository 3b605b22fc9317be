//! What a solver did on one call, before it is compared with anything.

use crate::value::Value;
use crate::verdict::Failure;

/// What one call gave.
#[derive(Clone, Debug)]
pub enum Observation {
    Returned(Value),
    Failed(Failure),
    Unrun,
}
