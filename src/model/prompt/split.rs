//! Training and test sets.

use serde::Serialize;

use crate::random::Random;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Test,
}

impl Split {
    /// Each group is drawn alone, so no test case moves into training when the suite grows.
    pub fn of(group: &str, test_share: f64, seed: u64) -> Split {
        match Random::new(seed, &format!("split {group}")).unit() < test_share {
            true => Split::Test,
            false => Split::Train,
        }
    }
}
