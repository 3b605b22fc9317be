//! The whole suite: finding its folder, loading its cases, and looking a case up by name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::case::Case;
use super::config::Config;
use super::contract::Contract;
use super::fault::Faults;
use super::fixture::Fixtures;
use super::fixture_file::{FixtureFile, FixturePolicy, FixtureReader};
use super::names::{normal, run_together};
use super::{folder, hash, layout, references};
use crate::error::Error;
use crate::text;
use crate::value::Signature;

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
    reader: FixtureReader,
    /// For each of `cases`, what [`Suite::with_fixtures`] gave for it.
    read_later: Vec<OnceLock<Result<Case, String>>>,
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
        Suite::load_for(root, policy, &[])
    }

    /// As [`Suite::load`], but reads the fixtures of the named cases alone, if any are named.
    ///
    /// Fixtures may be large, and so one case is not slowed by the others.
    pub fn load_for(root: &Path, policy: FixturePolicy, names: &[String]) -> Result<Suite, Error> {
        let faults = Faults::default();
        let (mut suite, unreadable) = Suite::read_contracts(root, &faults);
        suite.read_named_fixtures(policy, names, &faults);
        for folder in unreadable {
            read_fixture_files(&suite.reader, &folder, None, policy, &faults);
        }
        faults.into_result()?;
        Ok(suite)
    }

    /// Reads all but the fixtures. A case cannot be run before [`Suite::read_fixtures`] has read its own.
    pub fn load_without_fixtures(root: &Path) -> Result<Suite, Error> {
        let faults = Faults::default();
        let (suite, _) = Suite::read_contracts(root, &faults);
        faults.into_result()?;
        Ok(suite)
    }

    /// Reads the fixtures of the case with this name.
    pub fn read_fixtures(&mut self, name: &str) -> Result<(), Error> {
        self.read_fixtures_of(&[name.to_owned()])
    }

    /// Reads the fixtures of the named cases, or of all if none is named.
    pub fn read_fixtures_of(&mut self, names: &[String]) -> Result<(), Error> {
        let faults = Faults::default();
        self.read_named_fixtures(FixturePolicy::Required, names, &faults);
        faults.into_result()
    }

    /// The case with this name, with its fixtures. They are read when they are first asked for.
    pub fn with_fixtures(&self, name: &str) -> Result<&Case, Error> {
        let case = self.case(name)?;
        if case.is_read() {
            return Ok(case);
        }
        let read = self.read_later[self.index_by_name[&normal(name)]].get_or_init(|| {
            let faults = Faults::default();
            let mut case = case.clone();
            add_fixtures(&mut case, &self.reader, FixturePolicy::Required, &faults);
            faults.into_result().map_err(|report| report.to_string())?;
            Ok(case)
        });
        read.as_ref().map_err(|report| Error::Input(report.clone()))
    }

    /// The suite with no fixtures, and the folders of the cases whose contracts cannot be read.
    fn read_contracts(root: &Path, faults: &Faults) -> (Suite, Vec<PathBuf>) {
        let mut suite = Suite {
            root: root.to_owned(),
            config: Config::read(&root.join(layout::CONFIG), faults),
            cases: Vec::new(),
            index_by_name: HashMap::new(),
            index_by_run_together_name: HashMap::new(),
            reader: FixtureReader::default(),
            read_later: Vec::new(),
        };
        let mut unreadable = Vec::new();
        let mut first_owners = HashMap::new();
        for folder in folder::list(&root.join(layout::CONTRACTS), faults) {
            if !holds_a_case(&folder) {
                tracing::debug!(?folder, "not a case, since it has no contract and no fixtures");
            } else if let Some(case) = suite.read_case(&folder, faults) {
                claim_names(&case, &folder, &mut first_owners, faults);
                suite.add(case);
            } else {
                unreadable.push(folder);
            }
        }
        tracing::debug!(cases = suite.cases.len(), "read the suite's contracts");
        (suite, unreadable)
    }

    /// Reads the contract in `folder`, and the case's references.
    fn read_case(&self, folder: &Path, faults: &Faults) -> Option<Case> {
        let id = text::of_name(folder.file_name()?);
        let references = references::read(&self.root.join(layout::reference_folder(&id)), faults);
        let contract_path = folder.join(layout::CONTRACT_FILE);
        Some(Case {
            id,
            folder: folder.to_owned(),
            contract: Contract::read(&contract_path, &self.config, &references, faults)?,
            visible: Fixtures::default(),
            hidden: Fixtures::default(),
            references,
            sha256: String::new(),
            stale: false,
        })
    }

    /// Reads the fixtures of the named cases, or of all if none is named.
    fn read_named_fixtures(&mut self, policy: FixturePolicy, names: &[String], faults: &Faults) {
        let named: Vec<Option<usize>> =
            names.iter().map(|name| self.index_by_name.get(&normal(name)).copied()).collect();
        for (index, case) in self.cases.iter_mut().enumerate() {
            if named.is_empty() || named.contains(&Some(index)) {
                add_fixtures(case, &self.reader, policy, faults);
            }
        }
    }

    fn add(&mut self, case: Case) {
        let index = self.cases.len();
        let aliases = case.contract.aliases.iter().map(|alias| &alias.name);
        for name in aliases.chain([&case.id]) {
            self.index_by_name.insert(normal(name), index);
            self.index_by_run_together_name.insert(run_together(name), index);
        }
        self.cases.push(case);
        self.read_later.push(OnceLock::new());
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

/// Reads a case's fixtures, and sets all in it that depends on them.
fn add_fixtures(case: &mut Case, reader: &FixtureReader, policy: FixturePolicy, faults: &Faults) {
    let contract = &mut case.contract;
    let [visible, hidden] =
        read_fixture_files(reader, &case.folder, Some(&contract.signature), policy, faults);
    let mut fixtures = visible.fixtures.iter().chain(&hidden.fixtures);
    contract.signature.may_fail = !contract.preconditions.raises.is_empty()
        || fixtures.any(|fixture| fixture.expected.error().is_some());
    case.sha256 = hash::of_case(contract, &visible.sha256, &hidden.sha256);
    case.stale = visible.stale;
    case.visible = visible.fixtures;
    case.hidden = hidden.fixtures;
}

/// Reads the visible and the hidden fixtures in a case's folder.
fn read_fixture_files(
    reader: &FixtureReader,
    folder: &Path,
    signature: Option<&Signature>,
    policy: FixturePolicy,
    faults: &Faults,
) -> [FixtureFile; 2] {
    tracing::debug!(?folder, "reading fixtures");
    [(layout::VISIBLE_FILE, policy), (layout::HIDDEN_FILE, policy.for_hidden())]
        .map(|(file, policy)| reader.read(&folder.join(file), signature, policy, faults))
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
