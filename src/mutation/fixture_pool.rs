//! The fixtures that `harden` has gathered so far.

use std::collections::HashSet;

use super::harness::Harness;
use super::input::{AnsweredInput, Input, key};
use super::space::DrawBias;
use crate::error::MachineError;
use crate::random::Random;

/// How many times the pool draws for the fixtures that it lacks, each time more for each of them.
const FILL_ROUNDS: usize = 8;

/// Fixtures in the order in which they were added. No two have the same arguments.
#[derive(Default)]
pub struct FixturePool {
    pub fixtures: Vec<AnsweredInput>,
    keys: HashSet<String>,
}

impl FixturePool {
    pub fn contains(&self, input: &Input) -> bool {
        self.keys.contains(&key(input))
    }

    /// Adds each of these whose arguments are new.
    pub fn add(&mut self, fixtures: impl IntoIterator<Item = AnsweredInput>) {
        for fixture in fixtures {
            if self.keys.insert(key(&fixture.args)) {
                self.fixtures.push(fixture);
            }
        }
    }

    /// Adds fair draws until there are `size` fixtures, or the domain seems to have no more.
    pub fn fill(
        &mut self,
        size: usize,
        harness: &Harness,
        random: &mut Random,
    ) -> Result<(), MachineError> {
        for round in 1..=FILL_ROUNDS {
            let lacking = size.saturating_sub(self.fixtures.len());
            if lacking == 0 {
                break;
            }
            let drawn =
                (0..lacking * (round + 1)).map(|_| harness.space.draw(random, DrawBias::USUAL));
            let new = drawn.filter(|input| !self.contains(input)).collect();
            self.add(harness.oracle.keep_fair(new)?.into_iter().take(lacking));
        }
        Ok(())
    }
}
