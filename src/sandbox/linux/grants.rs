//! Which files a confined process can reach, enforced by Landlock.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};

use crate::error::{Doing, MachineError};
use crate::files;

/// The newest version of Landlock whose rights are all known to suit honest code.
const NEWEST_VERSION: u32 = 6;
const READ_FILE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute});
const READ_FOLDER: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute | ReadDir});
const NULL_DEVICE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile});
/// What is withheld even in a writable folder: running a file, and making a special one.
const NEVER_WHERE_WRITABLE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{
    Execute | MakeChar | MakeBlock | MakeSock | MakeFifo | MakeSym
});

/// All the paths that a confined process may reach.
#[derive(Clone)]
pub struct Grants(Vec<Grant>);

/// A path, and what may be done at and under it.
#[derive(Clone)]
struct Grant {
    path: PathBuf,
    rights: BitFlags<AccessFs>,
}

/// What any dynamically linked program needs to start.
pub fn system_libraries() -> Vec<PathBuf> {
    let paths = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"];
    paths.map(PathBuf::from).into()
}

impl Grants {
    /// Grants `/dev/null`, and reading of `roots` except for `secrets`, which must be canonical paths.
    pub(super) fn reading(roots: &[PathBuf], secrets: &[PathBuf]) -> Grants {
        let mut roots: Vec<_> = roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
        roots.sort();
        roots.dedup();
        let mut grants = Grants(vec![Grant { path: "/dev/null".into(), rights: NULL_DEVICE }]);
        for root in roots {
            grants.add_readable(root, secrets);
        }
        grants
    }

    /// Lets these folders be listed, which opens no file in them.
    pub fn add_listable(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if folder.is_dir() {
                self.0.push(Grant { path: folder.clone(), rights: AccessFs::ReadDir.into() });
            }
        }
    }

    /// Grants reading of all that is at or under `path`, except for the secrets.
    ///
    /// Landlock cannot deny under a grant, so a folder that holds a secret is granted piece by piece.
    fn add_readable(&mut self, path: PathBuf, secrets: &[PathBuf]) {
        if secrets.contains(&path) {
            return;
        }
        let holds_a_secret = secrets.iter().any(|secret| secret.starts_with(&path));
        if !holds_a_secret {
            let rights = if path.is_dir() { READ_FOLDER } else { READ_FILE };
            self.0.push(Grant { path, rights });
            return;
        }
        for inside in files::list(&path).unwrap_or_default() {
            if !inside.is_symlink() {
                self.add_readable(inside, secrets);
            }
        }
    }

    /// Makes a ruleset for this version of Landlock, of these grants and one `writable` folder.
    pub(super) fn ruleset(
        &self,
        version: u32,
        writable: Option<&Path>,
    ) -> Result<OwnedFd, MachineError> {
        let abi = abi_for(version);
        let mut grants = self.0.clone();
        if let Some(folder) = writable {
            let rights = AccessFs::from_all(abi) & !NEVER_WHERE_WRITABLE;
            grants.push(Grant { path: folder.to_owned(), rights });
        }
        let mut rules = Vec::new();
        for grant in grants {
            match PathFd::new(&grant.path) {
                Ok(opened) => rules.push(PathBeneath::new(opened, grant.rights)),
                Err(_) if !grant.path.exists() => {}
                Err(cause) => return Err(cause).doing("open a path for Landlock"),
            }
        }
        let ruleset = create_ruleset(abi, rules).doing("set up Landlock")?;
        ruleset.ok_or("the kernel gave no ruleset").doing("set up Landlock")
    }
}

/// The newest version of Landlock, up to the one that the kernel reports, that it really has.
///
/// Some RHEL 9 kernels report version 6 and refuse part of it.
pub fn working_version(reported: u32) -> u32 {
    for version in (1..=reported).rev() {
        if create_ruleset(abi_for(version), Vec::new()).is_ok() {
            return version;
        }
        tracing::debug!(version, "the kernel refuses part of this version of Landlock");
    }
    0
}

/// The set of rights that is used on a kernel with this version of Landlock.
fn abi_for(version: u32) -> ABI {
    ABI::from(version.min(NEWEST_VERSION) as i32)
}

/// Creates a ruleset that denies all that `abi` can deny, except what `rules` allow.
fn create_ruleset(
    abi: ABI,
    rules: Vec<PathBeneath<PathFd>>,
) -> Result<Option<OwnedFd>, RulesetError> {
    // The library's default is to drop, in silence, whatever the kernel lacks.
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(abi))?;
    if !AccessNet::from_all(abi).is_empty() {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?;
    }
    if !Scope::from_all(abi).is_empty() {
        ruleset = ruleset.scope(Scope::from_all(abi))?;
    }
    let mut created = ruleset.create()?;
    for rule in rules {
        created = created.add_rule(rule)?;
    }
    Ok(created.into())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_folder_that_holds_a_secret_is_granted_piece_by_piece() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for inside in ["bin", "share/doc", "share/suite"] {
            fs::create_dir_all(top.join(inside)).unwrap();
        }
        symlink("share/suite", top.join("link")).unwrap();
        let grants = Grants::reading(std::slice::from_ref(&top), &[top.join("share/suite")]);
        let paths: Vec<PathBuf> = grants.0.into_iter().map(|grant| grant.path).collect();
        assert_eq!(paths, ["/dev/null".into(), top.join("bin"), top.join("share/doc")]);
    }
}
