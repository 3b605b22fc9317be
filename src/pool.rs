//! Spreads work over threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

/// How many results may wait for the calling thread before the other threads pause.
const MAX_WAITING_RESULTS: usize = 64;

/// Calls `work` on each item, on up to `jobs` threads at a time.
///
/// `work` hands over any number of results through its second argument. `done` gets each of them on
/// the calling thread, as soon as it is handed over. Items are drawn only as threads fall free.
pub fn each<I: Send, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I, &mut dyn FnMut(R)) + Sync,
    mut done: impl FnMut(R),
) {
    let (_, most_items) = items.size_hint();
    let threads = jobs.min(most_items.unwrap_or(jobs));
    let queue = Mutex::new(items.fuse());
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(MAX_WAITING_RESULTS);
        for _ in 0..threads {
            let sender = sender.clone();
            let started =
                thread::Builder::new().spawn_scoped(scope, || work_through(&queue, &work, sender));
            if let Err(cause) = started {
                tracing::debug!(?cause, "a thread did not start, so the others share its work");
            }
        }
        // The results end when the last sender is dropped.
        drop(sender);
        for result in results {
            done(result);
        }
    });
    // Items are left only if no thread started at all.
    while let Some(item) = take_next(&queue) {
        work(item, &mut done);
    }
}

/// The job of one thread: works on items until the queue is empty, and sends on their results.
fn work_through<I, R>(
    queue: &Mutex<impl Iterator<Item = I>>,
    work: &impl Fn(I, &mut dyn FnMut(R)),
    sender: SyncSender<R>,
) {
    while let Some(item) = take_next(queue) {
        work(item, &mut |result| {
            // Sending fails only if the calling thread has panicked.
            let _ = sender.send(result);
        });
    }
}

/// Takes the next item. The queue is locked only meanwhile, and not during the work on the item.
fn take_next<I>(queue: &Mutex<impl Iterator<Item = I>>) -> Option<I> {
    queue.lock().ok()?.next()
}

/// Wraps `done`, so that it gets results in the order of their indexes.
///
/// The wrapper takes pairs as `enumerate` makes them, in any order. It holds each result back until
/// all earlier ones have come.
pub fn in_order<R>(mut done: impl FnMut(R)) -> impl FnMut((usize, R)) {
    let mut held_back = BTreeMap::new();
    let mut next_index = 0;
    move |(index, result)| {
        held_back.insert(index, result);
        while let Some(result) = held_back.remove(&next_index) {
            done(result);
            next_index += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn results_keep_their_order_with_any_number_of_threads() {
        for jobs in [0, 1, 4] {
            let mut squares = Vec::new();
            each(
                jobs,
                (1..=5).enumerate(),
                |(index, n), hand_over| hand_over((index, n * n)),
                in_order(|square| squares.push(square)),
            );
            assert_eq!(squares, [1, 4, 9, 16, 25], "{jobs} jobs");
        }
    }

    #[test]
    fn items_are_worked_on_at_the_same_time() {
        let all_started = Barrier::new(3);
        let mut leaders = 0;
        each(
            3,
            0..3,
            |_, hand_over| hand_over(all_started.wait().is_leader()),
            |is_leader| leaders += usize::from(is_leader),
        );
        assert_eq!(leaders, 1);
    }

    #[test]
    fn a_result_waits_for_all_earlier_ones() {
        let mut given = String::new();
        let mut ordered = in_order(|letter| given.push(letter));
        for pair in [(2, 'c'), (0, 'a'), (4, 'e'), (1, 'b')] {
            ordered(pair);
        }
        drop(ordered);
        assert_eq!(given, "abc");
    }
}
