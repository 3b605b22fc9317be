//! What a command does before it grades: start the engine, and verify the cases.

use std::collections::BTreeMap;

use super::terminal;
use crate::engine::{self, Engine};
use crate::error::Error;
use crate::judge::Verification;
use crate::results::Grader;
use crate::suite::{Case, Suite, layout};
use crate::text;

/// Starts an engine whose sandbox keeps the suite's files from submitted code.
pub fn engine(suite: &Suite, mut options: engine::Options) -> Result<Engine, Error> {
    for folder in [layout::CONTRACTS, layout::REFERENCE, layout::SUBMISSIONS] {
        options.secrets.push(suite.root.join(folder));
    }
    Ok(Engine::new(&suite.config, options)?)
}

/// Runs the references of each case, with a progress bar.
pub fn verify<'a>(engine: &Engine, cases: &[&'a Case]) -> Vec<Verification<'a>> {
    let references = cases.iter().map(|case| case.references.len()).sum();
    let progress = terminal::progress("verifying", references);
    engine.verify(cases, || progress.inc(1))
}

/// Warns of what could not be verified. An absent toolchain is named once, not for every file.
pub fn warn_of_gaps(verified: &[Verification]) {
    let mut skipped_by_reason: BTreeMap<&str, usize> = BTreeMap::new();
    for verification in verified {
        if let Some(warning) = verification.lacks_known_good() {
            terminal::warn(&warning);
        }
        for (_, why) in verification.skipped() {
            *skipped_by_reason.entry(&why.0).or_default() += 1;
        }
    }
    for (why, count) in skipped_by_reason {
        terminal::warn(&format!("skipped {}: {why}", text::count(count, "reference")));
    }
}

/// Verifies the cases that are needed, and refuses to go on if one of them is unsound.
///
/// The other cases come last in the result, with none of their references run.
pub fn verify_first<'a>(
    engine: &Engine,
    cases: &[&'a Case],
    is_needed: impl Fn(&Case) -> bool,
) -> Result<Vec<Verification<'a>>, Error> {
    let (needed, others): (Vec<&Case>, Vec<&Case>) = cases.iter().partition(|case| is_needed(case));
    let mut verified = verify(engine, &needed);
    warn_of_gaps(&verified);
    let faults: Vec<String> = verified.iter().flat_map(Verification::faults).collect();
    if !faults.is_empty() {
        return Err(Error::Input(format!(
            "a case is unsound, so nothing was done. Mend it, or pick another with --case:\n{}",
            faults.join("\n")
        )));
    }
    verified.extend(others.into_iter().map(|case| Verification::new(case, Vec::new())));
    Ok(verified)
}

/// Says for which cases `--explain` could not do all of its work, and why.
pub fn warn_of_unexplained_cases(grader: &Grader) {
    let Some(explainer) = &grader.explainer else { return };
    for warning in explainer.warnings() {
        terminal::warn(&text::inert_line(&warning));
    }
}
