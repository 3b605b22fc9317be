//! Writing a user's file. Its content changes, and its links, mode and owner stay.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{Access, FallocateFlags};
use rustix::io::Errno;

use super::access::copy_access;
use super::read::{Links, read};
use crate::error::Error;

/// Gives `path` this content. No reader sees half of it, unless [`install`] must write in place.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace_from(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}

/// Writes files under `folder`. It stops before the first write if one would replace other content.
pub fn write_new<P: AsRef<Path>, B: AsRef<[u8]>>(
    folder: &Path,
    files: &[(P, B)],
) -> Result<(), Error> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if path.exists() && !holds(&path, bytes.as_ref()) {
            return Err(Error::Input(format!(
                "{}: already exists with other content, so nothing was written. \
                 Move it away, or name another folder",
                path.display()
            )));
        }
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        if !holds(&path, bytes.as_ref()) {
            replace(&path, bytes.as_ref())?;
        }
    }
    Ok(())
}

/// Gives `path` the content of the finished file `draft`, which the caller removes if it is left.
///
/// The draft is renamed into place. Where that would split a hard link or change the owner, its
/// content is written into the existing file instead.
pub fn install(draft: &Path, path: &Path) -> io::Result<()> {
    let target = follow_links(path)?;
    create_folder(folder_of(&target))?;
    match put_in_place(draft, &target) {
        Err(cause) if cause.kind() == ErrorKind::CrossesDevices => {
            replace_from(&target, File::open(draft)?)
        }
        outcome => outcome,
    }
}

/// Creates a folder and those above it, even where the way leads through a dangling link.
pub fn create_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() {
        return Ok(());
    }
    let target = follow_links(path)?;
    if let Some(parent) = target.parent()
        && !parent.as_os_str().is_empty()
    {
        create_folder(parent)?;
    }
    fs::create_dir_all(target)
}

/// Whether the file at `path` has exactly this content.
fn holds(path: &Path, bytes: &[u8]) -> bool {
    read(path, Links::Follow, bytes.len() as u64).is_ok_and(|content| content == bytes)
}

/// Writes `content` to a draft beside the file that `path` leads to, and puts the draft in its place.
fn replace_from(path: &Path, mut content: impl Read) -> io::Result<()> {
    let target = follow_links(path)?;
    let folder = folder_of(&target);
    create_folder(folder)?;
    // The file that is replaced may be private, so its draft starts private.
    let mode = if target.exists() { 0o600 } else { 0o666 };
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
    io::copy(&mut content, draft.as_file_mut())?;
    put_in_place(draft.path(), &target)
}

/// Gives `target`, which is not a symbolic link, the content of `draft`.
///
/// A rename is preferred, since no reader then sees half of the content.
fn put_in_place(draft: &Path, target: &Path) -> io::Result<()> {
    let Some(old) = metadata_if_present(target)? else {
        return fs::rename(draft, target);
    };
    if !old.is_file() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if old.nlink() > 1 {
        tracing::debug!(path = ?target, "writing the file in place, since it has a hard link");
        return overwrite(draft, target);
    }
    copy_access(target, draft)?;
    let new = fs::metadata(draft)?;
    let owner_would_change = new.uid() != old.uid() || new.gid() != old.gid();
    if owner_would_change && rustix::fs::access(target, Access::WRITE_OK).is_ok() {
        tracing::debug!(path = ?target, "writing the file in place, to keep its owner and group");
        return overwrite(draft, target);
    }
    fs::rename(draft, target)
}

/// Copies `draft` into the existing file `target`.
///
/// The space is reserved first, so that a full disk spoils nothing.
fn overwrite(draft: &Path, target: &Path) -> io::Result<()> {
    let mut content = File::open(draft)?;
    let length = content.metadata()?.len();
    let mut file = File::options().write(true).open(target)?;
    let reserved = rustix::fs::fallocate(&file, FallocateFlags::KEEP_SIZE, 0, length);
    // Any other failure means that this file system reserves nothing.
    if let Err(cause @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) = reserved {
        return Err(cause.into());
    }
    io::copy(&mut content, &mut file)?;
    file.set_len(length)?;
    file.sync_all()
}

/// Where a chain of symbolic links ends, whether or not anything is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    // Without its trailing slash, which would hide that the path is a link.
    let mut path: PathBuf = path.components().collect();
    while path.is_symlink() {
        // The kernel refuses a loop, and a stranger's link in a shared folder such as /tmp.
        metadata_if_present(&path)?;
        path = folder_of(&path).join(fs::read_link(&path)?).components().collect();
    }
    Ok(path)
}

/// The metadata of what `path` leads to, or `None` if nothing is there.
fn metadata_if_present(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(found) => Ok(Some(found)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{chown, symlink};

    use super::*;
    use crate::files::read::list;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().mode() & 0o7777
    }

    #[test]
    fn a_chain_of_relative_links_is_written_through_though_it_dangles() {
        let top = tempfile::tempdir().unwrap();
        let top = top.path();
        fs::create_dir(top.join("a")).unwrap();
        symlink("../second", top.join("a/first")).unwrap();
        symlink("linked-folder/file", top.join("second")).unwrap();
        symlink("not/yet", top.join("linked-folder")).unwrap();
        write_new(top, &[("a/first", "new")]).unwrap();
        assert_eq!(fs::read(top.join("not/yet/file")).unwrap(), b"new");
        assert!(top.join("a/first").is_symlink() && top.join("second").is_symlink());
    }

    #[test]
    fn a_loop_of_links_is_an_error() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("loop");
        symlink("loop", &path).unwrap();
        assert!(replace(&path, b"new").is_err());
        assert!(path.is_symlink());
    }

    #[test]
    fn a_hard_link_is_not_split() {
        let top = tempfile::tempdir().unwrap();
        let (path, other) = (top.path().join("file"), top.path().join("other"));
        fs::write(&path, "a longer text").unwrap();
        fs::hard_link(&path, &other).unwrap();
        replace(&path, b"short").unwrap();
        assert_eq!(fs::read(other).unwrap(), b"short");
        assert_eq!(fs::read_dir(&top).unwrap().count(), 2);
    }

    #[test]
    fn the_mode_and_the_owner_stay() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("file");
        fs::write(&path, "old").unwrap();
        // Only root can give the file away.
        let _ = chown(&path, Some(1234), Some(5678));
        let old = fs::metadata(&path).unwrap();
        for wanted in [0o600, 0o666, 0o440, 0o755] {
            fs::set_permissions(&path, Permissions::from_mode(wanted)).unwrap();
            replace(&path, b"new").unwrap();
            let new = fs::metadata(&path).unwrap();
            assert_eq!((mode(&path), new.uid(), new.gid()), (wanted, old.uid(), old.gid()));
        }
    }

    /// Content that notes the mode of each file in a folder while it is being copied.
    struct ModeRecorder<'a> {
        folder: &'a Path,
        modes: Vec<u32>,
    }

    impl Read for ModeRecorder<'_> {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.modes = list(self.folder)?.iter().map(|path| mode(path)).collect();
            Ok(0)
        }
    }

    #[test]
    fn the_draft_of_a_private_file_is_private_from_the_start() {
        let top = tempfile::tempdir().unwrap();
        let path = top.path().join("file");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        let mut recorder = ModeRecorder { folder: top.path(), modes: Vec::new() };
        replace_from(&path, &mut recorder).unwrap();
        assert_eq!(recorder.modes, [0o600, 0o600]);
    }
}
