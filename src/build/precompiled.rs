//! Precompiled standard headers, which are most of the time that a small C or C++ solver takes.
//!
//! A solver gets only headers that it includes itself. With any more, code that lacks an `#include`
//! would build, and calls such as `abs` could mean something else.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::paused::Paused;
use super::workshop::Workshop;
use crate::submission::Language;

/// Headers that are slow to read, and so are worth precompiling.
const HEAVY: &str = "algorithm bits/stdc++.h cmath complex deque functional iomanip iostream map math.h memory \
    optional queue ranges set span sstream stdexcept stdio.h stdlib.h string string_view unordered_map \
    unordered_set vector";
/// The other headers for which a bare link will do. Those for threads and the like have functions in
/// several versions, of which it would pick the oldest.
const LIGHT: &str = "array assert.h cassert cctype cfloat cinttypes climits complex.h cstddef cstdint cstdio \
    cstdlib cstring ctype.h float.h inttypes.h limits limits.h numbers numeric stdbool.h stddef.h stdint.h \
    string.h tuple utility";
/// For each language. One for C++ takes up to 150 MB of scratch space.
const MOST_KEPT: usize = 16;
pub const FILE: &str = "standard.h";

type Headers = BTreeSet<String>;

#[derive(Default)]
pub struct Precompiled {
    pub(super) paused: Paused,
    sets: Mutex<HashMap<(Language, Headers), State>>,
}

#[derive(Default)]
struct State {
    wanted: usize,
    built: Option<Arc<Prelude>>,
    begun: bool,
}

/// One set of headers, precompiled.
pub struct Prelude {
    pub language: Language,
    pub flags: Vec<&'static str>,
    /// Whether a compiler can pause after them.
    pub can_pause: bool,
    folder: TempDir,
    /// A fair measure of the time that it saves.
    size: u64,
}

impl Prelude {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }
}

/// The heavy headers that the source opens with. `None` if it includes any that is not known here.
pub fn plain_headers(words: &[&str]) -> Option<Headers> {
    let listed = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
    let (mut heavy, mut leading, mut rest) = (Headers::new(), true, words);
    while !rest.is_empty() {
        rest = match rest {
            ["#", "include", "\"solve.h\"", after @ ..] => after,
            ["#", "include", "<", after @ ..] => {
                let end = after.iter().take(8).position(|&word| word == ">")?;
                let name = after[..end].concat();
                (listed(HEAVY, &name) || listed(LIGHT, &name)).then_some(())?;
                heavy.extend((leading && listed(HEAVY, &name)).then_some(name));
                &after[end + 1..]
            }
            ["#", "include", ..] => return None,
            [word, ..]
                if word.starts_with("pthread_")
                    || ["realpath", "condition_variable", "asm", "__asm__", "__OPTIMIZE__"]
                        .contains(word) =>
            {
                return None;
            }
            // After anything else, such as a macro, a header may read differently.
            _ => {
                leading = false;
                &rest[1..]
            }
        };
    }
    Some(heavy)
}

impl Precompiled {
    /// The prelude with the most of these headers, if any. `shop` is then able to read it.
    pub fn for_headers(
        &self,
        shop: &mut Workshop,
        language: Language,
        flags: &[&'static str],
        headers: &Headers,
    ) -> Option<Arc<Prelude>> {
        let key = (language, headers.clone());
        // Making one costs about this many plain compiles, so a set has to come up as often.
        let cost = if language == Language::C { 5 } else { 3 };
        let worth_it = {
            let mut all =
                self.sets.lock().ok().filter(|_| shop.toolchain.version.starts_with("gcc"))?;
            let begun =
                all.iter().filter(|((of, _), state)| *of == language && state.begun).count();
            let state = all.entry(key.clone()).or_default();
            state.wanted += 1;
            state.wanted >= cost && begun < MOST_KEPT && !std::mem::replace(&mut state.begun, true)
        };
        let built = worth_it.then(|| self.precompile(shop, language, flags, headers)).flatten();
        let mut all = self.sets.lock().ok()?;
        if let Some(built) = built {
            all.entry(key).or_default().built = Some(Arc::new(built));
        }
        let usable = all.iter().filter(|((of, set), _)| *of == language && set.is_subset(headers));
        let best = usable.filter_map(|(_, state)| state.built.clone()).max_by_key(|it| it.size)?;
        shop.also_readable = Some(best.folder().to_owned());
        Some(best)
    }

    /// No submitted code is in this compile, so every submitter may use what it makes.
    fn precompile(
        &self,
        shop: &Workshop,
        language: Language,
        flags: &[&'static str],
        headers: &Headers,
    ) -> Option<Prelude> {
        let (shop, trial) = (shop.annex().ok()?, shop.annex().ok()?);
        let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        // gcc leaves the templates that the headers themselves use to the end of each solver, where
        // they are most of its time. The plugin has it do them here, as the standard also allows.
        shop.write(FILE, &format!("{includes}#pragma mutagrade instantiate\n")).ok()?;
        let compiles = |plugin: Option<&str>| {
            let kind = if language == Language::C { "-xc-header" } else { "-xc++-header" };
            let mut command = shop.command(&shop.toolchain.program);
            command.args(flags).args(plugin).args([kind, FILE]);
            matches!(shop.run(command), Ok(None))
        };
        let plugin = self.paused.equip(&shop, language, &includes);
        let can_pause = plugin.is_some() && compiles(plugin);
        (can_pause || compiles(None)).then_some(())?;
        let folder = shop.into_folder();
        let size = folder.path().join(format!("{FILE}.gch")).metadata().ok()?.len();
        let mut prelude = Prelude { language, flags: flags.to_vec(), can_pause, folder, size };
        prelude.can_pause = can_pause && self.paused.works(&trial, &prelude);
        Some(prelude)
    }
}
