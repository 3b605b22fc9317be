//! The two sides of a split, and the draw that puts a group of cases on one of them.

use serde::Serialize;

use crate::random::Random;

/// A side of a split: the training set or the test set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Test,
}

impl Split {
    /// The side of a group, where about `test_share` of all groups are for testing.
    ///
    /// Each group is drawn alone, so no test case moves into training when the suite grows.
    pub fn of(group: &str, test_share: f64, seed: u64) -> Split {
        let draw = Random::new(seed, &format!("split {group}")).unit();
        if draw < test_share { Split::Test } else { Split::Train }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn test_groups(test_share: f64, seed: u64) -> Vec<u32> {
        (0..400).filter(|n| Split::of(&format!("g{n}"), test_share, seed) == Split::Test).collect()
    }

    #[test]
    fn a_seed_fixes_the_split_for_good() {
        assert_eq!(test_groups(0.25, 0)[..5], [9, 13, 14, 17, 18]);
        assert_ne!(test_groups(0.25, 0), test_groups(0.25, 1));
    }

    #[test]
    fn about_the_share_is_for_testing_and_a_larger_share_only_adds_to_it() {
        for seed in 0..3 {
            let quarter = test_groups(0.25, seed);
            let half = test_groups(0.5, seed);
            assert!((70..130).contains(&quarter.len()), "{}", quarter.len());
            assert!(quarter.iter().all(|group| half.contains(group)));
        }
    }
}
