//! The zip that Gradescope builds an autograder from.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::binary;
use crate::course::package::File;
use crate::error::{Doing, Error};
use crate::files::{self, Links, MIB};
use crate::suite::{Case, Suite};
use crate::text;

const SCRIPTS: [(&str, &str); 3] = [
    ("setup.sh", include_str!("templates/setup.sh")),
    ("run_autograder", include_str!("templates/run_autograder.sh")),
    ("common.sh", include_str!("templates/common.sh")),
];
const GRADER: &str = "mutagrade";
/// What a solver can have of the platform's 768 MB, beside the grader.
const MEMORY_MB: u64 = 640;

/// The grader to put in the zip: the one that is named, or else this one.
pub fn grader(named: Option<&Path>) -> Result<Vec<u8>, Error> {
    let bytes = read(named.unwrap_or(Path::new("/proc/self/exe")))?;
    let Some(why) = binary::unfit(&bytes) else { return Ok(bytes) };
    Err(Error::Input(format!(
        "{} cannot run on Gradescope: {why}. Build this release on x86-64 Ubuntu 22.04 or Debian 12 \
         (a container will do), and pass that build as --binary PATH",
        named.map_or("this mutagrade".to_owned(), text::of_name)
    )))
}

/// An earlier autograder may be replaced. Any other file, such as the class's download, may not.
pub fn check_path(path: &Path) -> Result<(), Error> {
    let earlier = files::open(path, Links::Follow).ok().and_then(|file| ZipArchive::new(file).ok());
    let is_ours = earlier.is_some_and(|zip| {
        [GRADER, "run_autograder"].iter().all(|name| zip.index_for_name(name).is_some())
    });
    if is_ours || !path.exists() {
        return Ok(());
    }
    Err(Error::Input(format!(
        "{}: already exists and is not an autograder, so nothing was written. Name another file",
        path.display()
    )))
}

/// Where the platform will not grade as this machine does.
pub fn warnings(suite: &Suite, cases: &[&Case]) -> Vec<String> {
    let toolchains = (!suite.config.toolchains.is_empty()).then(|| {
        "[toolchains] in grader.toml is left out, since it is about this machine. The autograder \
         uses the platform's; add any library that it needs to the zip's setup.sh"
            .to_owned()
    });
    let hungry = cases.iter().filter(|case| case.contract.limits.memory_mb > MEMORY_MB);
    let hungry = hungry.map(|case| {
        format!(
            "{} allows {} MB, and by default the platform has 768 MB in all. Give the autograder \
             more memory, or lower memory_mb to {MEMORY_MB}",
            case.id, case.contract.limits.memory_mb
        )
    });
    toolchains.into_iter().chain(hungry).collect()
}

pub fn zip(suite: &Suite, cases: &[&Case], grader: Vec<u8>) -> Result<Vec<u8>, Error> {
    let mut programs: Vec<File> = SCRIPTS.map(|(name, text)| (name.into(), text.into())).into();
    programs.push((GRADER.to_owned(), grader));
    Ok(pack(&programs, &suite_files(suite, cases)?).doing("make the zip")?)
}

fn suite_files(suite: &Suite, cases: &[&Case]) -> Result<Vec<File>, Error> {
    let path = suite.root.join("grader.toml");
    let config = text::decode(&read(&path)?).parse::<toml::Table>();
    let mut config = config.map_err(|cause| Error::unreadable(&path, cause))?;
    config.remove("toolchains");
    let mut files = vec![("suite/grader.toml".to_owned(), config.to_string().into_bytes())];
    for Case { id, references, .. } in cases {
        for part in ["contract.toml", "fixtures.jsonl", "hidden.jsonl"] {
            let path = suite.root.join("contracts").join(id).join(part);
            if part != "hidden.jsonl" || path.exists() {
                files.push((format!("suite/contracts/{id}/{part}"), read(&path)?));
            }
        }
        for reference in references {
            let path = format!("suite/reference/{id}/{}", reference.file);
            files.push((path, reference.code.bytes().into()));
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    files::read(path, Links::Follow, 1024 * MIB).map_err(|cause| Error::unreadable(path, cause))
}

fn pack(programs: &[File], data: &[File]) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (files, mode) in [(programs, 0o755), (data, 0o644)] {
        for (name, bytes) in files {
            zip.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(mode))?;
            zip.write_all(bytes)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
