//! Which protections this machine has.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{User, calls, grants};
use crate::error::{Doing, MachineError};

/// Caps the Landlock version that is used, so that tests can stand in for an older kernel.
const LANDLOCK_CAP: &str = "MUTAGRADE_LANDLOCK_ABI";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Protections {
    /// The version of Landlock's ABI, or 0 where there is none.
    pub landlock: u32,
    pub seccomp: bool,
    /// The kernel refuses an allocation that is over the memory limit. Where it does not, memory is
    /// only measured from outside.
    pub rlimits: bool,
    /// Compilers and workers run as another user than the grader.
    pub unprivileged_user: bool,
}

impl Protections {
    pub fn probe() -> Result<Protections, MachineError> {
        let seccomp = has_seccomp()?;
        Ok(Protections {
            landlock: landlock_abi(),
            seccomp,
            rlimits: data_limit_binds_mappings(),
            // A request that cannot be met stops the sandbox from starting.
            unprivileged_user: matches!(User::asked_for(seccomp), Ok(Some(_))),
        })
    }

    /// Each missing protection, with what it is for and what it needs.
    pub fn missing(self) -> Vec<&'static str> {
        let landlock = "Landlock, which keeps submissions from reading your files and the answers \
                        (it needs Linux 5.13, with landlock in the kernel's lsm= list)";
        let seccomp = "seccomp, which keeps submissions from the network and from other processes \
                       (it needs CONFIG_SECCOMP_FILTER, and a container that allows it)";
        let all = [(self.landlock == 0, landlock), (!self.seccomp, seccomp)];
        all.into_iter().filter_map(|(missing, what)| missing.then_some(what)).collect()
    }

    /// The protections that are on, as records name them.
    pub fn names(self) -> Vec<String> {
        let all = [
            (self.landlock > 0, "landlock"),
            (self.seccomp, "seccomp"),
            (self.rlimits, "rlimits"),
            (true, "no_new_privs"),
            (self.unprivileged_user, "unprivileged_user"),
        ];
        all.into_iter().filter(|(on, _)| *on).map(|(_, name)| name.to_owned()).collect()
    }
}

fn landlock_abi() -> u32 {
    const VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory, and only returns a number.
    let abi = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION) };
    let cap = std::env::var(LANDLOCK_CAP).ok().and_then(|cap| cap.parse().ok());
    grants::working_abi(u32::try_from(abi).unwrap_or(0).min(cap.unwrap_or(u32::MAX)))
}

/// Tries a filter on a spare thread, since a filter binds only the thread that installs it.
fn has_seccomp() -> Result<bool, MachineError> {
    let thread = std::thread::Builder::new()
        .spawn(|| calls::harmless().is_ok_and(|filter| seccompiler::apply_filter(&filter).is_ok()))
        .doing("start a thread")?;
    Ok(thread.join().unwrap_or(false))
}

/// Whether `RLIMIT_DATA` refuses a mapping that is over it. Under gVisor it does not.
///
/// The limit that is tried is so large that it holds back no other thread meanwhile.
fn data_limit_binds_mappings() -> bool {
    const LIMIT: u64 = 1 << 38;
    let before = getrlimit(Resource::Data);
    let current = Some(before.current.map_or(LIMIT, |current| current.min(LIMIT)));
    let _ = setrlimit(Resource::Data, Rlimit { current, ..before });
    let (size, access) = (LIMIT as usize + 4096, libc::PROT_READ | libc::PROT_WRITE);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, is never touched, and is unmapped at once.
    let refused = unsafe {
        let mapping = libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0);
        mapping == libc::MAP_FAILED || libc::munmap(mapping, size) != 0
    };
    let _ = setrlimit(Resource::Data, before);
    refused
}
