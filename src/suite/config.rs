//! `grader.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::fault::Faults;
use super::toml_file::{self, Item};
use crate::code::Language;
use crate::limits::Limits;

impl Limits {
    /// These limits, with whatever the `[limits]` of `parent` sets.
    pub(super) fn overridden_in(self, parent: Item) -> Limits {
        const HOUR_MS: u64 = 3_600_000;
        let keys = ["cpu_ms", "memory_mb", "load_ms", "compile_ms"];
        let Some(table) = parent.get("limits").and_then(|item| item.table(&keys)) else {
            return self;
        };
        let read = |key, low, high| table.get(key).and_then(|item| item.integer(low, high));
        Limits {
            cpu_ms: read("cpu_ms", 1, HOUR_MS).unwrap_or(self.cpu_ms),
            memory_mb: read("memory_mb", 16, 1 << 20).unwrap_or(self.memory_mb),
            load_ms: read("load_ms", 1, HOUR_MS).unwrap_or(self.load_ms),
            compile_ms: read("compile_ms", 1, HOUR_MS).unwrap_or(self.compile_ms),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The folder that the file is in.
    pub root: PathBuf,
    pub limits: Limits,
    pub partial_credit: bool,
    /// The compilers that the suite names: a program on `PATH`, or a path.
    pub toolchains: BTreeMap<Language, PathBuf>,
}

impl Config {
    pub(super) fn read(path: &Path, faults: &Faults) -> Config {
        let config = toml_file::read(path, faults, |top| {
            top.table(&["format", "limits", "scoring", "toolchains"])?;
            let keys = Language::SOURCE.map(Language::key);
            let named = top.get("toolchains").and_then(|item| item.table(&keys));
            let root = path.parent()?;
            let mut toolchains = BTreeMap::new();
            for language in Language::SOURCE {
                let item = named.and_then(|table| table.get(language.key()));
                if let Some(program) = item.and_then(|item| program(item, root)) {
                    toolchains.insert(language, program);
                }
            }
            let scoring = top.get("scoring").and_then(|item| item.table(&["partial_credit"]));
            Some(Config {
                partial_credit: scoring
                    .and_then(|table| table.get("partial_credit")?.flag())
                    .unwrap_or(false),
                root: root.to_owned(),
                limits: Limits::default().overridden_in(top),
                toolchains,
            })
        });
        config.unwrap_or_default()
    }
}

/// A toolchain's program: a name to look for on `PATH`, or a path from the suite's folder.
fn program(item: Item, root: &Path) -> Option<PathBuf> {
    let program = item.text()?;
    if program.len() >= libc::PATH_MAX as usize {
        return item.fault(format!("`{}` is too long to be a path; name a program", item.key));
    }
    Some(if program.contains('/') { root.join(program) } else { program.into() })
}
