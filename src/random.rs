//! Random numbers that a seed fixes for good: a pinned generator, and no library's sampling on top.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::digest;

/// A stream of random draws that is the same on every machine and in every release.
pub struct Random(ChaCha8Rng);

impl Random {
    /// Starts a stream. `purpose` keeps the draws for one case or job apart from those for another.
    pub fn new(seed: u64, purpose: &str) -> Random {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&digest::short(purpose.as_bytes()).to_le_bytes());
        Random(ChaCha8Rng::from_seed(key))
    }

    /// A float that is at least 0 and less than 1.
    pub fn unit(&mut self) -> f64 {
        // A float holds 53 bits exactly.
        let top_bits = self.0.next_u64() >> 11;
        top_bits as f64 / (1u64 << 53) as f64
    }

    /// An integer from `low` to `high`, both included, which are at most 2^64 apart.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        let choices = (high - low + 1) as u128;
        // The draw is taken as a fraction of 2^64, and scaled to the number of choices.
        let offset = (u128::from(self.0.next_u64()) * choices) >> 64;
        low + offset as i128
    }

    /// An integer that is at least 0 and less than `count`.
    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    /// True once in `count` draws, on average.
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of `all`, which must not be empty.
    pub fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }

    /// Puts `all` in a random order, by the Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        for last in (1..all.len()).rev() {
            all.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails, every user's seed now gives other mutants and other fixtures.
    #[test]
    fn a_seed_gives_the_draws_that_it_always_gave() {
        let mut random = Random::new(7, "case");
        assert_eq!(random.unit(), 0.3258027254509718);
        assert_eq!(random.between(-1000, 1000), -506);
        assert_eq!(random.below(100), 10);
        let mut order = [0, 1, 2, 3, 4];
        random.shuffle(&mut order);
        assert_eq!(order, [4, 1, 0, 2, 3]);
    }

    #[test]
    fn draws_reach_both_ends_of_a_range_and_stay_inside_it() {
        let mut random = Random::new(1, "range");
        let mut draws: Vec<i128> = (0..200).map(|_| random.between(-2, 2)).collect();
        draws.sort();
        draws.dedup();
        assert_eq!(draws, [-2, -1, 0, 1, 2]);
    }

    #[test]
    fn a_range_may_span_every_i64() {
        let mut random = Random::new(1, "wide");
        for _ in 0..200 {
            assert!(i64::try_from(random.between(i64::MIN.into(), i64::MAX.into())).is_ok());
        }
    }
}
