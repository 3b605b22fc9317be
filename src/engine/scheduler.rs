//! Gathering pieces of code into batches, so that every job has work and each batch is worth its cost.

use std::collections::VecDeque;
use std::iter::Fuse;

use crate::code::{Code, Language};
use crate::language;

/// The most items in a batch. A larger one saves little more, and wastes more if it fails.
const MAX_BATCH: usize = 256;
/// A batch is sent off unfilled once this many items have come since its first. It bounds memory.
const MAX_WAIT: usize = 1024;
/// The smallest batch that is worth halving so that another job has work.
const WORTH_HALVING: usize = 8;

/// What the members of a batch have in common.
#[derive(Clone, PartialEq)]
pub struct BatchKey {
    /// Two submitters never share a compiler run.
    author: String,
    language: Language,
}

impl BatchKey {
    /// The key of the batches that this author's code may join. It has none if it must be built alone.
    pub fn of(author: &str, code: &Code) -> Option<BatchKey> {
        if !language::of(code.language).can_share_a_batch(code) {
            return None;
        }
        Some(BatchKey { author: author.to_owned(), language: code.language })
    }
}

/// What a feed of work gives next.
pub enum Arrival<T> {
    Item(T),
    /// Nothing more is ready just now, so no item may wait for its batch to fill.
    Pause,
}

/// An iterator over units of work: items that have one key together, and each other item alone.
pub struct Scheduler<T, I, K> {
    feed: Fuse<I>,
    key_of: K,
    batch_size: usize,
    jobs: usize,
    items_seen: usize,
    /// The batches that are not full yet, with the oldest first.
    filling: VecDeque<OpenBatch<T>>,
    /// Whether all of those are being sent off as they are.
    is_flushing: bool,
}

struct OpenBatch<T> {
    key: BatchKey,
    /// How many items had been seen when it was begun.
    begun_at: usize,
    items: Vec<T>,
}

impl<T, I: Iterator<Item = Arrival<T>>, K: Fn(&T) -> Option<BatchKey>> Scheduler<T, I, K> {
    /// `expected` is how many items there may be, and `jobs` is how many threads share them.
    pub fn new(feed: I, expected: usize, jobs: usize, key_of: K) -> Self {
        // Batches are as large as they can be while every job still gets an equal share.
        let share = expected.div_ceil(jobs).max(1);
        let batches_per_job = share.div_ceil(MAX_BATCH);
        Scheduler {
            feed: feed.fuse(),
            key_of,
            batch_size: share.div_ceil(batches_per_job),
            jobs,
            items_seen: 0,
            filling: VecDeque::new(),
            is_flushing: false,
        }
    }

    /// The oldest batch, if it is to be sent off unfilled now.
    fn take_overdue(&mut self) -> Option<Vec<T>> {
        let Some(oldest) = self.filling.front() else {
            self.is_flushing = false;
            return None;
        };
        if self.is_flushing || self.items_seen - oldest.begun_at >= MAX_WAIT {
            return self.filling.pop_front().map(|batch| batch.items);
        }
        None
    }

    /// Has every waiting batch sent off. The largest are first halved until each job will get one.
    fn flush(&mut self) {
        self.is_flushing = true;
        while self.filling.len() < self.jobs {
            let largest = self.filling.iter_mut().max_by_key(|batch| batch.items.len());
            let Some(largest) = largest.filter(|batch| batch.items.len() >= WORTH_HALVING) else {
                return;
            };
            let items = largest.items.split_off(largest.items.len() / 2);
            let half = OpenBatch { key: largest.key.clone(), begun_at: largest.begun_at, items };
            self.filling.push_back(half);
        }
    }

    /// Takes in one item, and gives the unit of work that it completes, if it completes one.
    fn add(&mut self, item: T) -> Option<Vec<T>> {
        self.items_seen += 1;
        let Some(key) = (self.key_of)(&item) else { return Some(vec![item]) };
        let place = match self.filling.iter().rposition(|batch| batch.key == key) {
            Some(place) => place,
            None => {
                self.filling.push_back(OpenBatch {
                    key,
                    begun_at: self.items_seen,
                    items: Vec::new(),
                });
                self.filling.len() - 1
            }
        };
        self.filling[place].items.push(item);
        if self.filling[place].items.len() < self.batch_size {
            return None;
        }
        self.filling.remove(place).map(|batch| batch.items)
    }
}

impl<T, I: Iterator<Item = Arrival<T>>, K: Fn(&T) -> Option<BatchKey>> Iterator
    for Scheduler<T, I, K>
{
    type Item = Vec<T>;

    fn next(&mut self) -> Option<Vec<T>> {
        loop {
            if let Some(unit) = self.take_overdue() {
                return Some(unit);
            }
            match self.feed.next() {
                Some(Arrival::Item(item)) => {
                    if let Some(unit) = self.add(item) {
                        return Some(unit);
                    }
                }
                None if self.filling.is_empty() => return None,
                Some(Arrival::Pause) | None => self.flush(),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (_, most_items) = self.feed.size_hint();
        (0, most_items.map(|most| most.saturating_add(self.filling.len())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Schedules a letter for each item of that author, a `.` for one built alone and a space for a pause.
    fn units(feed: &str, expected: usize, jobs: usize) -> Vec<String> {
        let arrivals =
            feed.chars().map(|c| if c == ' ' { Arrival::Pause } else { Arrival::Item(c) });
        let scheduler = Scheduler::new(arrivals, expected, jobs, |&c: &char| {
            let key = BatchKey { author: c.to_string(), language: Language::Rust };
            if c == '.' { None } else { Some(key) }
        });
        scheduler.map(String::from_iter).collect()
    }

    #[test]
    fn two_authors_never_share_a_batch() {
        assert_eq!(units("ab.aba", 6, 1), [".", "aaa", "bb"]);
    }

    #[test]
    fn each_job_gets_an_equal_share() {
        assert_eq!(units("aaaaaa", 6, 2), ["aaa", "aaa"]);
        let sizes: Vec<usize> = units(&"a".repeat(600), 600, 1).iter().map(String::len).collect();
        assert_eq!(sizes, [200, 200, 200]);
    }

    #[test]
    fn a_pause_sends_off_what_waits_and_halves_a_large_batch() {
        assert_eq!(units("aa aaaaaaaa a", usize::MAX, 2), ["aa", "aaaa", "aaaa", "a"]);
    }

    #[test]
    fn a_batch_waits_only_so_long() {
        let all = units(&format!("a{}a", ".".repeat(2000)), usize::MAX, 1);
        assert_eq!(all.iter().position(|unit| unit == "a"), Some(MAX_WAIT));
    }
}
