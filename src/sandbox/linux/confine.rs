//! The steps by which a new process confines itself, and what the grader must do before it starts one.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};
use seccompiler::BpfProgram;

use super::seccomp::OWN_ID;
use super::user::User;
use crate::files::MIB;

/// The stack of a solver's main thread, where the machine allows that much.
pub const MAIN_STACK: u64 = 64 * MIB;
/// The stack of a solver's new thread. It counts as memory, so it is less than the main thread's.
pub const THREAD_STACK: u64 = 4 * MIB;

/// The size that a worker's main stack may grow to.
pub fn worker_stack() -> u64 {
    let allowed = process::getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX);
    MAIN_STACK.min(allowed)
}

/// Makes a closed pipe or a file size limit an error from `write`, rather than the grader's end.
///
/// It also restores SIGCHLD. A parent that ignores SIGCHLD passes that on, and the grader could then
/// wait for no child.
pub fn ignore_write_signals() {
    // SAFETY: neither ignoring a signal nor its default action installs a handler.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
    }
}

/// Marks every descriptor but the standard three to be closed on `exec`.
///
/// Whatever the user's shell left open must not reach a submission.
pub fn keep_descriptors_from_children() -> io::Result<()> {
    for entry in std::fs::read_dir("/proc/self/fd")? {
        let Ok(descriptor) = entry?.file_name().to_string_lossy().parse::<RawFd>() else {
            continue;
        };
        if descriptor > libc::STDERR_FILENO {
            // SAFETY: this only sets a flag, and fails harmlessly if the descriptor has gone.
            unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Has `command` run with the same address layout each time, so that chance decides no verdict.
///
/// Some containers refuse that, and the command then runs with a random layout.
pub fn fix_addresses(command: &mut Command) {
    // SAFETY: the closure makes one system call, which touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
            Ok(())
        })
    };
}

/// The limit on one resource of a process.
#[derive(Clone, Copy)]
pub struct ResourceLimit {
    resource: Resource,
    soft: u64,
    /// The most that the process may raise the limit to. Without it, the inherited one stays.
    hard: Option<u64>,
}

impl ResourceLimit {
    /// A limit that the process cannot raise.
    pub fn hard(resource: Resource, limit: u64) -> ResourceLimit {
        ResourceLimit { resource, soft: limit, hard: Some(limit) }
    }

    /// A limit that leaves the inherited hard limit as it is.
    pub fn soft(resource: Resource, limit: u64) -> ResourceLimit {
        ResourceLimit { resource, soft: limit, hard: None }
    }

    /// Puts the limit on this process.
    fn set(self) -> io::Result<()> {
        let maximum = self.hard.or_else(|| process::getrlimit(self.resource).maximum);
        Ok(process::setrlimit(self.resource, Rlimit { current: Some(self.soft), maximum })?)
    }
}

/// How a compiler or a fork server confines itself, between `fork` and `exec`.
pub struct Confinement {
    pub limits: Vec<ResourceLimit>,
    /// The signals to ignore. All others get their default action.
    pub ignored_signals: &'static [libc::c_int],
    /// The user to become, if any.
    pub user: Option<User>,
    /// The Landlock ruleset to be held to, if any.
    pub ruleset: Option<OwnedFd>,
    /// The seccomp filters to install, in order.
    pub filters: Arc<[BpfProgram]>,
}

impl Confinement {
    /// Has the process that `command` starts confine itself before it runs its program.
    pub fn apply_to(self, command: &mut Command) {
        let grader = process::getpid();
        // SAFETY: `enter` makes system calls only. It neither allocates nor takes a lock.
        unsafe { command.pre_exec(move || self.enter(grader)) };
    }

    /// Confines this process, which has just been forked from `grader`.
    ///
    /// Another thread may have held a lock at the fork, so nothing here may allocate or log.
    fn enter(&self, grader: Pid) -> io::Result<()> {
        start_session()?;
        reset_signals(self.ignored_signals);
        for limit in &self.limits {
            limit.set()?;
        }
        forbid_core_dumps()?;
        // A change of user clears the parent-death signal, so it comes first. It clears the dumpable
        // flag too, which `exec` sets again.
        if let Some(user) = self.user {
            user.assume()?;
        }
        drop_capabilities(self.user)?;
        thread::set_no_new_privs(true)?;
        die_with(grader)?;
        if let Some(ruleset) = &self.ruleset {
            enforce_ruleset(ruleset.as_fd())?;
        }
        for filter in self.filters.iter() {
            install_filter(filter.as_ptr().cast(), filter.len())?;
        }
        Ok(())
    }
}

/// Confines a fork server's child, which must have one thread and must not have loaded anything.
///
/// `memory` is in bytes. `filter` is the worker's last seccomp filter, and is empty without seccomp.
pub fn confine_worker(
    server: Pid,
    memory: u64,
    ruleset: Option<OwnedFd>,
    filter: &mut [u8],
) -> io::Result<()> {
    die_with(server)?;
    ResourceLimit::hard(Resource::Data, memory).set()?;
    if let Some(ruleset) = ruleset {
        enforce_ruleset(ruleset.as_fd())?;
    }
    let instructions = filter.len() / size_of::<libc::sock_filter>();
    if instructions == 0 {
        return Ok(());
    }
    let own_id = process::getpid().as_raw_pid().to_ne_bytes();
    let (words, _) = filter.as_chunks_mut();
    for word in words {
        if *word == OWN_ID {
            *word = own_id;
        }
    }
    install_filter(filter.as_ptr().cast(), instructions)
}

/// Gives this process a session of its own.
///
/// That keeps it from the terminal, and keeps Ctrl-C from looking like a crash.
fn start_session() -> io::Result<()> {
    // SAFETY: the call touches no memory. rustix's will not do: gVisor answers it with 0.
    check(unsafe { libc::setsid() }.into())
}

/// Ignores these signals, gives the other standard ones their default action, and blocks none.
fn reset_signals(ignored: &[libc::c_int]) {
    for signal in 1..32 {
        let action = if ignored.contains(&signal) { libc::SIG_IGN } else { libc::SIG_DFL };
        // SAFETY: neither action installs a handler.
        unsafe { libc::signal(signal, action) };
    }
    // SAFETY: a set of signals is a plain C struct, and all zeros is the empty set.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

fn forbid_core_dumps() -> io::Result<()> {
    // A limit of 1 also stops the kernel from piping a dump to a crash reporter; 0 does not.
    let allowed = process::getrlimit(Resource::Core).maximum.unwrap_or(u64::MAX);
    ResourceLimit::hard(Resource::Core, allowed.min(1)).set()
}

/// Has the kernel kill this process when `parent` ends. It fails if `parent` has ended already.
fn die_with(parent: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() != Some(parent) {
        return Err(io::Error::from_raw_os_error(libc::ESRCH));
    }
    Ok(())
}

/// Gives up root's capabilities. `user` is the user that this process has become, if any.
///
/// Root keeps only the right to pass through closed folders, where its toolchain may well be.
/// Landlock still decides what it can open there. Another user keeps nothing, whatever root's
/// secure bits say.
fn drop_capabilities(user: Option<User>) -> io::Result<()> {
    let kept = match user {
        None => thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH,
        Some(_) => CapabilitySet::empty(),
    };
    // Root's `exec` would otherwise ask for the others back, and asking undoes `fix_addresses`.
    for other in CapabilitySet::all().difference(kept).iter() {
        let _ = thread::remove_capability_from_bounding_set(other);
    }
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(thread::set_capabilities(None, sets)?)
}

/// Holds this process to a Landlock ruleset, for good.
fn enforce_ruleset(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

/// Puts this process under a seccomp filter that has this many instructions, for good.
fn install_filter(filter: *const libc::sock_filter, instructions: usize) -> io::Result<()> {
    let program = libc::sock_fprog { len: instructions as u16, filter: filter.cast_mut() };
    // SAFETY: the kernel only copies from `program` and `filter`, and checks both as it does.
    check(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &program) })
}

/// Turns the negative result of a failed system call into its error.
fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
