//! Reading and validating a suite: its config, contracts, fixtures and references.

pub mod builtin;
mod config;
mod contract;
mod domain;
mod fault;
mod fixtures;
pub mod hash;
pub mod layout;
mod names;
mod references;
mod toml_file;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use config::Config;
pub use contract::Contract;
pub use domain::Domain;
use fault::Faults;
pub use fixtures::{Fixture, replace_generated};
pub use names::{normal, unfit_for_a_field};
pub use references::{Reference, Role};

use crate::code::{Code, Language};
use crate::error::Error;
use crate::{files, text};

const CONFIG: &str = "grader.toml";

pub struct Case {
    pub id: String,
    pub contract: Contract,
    pub visible: Vec<Fixture>,
    pub hidden: Vec<Fixture>,
    pub references: Vec<Reference>,
    /// A hash of the signature and of every fixture.
    pub sha256: String,
    /// Generated visible fixtures were passed over, under [`FixturePolicy::Redrawn`].
    pub stale: bool,
}

impl Case {
    /// The code that is handed out for repair, in each language that has it.
    pub fn starters(&self) -> impl Iterator<Item = &Code> {
        self.references
            .iter()
            .filter(|reference| reference.role == Role::Broken)
            .map(|reference| &reference.code)
    }

    /// The reference with this role in this language, or else in the one that it borrows from.
    pub fn reference_for(&self, role: Role, language: Language) -> Option<&Reference> {
        for language in [Some(language), language.borrows_from()].into_iter().flatten() {
            let mut all = self.references.iter();
            if let Some(found) = all.find(|it| it.role == role && it.code.language == language) {
                return Some(found);
            }
        }
        None
    }

    /// Cases of one group are never separated in statistics or splits.
    pub fn group(&self) -> &str {
        self.contract.group.as_deref().unwrap_or(&self.id)
    }
}

pub struct Suite {
    pub root: PathBuf,
    pub config: Config,
    pub cases: Vec<Case>,
    /// From the normal form of every id and alias to its place in `cases`.
    names: HashMap<String, usize>,
    /// The same, with nothing but letters and digits.
    run_together: HashMap<String, usize>,
}

/// Whether a case without fixtures is a fault. Commands that grade nothing can do without them.
#[derive(Clone, Copy, PartialEq)]
pub enum FixturePolicy {
    Required,
    Optional,
    /// As `Optional`, and generated lines that no longer fit the contract are passed over.
    Redrawn,
}

impl Suite {
    /// The folder that `--suite` names, or else the nearest one that has a `grader.toml`.
    pub fn locate(named: Option<&Path>) -> Result<PathBuf, Error> {
        let remedy = "Name a suite with --suite DIR, or start one with `mutagrade init DIR`";
        if let Some(root) = named {
            return match root.join(CONFIG).exists() {
                true => Ok(root.to_owned()),
                false => {
                    Err(Error::Input(format!("{}: has no {CONFIG}. {remedy}", root.display())))
                }
            };
        }
        let here = std::env::current_dir().map_err(|e| Error::unreadable(Path::new("."), e))?;
        match here.ancestors().find(|folder| folder.join(CONFIG).exists()) {
            // An empty root keeps the paths in messages short.
            Some(root) if root == here => Ok(PathBuf::new()),
            Some(root) => Ok(root.to_owned()),
            None => Err(Error::Input(format!(
                "there is no {CONFIG} in {} or above it. {remedy}",
                here.display()
            ))),
        }
    }

    /// Reads `grader.toml` alone.
    pub fn config(root: &Path) -> Result<Config, Error> {
        let faults = Faults::default();
        let config = Config::read(&root.join(CONFIG), &faults);
        faults.into_result().map(|()| config)
    }

    /// Reads the whole suite, and reports all of its faults at once.
    pub fn load(root: &Path, fixtures: FixturePolicy) -> Result<Suite, Error> {
        let faults = Faults::default();
        let config = Config::read(&root.join(CONFIG), &faults);
        let mut suite = Suite {
            root: root.into(),
            config,
            cases: vec![],
            names: HashMap::new(),
            run_together: HashMap::new(),
        };
        let mut owners: HashMap<String, String> = HashMap::new();
        for folder in case_folders(&root.join("contracts"), &faults) {
            let Some(case) = suite.read_case(&folder, fixtures, &faults) else { continue };
            let aliases = case.contract.aliases.iter().map(|(alias, line)| (alias, *line));
            for (name, line) in aliases.chain([(&case.id, 1)]) {
                let owner = owners.entry(normal(name)).or_insert_with(|| case.id.clone());
                if *owner != case.id {
                    let fault = format!("`{name}` already names the case {owner}; rename one");
                    faults.add(&folder.join("contract.toml"), Some(line), fault);
                }
                suite.run_together.insert(
                    normal(name).replace(|c: char| !c.is_alphanumeric(), ""),
                    suite.cases.len(),
                );
                suite.names.insert(normal(name), suite.cases.len());
            }
            suite.cases.push(case);
        }
        faults.into_result().map(|()| suite)
    }

    fn read_case(&self, folder: &Path, need: FixturePolicy, faults: &Faults) -> Option<Case> {
        let id = text::of_name(folder.file_name()?);
        let references = references::read(&self.root.join("reference").join(&id), faults);
        let path = folder.join("contract.toml");
        let contract = Contract::read(&path, &self.config, &references, faults);
        let signature = contract.as_ref().map(|contract| &contract.signature);
        let visible = fixtures::read(&folder.join("fixtures.jsonl"), signature, need, faults);
        let hidden = folder.join("hidden.jsonl");
        let optional = if need == FixturePolicy::Required { FixturePolicy::Optional } else { need };
        let hidden = fixtures::read(&hidden, signature, optional, faults);
        let contract = contract?;
        let sha256 = hash::of_case(&contract.signature, &visible.sha256, &hidden.sha256);
        Some(Case {
            id,
            contract,
            visible: visible.all,
            hidden: hidden.all,
            references,
            sha256,
            stale: visible.stale,
        })
    }

    /// The case that an id or alias names, whatever its letter case and separators.
    pub fn find(&self, name: &str) -> Option<&Case> {
        self.names.get(&normal(name)).map(|&at| &self.cases[at])
    }

    /// The case that a name such as `backwardeuler` stands for. A very short one could be any word.
    pub fn find_run_together(&self, name: &str) -> Option<&Case> {
        self.run_together.get(name).filter(|_| name.len() > 2).map(|&at| &self.cases[at])
    }

    pub fn case(&self, name: &str) -> Result<&Case, Error> {
        self.find(name).ok_or_else(|| {
            let ids = self.cases.iter().map(|case| case.id.as_str());
            let advice = match text::nearest(name, ids) {
                Some(id) => format!("the nearest is `{id}`"),
                None => "the suite has no cases in contracts/".to_owned(),
            };
            Error::Input(format!("there is no case `{}`; {advice}", text::shorten(name, 80)))
        })
    }

    /// The named cases, each once, or all of them when none is named.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Case>, Error> {
        let named = names.iter().map(|name| self.case(name)).collect::<Result<Vec<_>, _>>()?;
        let wanted = |case: &&Case| named.is_empty() || named.iter().any(|c| c.id == case.id);
        match self.cases.iter().filter(wanted).collect::<Vec<_>>() {
            none if none.is_empty() => Err(Error::Input(format!(
                "{}: the suite has no cases. Each is a folder here with a contract.toml",
                self.root.join("contracts").display()
            ))),
            cases => Ok(cases),
        }
    }
}

/// The folders of `contracts/` that hold any file of a case.
fn case_folders(contracts: &Path, faults: &Faults) -> Vec<PathBuf> {
    let mut folders = list_if_there(contracts, faults);
    let parts = ["contract.toml", "fixtures.jsonl", "hidden.jsonl"];
    folders.retain(|folder| parts.iter().any(|part| folder.join(part).exists()));
    folders
}

/// What a folder holds, without dot files. A folder that is not there holds nothing.
fn list_if_there(folder: &Path, faults: &Faults) -> Vec<PathBuf> {
    let shown = |path: &PathBuf| !text::file_name(path).starts_with('.');
    match files::list(folder) {
        Ok(paths) => paths.into_iter().filter(shown).collect(),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        Err(cause) => {
            faults.add(folder, None, format!("cannot list it: {cause}"));
            Vec::new()
        }
    }
}
