//! Spreads work over threads.

use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};

/// Does `work` on each item, `jobs` at a time, and gives `done` each result that it hands over, as
/// soon as it does. Items are drawn only as threads fall free.
pub fn each<I: Send, R: Send>(
    jobs: usize,
    items: impl Iterator<Item = I> + Send,
    work: impl Fn(I, &mut dyn FnMut(R)) + Sync,
    mut done: impl FnMut(R),
) {
    let jobs = jobs.min(items.size_hint().1.unwrap_or(jobs));
    let items = Mutex::new(items.fuse());
    let next = || items.lock().ok()?.next();
    std::thread::scope(|scope| {
        let (results, finished) = mpsc::sync_channel(64);
        for _ in 0..jobs {
            let (results, next, work) = (results.clone(), &next, &work);
            let serve = move || {
                while let Some(item) = next() {
                    work(item, &mut |result| drop(results.send(result)));
                }
            };
            // Where threads are scarce, those that did start share the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, serve);
        }
        drop(results);
        finished.into_iter().for_each(&mut done);
    });
    // Anything is left only if no thread started at all.
    while let Some(item) = next() {
        work(item, &mut done);
    }
}

/// Takes results with their places, in any order, and gives them to `done` in the order of those.
pub fn in_order<R>(mut done: impl FnMut(R)) -> impl FnMut((usize, R)) {
    let (mut early, mut due) = (BTreeMap::new(), 0);
    move |(place, result)| {
        early.insert(place, result);
        while let Some(result) = early.remove(&due) {
            done(result);
            due += 1;
        }
    }
}
