//! A suite for the unit tests of this folder.

use std::fs;

use crate::suite::{FixturePolicy, Suite, layout};

/// A suite with these cases, which have neither fixtures nor references.
pub fn suite_of(case_ids: &[&str]) -> Suite {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::write(root.join(layout::CONFIG), "").unwrap();
    for id in case_ids {
        fs::create_dir_all(root.join(layout::case_folder(id))).unwrap();
        let contract = "statement = 'One.'\nargs = []\nreturns = 'i64'";
        fs::write(root.join(layout::contract(id)), contract).unwrap();
    }
    Suite::load(root, FixturePolicy::Optional).unwrap()
}
