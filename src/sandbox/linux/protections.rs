//! Which protections this machine has.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::user::User;
use super::{grants, seccomp};
use crate::error::{Doing, MachineError};

/// A variable that caps the version of Landlock, so that tests can stand in for an older kernel.
const LANDLOCK_CAP: &str = "MUTAGRADE_LANDLOCK_ABI";

/// The protections that confined processes get on this machine.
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
    /// Finds out by trying each protection.
    pub fn probe() -> Result<Protections, MachineError> {
        let seccomp = has_seccomp()?;
        let protections = Protections {
            landlock: landlock_version(),
            seccomp,
            rlimits: data_limit_binds_mappings(),
            // A request that cannot be met is reported later, when it stops the sandbox from starting.
            unprivileged_user: matches!(User::asked_for(seccomp), Ok(Some(_))),
        };
        tracing::debug!(?protections, "probed the machine");
        Ok(protections)
    }

    /// Each missing protection, with what it is for and what it needs.
    pub fn missing(self) -> Vec<&'static str> {
        let mut missing = Vec::new();
        if self.landlock == 0 {
            missing.push(
                "Landlock, which keeps submissions from reading your files and the answers \
                 (it needs Linux 5.13, with landlock in the kernel's lsm= list)",
            );
        }
        if !self.seccomp {
            missing.push(
                "seccomp, which keeps submissions from the network and from other processes \
                 (it needs CONFIG_SECCOMP_FILTER, and a container that allows it)",
            );
        }
        missing
    }

    /// The protections that are on, as records name them.
    pub fn names(self) -> Vec<String> {
        let mut names = Vec::new();
        if self.landlock > 0 {
            names.push("landlock".to_owned());
        }
        if self.seccomp {
            names.push("seccomp".to_owned());
        }
        if self.rlimits {
            names.push("rlimits".to_owned());
        }
        names.push("no_new_privs".to_owned());
        if self.unprivileged_user {
            names.push("unprivileged_user".to_owned());
        }
        names
    }
}

/// The version of Landlock to use, or 0 where there is none.
fn landlock_version() -> u32 {
    const ASK_FOR_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory, and only returns a number.
    let answer = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION)
    };
    let reported = u32::try_from(answer).unwrap_or(0);
    let cap = std::env::var(LANDLOCK_CAP).unwrap_or_default().parse().unwrap_or(u32::MAX);
    grants::working_version(reported.min(cap))
}

/// Whether seccomp works. It is tried on a spare thread, since a filter binds only the thread that
/// installs it.
fn has_seccomp() -> Result<bool, MachineError> {
    let thread = std::thread::Builder::new().spawn(can_install_a_filter).doing("start a thread")?;
    Ok(thread.join().unwrap_or(false))
}

fn can_install_a_filter() -> bool {
    let Ok(filter) = seccomp::harmless() else {
        return false;
    };
    seccompiler::apply_filter(&filter).is_ok()
}

/// Whether `RLIMIT_DATA` refuses a mapping that is over it. Under gVisor it does not.
///
/// The limit that is tried is so large that it holds back no other thread meanwhile.
fn data_limit_binds_mappings() -> bool {
    const TRIED_LIMIT: u64 = 1 << 38;
    let before = getrlimit(Resource::Data);
    let lowered = before.current.unwrap_or(u64::MAX).min(TRIED_LIMIT);
    let _ = setrlimit(Resource::Data, Rlimit { current: Some(lowered), ..before });
    let refused = !can_map(TRIED_LIMIT as usize + 4096);
    let _ = setrlimit(Resource::Data, before);
    refused
}

/// Whether this process can map so many bytes of private, writable memory.
fn can_map(size: usize) -> bool {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, is never touched, and is unmapped at once.
    unsafe {
        let mapping = libc::mmap(std::ptr::null_mut(), size, access, flags, -1, 0);
        mapping != libc::MAP_FAILED && libc::munmap(mapping, size) == 0
    }
}
