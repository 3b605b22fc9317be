//! Random numbers that a seed fixes for good: a pinned generator, and no library's sampling on top.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::digest;

pub struct Random(ChaCha8Rng);

impl Random {
    /// `purpose` keeps the draws for one case or job apart from those for another.
    pub fn new(seed: u64, purpose: &str) -> Random {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&digest::short(purpose.as_bytes()).to_le_bytes());
        Random(ChaCha8Rng::from_seed(key))
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// From `low` to `high`, both included, which are at most 2^64 apart.
    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + ((u128::from(self.0.next_u64()) * (high - low + 1) as u128) >> 64) as i128
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0, count as i128 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// `all` must not be empty.
    pub fn pick<'a, T>(&mut self, all: &'a [T]) -> &'a T {
        &all[self.below(all.len())]
    }

    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        (1..all.len()).rev().for_each(|i| all.swap(i, self.below(i + 1)));
    }
}
