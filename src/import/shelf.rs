//! Putting drafts into a suite, without harm to what is there.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::Draft;
use super::draft::aliases_line;
use super::record::Stage;
use crate::code::Language;
use crate::engine::Engine;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::limits::Limits;
use crate::suite::{Suite, normal};
use crate::{digest, text};

/// Starts the last line of an imported contract. The case's model and its seal follow.
const MARK: &str = "# mutagrade import knows this case, and any edit to it, by: ";

/// What became of a record, and its case's id.
pub enum Placed {
    New(String),
    /// It is now an alias of its family's case.
    Joined(String),
    Present(String),
    /// Its own case, or its family's, has been edited since it was imported.
    Edited(String),
}

pub struct Shelf {
    root: PathBuf,
    limits: Limits,
    cases: Vec<Known>,
    /// From the normal form of every id and alias to its place in `cases`.
    names: HashMap<String, usize>,
}

struct Known {
    id: String,
    aliases: BTreeSet<String>,
    family: Option<String>,
    /// None for a case that was not imported.
    model: Option<String>,
}

impl Shelf {
    pub fn new(suite: &Suite) -> Shelf {
        let (root, limits) = (suite.root.clone(), suite.config.limits);
        let mut shelf = Shelf { root, limits, cases: Vec::new(), names: HashMap::new() };
        for case in &suite.cases {
            let contract = shelf.read(&case.id, "contract.toml");
            let mark = contract.lines().find_map(|line| line.strip_prefix(MARK));
            shelf.remember(Known {
                id: case.id.clone(),
                aliases: case.contract.aliases.iter().map(|(alias, _)| alias.clone()).collect(),
                family: case.contract.provenance.get("family").cloned(),
                model: mark.and_then(|mark| mark.split(' ').next()).map(Into::into),
            });
        }
        shelf
    }

    /// Without an engine, the draft is not replayed.
    pub fn place(
        &mut self,
        draft: &mut Draft,
        engine: &Result<Engine, Error>,
    ) -> Result<Placed, Error> {
        let model = draft.model();
        let named = self.names.get(&normal(draft.id())).copied();
        let is_kin = |known: &Known| match (&known.family, &draft.record.family) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => known.model.as_ref() == Some(&model),
        };
        let Some(at) = named.or_else(|| self.cases.iter().position(is_kin)) else {
            return self.found(draft, model, engine);
        };
        let known = &self.cases[at];
        let id = known.id.clone();
        if known.model.as_ref().is_some_and(|theirs| *theirs != model) {
            draft.warnings.push(format!(
                "its title, contract or fixtures differ from those of the record that {id} was \
                 made from, which are kept. To take these instead, {}",
                start_again(&id)
            ));
        }
        match (named, self.unedited_contract(known)) {
            (Some(_), None) if known.model.is_none() => Ok(Placed::Present(id)),
            (Some(_), Some(_)) => Ok(Placed::Present(id)),
            (_, None) => Ok(Placed::Edited(id)),
            (None, Some(contract)) => {
                draft.replay(&id, self.limits, engine)?;
                self.join(at, draft, &contract).map(|()| Placed::Joined(id))
            }
        }
    }

    fn found(
        &mut self,
        draft: &mut Draft,
        model: String,
        engine: &Result<Engine, Error>,
    ) -> Result<Placed, Error> {
        let mut id = normal(draft.id()).replace('.', "-");
        let taken = |id: &str| {
            let exists = |part| self.root.join(part).join(id).symlink_metadata().is_ok();
            self.names.contains_key(id) || exists("contracts") || exists("reference")
        };
        while taken(&id) {
            id += "-imported";
        }
        draft.replay(&id, self.limits, engine)?;
        let all = draft.files(&id);
        files::write_new(&self.root, &all)?;
        self.seal(&id, &model, &self.read(&id, "contract.toml"))?;
        draft.warnings.extend(gaps(draft, &id));
        let (aliases, family) = ([draft.id().to_owned()].into(), draft.record.family.clone());
        self.remember(Known { id: id.clone(), aliases, family, model: Some(model) });
        Ok(Placed::New(id))
    }

    fn join(&mut self, at: usize, draft: &Draft, contract: &str) -> Result<(), Error> {
        let line = |known: &Known| aliases_line(known.aliases.iter().map(String::as_str));
        let before = line(&self.cases[at]);
        self.cases[at].aliases.insert(draft.id().to_owned());
        self.names.insert(normal(draft.id()), at);
        let known @ Known { id, model, .. } = &self.cases[at];
        // A later record may bring code that the first one lacked.
        if self.read(id, "fixtures.jsonl") == draft.fixtures() {
            for (stage, code) in &draft.references {
                let path = self.root.join("reference").join(id).join(stage.file());
                if !path.exists() {
                    files::replace(&path, code.as_bytes())?;
                }
            }
        }
        let contract = contract.replacen(&before, &line(known), 1);
        self.seal(id, model.as_deref().unwrap_or_default(), &contract)
    }

    fn remember(&mut self, known: Known) {
        let names = known.aliases.iter().chain([&known.id]);
        self.names.extend(names.map(|name| (normal(name), self.cases.len())));
        self.cases.push(known);
    }

    fn path(&self, id: &str, file: &str) -> PathBuf {
        self.root.join("contracts").join(id).join(file)
    }

    fn read(&self, id: &str, file: &str) -> String {
        content(&self.path(id, file))
    }

    /// The contract without its mark, if the case is just as an import left it.
    fn unedited_contract(&self, known: &Known) -> Option<String> {
        let written = self.read(&known.id, "contract.toml");
        let (contract, _) = written.rsplit_once(&format!("\n{MARK}"))?;
        (self.sealed(&known.id, known.model.as_ref()?, contract) == written)
            .then(|| contract.into())
    }

    fn seal(&self, id: &str, model: &str, contract: &str) -> Result<(), Error> {
        files::replace(&self.path(id, "contract.toml"), self.sealed(id, model, contract).as_bytes())
    }

    /// The contract with a hash of itself, the visible fixtures and the references.
    fn sealed(&self, id: &str, model: &str, contract: &str) -> String {
        let mut parts = vec![contract.to_owned(), self.read(id, "fixtures.jsonl")];
        let paths = files::list(&self.root.join("reference").join(id)).unwrap_or_default();
        for path in paths.iter().filter(|path| Language::of_path(path).is_some()) {
            parts.extend([text::file_name(path), content(path)]);
        }
        format!("{contract}\n{MARK}{model} {}\n", &digest::sha256_of_parts(parts)[..16])
    }
}

/// Decoded, since a checkout that changes line endings is no edit.
fn content(path: &std::path::Path) -> String {
    text::decode(&files::read(path, Links::Follow, 256 * MIB).unwrap_or_default())
}

fn start_again(id: &str) -> String {
    format!("delete contracts/{id} and reference/{id}, and import it")
}

/// What a new case lacks, and what to do about it.
fn gaps(draft: &Draft, id: &str) -> Vec<String> {
    let mut gaps = Vec::new();
    let reasons: BTreeSet<&String> = draft.unrunnable.values().collect();
    for why in reasons {
        let stages = draft.unrunnable.iter().filter(|(_, reason)| *reason == why);
        let files: Vec<String> = stages.map(|(stage, _)| stage.file()).collect();
        gaps.push(format!(
            "its code cannot run, as {why}, so reference/{id} lacks {}. The case can still be \
             graded. Write the code yourself; or download the record as JSON, {}",
            files.join(", "),
            start_again(id)
        ));
    }
    let lacks = |stage| !draft.record.implementations.iter().any(|found| found.stage == stage);
    if lacks(Stage::Fixed) {
        gaps.push(format!(
            "the record has no repair, so no known-good code confirms the fixtures. The case can \
             still be graded. Add reference/{id}/fixed.py, then run `mutagrade verify {id}`"
        ));
    }
    if lacks(Stage::Broken) {
        gaps.push(format!("the record has no code to repair. Add reference/{id}/broken.py"));
    }
    gaps
}
