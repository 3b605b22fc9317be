//! A private folder in which files are made before they are moved into place.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use crate::{files, text};

/// A draft's name is this prefix and [`RANDOM_LENGTH`] random characters.
const PREFIX: &str = ".mutagrade-draft-";
const RANDOM_LENGTH: usize = 12;

/// A temporary folder inside the one that its files are for. It is removed when it is dropped.
pub struct DraftFolder(TempDir);

impl DraftFolder {
    /// Makes a draft in `folder`, and removes any that a killed run left there.
    pub(super) fn new(folder: &Path) -> io::Result<DraftFolder> {
        for path in files::list(folder)? {
            if is_draft_name(&text::file_name(&path)) {
                // Another user's draft cannot be removed, and is in nobody's way.
                let _ = fs::remove_dir_all(path);
            }
        }
        let draft = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_LENGTH)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(folder)?;
        Ok(DraftFolder(draft))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }

    /// Makes a file with the content that `fill` writes, and waits until it is on the disk.
    pub fn write(
        &self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(self.path().join(name))?);
        fill(&mut file)?;
        file.into_inner()?.sync_all()
    }

    /// Makes one of the many small files of a subfolder, without waiting for the disk.
    pub fn write_in(&self, subfolder: &str, name: &str, bytes: &[u8]) -> io::Result<()> {
        let subfolder = self.path().join(subfolder);
        files::create_folder(&subfolder)?;
        fs::write(subfolder.join(name), bytes)
    }
}

fn is_draft_name(name: &str) -> bool {
    name.strip_prefix(PREFIX).is_some_and(|random| random.len() == RANDOM_LENGTH)
}
