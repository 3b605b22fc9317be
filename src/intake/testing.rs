//! What the unit tests of intake and of the course platforms share.

use std::fs;

use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::download::Claim;
use super::entry::{Content, Entry};
use super::spool::Spool;
use crate::suite::{FixturePolicy, Suite};

/// Settings under which a property draws the same inputs on every run.
pub fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// A suite whose cases have these ids and no fixtures.
pub fn suite(ids: &[&str]) -> Suite {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("grader.toml"), "").unwrap();
    for id in ids {
        let folder = root.path().join("contracts").join(id);
        fs::create_dir_all(&folder).unwrap();
        let contract = "statement = 'One.'\nargs = []\nreturns = 'i64'";
        fs::write(folder.join("contract.toml"), contract).unwrap();
    }
    Suite::load(root.path(), FixturePolicy::Optional).unwrap()
}

/// An entry that holds `text`.
pub fn file(name: &str, text: &str) -> Entry {
    Entry::new(name.to_owned(), Spool::default().keep(text.as_bytes()).unwrap())
}

/// The JSON of a notebook that has these code cells.
pub fn notebook(cells: &[&str]) -> String {
    let cells: Vec<_> =
        cells.iter().map(|source| json!({"cell_type": "code", "source": source})).collect();
    json!({"cells": cells}).to_string()
}

/// Entries that have these names and nothing to read.
pub fn listed(names: &[&str]) -> Vec<Entry> {
    names.iter().map(|&name| Entry::new(name.to_owned(), Content::Listed)).collect()
}

/// Each claim on a line, as `id (name): path [late] [why it is ignored]`, or `-` for none.
pub fn describe(claims: &[Option<Claim>]) -> Vec<String> {
    let mut lines = Vec::new();
    for claim in claims {
        match claim {
            Some(claim) => lines.push(describe_claim(claim)),
            None => lines.push("-".to_owned()),
        }
    }
    lines
}

fn describe_claim(claim: &Claim) -> String {
    let mut people = Vec::new();
    for person in &claim.people {
        match &person.name {
            Some(name) => people.push(format!("{} ({name})", person.id)),
            None => people.push(person.id.clone()),
        }
    }
    let mut line = format!("{}: {}", people.join(", "), claim.entry.name);
    if claim.entry.late {
        line += " [late]";
    }
    if let Content::Ignored(why) = claim.entry.content {
        line += &format!(" [{why}]");
    }
    line
}
