//! One task of a suite.

use std::path::PathBuf;

use super::contract::Contract;
use super::fixture::{Fixture, Fixtures};
use super::layout;
use super::references::{Reference, Role};
use crate::code::{Code, Language};
use crate::digest;

/// A task: what a function must do, the fixtures that test it, and code known to pass or fail them.
#[derive(Clone)]
pub struct Case {
    /// The name of the case's folder.
    pub id: String,
    /// The folder itself, whose name may not be text.
    pub(super) folder: PathBuf,
    pub contract: Contract,
    /// The fixtures that submitters may see.
    pub visible: Fixtures,
    pub hidden: Fixtures,
    /// The known-good and known-bad files, in the order of their roles.
    pub references: Vec<Reference>,
    /// A hash of the function, the comparison rule and every fixture. It is empty until the
    /// fixtures are read.
    pub sha256: String,
    /// Whether generated visible fixtures were left out because they no longer fit the contract.
    /// Only `FixturePolicy::Redrawn` allows that.
    pub stale: bool,
}

impl Case {
    /// Whether its fixtures have been read. A command reads only those of the cases that it needs.
    pub fn is_read(&self) -> bool {
        !self.sha256.is_empty()
    }

    /// The code that is handed out for repair, in each language that has it.
    pub fn starters(&self) -> impl Iterator<Item = &Code> {
        self.references
            .iter()
            .filter(|reference| reference.role == Role::Broken)
            .map(|reference| &reference.code)
    }

    /// The one language that the case is set in: that of its `prompt`, if it has code in no other.
    pub fn sole_language(&self) -> Option<Language> {
        let language = self.contract.prompt.as_ref()?.language()?;
        let is_sole = self.references.iter().all(|reference| reference.code.language == language);
        if is_sole { Some(language) } else { None }
    }

    /// The case as it would be with no hidden fixtures. It has a hash of its own, for the cache.
    pub fn without_hidden_fixtures(&self) -> Case {
        let sha256 = digest::sha256_of_parts([&self.sha256, "without hidden fixtures"]);
        Case { hidden: Vec::new().into(), sha256, ..self.clone() }
    }

    /// The visible fixtures, and then the hidden ones.
    pub fn fixtures(&self) -> impl Iterator<Item = &Fixture> + Clone {
        self.visible.iter().chain(&self.hidden)
    }

    /// Where a fixture is written, as in `contracts/mean/hidden.jsonl:3`, by its index in [`Case::fixtures`].
    pub fn place_of_fixture(&self, index: usize) -> String {
        match self.visible.get(index) {
            Some(fixture) => format!("{}:{}", layout::visible_fixtures(&self.id), fixture.line),
            None => {
                let line = self.hidden[index - self.visible.len()].line;
                format!("{}:{line}", layout::hidden_fixtures(&self.id))
            }
        }
    }

    /// The reference with this role in this language, or else in the one that it borrows from.
    pub fn reference_for(&self, role: Role, language: Language) -> Option<&Reference> {
        if let Some(own) = self.reference_written_in(role, language) {
            return Some(own);
        }
        self.reference_written_in(role, language.borrows_from()?)
    }

    fn reference_written_in(&self, role: Role, language: Language) -> Option<&Reference> {
        self.references
            .iter()
            .find(|reference| reference.role == role && reference.code.language == language)
    }

    /// The name of the case's group, which is its id unless the contract gives one.
    ///
    /// Cases of one group are never separated in statistics or splits.
    pub fn group(&self) -> &str {
        self.contract.group.as_deref().unwrap_or(&self.id)
    }
}
