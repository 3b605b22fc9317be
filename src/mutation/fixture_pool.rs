//! The fixtures that `harden` has gathered so far.

use std::collections::HashSet;

use super::harness::Harness;
use super::input::{AnsweredInput, Input, key};
use crate::error::{Error, MachineError};
use crate::random::Random;

/// How many times the pool draws for the fixtures that it lacks, each time more for each of them.
const FILL_ROUNDS: usize = 8;
/// How many more inputs than are lacking each round draws: at least a few, and at most so many.
const FEW: usize = 20;
const MOST_DRAWS: usize = 2400;
/// The most fixtures that expect an error.
const MOST_ERRORS: usize = 40;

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

    /// Adds up to `most` of these inputs, if they are fair. Only a few of all fixtures may expect an error.
    pub fn add_fair(
        &mut self,
        mut inputs: Vec<Input>,
        most: usize,
        harness: &Harness,
    ) -> Result<(), MachineError> {
        inputs.retain(|input| !self.contains(input));
        let size = self.fixtures.len() + most;
        let mut errors = self.fixtures.iter().filter(|it| it.expected.error().is_some()).count();
        for fair in harness.keep_fair(inputs)? {
            let is_error = fair.expected.error().is_some();
            errors += usize::from(is_error);
            if self.fixtures.len() < size && (!is_error || errors <= MOST_ERRORS) {
                self.add([fair]);
            }
        }
        Ok(())
    }

    /// Adds fair draws until there are `size` fixtures, or the domain seems to have no more.
    pub fn fill(
        &mut self,
        size: usize,
        harness: &Harness,
        random: &mut Random,
    ) -> Result<(), Error> {
        for round in 1..=FILL_ROUNDS {
            let lacking = size.saturating_sub(self.fixtures.len());
            if lacking == 0 {
                break;
            }
            let count = (lacking * round + FEW).min(lacking + harness.effort.draws(MOST_DRAWS));
            let drawn = harness.sampler.draw(count, harness.sampler.bias(), random)?;
            self.add_fair(drawn, lacking, harness)?;
        }
        Ok(())
    }
}
