//! How many fixtures passed.

use serde::{Deserialize, Serialize};

use super::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Count {
    pub passed: usize,
    pub total: usize,
}

impl Count {
    pub fn of(outcomes: &[Outcome], total: usize) -> Count {
        Count { passed: outcomes.iter().filter(|outcome| outcome.passed()).count(), total }
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.passed, self.total)
    }
}
