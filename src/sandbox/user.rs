//! An unprivileged user for compilers and workers, where the grader itself is root.
//!
//! Files' modes then keep the answers from a submission, even where there is no Landlock.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::Path;

use rustix::process::{Gid, Uid, geteuid};
use rustix::thread;

use crate::error::MachineError;
use crate::files;

const RUN_AS: &str = "MUTAGRADE_RUN_AS";

/// A user's id, which is its group's id too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct User(u32);

impl User {
    /// The user that the environment asks for. A request that cannot be met is never passed over.
    pub fn asked_for(seccomp: bool) -> Result<Option<User>, MachineError> {
        let Some(value) = std::env::var_os(RUN_AS).filter(|value| !value.is_empty()) else {
            return Ok(None);
        };
        let why = match value.to_str().and_then(|id| id.parse().ok()) {
            // To the kernel, the last id means "leave it as it is".
            None | Some(0 | u32::MAX) => "that is no unprivileged user's id. Use one such as 65534",
            Some(_) if !geteuid().is_root() => "only root can change user. Unset it",
            Some(_) if !seccomp => {
                "without seccomp that user could still use the network and leave files behind. \
                 Use a machine that has seccomp"
            }
            Some(id) => return Ok(Some(User(id))),
        };
        Err(MachineError(format!("{RUN_AS} is {}, but {why}", value.display())))
    }

    /// Becomes this user for good. It makes system calls only, so it may follow a fork.
    pub fn assume(self) -> io::Result<()> {
        let (user, group) = (Uid::from_raw(self.0), Gid::from_raw(self.0));
        thread::set_thread_groups(&[])?;
        thread::set_thread_res_gid(group, group, group)?;
        Ok(thread::set_thread_res_uid(user, user, user)?)
    }

    /// Gives it a compiler's folder and the sources there, whatever the grader's umask.
    pub fn give(self, folder: &Path) -> io::Result<()> {
        if let Some(scratch) = folder.parent() {
            // It may pass through, but not learn the names of other compilers' folders.
            fs::set_permissions(scratch, Permissions::from_mode(0o711))?;
        }
        for file in files::list(folder)? {
            // A file with a second name may be one from elsewhere that a compiler linked here.
            if file.symlink_metadata()?.nlink() == 1 {
                lchown(file, Some(self.0), Some(self.0))?;
            }
        }
        lchown(folder, Some(self.0), Some(self.0))
    }

    /// Why a program did not start as this user, with the remedy if it is out of reach.
    pub fn explain(self, program: &str, cause: io::Error) -> MachineError {
        let remedy = match cause.kind() {
            io::ErrorKind::PermissionDenied => ". Install it in a folder that is open to that user",
            _ => "",
        };
        MachineError(format!(
            "cannot start {program} as user {} ({RUN_AS}): {cause}{remedy}",
            self.0
        ))
    }
}
