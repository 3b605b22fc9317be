//! `derive`: finding new bugs for a case, each of which makes a repair task of its own.
//!
//! `mutants/slips/` lists the mistakes that a person could make in the reference. The `search` combines
//! them, and keeps the best of those that the `trial` finds to be wrong, quick and repeatable.

mod options;
mod search;
mod step_budget;
mod trial;

use std::collections::HashSet;

use super::known_good::choose_known_good;
use super::mutants::slips::{Pruning, Slips, without_comments, without_unreached};
use crate::code::Code;
use crate::engine::Engine;
use crate::error::Error;
use crate::judge::{Verification, forbidden_uses};
use crate::random::Random;
use crate::suite::derived::Siblings;
use crate::suite::{Role, layout};
use crate::verdict::Verdict;
pub use options::DeriveOptions;
use search::Search;
use trial::Runner;

/// Finds as many bugs for a case as are wanted, or else all that it yields.
pub fn derive<'a>(
    engine: &Engine,
    verification: &Verification<'a>,
    options: DeriveOptions,
) -> Result<Siblings<'a>, Error> {
    let case = verification.case;
    if let Some(cause) = verification.error() {
        return Err(cause.clone().into());
    }
    if verification.checker_fault.is_some()
        || verification.known_good().any(|(_, evaluation)| evaluation.verdict() != Verdict::Pass)
    {
        return Err(Error::Input(verification.faults().join("\n")));
    }
    let mut known_good = choose_known_good(engine, case, options.language)?;
    // A bug's repair is the reference itself, so that must be an answer which a submitter may give.
    let allowed = known_good.iter().position(|it| {
        options.language.is_none_or(|language| language == it.code.language)
            && forbidden_uses(case, &it.code).is_empty()
    });
    let Some(allowed) = allowed else {
        return Err(Error::Input(format!(
            "{}: uses what the case forbids, so no repair of it could pass; add a fixed-<name> \
             file that does not",
            layout::reference(&case.id, &known_good[0].file)
        )));
    };
    let reference = known_good.remove(allowed);
    let language = reference.code.language;
    let path = layout::reference(&case.id, &reference.file);
    if !language.is_source() {
        return Err(Error::Input(format!(
            "{path}: a library cannot be edited; add a fixed file in Rust, C, C++ or Python"
        )));
    }
    known_good.retain(|other| other.code.language == language && other.role == Role::OtherGood);

    let prompt = case.contract.prompt.as_ref().map_or("", |prompt| &prompt.text);
    let source = without_comments(reference.code.source(), language, prompt);
    let entry = &case.contract.signature.entry;
    let [pruned, less_pruned] = [Pruning::Everything, Pruning::FunctionsAndTests].map(|pruning| {
        Code::new(language, without_unreached(&source, language, entry, prompt, pruning).as_bytes())
    });
    let (fixed, runner) = if let Some(runner) = Runner::new(engine, case, &pruned)? {
        (pruned.clone(), runner)
    } else if let Some(runner) = Runner::new(engine, case, &less_pruned)? {
        (less_pruned.clone(), runner)
    } else {
        return Err(Error::Input(format!(
            "{path}: fails once its comments, docstrings, tests and unused functions are removed; \
             make it do without them"
        )));
    };
    let mut shown = vec![prompt];
    shown.extend(language.preludes(&case.contract.preludes).iter().map(|it| it.text.as_str()));
    let slips = Slips::of(&fixed, &shown);
    let random = Random::new(options.seed, &format!("derive {}", case.id));
    let search = Search::new(&runner, &slips, options, fingerprints_of_broken(verification));
    let bugs = search.run(random)?;
    tracing::debug!(case = case.id, slips = slips.len(), bugs = bugs.len(), "derived");
    Ok(Siblings { parent: case, fixed, also_good: known_good, bugs })
}

/// The fingerprints of the case's own `broken` files. A bug that has one of them would not be new.
fn fingerprints_of_broken(verification: &Verification) -> HashSet<String> {
    let mut fingerprints = HashSet::new();
    for (reference, evaluation) in verification.known_bad() {
        if reference.role == Role::Broken {
            fingerprints.extend(evaluation.fingerprint());
        }
    }
    fingerprints
}
