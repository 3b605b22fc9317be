//! Which protections this machine has.

use super::{User, calls};

/// Caps the Landlock version that is used, so that tests can stand in for an older kernel.
const LANDLOCK_CAP: &str = "MUTAGRADE_LANDLOCK_ABI";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Protections {
    /// The version of Landlock's ABI, or 0 where there is none.
    pub landlock: u32,
    pub seccomp: bool,
    /// Compilers and workers run as another user than the grader.
    pub unprivileged_user: bool,
}

impl Protections {
    pub fn probe() -> Protections {
        const VERSION: libc::c_uint = 1;
        // SAFETY: with this flag the call reads no memory, and only returns a number.
        let abi =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION) };
        let cap = std::env::var(LANDLOCK_CAP).ok().and_then(|cap| cap.parse().ok());
        // A filter binds only the thread that installs it, so a spare thread can try one.
        let trial = || calls::harmless().is_ok_and(|f| seccompiler::apply_filter(&f).is_ok());
        let seccomp = std::thread::Builder::new().spawn(trial);
        let seccomp = seccomp.is_ok_and(|thread| thread.join().unwrap_or(false));
        Protections {
            landlock: u32::try_from(abi).unwrap_or(0).min(cap.unwrap_or(u32::MAX)),
            seccomp,
            // A request that cannot be met stops the sandbox from starting.
            unprivileged_user: matches!(User::asked_for(seccomp), Ok(Some(_))),
        }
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
            (true, "rlimits"),
            (true, "no_new_privs"),
            (self.unprivileged_user, "unprivileged_user"),
        ];
        all.into_iter().filter(|(on, _)| *on).map(|(_, name)| name.to_owned()).collect()
    }
}
