//! Which files a confined process can reach, enforced by Landlock.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd,
    Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};

use super::Sandbox;
use crate::error::{Doing, MachineError};
use crate::files;

/// The newest version whose rights are all known to suit honest code.
const NEWEST_ABI: u32 = 6;
const READ_FILE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute});
const READ_FOLDER: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | Execute | ReadDir});
const NULL_DEVICE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile});

/// Paths, each with what may be done at and under it.
#[derive(Clone)]
pub struct Grants(Vec<(PathBuf, BitFlags<AccessFs>)>);

impl Grants {
    /// Lets these folders be listed, which opens no file in them.
    pub fn add_listable(&mut self, folders: &[PathBuf]) {
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            self.0.push((folder.clone(), AccessFs::ReadDir.into()));
        }
    }
}

/// The newest version of Landlock, up to the one that the kernel reports, that it really has.
///
/// Some RHEL 9 kernels report version 6 and refuse part of it.
pub(super) fn working_abi(reported: u32) -> u32 {
    for version in (1..=reported).rev() {
        if create(ABI::from(version.min(NEWEST_ABI) as i32), Vec::new()).is_ok() {
            return version;
        }
    }
    0
}

/// What any dynamically linked program needs to start.
pub fn system_libraries() -> Vec<PathBuf> {
    let paths = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"];
    paths.map(PathBuf::from).into()
}

impl Sandbox {
    /// Grants reading of `roots`, less any secret that sits inside one.
    pub fn readable(&self, roots: &[PathBuf]) -> Grants {
        let mut roots: Vec<PathBuf> = roots.iter().filter_map(|r| r.canonicalize().ok()).collect();
        roots.sort();
        roots.dedup();
        let mut grants = Grants(vec![("/dev/null".into(), NULL_DEVICE)]);
        roots.iter().for_each(|root| self.grant_around_secrets(root, &mut grants));
        grants
    }

    /// Landlock cannot deny under a grant, so a folder that holds a secret is granted piece by piece.
    fn grant_around_secrets(&self, path: &Path, grants: &mut Grants) {
        if self.secrets.iter().any(|secret| secret == path) {
            return;
        }
        if self.secrets.iter().any(|secret| secret.starts_with(path)) {
            for inside in files::list(path).unwrap_or_default() {
                if !inside.is_symlink() {
                    self.grant_around_secrets(&inside, grants);
                }
            }
        } else {
            grants.0.push((path.to_owned(), if path.is_dir() { READ_FOLDER } else { READ_FILE }));
        }
    }

    /// The ruleset that a process restricts itself with. `None` only where Landlock is missing.
    pub fn ruleset(
        &self,
        grants: &Grants,
        writable: Option<&Path>,
    ) -> Result<Option<OwnedFd>, MachineError> {
        if self.protections.landlock == 0 {
            return Ok(None);
        }
        let abi = ABI::from(self.protections.landlock.min(NEWEST_ABI) as i32);
        let special = make_bitflags!(AccessFs::{
            Execute | MakeChar | MakeBlock | MakeSock | MakeFifo | MakeSym
        });
        let writable = writable.map(|path| (path.to_owned(), AccessFs::from_all(abi) & !special));
        let mut rules = Vec::new();
        for (path, rights) in grants.0.iter().chain(&writable) {
            match PathFd::new(path) {
                Ok(opened) => rules.push(PathBeneath::new(opened, *rights)),
                Err(_) if !path.exists() => {}
                Err(cause) => return Err(cause).doing("open a path for Landlock"),
            }
        }
        let ruleset = create(abi, rules).doing("set up Landlock")?;
        ruleset.ok_or("the kernel gave no ruleset").doing("set up Landlock").map(Some)
    }
}

fn create(abi: ABI, rules: Vec<PathBeneath<PathFd>>) -> Result<Option<OwnedFd>, RulesetError> {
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
    Ok(ruleset.create()?.add_rules(rules.into_iter().map(Ok::<_, RulesetError>))?.into())
}
