//! Compiling one submitter's solvers together, without letting that change a verdict.

use std::collections::VecDeque;

use super::{Engine, FixtureSet};
use crate::build::{self, Batched, Route};
use crate::code::{Code, Language};
use crate::error::MachineError;
use crate::judge::Evaluation;
use crate::limits::Limits;
use crate::value::Signature;

/// Beyond this, a batch saves little more, and a failed one wastes more.
const MAX_BATCH: usize = 256;
/// A batch is sent off unfilled once this many items have come since its first. It bounds memory.
const MAX_WAIT: usize = 1024;
/// A batch's compile gets a fixed time, and a share for each member. Beyond that it would have been
/// quicker to build each alone, and it most likely holds one that never ends.
const BATCH_COMPILE_MS: u64 = 3000;
const MEMBER_COMPILE_MS: u64 = 50;

/// Gathers items into units of work: those with the same key together, and each other one alone.
pub struct Units<T, I, K> {
    feed: std::iter::Fuse<I>,
    key: K,
    size: usize,
    jobs: usize,
    seen: usize,
    /// Each key's unit, with the count of items seen when it was begun. Oldest first.
    filling: VecDeque<(String, usize, Vec<T>)>,
    flushing: bool,
}

impl<T, I: Iterator<Item = Option<T>>, K: Fn(&T) -> Option<String>> Units<T, I, K> {
    /// A `None` from `feed` sends off all that is waiting.
    pub fn new(feed: I, expected: usize, jobs: usize, key: K) -> Self {
        // As large as can be while every job still gets an equal share.
        let share = expected.div_ceil(jobs).max(1);
        let size = share.div_ceil(share.div_ceil(MAX_BATCH));
        Units {
            feed: feed.fuse(),
            key,
            size,
            jobs,
            seen: 0,
            filling: VecDeque::new(),
            flushing: false,
        }
    }

    /// Halves the largest waiting unit until every job has one, unless they would be too small to pay.
    fn share_out(&mut self) {
        while self.filling.len() < self.jobs {
            let largest = self.filling.iter_mut().max_by_key(|(.., unit)| unit.len());
            let Some((key, since, unit)) = largest.filter(|(.., unit)| unit.len() >= 8) else {
                return;
            };
            let half = (key.clone(), *since, unit.split_off(unit.len() / 2));
            self.filling.push_back(half);
        }
    }
}

impl<T, I: Iterator<Item = Option<T>>, K: Fn(&T) -> Option<String>> Iterator for Units<T, I, K> {
    type Item = Vec<T>;

    fn next(&mut self) -> Option<Vec<T>> {
        loop {
            self.flushing &= !self.filling.is_empty();
            if self.flushing
                || self.filling.front().is_some_and(|(_, since, _)| self.seen - since >= MAX_WAIT)
            {
                return self.filling.pop_front().map(|(.., unit)| unit);
            }
            let item = match self.feed.next() {
                Some(Some(item)) => item,
                None if self.filling.is_empty() => return None,
                _ => {
                    self.share_out();
                    self.flushing = true;
                    continue;
                }
            };
            self.seen += 1;
            let Some(key) = (self.key)(&item) else { return Some(vec![item]) };
            let at =
                self.filling.iter().rposition(|(other, ..)| *other == key).unwrap_or_else(|| {
                    self.filling.push_back((key, self.seen, Vec::new()));
                    self.filling.len() - 1
                });
            self.filling[at].2.push(item);
            if self.filling[at].2.len() >= self.size {
                return self.filling.remove(at).map(|(.., unit)| unit);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.feed.size_hint().1.map(|most| most.saturating_add(self.filling.len())))
    }
}

impl Engine {
    /// Evaluates one unit of work. If it has several solvers, they are one submitter's and can share.
    pub(super) fn evaluate_together(
        &self,
        jobs: Vec<(&FixtureSet, Code)>,
    ) -> impl Iterator<Item = Result<Evaluation, MachineError>> {
        let known: Vec<_> = jobs.iter().map(|(exam, code)| self.cached(exam, code)).collect();
        let unknown =
            || jobs.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(job, _)| job);
        let members: Vec<_> =
            unknown().map(|(exam, code)| (code, exam.terms().signature)).collect();
        let strictest =
            unknown().map(|(exam, _)| exam.terms().limits).min_by_key(|limits| limits.compile_ms);
        // Any trouble with the machine shows again when each is built alone.
        let built = strictest
            .filter(|_| members.len() > 1)
            .and_then(|limits| self.build_batch(&members, limits).ok());
        let mut built = built.into_iter().flatten();
        jobs.into_iter().zip(known).map(move |((exam, code), known)| {
            if let Some(known) = known {
                return Ok(known);
            }
            let evaluation = match built.next() {
                Some(Batched::Built(artifact)) => match self.evaluate_quickly(exam, &artifact)? {
                    Some(evaluation) => evaluation,
                    None => self.evaluate_alone(exam, &code, Route::Full)?,
                },
                Some(Batched::Refused(Some(failure))) => {
                    self.prove_once(code.language)?;
                    Evaluation::rejected(failure)
                }
                _ => self.evaluate_alone(exam, &code, Route::Shortcut)?,
            };
            self.keep(exam, &code, evaluation)
        })
    }

    pub(super) fn build_batch(
        &self,
        all: &[(&Code, &Signature)],
        limits: Limits,
    ) -> Result<Vec<Batched>, MachineError> {
        let enough = BATCH_COMPILE_MS + MEMBER_COMPILE_MS * all.len() as u64;
        let limits = Limits { compile_ms: limits.compile_ms.min(enough), ..limits };
        build::build_batch(&self.machinery()?.1, self.toolchains.get(Language::Rust)?, all, limits)
    }
}
