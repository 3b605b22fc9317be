//! Adding drafts to a suite, without harm to what is there.
//!
//! A family is a set of records that are variations of one task. Its first record makes a case, and
//! each later one becomes an alias of that case.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::benchmark::{self, Task};
use super::draft::{CaseDraft, RecordId};
use super::replay::{self, Replayer};
use super::seal::StoredCase;
use crate::engine::Engine;
use crate::error::{Error, MachineError};
use crate::files;
use crate::suite::writer::{ContractWriter, Quoting};
use crate::suite::{Role, Suite, layout, normal};

/// What became of a record. Each variant holds the id of the record's case.
pub enum Placement {
    /// The record made a new case.
    New(String),
    /// The record is now an alias of its family's case.
    Joined(String),
    /// The suite had the record already.
    Present(String),
    /// The record's own case, or its family's, has been edited since it was imported.
    Edited(String),
}

/// What became of a record, and what to tell the user about it.
pub struct Imported {
    pub id: RecordId,
    /// The record's file, and its place there.
    pub origin: String,
    pub placement: Result<Placement, Error>,
    pub warnings: Vec<String>,
}

/// Where a task is to go.
enum Destination {
    NewCase(String),
    /// The suite has a case of the task's name. The fingerprint is that of the task that made it.
    Taken {
        case: String,
        fingerprint: Option<String>,
    },
}

/// Adds drafts to a suite, and keeps track of the cases that the suite then has.
pub struct Importer<'a> {
    /// The suite as it was before the first draft was added.
    suite: &'a Suite,
    replayer: Replayer<'a>,
    cases: Vec<KnownCase>,
    /// From the normal form of every id and alias to its index in `cases`.
    index_by_name: HashMap<String, usize>,
}

/// What tells whether a draft belongs to a case of the suite.
struct KnownCase {
    id: String,
    aliases: BTreeSet<String>,
    family: Option<String>,
    /// The fingerprint of the record that made the case. A case that was not imported has none.
    fingerprint: Option<String>,
}

impl KnownCase {
    fn is_family_of(&self, draft: &CaseDraft) -> bool {
        match (&self.family, &draft.provenance.family) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.fingerprint.as_ref() == Some(&draft.fingerprint),
        }
    }
}

impl<'a> Importer<'a> {
    /// `engine` replays each draft's code. If it is an error, drafts are added without a replay.
    pub fn new(suite: &'a Suite, engine: Result<&'a Engine, &'a Error>) -> Importer<'a> {
        let mut importer = Importer {
            suite,
            replayer: Replayer { engine, limits: suite.config.limits },
            cases: Vec::new(),
            index_by_name: HashMap::new(),
        };
        for case in &suite.cases {
            importer.remember(KnownCase {
                id: case.id.clone(),
                aliases: case.contract.aliases.iter().map(|alias| alias.name.clone()).collect(),
                family: case.contract.provenance.get("family").cloned(),
                fingerprint: importer.stored(&case.id).fingerprint(),
            });
        }
        importer
    }

    /// Adds a draft to the suite, unless it is there already.
    pub fn add_draft(&mut self, mut draft: CaseDraft) -> Imported {
        let placement = self.place(&mut draft);
        Imported { id: draft.id, origin: draft.origin, placement, warnings: draft.warnings }
    }

    /// Makes a case of each task that the suite lacks, on all cores, and tells `done` of each in order.
    pub fn add_tasks(&mut self, tasks: Vec<Task>, done: impl FnMut(Imported)) -> Result<(), Error> {
        if tasks.is_empty() {
            return Ok(());
        }
        let engine = self.replayer.engine.map_err(|why| {
            MachineError(format!("a benchmark's code must be run to import it, but {why}"))
        })?;
        let destinations: Vec<Destination> = tasks.iter().map(|task| self.reserve(task)).collect();
        let work = tasks.into_iter().zip(destinations);
        engine.each(work, |(task, destination)| self.add_task(engine, task, destination), done);
        Ok(())
    }

    /// Chooses where a task is to go, so that no later one goes there too.
    fn reserve(&mut self, task: &Task) -> Destination {
        if let Some(&index) = self.index_by_name.get(&normal(task.id.as_str())) {
            let KnownCase { id, fingerprint, .. } = &self.cases[index];
            return Destination::Taken { case: id.clone(), fingerprint: fingerprint.clone() };
        }
        let id = self.free_id(&task.id);
        self.remember(KnownCase {
            id: id.clone(),
            aliases: BTreeSet::from([task.id.to_string()]),
            family: None,
            fingerprint: Some(task.fingerprint()),
        });
        Destination::NewCase(id)
    }

    fn add_task(&self, engine: &Engine, task: Task, destination: Destination) -> Imported {
        let mut warnings = Vec::new();
        let placement = match destination {
            Destination::Taken { case, fingerprint } => {
                if fingerprint.is_some_and(|theirs| theirs != task.fingerprint()) {
                    Err(Error::Input(format!(
                        "{}: {} is left out: it differs from the task that {case} was made from. \
                         Import each benchmark into a suite of its own",
                        task.origin, task.id
                    )))
                } else {
                    Ok(Placement::Present(case))
                }
            }
            Destination::NewCase(case) => {
                match self.write_task(engine, &task, &case, &mut warnings) {
                    Ok(()) => Ok(Placement::New(case)),
                    Err(Error::Input(why)) => Err(Error::Input(format!(
                        "{}: {} is left out: {why}",
                        task.origin, task.id
                    ))),
                    Err(Error::Machine(why)) => Err(MachineError(format!(
                        "{}: {} is left out: {why}",
                        task.origin, task.id
                    ))
                    .into()),
                }
            }
        };
        Imported { id: task.id, origin: task.origin, placement, warnings }
    }

    fn write_task(
        &self,
        engine: &Engine,
        task: &Task,
        case_id: &str,
        warnings: &mut Vec<String>,
    ) -> Result<(), Error> {
        let mut draft = benchmark::to_draft(task, engine)?;
        replay::prove_sound(engine, &mut draft, case_id)?;
        self.write(&draft, case_id)?;
        *warnings = draft.warnings;
        Ok(())
    }

    /// Finds or makes the draft's case. The draft gains any warnings.
    fn place(&mut self, draft: &mut CaseDraft) -> Result<Placement, Error> {
        let by_name = self.index_by_name.get(&normal(draft.id.as_str())).copied();
        let Some(index) =
            by_name.or_else(|| self.cases.iter().position(|case| case.is_family_of(draft)))
        else {
            return Ok(Placement::New(self.add_case(draft)?));
        };
        let is_listed = by_name.is_some();
        let id = self.cases[index].id.clone();
        tracing::debug!(record = draft.id.as_str(), case = id, by_name = is_listed, "has a case");

        let Some(fingerprint) = self.cases[index].fingerprint.clone() else {
            // A person wrote the case, or took its seal off.
            return Ok(if is_listed { Placement::Present(id) } else { Placement::Edited(id) });
        };
        if fingerprint != draft.fingerprint {
            draft.warnings.push(format!(
                "its title, contract or fixtures differ from those of the record that {id} was \
                 made from, which are kept. To take these instead, {}",
                how_to_start_again(&id)
            ));
        }
        let Some(contract) = self.stored(&id).unedited_contract(&fingerprint) else {
            return Ok(Placement::Edited(id));
        };
        if is_listed {
            return Ok(Placement::Present(id));
        }
        self.replayer.replay(draft, &id)?;
        let contract = self.add_alias(index, draft, &contract)?;
        self.add_missing_references(&id, draft)?;
        self.stored(&id).write_sealed(&contract, &fingerprint)?;
        Ok(Placement::Joined(id))
    }

    /// Writes the draft as a new case, and gives the case's id.
    fn add_case(&mut self, draft: &mut CaseDraft) -> Result<String, Error> {
        let id = self.free_id(&draft.id);
        self.replayer.replay(draft, &id)?;
        self.write(draft, &id)?;

        draft.warnings.extend(missing_code_warnings(draft, &id));
        self.remember(KnownCase {
            id: id.clone(),
            aliases: BTreeSet::from([draft.id.to_string()]),
            family: draft.provenance.family.clone(),
            fingerprint: Some(draft.fingerprint.clone()),
        });
        Ok(id)
    }

    fn write(&self, draft: &CaseDraft, case_id: &str) -> Result<(), Error> {
        files::write_new(&self.suite.root, &draft.files(case_id))?;
        let stored = self.stored(case_id);
        stored.write_sealed(&stored.contract_text(), &draft.fingerprint)
    }

    /// An id for the record's case, which no other case has.
    fn free_id(&self, record: &RecordId) -> String {
        let mut id = record.case_id();
        while self.is_taken(&id) {
            tracing::debug!(id, "the id is taken, so the new case gets a longer one");
            id += "-imported";
        }
        id
    }

    /// Whether a case has this name, or anything is where a case with this id would go.
    fn is_taken(&self, id: &str) -> bool {
        self.index_by_name.contains_key(id)
            || [layout::case_folder(id), layout::reference_folder(id)]
                .iter()
                .any(|folder| self.suite.root.join(folder).symlink_metadata().is_ok())
    }

    /// Makes the draft's id an alias of the case at `index`, and gives `contract` with that alias.
    fn add_alias(
        &mut self,
        index: usize,
        draft: &CaseDraft,
        contract: &str,
    ) -> Result<String, Error> {
        self.index_by_name.insert(normal(draft.id.as_str()), index);
        let case = &mut self.cases[index];
        case.aliases.insert(draft.id.to_string());

        let path = self.suite.root.join(layout::contract(&case.id));
        let mut contract = ContractWriter::edit(contract, Quoting::OneLine)
            .map_err(|cause| Error::unreadable(&path, cause))?;
        contract.set_aliases(case.aliases.iter().map(String::as_str));
        Ok(contract.finish())
    }

    /// Writes the references that the draft has and the case lacks, if both have the same fixtures.
    fn add_missing_references(&self, case_id: &str, draft: &CaseDraft) -> Result<(), Error> {
        if self.stored(case_id).fixtures_text() != draft.fixtures_text() {
            return Ok(());
        }
        for (&role, code) in &draft.references {
            let path = self.suite.root.join(draft.reference_path(case_id, role));
            if !path.exists() {
                tracing::debug!(?path, "a later record of the family has this reference");
                files::replace(&path, code.as_bytes())?;
            }
        }
        Ok(())
    }

    fn remember(&mut self, case: KnownCase) {
        for name in case.aliases.iter().chain([&case.id]) {
            self.index_by_name.insert(normal(name), self.cases.len());
        }
        self.cases.push(case);
    }

    fn stored<'b>(&'b self, id: &'b str) -> StoredCase<'b> {
        StoredCase { root: &self.suite.root, id }
    }
}

fn how_to_start_again(case_id: &str) -> String {
    let contract_folder = layout::case_folder(case_id);
    let reference_folder = layout::reference_folder(case_id);
    format!("delete {contract_folder} and {reference_folder}, and import it")
}

/// Says which references a new case lacks, and what to do about each.
fn missing_code_warnings(draft: &CaseDraft, case_id: &str) -> Vec<String> {
    let mut files_by_reason: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for (role, why) in &draft.unrunnable {
        files_by_reason.entry(why).or_default().push(role.file_name(draft.language));
    }
    let mut warnings = Vec::new();
    for (why, files) in files_by_reason {
        warnings.push(format!(
            "its code cannot run, as {why}, so {} lacks {}. The case can still be graded. Write \
             the code yourself; or {}, {}",
            layout::reference_folder(case_id),
            files.join(", "),
            draft.how_to_get_intact_code,
            how_to_start_again(case_id)
        ));
    }
    if !draft.has_code_for(Role::Fixed) {
        warnings.push(format!(
            "the record has no repair, so no known-good code confirms the fixtures. The case can \
             still be graded. Add {}, then run `mutagrade verify {case_id}`",
            draft.reference_path(case_id, Role::Fixed)
        ));
    }
    if !draft.has_code_for(Role::Broken) {
        let path = draft.reference_path(case_id, Role::Broken);
        warnings.push(format!("the record has no code to repair. Add {path}"));
    }
    warnings
}
