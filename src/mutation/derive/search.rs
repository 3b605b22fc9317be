//! The search for a case's bugs. It goes by counts alone, so that a seed always gives the same ones.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::options::DeriveOptions;
use super::trial::{Runner, Trial};
use crate::code::Code;
use crate::error::MachineError;
use crate::mutation::mutants::slips::{Slips, Variant};
use crate::random::Random;
use crate::suite::Bug;
use crate::suite::derived::BrokenCode;

/// How many variants are built and run together.
const ROUND: usize = 32;
/// A stage ends once this many rounds in a row have shown no new fingerprint.
const BARREN_ROUNDS: usize = 4;
/// The most variants that a stage tries: so many, and so many more for each bug that is wanted.
const BASE_TRIALS: usize = 200;
const TRIALS_PER_BUG: usize = 10;
/// How many draws of a combination there are for each trial, since many are repeats or overlap.
const DRAWS_PER_TRIAL: usize = 10;

/// Some slips, by their indices in rising order.
type Combination = Vec<usize>;

/// What makes a bug a poorer task. The fields are in order of importance, and less is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    passes_nothing: bool,
    /// A name that nothing uses any more hints at what is missing.
    leaves_unused_name: bool,
    /// A crash's message gives a line.
    crashes: bool,
}

/// A variant that fails a visible fixture.
struct Candidate {
    combination: Combination,
    code: Code,
    trial: Trial,
    flaws: Flaws,
}

pub struct Search<'a> {
    runner: &'a Runner<'a>,
    slips: &'a Slips,
    options: DeriveOptions,
    /// The fingerprint of each combination that was tried, or none if it is of no use.
    tried: HashMap<Combination, Option<String>>,
    /// The fingerprints that no further bug may have.
    taken: HashSet<String>,
    bugs: Vec<BrokenCode>,
    /// The candidates that have flaws, and are used only if there are too few others.
    reserve: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub fn new(
        runner: &'a Runner<'a>,
        slips: &'a Slips,
        options: DeriveOptions,
        taken: HashSet<String>,
    ) -> Search<'a> {
        let tried = HashMap::new();
        Search { runner, slips, options, tried, taken, bugs: Vec::new(), reserve: Vec::new() }
    }

    pub fn run(mut self, mut random: Random) -> Result<Vec<BrokenCode>, MachineError> {
        let mut singles: Vec<Combination> =
            self.slips.shuffled(&mut random).into_iter().map(|slip| vec![slip]).collect();
        singles.truncate(self.most_trials());
        if self.options.edits == 1 {
            self.search_among(&singles)?;
        } else {
            for pool in self.pools(&singles)? {
                if !self.has_enough() {
                    self.search_among(&self.draw_combinations(&pool, &mut random))?;
                }
            }
        }
        let mut reserve = std::mem::take(&mut self.reserve);
        reserve.sort_by_key(|candidate| candidate.flaws);
        for candidate in reserve {
            self.accept_if_fit(candidate)?;
        }
        Ok(self.bugs)
    }

    fn most_trials(&self) -> usize {
        self.options.count.saturating_mul(TRIALS_PER_BUG).saturating_add(BASE_TRIALS)
    }

    fn has_enough(&self) -> bool {
        self.bugs.len() >= self.options.count
    }

    /// The slips that are worth combining: first those that have no flaw alone, and then all that
    /// fail a visible fixture alone.
    fn pools(&mut self, singles: &[Combination]) -> Result<[Vec<usize>; 2], MachineError> {
        let mut flawless = Vec::new();
        let mut all = Vec::new();
        for round in singles.chunks(ROUND) {
            for candidate in self.try_all(round)? {
                all.extend(&candidate.combination);
                if candidate.flaws == Flaws::default() {
                    flawless.extend(&candidate.combination);
                }
            }
            // With so many, siblings seldom have a mistake in common.
            if flawless.len() >= self.options.count.saturating_mul(self.options.edits).max(ROUND) {
                break;
            }
        }
        Ok([flawless, all])
    }

    /// Random combinations of the slips in `pool`. Each is new, and its slips do not overlap.
    fn draw_combinations(&self, pool: &[usize], random: &mut Random) -> Vec<Combination> {
        let edits = self.options.edits;
        let mut drawn = Vec::new();
        if pool.len() < edits {
            return drawn;
        }
        let possible = pool.len().saturating_pow(edits.try_into().unwrap_or(u32::MAX));
        let most = self.most_trials().min(possible);
        let mut seen = HashSet::new();
        for _ in 0..most.saturating_mul(DRAWS_PER_TRIAL) {
            let mut chosen = BTreeSet::new();
            while chosen.len() < edits {
                chosen.insert(*random.pick(pool));
            }
            let combination = Vec::from_iter(chosen);
            if !self.tried.contains_key(&combination)
                && !self.slips.overlap(&combination)
                && seen.insert(combination.clone())
            {
                drawn.push(combination);
            }
            if drawn.len() == most {
                break;
            }
        }
        drawn
    }

    /// Tries combinations in their order. It accepts those that have no flaw, and reserves the rest.
    fn search_among(&mut self, combinations: &[Combination]) -> Result<(), MachineError> {
        let mut seen = HashSet::new();
        let mut barren_rounds = 0;
        for round in combinations.chunks(ROUND) {
            if self.has_enough() || barren_rounds == BARREN_ROUNDS {
                break;
            }
            barren_rounds += 1;
            for candidate in self.try_all(round)? {
                if seen.insert(candidate.trial.fingerprint.clone()) {
                    barren_rounds = 0;
                }
                if candidate.flaws == Flaws::default() {
                    self.accept_if_fit(candidate)?;
                } else if !self.taken.contains(&candidate.trial.fingerprint) {
                    self.reserve.push(candidate);
                }
            }
        }
        Ok(())
    }

    /// Runs the variant of each combination on the visible fixtures, and gives those that are of use.
    fn try_all(&mut self, combinations: &[Combination]) -> Result<Vec<Candidate>, MachineError> {
        let mut variants: Vec<(&Combination, Variant)> = Vec::new();
        for combination in combinations {
            self.tried.insert(combination.clone(), None);
            if let Some(variant) = self.slips.variant(combination) {
                variants.push((combination, variant));
            }
        }
        let codes: Vec<&Code> = variants.iter().map(|(_, variant)| &variant.code).collect();
        let trials = self.runner.try_all(&codes)?;
        let mut candidates = Vec::new();
        for ((combination, variant), trial) in variants.into_iter().zip(trials) {
            let Some(trial) = trial else { continue };
            self.tried.insert(combination.clone(), Some(trial.fingerprint.clone()));
            let flaws = Flaws {
                passes_nothing: !trial.passes_some,
                leaves_unused_name: variant.leaves_unused_name,
                crashes: trial.crashes,
            };
            let combination = combination.clone();
            candidates.push(Candidate { combination, code: variant.code, trial, flaws });
        }
        Ok(candidates)
    }

    /// Makes a bug of a candidate, if one more is wanted and the candidate meets the last conditions.
    fn accept_if_fit(&mut self, candidate: Candidate) -> Result<(), MachineError> {
        if self.has_enough()
            || self.taken.contains(&candidate.trial.fingerprint)
            || !self.each_mistake_matters(&candidate)?
        {
            return Ok(());
        }
        let Some(share) = self.runner.share_failed(&candidate.trial)? else { return Ok(()) };
        let operator = self.slips.operators(&candidate.combination).join(", ");
        self.taken.insert(candidate.trial.fingerprint);
        self.bugs.push(BrokenCode { code: candidate.code, bug: Bug { operator, share } });
        Ok(())
    }

    /// Whether the repair of any one mistake changes what the code does, and leaves it still failing.
    fn each_mistake_matters(&mut self, candidate: &Candidate) -> Result<bool, MachineError> {
        if candidate.combination.len() == 1 {
            return Ok(true);
        }
        for repaired in 0..candidate.combination.len() {
            let mut rest = candidate.combination.clone();
            rest.remove(repaired);
            if !self.tried.contains_key(&rest) {
                self.try_all(std::slice::from_ref(&rest))?;
            }
            if self.tried[&rest].as_ref().is_none_or(|it| *it == candidate.trial.fingerprint) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
