//! Who may use a file: its owner, group, mode and access control list (ACL).

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};

/// The extended attribute that holds a file's ACL.
const ACL: &str = "system.posix_acl_access";
/// Linux's limit on the size of an extended attribute.
const MAX_ACL_BYTES: usize = 1 << 16;
/// The bits of a mode that `chmod` sets. The rest give the file's type.
const PERMISSION_BITS: u32 = 0o7777;
const GROUP_BITS: u32 = 0o070;
const OTHER_BITS: u32 = 0o007;
const OWNER_BITS: u32 = 0o700;

/// Opens `copy` to those who may use `original`, and to nobody else.
///
/// Only root can keep every owner and group. Where the group cannot be kept, the copy's group gets
/// no right that everyone else lacks.
pub fn copy_access(original: &Path, copy: &Path) -> io::Result<()> {
    let wanted = fs::metadata(original)?;
    let mut mode = wanted.mode() & PERMISSION_BITS;
    // The copy may have inherited an ACL from its folder. Most have none to remove.
    let _ = removexattr(copy, ACL);
    let _ = chown(copy, None, Some(wanted.gid()));
    if fs::metadata(copy)?.gid() == wanted.gid() {
        copy_acl(original, copy)?;
    } else {
        mode = for_another_group(mode);
    }
    set_mode(copy, mode)?;
    let _ = chown(copy, Some(wanted.uid()), None);
    Ok(())
}

/// As [`copy_access`], for a copy that is kept near the path `original` and not in its place.
///
/// What a link leads to may be private only by its folder, so its copy is for the owner alone.
pub fn copy_access_nearby(original: &Path, copy: &Path) -> io::Result<()> {
    if original.is_symlink() {
        set_mode(copy, fs::metadata(original)?.mode() & OWNER_BITS)
    } else {
        copy_access(original, copy)
    }
}

/// Takes from the group each right in `mode` that everyone else lacks.
fn for_another_group(mode: u32) -> u32 {
    let shared_rights = mode & ((mode & OTHER_BITS) << 3);
    (mode & !GROUP_BITS) | shared_rights
}

/// Gives `copy` the ACL of `original`, if that has one.
fn copy_acl(original: &Path, copy: &Path) -> io::Result<()> {
    let mut acl = vec![0; MAX_ACL_BYTES];
    if let Ok(length) = getxattr(original, ACL, &mut acl[..]) {
        setxattr(copy, ACL, &acl[..length], XattrFlags::empty())?;
    }
    Ok(())
}

/// Sets a file's mode, unless it has that mode already.
///
/// A file system that has one mode for all its files refuses even a call that changes nothing.
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    if fs::metadata(path)?.mode() & PERMISSION_BITS == mode {
        return Ok(());
    }
    fs::set_permissions(path, Permissions::from_mode(mode))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_group_gets_only_what_everyone_has() {
        let modes = [0o640, 0o664, 0o666, 0o604];
        assert_eq!(modes.map(for_another_group), [0o600, 0o644, 0o666, 0o604]);
    }
}
