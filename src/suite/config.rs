//! Reading `grader.toml`, the settings of a whole suite.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::fault::Faults;
use super::toml_file::{self, Item};
use crate::code::Language;
use crate::limits::Limits;

const HOUR_MS: u64 = 3_600_000;

/// What `grader.toml` sets, with a default for all that it leaves out.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The folder that the file is in.
    pub root: PathBuf,
    /// The limits of each case whose contract sets none of its own.
    pub limits: Limits,
    pub partial_credit: bool,
    /// The share of a late submitter's points that each day takes.
    pub late_penalty: f64,
    /// The compilers that the suite names: a program on `PATH`, or a path.
    pub toolchains: BTreeMap<Language, PathBuf>,
}

impl Config {
    /// Reads the file. A faulty one gives the defaults, so that the cases are still checked.
    pub(super) fn read(path: &Path, faults: &Faults) -> Config {
        toml_file::read(path, faults, |top| Config::from_table(top, path.parent()?))
            .unwrap_or_default()
    }

    fn from_table(top: Item, root: &Path) -> Option<Config> {
        top.table(&["format", "limits", "scoring", "toolchains"])?;
        let toolchains = read_toolchains(top, root);
        let scoring = top.subtable("scoring", &["partial_credit", "late_penalty"]);
        Some(Config {
            root: root.to_owned(),
            toolchains,
            partial_credit: scoring.and_then(read_partial_credit).unwrap_or(false),
            late_penalty: scoring.and_then(read_late_penalty).unwrap_or(0.0),
            limits: read_limits(top, Limits::default()),
        })
    }
}

/// Reads the `[limits]` of a config or a contract. A limit that it leaves out is `inherited`.
pub(super) fn read_limits(top: Item, inherited: Limits) -> Limits {
    let Some(table) = top.subtable("limits", &["cpu_ms", "memory_mb", "load_ms", "compile_ms"])
    else {
        return inherited;
    };
    Limits {
        cpu_ms: read_limit(table, "cpu_ms", 1, HOUR_MS).unwrap_or(inherited.cpu_ms),
        memory_mb: read_limit(table, "memory_mb", 16, 1 << 20).unwrap_or(inherited.memory_mb),
        load_ms: read_limit(table, "load_ms", 1, HOUR_MS).unwrap_or(inherited.load_ms),
        compile_ms: read_limit(table, "compile_ms", 1, HOUR_MS).unwrap_or(inherited.compile_ms),
    }
}

fn read_limit(table: Item, key: &str, lowest: u64, highest: u64) -> Option<u64> {
    table.get(key)?.integer(lowest, highest)
}

fn read_partial_credit(scoring: Item) -> Option<bool> {
    scoring.get("partial_credit")?.flag()
}

fn read_late_penalty(scoring: Item) -> Option<f64> {
    let item = scoring.get("late_penalty")?;
    let share = item.amount()?;
    if share > 1.0 {
        return item.fault("`late_penalty` must be a share from 0 to 1; write 0.1 for 10% a day");
    }
    Some(share)
}

fn read_toolchains(top: Item, root: &Path) -> BTreeMap<Language, PathBuf> {
    let mut toolchains = BTreeMap::new();
    let Some(table) = top.subtable("toolchains", &Language::SOURCE.map(Language::key)) else {
        return toolchains;
    };
    for language in Language::SOURCE {
        if let Some(item) = table.get(language.key())
            && let Some(program) = read_program(item, root)
        {
            toolchains.insert(language, program);
        }
    }
    toolchains
}

/// A toolchain's program: a name to look for on `PATH`, or a path from the suite's folder.
fn read_program(item: Item, root: &Path) -> Option<PathBuf> {
    let program = item.text()?;
    if program.len() >= libc::PATH_MAX as usize {
        return item.fault(format!("`{}` is too long to be a path; name a program", item.key));
    }
    if program.contains('/') { Some(root.join(program)) } else { Some(program.into()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(text: &str) -> Result<Config, String> {
        toml_file::parse_for_test(text, |top| Config::from_table(top, Path::new("suite")))
    }

    #[test]
    fn what_is_left_out_keeps_its_default() {
        let config = config("[limits]\ncpu_ms = 50").unwrap();
        assert_eq!(config.limits, Limits { cpu_ms: 50, ..Limits::default() });
        assert!(!config.partial_credit);
    }

    #[test]
    fn only_a_toolchain_with_a_slash_is_a_path_from_the_suite() {
        let config = config("[toolchains]\nc = 'clang'\npython = 'venv/python'").unwrap();
        let programs: Vec<&PathBuf> = config.toolchains.values().collect();
        assert_eq!(programs, [Path::new("clang"), Path::new("suite/venv/python")]);
    }

    #[test]
    fn every_fault_is_reported_with_its_line() {
        assert_eq!(
            config("[limits]\nmemory_mb = 15\n[scoring]\npartial_credit = 1").unwrap_err(),
            "the suite has 2 faults:\n\
             f:2: `memory_mb` must be a whole number from 16 to 1048576, not 15\n\
             f:4: `partial_credit` must be true or false, not 1"
        );
    }

    #[test]
    fn a_later_format_is_refused() {
        assert!(config("format = 2").unwrap_err().contains("reads `format = 1`, not 2"));
    }
}
