//! The whole suite: finding its folder, loading its cases, and looking a case up by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::case::Case;
use super::config::Config;
use super::contract::Contract;
use super::fault::Faults;
use super::fixture_file::{self, FixturePolicy};
use super::names::{normal, run_together};
use super::{folder, hash, layout, references};
use crate::error::Error;
use crate::text;

const HOW_TO_GET_A_SUITE: &str =
    "Name a suite with --suite DIR, or start one with `mutagrade init DIR`";

/// A suite that has been read and has no faults.
pub struct Suite {
    /// The folder that holds `grader.toml`. It is empty when that is the working directory.
    pub root: PathBuf,
    pub config: Config,
    /// Sorted by id.
    pub cases: Vec<Case>,
    /// From the normal form of every id and alias to its index in `cases`.
    index_by_name: HashMap<String, usize>,
    /// As `index_by_name`, with nothing but letters and digits in each name.
    index_by_run_together_name: HashMap<String, usize>,
}

impl Suite {
    /// The folder that `--suite` names, or else the nearest one that has a `grader.toml`.
    pub fn locate(named: Option<&Path>) -> Result<PathBuf, Error> {
        if let Some(root) = named {
            if !has_config(root) {
                return Err(Error::Input(format!(
                    "{}: has no {}. {HOW_TO_GET_A_SUITE}",
                    root.display(),
                    layout::CONFIG
                )));
            }
            return Ok(root.to_owned());
        }
        let here =
            std::env::current_dir().map_err(|cause| Error::unreadable(Path::new("."), cause))?;
        let Some(root) = here.ancestors().find(|folder| has_config(folder)) else {
            return Err(Error::Input(format!(
                "there is no {} in {} or above it. {HOW_TO_GET_A_SUITE}",
                layout::CONFIG,
                here.display()
            )));
        };
        tracing::debug!(?root, "using the nearest suite, since --suite names none");
        if root == here {
            // An empty root keeps the paths in messages short.
            return Ok(PathBuf::new());
        }
        Ok(root.to_owned())
    }

    /// Reads `grader.toml` alone.
    pub fn config(root: &Path) -> Result<Config, Error> {
        let faults = Faults::default();
        let config = Config::read(&root.join(layout::CONFIG), &faults);
        faults.into_result()?;
        Ok(config)
    }

    /// Reads the whole suite, and reports all of its faults at once.
    pub fn load(root: &Path, policy: FixturePolicy) -> Result<Suite, Error> {
        let faults = Faults::default();
        let mut suite = Suite {
            root: root.to_owned(),
            config: Config::read(&root.join(layout::CONFIG), &faults),
            cases: Vec::new(),
            index_by_name: HashMap::new(),
            index_by_run_together_name: HashMap::new(),
        };
        let mut first_owners = HashMap::new();
        for folder in folder::list(&root.join(layout::CONTRACTS), &faults) {
            if !holds_a_case(&folder) {
                tracing::debug!(?folder, "not a case, since it has no contract and no fixtures");
                continue;
            }
            if let Some(case) = suite.read_case(&folder, policy, &faults) {
                claim_names(&case, &folder, &mut first_owners, &faults);
                suite.add(case);
            }
        }
        faults.into_result()?;
        tracing::debug!(cases = suite.cases.len(), "loaded the suite");
        Ok(suite)
    }

    /// Reads the case in `folder`. Its other files are checked even if its contract is unreadable.
    fn read_case(&self, folder: &Path, policy: FixturePolicy, faults: &Faults) -> Option<Case> {
        let id = text::of_name(folder.file_name()?);
        let references = references::read(&self.root.join(layout::reference_folder(&id)), faults);
        let contract_path = folder.join(layout::CONTRACT_FILE);
        let contract = Contract::read(&contract_path, &self.config, &references, faults);

        let signature = contract.as_ref().map(|contract| &contract.signature);
        let visible_path = folder.join(layout::VISIBLE_FILE);
        let visible = fixture_file::read(&visible_path, signature, policy, faults);
        let hidden_path = folder.join(layout::HIDDEN_FILE);
        let hidden = fixture_file::read(&hidden_path, signature, policy.for_hidden(), faults);

        let mut contract = contract?;
        let mut fixtures = visible.fixtures.iter().chain(&hidden.fixtures);
        contract.signature.may_fail = !contract.preconditions.raises.is_empty()
            || fixtures.any(|fixture| fixture.expected.error().is_some());
        Some(Case {
            id,
            sha256: hash::of_case(&contract, &visible.sha256, &hidden.sha256),
            contract,
            visible: visible.fixtures,
            hidden: hidden.fixtures,
            references,
            stale: visible.stale,
        })
    }

    fn add(&mut self, case: Case) {
        let index = self.cases.len();
        let aliases = case.contract.aliases.iter().map(|alias| &alias.name);
        for name in aliases.chain([&case.id]) {
            self.index_by_name.insert(normal(name), index);
            self.index_by_run_together_name.insert(run_together(name), index);
        }
        self.cases.push(case);
    }

    /// The case that an id or alias names, whatever its letter case and separators.
    pub fn find(&self, name: &str) -> Option<&Case> {
        let index = *self.index_by_name.get(&normal(name))?;
        Some(&self.cases[index])
    }

    /// The case that a name without separators, such as `backwardeuler`, stands for.
    pub fn find_run_together(&self, name: &str) -> Option<&Case> {
        // A very short name could be any word.
        if name.len() <= 2 {
            return None;
        }
        let index = *self.index_by_run_together_name.get(name)?;
        Some(&self.cases[index])
    }

    /// As [`Suite::find`], with an error that suggests the nearest id.
    pub fn case(&self, name: &str) -> Result<&Case, Error> {
        if let Some(case) = self.find(name) {
            return Ok(case);
        }
        let ids = self.cases.iter().map(|case| case.id.as_str());
        let advice = match text::nearest(name, ids) {
            Some(id) => format!("the nearest is `{id}`"),
            None => format!("the suite has no cases in {}/", layout::CONTRACTS),
        };
        Err(Error::Input(format!("there is no case `{}`; {advice}", text::shorten(name, 80))))
    }

    /// The named cases, each once and in the suite's order, or all cases when none is named.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Case>, Error> {
        let mut named_ids = Vec::new();
        for name in names {
            named_ids.push(&self.case(name)?.id);
        }
        let mut selected: Vec<&Case> = self.cases.iter().collect();
        if !named_ids.is_empty() {
            selected.retain(|case| named_ids.contains(&&case.id));
        }
        if selected.is_empty() {
            return Err(Error::Input(format!(
                "{}: the suite has no cases. Each is a folder here with a {}",
                self.root.join(layout::CONTRACTS).display(),
                layout::CONTRACT_FILE
            )));
        }
        Ok(selected)
    }
}

fn has_config(folder: &Path) -> bool {
    folder.join(layout::CONFIG).exists()
}

/// Whether a folder of `contracts/` holds any file of a case.
fn holds_a_case(folder: &Path) -> bool {
    [layout::CONTRACT_FILE, layout::VISIBLE_FILE, layout::HIDDEN_FILE]
        .iter()
        .any(|file| folder.join(file).exists())
}

/// Notes a fault for each name of the case that an earlier case has too.
///
/// `first_owners` maps the normal form of each name so far to the id of the first case that had it.
fn claim_names(
    case: &Case,
    folder: &Path,
    first_owners: &mut HashMap<String, String>,
    faults: &Faults,
) {
    let aliases = case.contract.aliases.iter().map(|alias| (&alias.name, alias.line));
    // The id is on no line of the contract, so its fault goes on the first.
    for (name, line) in aliases.chain([(&case.id, 1)]) {
        let owner = first_owners.entry(normal(name)).or_insert_with(|| case.id.clone());
        if *owner != case.id {
            let message = format!("`{name}` already names the case {owner}; rename one");
            faults.add(&folder.join(layout::CONTRACT_FILE), Some(line), message);
        }
    }
}
