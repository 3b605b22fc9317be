//! Precompiled standard headers, which are most of the time that a small C or C++ solver takes.
//!
//! A solver gets only headers that it includes itself. With any more, code that lacks an `#include`
//! would build, and calls such as `abs` could mean something else.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::workshop::Workshop;
use crate::code::Language;

/// The most sets of headers that are precompiled for a language. One for C++ takes up to 150 MB.
const MOST_KEPT: usize = 16;
pub const FILE: &str = "standard.h";

type Headers = BTreeSet<String>;

/// The sets of headers that this run has met.
#[derive(Default)]
pub struct Precompiled {
    sets: Mutex<HashMap<(Language, Headers), State>>,
}

#[derive(Default)]
struct State {
    /// How many solvers have opened with this set.
    uses: usize,
    begun: bool,
    built: Option<Arc<PrecompiledHeader>>,
}

/// One set of headers, precompiled.
pub struct PrecompiledHeader {
    folder: TempDir,
    /// The file's size, which is a fair measure of the time that it saves.
    size: u64,
}

impl PrecompiledHeader {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

impl Precompiled {
    /// The largest precompiled set among these headers. They are precompiled first if that will pay.
    pub fn for_headers(
        &self,
        shop: &Workshop,
        language: Language,
        flags: &[&str],
        headers: &Headers,
    ) -> Option<Arc<PrecompiledHeader>> {
        if !shop.toolchain.is_gcc() || headers.is_empty() {
            return None;
        }
        if self.count_use(language, headers) {
            let built = precompile(shop, language, flags, headers).map(Arc::new);
            self.sets.lock().ok()?.entry((language, headers.clone())).or_default().built = built;
        }
        let sets = self.sets.lock().ok()?;
        let usable = sets.iter().filter(|((of, set), _)| *of == language && set.is_subset(headers));
        usable.filter_map(|(_, state)| state.built.clone()).max_by_key(|header| header.size)
    }

    /// Counts one use of a set. True if the caller is now to precompile it.
    fn count_use(&self, language: Language, headers: &Headers) -> bool {
        // Precompiling costs about this many plain compiles, so a set has to come up as often.
        let cost = if language == Language::C { 5 } else { 3 };
        let Ok(mut sets) = self.sets.lock() else { return false };
        let begun = sets.iter().filter(|((of, _), state)| *of == language && state.begun).count();
        let state = sets.entry((language, headers.clone())).or_default();
        state.uses += 1;
        if state.begun || state.uses < cost || begun >= MOST_KEPT {
            return false;
        }
        state.begun = true;
        true
    }
}

/// No submitted code is in this compile, so every submitter may use what it makes.
fn precompile(
    shop: &Workshop,
    language: Language,
    flags: &[&str],
    headers: &Headers,
) -> Option<PrecompiledHeader> {
    let shop = shop.annex().ok()?;
    let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    shop.write(FILE, &includes).ok()?;
    let kind = if language == Language::C { "-xc-header" } else { "-xc++-header" };
    let mut command = shop.command(&shop.toolchain.program);
    command.args(flags).args([kind, FILE]);
    if !shop.run(command).ok()?.succeeded {
        return None;
    }
    let folder = shop.into_folder();
    let size = folder.path().join(format!("{FILE}.gch")).metadata().ok()?.len();
    Some(PrecompiledHeader { folder, size })
}
