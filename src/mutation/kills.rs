//! How many fixtures kill each wrong solver, and adding fixtures for those that too few kill.

use super::fixture_pool::FixturePool;
use super::harness::Harness;
use super::search::search;
use crate::build::Artifact;
use crate::error::{Error, MachineError};
use crate::random::Random;

/// The solvers that a case's fixtures should kill, and how often each is killed.
pub struct KillCounts<'a> {
    solvers: Vec<&'a Artifact>,
    /// A count for each solver, in order.
    pub counts: Vec<KillCount>,
    /// How many inputs the searches tried on a solver that they never killed.
    pub inputs_tried: usize,
}

#[derive(Clone, Copy, Default)]
pub struct KillCount {
    /// How many fixtures the solver is known to fail.
    pub kills: usize,
    /// A search found an input, fair or not, on which the solver differs from the reference.
    pub differed: bool,
}

impl<'a> KillCounts<'a> {
    pub fn new(solvers: Vec<&'a Artifact>) -> KillCounts<'a> {
        KillCounts { counts: vec![KillCount::default(); solvers.len()], solvers, inputs_tried: 0 }
    }

    /// Runs every solver on the pool's fixtures, and counts those that it fails, up to `enough`.
    pub fn count(
        &mut self,
        harness: &Harness,
        pool: &FixturePool,
        enough: usize,
    ) -> Result<(), MachineError> {
        let failures = harness.count_failures(&self.solvers, &pool.fixtures, enough)?;
        for (count, kills) in self.counts.iter_mut().zip(failures) {
            count.kills = kills;
        }
        Ok(())
    }

    /// Searches for counterexamples to the solvers that fewer than `wanted` fixtures kill, and adds
    /// as few of those to the pool as will do.
    pub fn raise_to(
        &mut self,
        wanted: usize,
        harness: &Harness,
        pool: &mut FixturePool,
        rounds: usize,
        random: &mut Random,
    ) -> Result<(), Error> {
        let lacking: Vec<usize> =
            (0..self.solvers.len()).filter(|&i| self.counts[i].kills < wanted).collect();
        let artifacts: Vec<&Artifact> = lacking.iter().map(|&i| self.solvers[i]).collect();
        let outcome = search(harness, &artifacts, rounds, random)?;
        self.inputs_tried += outcome.inputs_tried;

        let mut candidates = FixturePool::default();
        for (&solver, finding) in lacking.iter().zip(outcome.findings) {
            self.counts[solver].differed |= finding.differed;
            let found = finding.counterexamples.into_iter();
            candidates.add(found.filter(|input| !pool.contains(&input.args)));
        }
        // A counterexample to one solver may kill others too.
        let mut killed_by = vec![Vec::new(); candidates.fixtures.len()];
        let failures = harness.failures(&artifacts, &candidates.fixtures)?;
        for (&solver, failed) in lacking.iter().zip(failures) {
            for candidate in failed {
                killed_by[candidate].push(solver);
            }
        }
        let chosen = choose_greedily(&killed_by, &mut self.counts, wanted);
        pool.add(chosen.into_iter().map(|candidate| candidates.fixtures[candidate].clone()));
        Ok(())
    }
}

/// Again and again takes the candidate that kills the most solvers that still lack kills, until none
/// kills any. Gives the candidates' indices, and adds their kills to `counts`.
///
/// `killed_by` has, for each candidate, the solvers that it kills.
fn choose_greedily(
    killed_by: &[Vec<usize>],
    counts: &mut [KillCount],
    wanted: usize,
) -> Vec<usize> {
    let mut chosen = Vec::new();
    loop {
        let unchosen = (0..killed_by.len()).filter(|candidate| !chosen.contains(candidate));
        let best = unchosen.max_by_key(|&it| needed_kills(&killed_by[it], counts, wanted));
        let Some(best) = best else { return chosen };
        if needed_kills(&killed_by[best], counts, wanted) == 0 {
            return chosen;
        }
        for &solver in &killed_by[best] {
            counts[solver].kills += 1;
        }
        chosen.push(best);
    }
}

/// How many of these solvers have fewer than `wanted` kills.
fn needed_kills(solvers: &[usize], counts: &[KillCount], wanted: usize) -> usize {
    solvers.iter().filter(|&&solver| counts[solver].kills < wanted).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_candidate_that_kills_most_comes_first_and_a_needless_one_is_left() {
        let killed_by = [vec![0], vec![0, 1], vec![2], vec![1]];
        let mut counts = [0, 0, 1, 0].map(|kills| KillCount { kills, differed: false });
        assert_eq!(choose_greedily(&killed_by, &mut counts, 1), [1]);
        assert_eq!(counts.map(|count| count.kills), [1, 1, 1, 0]);
    }
}
