//! A private folder in which files are made before they are moved into place.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use crate::{files, text};

const PREFIX: &str = ".mutagrade-draft-";
const RANDOM_LENGTH: usize = 12;

/// It is removed when it is dropped.
pub struct Draft(TempDir);

impl Draft {
    /// Makes a draft in `folder`, and removes any that a killed run left there.
    pub(super) fn new(folder: &Path) -> io::Result<Draft> {
        for path in files::list(folder)? {
            let name = text::file_name(&path);
            if name.strip_prefix(PREFIX).is_some_and(|random| random.len() == RANDOM_LENGTH) {
                // Another user's cannot be removed, and is in nobody's way.
                let _ = fs::remove_dir_all(path);
            }
        }
        let draft = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_LENGTH)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(folder)?;
        Ok(Draft(draft))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_in(&self, folder: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        let folder = self.path().join(folder);
        files::create_folder(&folder)?;
        fs::write(folder.join(name), bytes)
    }

    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(self.path().join(name))?);
        fill(&mut file)?;
        file.into_inner()?.sync_all()
    }
}
