//! The precompiled headers of one run, and when another set is worth making.
//!
//! Reading the standard headers is most of the time that a small solver takes to compile. A solver gets
//! only headers that it includes itself. With any more, code that lacks an `#include` would build, and
//! calls such as `abs` could mean something else.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

/// The most sets that are precompiled for one dialect. A set takes up to 150 MB of scratch space.
const MOST_KEPT: usize = 16;

/// Some headers, as one dialect of a compiler reads them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeaderSet {
    pub dialect: &'static str,
    pub headers: BTreeSet<String>,
}

/// A set of headers that has been precompiled.
pub struct PrecompiledHeaders {
    pub folder: TempDir,
    /// The precompiled file's size, which is a fair measure of the time that it saves.
    pub size: u64,
}

/// Every set of headers that a solver of this run has opened with.
#[derive(Default)]
pub struct Precompiled {
    sets: Mutex<HashMap<HeaderSet, Demand>>,
}

/// How much one set is wanted, and what has been done about it.
#[derive(Default)]
struct Demand {
    uses: usize,
    /// A thread has set about precompiling it.
    begun: bool,
    precompiled: Option<Arc<PrecompiledHeaders>>,
}

impl Precompiled {
    /// The largest precompiled set that is part of `wanted`, if there is one.
    ///
    /// Precompiling takes as long as `cost` plain compiles. So once `wanted` has come up that often,
    /// `precompile` is called to make it.
    pub fn best_for(
        &self,
        wanted: &HeaderSet,
        cost: usize,
        precompile: impl FnOnce() -> Option<PrecompiledHeaders>,
    ) -> Option<Arc<PrecompiledHeaders>> {
        if self.count_use(wanted, cost) {
            let precompiled = precompile().map(Arc::new);
            self.sets.lock().ok()?.entry(wanted.clone()).or_default().precompiled = precompiled;
        }
        let mut usable = Vec::new();
        for (set, demand) in self.sets.lock().ok()?.iter() {
            if set.dialect == wanted.dialect && set.headers.is_subset(&wanted.headers) {
                usable.extend(demand.precompiled.clone());
            }
        }
        usable.into_iter().max_by_key(|headers| headers.size)
    }

    /// Counts one use of a set, and says whether the caller is now to precompile it.
    fn count_use(&self, wanted: &HeaderSet, cost: usize) -> bool {
        let Ok(mut sets) = self.sets.lock() else { return false };
        let of_dialect = sets.iter().filter(|(set, _)| set.dialect == wanted.dialect);
        let begun = of_dialect.filter(|(_, demand)| demand.begun).count();
        let demand = sets.entry(wanted.clone()).or_default();
        demand.uses += 1;
        if demand.begun || demand.uses < cost || begun >= MOST_KEPT {
            return false;
        }
        demand.begun = true;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks for these headers at a cost of two, and gives the size of the set that is offered.
    fn offered(all: &Precompiled, dialect: &'static str, headers: &[&str]) -> Option<u64> {
        let wanted =
            HeaderSet { dialect, headers: headers.iter().map(|h| h.to_string()).collect() };
        let size = headers.len() as u64;
        let made = || Some(PrecompiledHeaders { folder: tempfile::tempdir().unwrap(), size });
        all.best_for(&wanted, 2, made).map(|headers| headers.size)
    }

    #[test]
    fn a_set_is_made_once_it_pays_and_serves_only_those_who_include_all_of_it() {
        let all = Precompiled::default();
        assert_eq!(offered(&all, "one", &["a", "b"]), None);
        assert_eq!(offered(&all, "one", &["a", "b"]), Some(2));
        assert_eq!(offered(&all, "one", &["a", "b", "c"]), Some(2));
        assert_eq!(offered(&all, "one", &["a"]), None);
        assert_eq!(offered(&all, "other", &["a", "b"]), None);
    }
}
