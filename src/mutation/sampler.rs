//! Drawing inputs that the contract allows, and telling which of some others it does.

use super::conditions::{Breach, Conditions};
use super::input::{Input, remove_duplicates};
use super::space::{Clues, DrawBias, InputSpace, written_inputs};
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::random::Random;
use crate::suite::{Case, layout};

/// How many inputs each step of the survey tries, and the most steps of each kind.
const SURVEY_DRAWS: usize = 600;
const SURVEY_STEPS: usize = 5;
/// How many valid inputs the survey looks for, and keeps to be varied.
const ENOUGH_VALID: usize = 100;
const MOST_SEEDS: usize = 400;
/// How often a draw is topped up, and the most candidates that it makes for one input that is lacking.
const ROUNDS: usize = 3;
const MOST_TRIES: usize = 8;
/// Conditions get in the way if fewer than one fresh draw in this many keeps to them.
const RARE: usize = 5;

pub struct Sampler<'a> {
    pub space: InputSpace,
    conditions: Conditions<'a>,
    /// Whether every input must come from the author's `draw`, since nothing else says what is allowed.
    pub only_generates: bool,
    /// Valid inputs, of which changed copies are drawn.
    seeds: Vec<Input>,
    /// One draw in this many is such a copy.
    varied_one_in: usize,
    /// About how many fresh draws it takes for one to be allowed.
    tries: usize,
    /// The condition that is hardest for fresh draws to keep to, if few keep to them all.
    pub obstacle: Option<Breach>,
}

impl<'a> Sampler<'a> {
    pub fn new(engine: &'a Engine, case: &'a Case, clues: Clues) -> Result<Sampler<'a>, Error> {
        let space = InputSpace::of(case, clues)
            .map_err(|why| Error::Input(format!("{}: {why}", layout::contract(&case.id))))?;
        let preconditions = &case.contract.preconditions;
        let mut sampler = Sampler {
            space,
            conditions: Conditions::of(engine, case)?,
            only_generates: preconditions.has_generator() && !preconditions.are_stated(),
            seeds: Vec::new(),
            varied_one_in: if preconditions.are_stated() { 4 } else { RARE },
            tries: 1,
            obstacle: None,
        };
        // No user's seed is in this, since `mutate` and the visible fixtures have none.
        let mut random = Random::new(0, "survey");
        sampler.check_spelling(case, &mut Random::new(0, "spelling"))?;
        sampler.seeds =
            sampler.keep_allowed(written_inputs(case).into_iter().cloned().collect())?;
        if preconditions.are_stated() {
            sampler.survey(&mut random)?;
        }
        sampler.measure_difficulty(&mut random)?;
        Ok(sampler)
    }

    /// It is an error if a precondition has a syntax error, or a name that is not defined.
    fn check_spelling(&self, case: &Case, random: &mut Random) -> Result<(), Error> {
        let drawn: Vec<Input> =
            (0..RARE).map(|_| self.space.draw(random, DrawBias::USUAL)).collect();
        let inputs: Vec<&Input> = written_inputs(case).into_iter().chain(&drawn).collect();
        let breaches = self.conditions.breaches(&inputs, |_| false)?;
        match breaches.into_iter().flatten().find(Breach::is_misspelt) {
            Some(breach) => Err(Error::Input(format!(
                "{}: nothing was drawn, since the condition {breach} cannot be run. Mend it",
                layout::contract(&case.id)
            ))),
            None => Ok(()),
        }
    }

    /// Looks for valid inputs by guessing at what the preconditions ask, and learns from those it finds.
    fn survey(&mut self, random: &mut Random) -> Result<(), Error> {
        let written = self.seeds.clone();
        let mut valid = written.clone();
        valid.extend(self.keep_allowed(self.conditions.generate(ENOUGH_VALID, random)?)?);
        for _ in 0..SURVEY_STEPS {
            let guesses =
                (0..SURVEY_DRAWS).map(|_| self.space.guess(&Vec::from_iter(&written), random));
            valid.extend(self.keep_allowed(guesses.collect())?);
            remove_duplicates(&mut valid);
            if valid.len() >= ENOUGH_VALID {
                break;
            }
        }
        self.space.learn_from(&valid);
        // Short inputs are the likeliest to be valid by luck. Changing those lets them grow.
        let steps = if valid.is_empty() { 0 } else { SURVEY_STEPS };
        for _ in 0..steps {
            let varied = (0..SURVEY_DRAWS / 2)
                .map(|_| self.space.vary(random.pick(&valid), random, DrawBias::USUAL));
            valid.extend(self.keep_allowed(varied.collect())?);
            remove_duplicates(&mut valid);
        }
        random.shuffle(&mut valid);
        valid.truncate(MOST_SEEDS);
        self.seeds = valid;
        Ok(())
    }

    /// Sees how many fresh draws are allowed, and what is in the way of the others.
    fn measure_difficulty(&mut self, random: &mut Random) -> Result<(), Error> {
        let mut drawn: Vec<Input> = if self.only_generates {
            self.conditions.generate(ENOUGH_VALID, random)?
        } else {
            (0..SURVEY_DRAWS / 2).map(|_| self.space.draw(random, DrawBias::USUAL)).collect()
        };
        remove_duplicates(&mut drawn);
        let breaches = self.conditions.breaches(&Vec::from_iter(&drawn), |_| true)?;
        let breaches: Vec<Breach> = breaches.into_iter().flatten().collect();
        let allowed = drawn.len() - breaches.len();
        self.tries = drawn.len().div_ceil(allowed.max(1)).clamp(1, MOST_TRIES);
        if self.tries >= RARE || allowed == 0 {
            self.obstacle = strictest(breaches, drawn.len());
            self.varied_one_in = 2;
        }
        Ok(())
    }

    /// Whether each input keeps to the domains, the preconditions and all that is assumed.
    ///
    /// Where inputs only come from the author's `draw`, the caller must have no others.
    pub fn allows(&self, inputs: &[Input]) -> Result<Vec<bool>, MachineError> {
        let breaches = self.conditions.breaches(&Vec::from_iter(inputs), |_| true)?;
        let mut allowed = Vec::new();
        for (input, breach) in inputs.iter().zip(breaches) {
            let is_as_assumed = self.only_generates || self.space.keeps_to_assumptions(input);
            allowed.push(breach.is_none() && is_as_assumed);
        }
        Ok(allowed)
    }

    pub fn keep_allowed(&self, mut inputs: Vec<Input>) -> Result<Vec<Input>, MachineError> {
        let mut allowed = self.allows(&inputs)?.into_iter();
        inputs.retain(|_| allowed.next() == Some(true));
        Ok(inputs)
    }

    /// The first of these inputs that breaks what the contract itself says, if any does.
    pub fn first_breach(&self, inputs: &[&Input]) -> Result<Option<Breach>, MachineError> {
        Ok(self.conditions.breaches(inputs, |_| true)?.into_iter().flatten().next())
    }

    /// Draws so many allowed inputs, or fewer if they are hard to find. Some may be the same.
    pub fn draw(
        &self,
        count: usize,
        bias: DrawBias,
        random: &mut Random,
    ) -> Result<Vec<Input>, Error> {
        let mut allowed = Vec::new();
        for _ in 0..ROUNDS {
            let wanted = count.saturating_sub(allowed.len()) * self.tries;
            let mut generated = 0;
            if self.only_generates {
                generated = wanted;
            } else if self.conditions.has_generator() {
                generated = wanted.div_ceil(2 * self.tries);
            }
            let mut candidates = self.conditions.generate(generated, random)?;
            candidates.extend((generated..wanted).map(|_| self.candidate(bias, random)));
            random.shuffle(&mut candidates);
            allowed.extend(self.keep_allowed(candidates)?);
        }
        allowed.truncate(count);
        Ok(allowed)
    }

    fn candidate(&self, bias: DrawBias, random: &mut Random) -> Input {
        if !self.seeds.is_empty() && random.one_in(self.varied_one_in) {
            return self.space.vary(random.pick(&self.seeds), random, bias);
        }
        self.space.draw(random, bias)
    }

    /// The usual bias, which also leans towards the reference's own numbers and their neighbours.
    pub fn bias(&self) -> DrawBias<'_> {
        DrawBias { constants: &self.space.clues.numbers, ..DrawBias::USUAL }
    }
}

/// The condition that stops the largest share of the inputs that come as far as it.
///
/// `breaches` has the first condition that each input breaks, of so many that were `tried`.
fn strictest(mut breaches: Vec<Breach>, mut tried: usize) -> Option<Breach> {
    breaches.sort();
    let mut strictest = None;
    let mut largest_share = 0.0;
    for same in breaches.chunk_by(|a, b| a.condition == b.condition) {
        let share = same.len() as f64 / tried as f64;
        if share > largest_share {
            largest_share = share;
            strictest = Some(same[0].clone());
        }
        tried -= same.len();
    }
    strictest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_condition_that_stops_every_input_is_the_strictest() {
        let breaches = [1, 1, 1, 1, 1, 1, 2, 2].map(|place| Breach {
            place,
            condition: place.to_string(),
            error: String::new(),
        });
        assert_eq!(strictest(breaches.to_vec(), 8).unwrap().place, 2);
        assert_eq!(strictest(breaches.to_vec(), 20).unwrap().place, 1);
    }
}
