//! Precompiled standard headers, which are most of the time that a small C or C++ solver takes.
//!
//! A solver gets only headers that it includes itself. With any more, code that lacks an `#include`
//! would build, and calls such as `abs` could mean something else.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;

use super::workshop::Workshop;
use crate::submission::Language;

/// Headers that are slow to read, and so are worth precompiling.
const HEAVY: &str = "algorithm bits/stdc++.h cmath complex deque functional iomanip iostream map math.h memory \
    queue ranges set sstream stdexcept stdio.h stdlib.h string unordered_map unordered_set vector";
/// The other headers for which a bare link will do. Those for threads and the like have functions in
/// several versions, of which it would pick the oldest.
const LIGHT: &str = "array assert.h cassert cctype cfloat cinttypes climits complex.h cstddef cstdint cstdio \
    cstdlib cstring ctype.h float.h inttypes.h limits limits.h numbers numeric optional span stdbool.h \
    stddef.h stdint.h string.h string_view tuple utility";
/// Each takes up to 150 MB of scratch space.
const MOST_KEPT: usize = 16;
pub const FILE: &str = "standard.h";

type Headers = BTreeSet<String>;

#[derive(Default)]
pub struct Precompiled(Mutex<HashMap<(Language, Headers), State>>);

#[derive(Default)]
struct State {
    wanted: usize,
    /// Its folder, and its size, which is a fair measure of the time that it saves.
    built: Option<(TempDir, u64)>,
    begun: bool,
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
    /// The file to `-include` for the most of these headers, if any. `shop` is then able to read it.
    pub fn for_headers(
        &self,
        shop: &mut Workshop,
        language: Language,
        flags: &[&str],
        headers: &Headers,
    ) -> Option<PathBuf> {
        let key = (language, headers.clone());
        // Making one costs about three plain compiles, so a set has to come up more than once.
        let worth_it = {
            let mut all = self
                .0
                .lock()
                .ok()
                .filter(|_| !headers.is_empty() && shop.toolchain.version.starts_with("gcc"))?;
            let begun = all.values().filter(|state| state.begun).count();
            let state = all.entry(key.clone()).or_default();
            state.wanted += 1;
            state.wanted >= 3 && begun < MOST_KEPT && !std::mem::replace(&mut state.begun, true)
        };
        let built = worth_it.then(|| precompile(shop, language, flags, headers)).flatten();
        let mut all = self.0.lock().ok()?;
        if let Some(built) = built {
            all.entry(key).or_default().built = Some(built);
        }
        let usable = all.iter().filter(|((of, set), _)| *of == language && set.is_subset(headers));
        let (folder, _) =
            usable.filter_map(|(_, state)| state.built.as_ref()).max_by_key(|(_, size)| size)?;
        shop.also_readable = Some(folder.path().to_owned());
        Some(folder.path().join(FILE))
    }
}

/// No submitted code is in this compile, so every submitter may use what it makes.
fn precompile(
    shop: &Workshop,
    language: Language,
    flags: &[&str],
    headers: &Headers,
) -> Option<(TempDir, u64)> {
    let shop = shop.annex().ok()?;
    shop.write(
        FILE,
        &headers.iter().map(|header| format!("#include <{header}>\n")).collect::<String>(),
    )
    .ok()?;
    let mut command = shop.command(&shop.toolchain.program);
    command
        .args(flags)
        .arg(if language == Language::C { "-xc-header" } else { "-xc++-header" })
        .arg(FILE);
    shop.run(command).ok()?.is_none().then_some(())?;
    let folder = shop.into_folder();
    let size = folder.path().join(format!("{FILE}.gch")).metadata().ok()?.len();
    Some((folder, size))
}
