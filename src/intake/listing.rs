//! One of the user's paths as a flat list of entries, whether it is a folder, an archive or a file.

use std::path::{Path, PathBuf};

use super::entry::{Content, Entry};
use super::spool::Spool;
use super::{archive, naming, walk};
use crate::code::Language;
use crate::error::Error;
use crate::files::{self, Links};
use crate::text;

/// All that a folder or an archive holds. The archives inside it are still packed.
pub struct Listing {
    /// The name of the folder, or of the archive without its extension.
    pub name: String,
    pub entries: Vec<Entry>,
}

impl Listing {
    /// Lists a path that the user gave. A source file is listed as if it were alone in its folder.
    ///
    /// The folder `output` is left out. Parts that cannot be listed are added to `problems`.
    pub fn of_path(
        path: &Path,
        output: &Path,
        spool: &mut Spool,
        problems: &mut Vec<Error>,
    ) -> Result<Listing, Error> {
        path.symlink_metadata().map_err(|cause| Error::unreadable(path, cause))?;
        if path.is_dir() {
            let folder = canonical(path)?;
            let entries = walk::entries(&folder, output, problems)
                .map_err(|cause| Error::unreadable(path, cause))?;
            return Ok(Listing { name: text::file_name(&folder), entries });
        }
        let file_name = text::file_name(path);
        if naming::is_archive(&file_name) {
            let name = naming::stem(&file_name).to_owned();
            return Ok(Listing { name, entries: unpack(path, spool)? });
        }
        if naming::language_of(&file_name).is_none() {
            return Err(Error::Input(format!(
                "{}: give a folder, a zip or tar archive, a .jsonl of samples, or a {} file",
                path.display(),
                Language::EXTENSIONS
            )));
        }
        let folder = canonical(path.parent().unwrap_or(path))?;
        let entry = Entry::new(file_name, Content::OnDisk(path.to_owned()));
        Ok(Listing { name: text::file_name(&folder), entries: vec![entry] })
    }
}

/// The absolute path with no links in it. An empty path stands for the working directory.
fn canonical(path: &Path) -> Result<PathBuf, Error> {
    Path::new(".").join(path).canonicalize().map_err(|cause| Error::unreadable(path, cause))
}

fn unpack(path: &Path, spool: &mut Spool) -> Result<Vec<Entry>, Error> {
    let file = files::open(path, Links::Follow).map_err(|cause| Error::unreadable(path, cause))?;
    archive::unpack_download(file, spool).map_err(|obstacle| {
        let why = obstacle.why;
        Error::Input(format!("{}: {why}. Download it again, or unpack it", path.display()))
    })
}
