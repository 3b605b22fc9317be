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

/// The environment variable that holds the user's id.
const RUN_AS: &str = "MUTAGRADE_RUN_AS";

/// A user's id, which is its group's id too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct User(u32);

impl User {
    /// The user that the environment asks for. A request that cannot be met is never passed over.
    pub fn asked_for(seccomp: bool) -> Result<Option<User>, MachineError> {
        let setting = std::env::var_os(RUN_AS).unwrap_or_default();
        if setting.is_empty() {
            return Ok(None);
        }
        match User::from_setting(&setting.to_string_lossy(), geteuid().is_root(), seccomp) {
            Ok(user) => Ok(Some(user)),
            Err(why) => Err(MachineError(format!("{RUN_AS} is {}, but {why}", setting.display()))),
        }
    }

    /// The user that a setting names, or why the grader cannot run anything as that user.
    fn from_setting(setting: &str, is_root: bool, seccomp: bool) -> Result<User, &'static str> {
        let id = match setting.parse() {
            // 0 is root. To the kernel, the last id means "leave it as it is".
            Err(_) | Ok(0 | u32::MAX) => {
                return Err("that is no unprivileged user's id. Use one such as 65534");
            }
            Ok(id) => id,
        };
        if !is_root {
            return Err("only root can change user. Unset it");
        }
        if !seccomp {
            return Err(
                "without seccomp that user could still use the network and leave files behind. \
                 Use a machine that has seccomp",
            );
        }
        Ok(User(id))
    }

    /// Becomes this user for good. It makes system calls only, so it may follow a fork.
    pub fn assume(self) -> io::Result<()> {
        let user = Uid::from_raw(self.0);
        let group = Gid::from_raw(self.0);
        thread::set_thread_groups(&[])?;
        thread::set_thread_res_gid(group, group, group)?;
        Ok(thread::set_thread_res_uid(user, user, user)?)
    }

    /// Gives this user a compiler's folder and the sources there, whatever the grader's umask.
    pub fn give_folder(self, folder: &Path) -> io::Result<()> {
        if let Some(scratch) = folder.parent() {
            // The user may pass through, but not learn the names of other compilers' folders.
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

    /// The error for a program that did not start as this user, with the remedy if it is out of reach.
    pub fn failure_to_start(self, program: &str, cause: io::Error) -> MachineError {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_unprivileged_id_is_a_user() {
        assert_eq!(User::from_setting("65534", true, true), Ok(User(65534)));
        for setting in ["0", "4294967295", "-1", "nobody"] {
            assert!(User::from_setting(setting, true, true).is_err(), "{setting}");
        }
    }

    #[test]
    fn changing_user_needs_root_and_seccomp() {
        assert!(User::from_setting("65534", false, true).unwrap_err().starts_with("only root"));
        assert!(
            User::from_setting("65534", true, false).unwrap_err().starts_with("without seccomp")
        );
    }
}
