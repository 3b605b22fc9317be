//! What every explanation for one case needs of that case's known-good code.

use crate::engine::Engine;
use crate::error::Error;
use crate::mutation::harness::Harness;
use crate::mutation::input::{AnsweredInput, complexity};
use crate::random::Random;
use crate::suite::Case;

/// How many inputs are drawn, for a quick native reference.
const DRAWS: usize = 300;

pub struct PreparedReference<'a> {
    pub harness: Harness<'a>,
    /// Fair inputs that are no hidden fixtures, the simplest first.
    pub drawn: Vec<AnsweredInput>,
}

impl<'a> PreparedReference<'a> {
    pub fn of(engine: &'a Engine, case: &'a Case) -> Result<PreparedReference<'a>, Error> {
        let harness = Harness::without_mutants(engine, case, None)?;
        let sampler = &harness.sampler;
        let mut random = Random::new(0, "explaining");
        let mut inputs = sampler.draw(harness.effort.draws(DRAWS), sampler.bias(), &mut random)?;
        inputs.retain(|input| case.hidden.iter().all(|hidden| hidden.args != *input));
        inputs.sort_by_cached_key(complexity);
        let drawn = harness.keep_fair(inputs)?;
        Ok(PreparedReference { harness, drawn })
    }
}
