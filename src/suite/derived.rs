//! Writing a derived suite, and keeping apart the files that its cases share.

use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use toml_edit::DocumentMut;

use super::bug::Bug;
use super::case::Case;
use super::layout;
use super::load::Suite;
use super::references::{Reference, Role};
use super::writer::{ContractWriter, Quoting};
use crate::code::{Code, Language};
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// The start of the name of the folder in which a suite is put together.
const DRAFT_PREFIX: &str = ".mutagrade-draft-";
const MAX_FILE: u64 = 256 * MIB;

/// The cases that are derived from one case. They differ only in their bugs.
pub struct Siblings<'a> {
    pub parent: &'a Case,
    /// The code that each bug was put into.
    pub fixed: Code,
    /// The parent's other known-good files in that language, which stay as they are.
    pub also_good: Vec<&'a Reference>,
    pub bugs: Vec<BrokenCode>,
}

pub struct BrokenCode {
    pub code: Code,
    pub bug: Bug,
}

/// Refuses a folder that a suite derived from `suite` cannot be written to.
pub fn check_folder(folder: &Path, suite: &Suite) -> Result<(), Error> {
    let shown = folder.display();
    let entries = match files::list(folder) {
        Ok(entries) => entries,
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(Error::Input(format!("{shown}: {cause}. Name a new folder"))),
    };
    if !entries.iter().all(|entry| is_a_draft(entry)) {
        return Err(Error::Input(format!(
            "{shown}: is not empty, so nothing was written. Name a new folder"
        )));
    }
    let whole_path = Path::new(".").join(folder);
    let Some(existing) = whole_path.ancestors().find_map(|it| it.canonicalize().ok()) else {
        return Ok(());
    };
    let root = Path::new(".").join(&suite.root).canonicalize().unwrap_or_default();
    for name in [layout::CONTRACTS, layout::REFERENCE, layout::SUBMISSIONS] {
        if existing.starts_with(root.join(name)) {
            return Err(Error::Input(format!(
                "{shown}: is in the suite's {name}/. Name a folder outside it"
            )));
        }
    }
    rustix::fs::access(&existing, Access::WRITE_OK)
        .map_err(|cause| Error::unwritable(folder, cause.into()))
}

fn is_a_draft(path: &Path) -> bool {
    text::file_name(path).starts_with(DRAFT_PREFIX)
}

/// Writes the cases as a new suite in `folder`, which has the settings of `suite`.
///
/// All is written to a hidden draft first, so an interrupted run leaves no suite with half its cases.
pub fn write(folder: &Path, suite: &Suite, all: &[Siblings]) -> Result<(), Error> {
    check_folder(folder, suite)?;
    let draft = start_draft(folder).map_err(|cause| Error::unwritable(folder, cause))?;
    for siblings in all {
        write_siblings(draft.path(), siblings)?;
    }
    create(&draft.path().join(layout::CONFIG), config_text(suite)?.as_bytes())?;
    for name in [layout::REFERENCE, layout::CONTRACTS, layout::CONFIG] {
        let path = folder.join(name);
        fs::rename(draft.path().join(name), &path).map_err(|it| Error::unwritable(&path, it))?;
    }
    Ok(())
}

/// Makes an empty draft in `folder`, and removes any that an interrupted run left there.
fn start_draft(folder: &Path) -> io::Result<tempfile::TempDir> {
    files::create_folder(folder)?;
    for entry in files::list(folder)? {
        if is_a_draft(&entry) {
            fs::remove_dir_all(entry)?;
        }
    }
    tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder)
}

/// The suite's `grader.toml`, with each toolchain's path made absolute so that it holds anywhere.
fn config_text(suite: &Suite) -> Result<String, Error> {
    let path = suite.root.join(layout::CONFIG);
    let mut config: DocumentMut =
        text::decode(&read(&path)?).parse().map_err(|cause| Error::unreadable(&path, cause))?;
    for (language, program) in &suite.config.toolchains {
        let written = &mut config["toolchains"][language.key()];
        if written.as_str().is_some_and(|it| it.contains('/')) {
            let absolute =
                std::path::absolute(program).map_err(|it| Error::unreadable(program, it))?;
            *written = toml_edit::value(text::of_name(absolute));
        }
    }
    Ok(config.to_string())
}

fn write_siblings(root: &Path, siblings: &Siblings) -> Result<(), Error> {
    let Siblings { parent, fixed, also_good, bugs } = siblings;
    let language = fixed.language;
    let mut ids = Vec::new();
    for (number, BrokenCode { code, bug }) in (1..).zip(bugs) {
        let id = format!("{}-bug-{number}", parent.id);
        create(
            &root.join(layout::contract(&id)),
            contract_text(parent, language, bug)?.as_bytes(),
        )?;
        for file in parent.contract.named_files() {
            if parent.contract.prompt.as_ref() != Some(file) || keeps_prompt(parent, language) {
                let bytes = read(&parent.folder.join(&file.path))?;
                create(&root.join(layout::given_file(&id, &file.path)), &bytes)?;
            }
        }
        let references = root.join(layout::reference_folder(&id));
        create(&references.join(Role::Fixed.file_name(language)), fixed.bytes())?;
        create(&references.join(Role::Broken.file_name(language)), code.bytes())?;
        for reference in also_good {
            create(&references.join(&reference.file), reference.code.bytes())?;
        }
        ids.push(id);
    }
    for name in [layout::VISIBLE_FILE, layout::HIDDEN_FILE] {
        let original = parent.folder.join(name);
        if original.exists() {
            let paths = ids.iter().map(|id| root.join(layout::case_folder(id)).join(name));
            create_linked(paths, &read(&original)?)?;
        }
    }
    Ok(())
}

/// The parent's contract, without what is the parent's alone.
fn contract_text(parent: &Case, language: Language, bug: &Bug) -> Result<String, Error> {
    let path = parent.folder.join(layout::CONTRACT_FILE);
    let mut contract = ContractWriter::edit(&text::decode(&read(&path)?), Quoting::Readable)
        .map_err(|cause| Error::unreadable(&path, cause))?;
    contract.remove("aliases");
    contract.remove("hints");
    if !keeps_prompt(parent, language) {
        contract.remove("prompt");
    }
    // An import's seal is such a comment.
    contract.remove_closing_comments();
    contract.set_group(parent.group());
    contract.set_bug(bug);
    Ok(contract.finish())
}

/// Whether the parent has a `prompt` in the bug's language. One in another would set another task.
fn keeps_prompt(parent: &Case, language: Language) -> bool {
    parent.contract.prompt.as_ref().is_some_and(|prompt| prompt.language() == Some(language))
}

/// Gives each path this content, as hard links to one new file where the file system allows.
fn create_linked(paths: impl Iterator<Item = PathBuf>, bytes: &[u8]) -> Result<(), Error> {
    let mut last_written: Option<PathBuf> = None;
    for path in paths {
        if last_written.as_ref().is_none_or(|file| fs::hard_link(file, &path).is_err()) {
            create(&path, bytes)?;
            last_written = Some(path);
        }
    }
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    files::read(path, Links::Follow, MAX_FILE).map_err(|cause| Error::unreadable(path, cause))
}

/// Writes a file of the draft, which has no readers yet.
fn create(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, bytes));
    written.map_err(|cause| Error::unwritable(path, cause))
}

/// Gives a case its own copy of a file in its folder, if the file is a hard link to a sibling's.
///
/// A file with hard links is written in place, so a change to it would otherwise reach every sibling.
pub fn unshare(suite: &Suite, case: &Case, file_name: &str) -> Result<(), Error> {
    let path = case.folder.join(file_name);
    let Ok(own) = path.symlink_metadata() else { return Ok(()) };
    if own.nlink() == 1 {
        return Ok(());
    }
    let mut others = suite.cases.iter().filter(|other| other.id != case.id);
    let is_a_siblings = case.contract.bug.is_some()
        || others.any(|other| is_same_file(&other.folder.join(file_name), &own));
    if !is_a_siblings {
        return Ok(());
    }
    tracing::debug!(?path, "giving the case its own copy of a file that it shared");
    replace_with_copy(&path, &case.folder).map_err(|cause| Error::unwritable(&path, cause))
}

fn is_same_file(path: &Path, other: &fs::Metadata) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.dev() == other.dev() && it.ino() == other.ino())
}

fn replace_with_copy(path: &Path, folder: &Path) -> io::Result<()> {
    let copy = tempfile::NamedTempFile::new_in(folder)?;
    fs::copy(path, copy.path())?;
    copy.persist(path)?;
    Ok(())
}
