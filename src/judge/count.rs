//! How many fixtures passed.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::outcome::Outcome;

/// How many of a set of fixtures passed. It is shown as `3/4`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub passed: usize,
    pub total: usize,
}

impl Count {
    /// Counts the passes among `outcomes`. The total is given apart, since code that was never run
    /// has no outcomes.
    pub fn of(outcomes: &[Outcome], total: usize) -> Count {
        let passed = outcomes.iter().filter(|outcome| outcome.passed()).count();
        Count { passed, total }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.passed, self.total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_passes_are_counted() {
        let outcomes = [Outcome::Passed, Outcome::Unrun, Outcome::Passed];
        assert_eq!(Count::of(&outcomes, 5).to_string(), "2/5");
    }
}
