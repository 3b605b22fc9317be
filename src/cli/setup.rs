//! What a command does before it grades: start the engine, and verify the cases.

use std::collections::BTreeMap;

use super::terminal;
use crate::engine::{self, Engine};
use crate::error::Error;
use crate::judge::Verification;
use crate::suite::{Case, Suite};

pub fn engine(suite: &Suite, mut options: engine::Options) -> Result<Engine, Error> {
    // The two folders are named apart from the root, since either may be a link to elsewhere.
    options.secrets.extend(["", "contracts", "reference"].map(|part| suite.root.join(part)));
    Ok(Engine::new(&suite.config, options)?)
}

pub fn verify<'a>(engine: &Engine, cases: &[&'a Case]) -> Vec<Verification<'a>> {
    let references = cases.iter().map(|case| case.references.len()).sum();
    let progress = terminal::progress("verifying", references);
    engine.verify(cases, || progress.inc(1))
}

/// Warns of what could not be verified. An absent toolchain is named once, not for every file.
pub fn warn_of_gaps(verified: &[Verification]) {
    let mut skipped: BTreeMap<&str, usize> = BTreeMap::new();
    for verification in verified {
        verification.lacks_known_good().inspect(|warning| terminal::warn(warning));
        verification.skipped().for_each(|(_, why)| *skipped.entry(&why.0).or_default() += 1);
    }
    for (why, count) in skipped {
        terminal::warn(&format!("skipped {}: {why}", crate::text::count(count, "reference")));
    }
}

/// Verifies the cases that are needed, and refuses to go on if one of them is unsound.
pub fn verify_first<'a>(
    engine: &Engine,
    cases: &[&'a Case],
    needed: impl Fn(&Case) -> bool,
) -> Result<Vec<Verification<'a>>, Error> {
    let (needed, idle): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| needed(case));
    let mut verified = verify(engine, &needed);
    warn_of_gaps(&verified);
    let faults: Vec<String> = verified.iter().flat_map(Verification::faults).collect();
    if !faults.is_empty() {
        return Err(Error::Input(format!(
            "a case is unsound, so nothing was done. Mend it, or pick another with --case:\n{}",
            faults.join("\n")
        )));
    }
    verified.extend(idle.into_iter().map(|case| Verification { case, runs: Vec::new() }));
    Ok(verified)
}
