//! The zip that Gradescope builds an autograder from: three scripts, the grader, and the suite.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::binary;
use crate::course::package::PackageFile;
use crate::error::{Doing, Error};
use crate::files::{self, Links, MIB};
use crate::suite::{Case, Suite, layout};
use crate::text;

/// The grader's name in the zip.
const GRADER: &str = "mutagrade";
/// The script that the platform runs for each submission.
const RUN_SCRIPT: &str = "run_autograder";
/// The file whose presence makes that script pass `--explain`.
const EXPLAIN_FILE: &str = "explain.txt";
/// What a solver can have of the platform's 768 MB, beside the grader.
const MEMORY_MB: u64 = 640;

/// The bytes of the grader to put in the zip: the one that is named, or else the running one.
pub fn read_grader(named: Option<&Path>) -> Result<Vec<u8>, Error> {
    let bytes = read(named.unwrap_or(Path::new("/proc/self/exe")))?;
    let Some(why) = binary::unfit(&bytes) else { return Ok(bytes) };
    let name = match named {
        Some(path) => text::of_name(path),
        None => "this mutagrade".to_owned(),
    };
    Err(Error::Input(format!(
        "{name} cannot run on Gradescope: {why}. Build this release on x86-64 Ubuntu 22.04 or \
         Debian 12 (a container will do), and pass that build as --binary PATH"
    )))
}

/// Refuses a path for the zip where it would replace anything but an earlier autograder, such as
/// the class's download.
pub fn check_path(path: &Path) -> Result<(), Error> {
    if !path.exists() || is_autograder(path) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{}: already exists and is not an autograder, so nothing was written. Name another file",
        path.display()
    )))
}

fn is_autograder(path: &Path) -> bool {
    let Ok(file) = files::open(path, Links::Follow) else { return false };
    let Ok(zip) = ZipArchive::new(file) else { return false };
    zip.index_for_name(GRADER).is_some() && zip.index_for_name(RUN_SCRIPT).is_some()
}

/// A warning for each way in which the platform will not grade as this machine does.
pub fn warnings(suite: &Suite, cases: &[&Case]) -> Vec<String> {
    let mut warnings = Vec::new();
    if !suite.config.toolchains.is_empty() {
        warnings.push(format!(
            "[toolchains] in {} is left out, since it is about this machine. The autograder uses \
             the platform's; add any library that it needs to the zip's setup.sh",
            layout::CONFIG
        ));
    }
    for case in cases {
        let memory_mb = case.contract.limits.memory_mb;
        if memory_mb > MEMORY_MB {
            warnings.push(format!(
                "{} allows {memory_mb} MB, and by default the platform has 768 MB in all. Give the \
                 autograder more memory, or lower memory_mb to {MEMORY_MB}",
                case.id
            ));
        }
    }
    warnings
}

/// The bytes of the zip, for these cases and this build of the grader.
///
/// `explains` says whether it is to grade with `--explain`.
pub fn zip(
    suite: &Suite,
    cases: &[&Case],
    grader: Vec<u8>,
    explains: bool,
) -> Result<Vec<u8>, Error> {
    let programs = [
        PackageFile::new("setup.sh", include_str!("templates/setup.sh")),
        PackageFile::new(RUN_SCRIPT, include_str!("templates/run_autograder.sh")),
        PackageFile::new("common.sh", include_str!("templates/common.sh")),
        PackageFile::new(GRADER, grader),
    ];
    let mut suite_files = vec![suite_file(layout::CONFIG, config_without_toolchains(suite)?)];
    if explains {
        let about = "While this file is here, the autograder grades with --explain.\n";
        suite_files.push(PackageFile::new(EXPLAIN_FILE, about));
    }
    for case in cases {
        suite_files.extend(case_files(suite, case)?);
    }
    // Cases may share a prelude or a checker.
    let mut paths = HashSet::new();
    suite_files.retain(|file| paths.insert(file.path.clone()));
    Ok(pack(&programs, &suite_files).doing("make the zip")?)
}

/// A file of the zip's copy of the suite, by its path in the suite.
fn suite_file(path: &str, bytes: impl Into<Vec<u8>>) -> PackageFile {
    PackageFile::new(format!("suite/{path}"), bytes)
}

/// The suite's `grader.toml` without `[toolchains]`, which names programs of this machine.
fn config_without_toolchains(suite: &Suite) -> Result<String, Error> {
    let path = suite.root.join(layout::CONFIG);
    let mut config: toml::Table =
        text::decode(&read(&path)?).parse().map_err(|cause| Error::unreadable(&path, cause))?;
    config.remove("toolchains");
    Ok(config.to_string())
}

/// The contract with the code that it names, the fixtures and the references of a case.
fn case_files(suite: &Suite, case: &Case) -> Result<Vec<PackageFile>, Error> {
    let mut paths = vec![layout::contract(&case.id), layout::visible_fixtures(&case.id)];
    let hidden = layout::hidden_fixtures(&case.id);
    if suite.root.join(&hidden).exists() {
        paths.push(hidden);
    }
    let mut files = Vec::new();
    for path in paths {
        files.push(suite_file(&path, read(&suite.root.join(&path))?));
    }
    for file in case.contract.named_files() {
        files.push(suite_file(&layout::given_file(&case.id, &file.path), file.text.clone()));
    }
    for reference in &case.references {
        files.push(suite_file(
            &layout::reference(&case.id, &reference.file),
            reference.code.bytes(),
        ));
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    files::read(path, Links::Follow, 1024 * MIB).map_err(|cause| Error::unreadable(path, cause))
}

/// Makes a zip in which the programs, and only they, are executable.
fn pack(programs: &[PackageFile], data: &[PackageFile]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (data, 0o644)] {
        for file in files {
            zip.start_file(&file.path, SimpleFileOptions::DEFAULT.unix_permissions(mode))?;
            zip.write_all(&file.bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
