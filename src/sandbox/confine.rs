//! The steps by which a new process confines itself.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::User;
use super::calls::{Filter, OWN_ID};
use crate::files::MIB;

const MAIN_STACK: u64 = 64 * MIB;
/// The stack of a solver's new thread. It counts as memory, so it is less than the main thread's.
pub const THREAD_STACK: u64 = 4 * MIB;
pub const WORKER_FILES: u64 = 64;

/// The size that a worker's main stack may grow to.
pub fn worker_stack() -> u64 {
    MAIN_STACK.min(process::getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// Whatever the user's shell left open must not reach a submission.
pub fn keep_descriptors_from_children() -> io::Result<()> {
    for entry in std::fs::read_dir("/proc/self/fd")? {
        let number = entry?.file_name().to_str().and_then(|name| name.parse::<RawFd>().ok());
        if let Some(number @ 3..) = number {
            // SAFETY: this only sets a flag, and fails harmlessly if the descriptor has gone.
            unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
        }
    }
    Ok(())
}

/// Has `command` run with the same address layout each time, so that chance decides no verdict. Some
/// containers refuse that, and it then runs with a random one.
pub fn fix_addresses(command: &mut Command) {
    // SAFETY: the closure makes one system call, which touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
            Ok(())
        })
    };
}

/// Has `command` confine itself between fork and exec. Each limit has a soft value, and a hard one
/// unless that is to stay as it is.
pub fn before_exec(
    command: &mut Command,
    limits: Vec<(Resource, u64, Option<u64>)>,
    ignored_signals: &'static [libc::c_int],
    user: Option<User>,
    ruleset: Option<OwnedFd>,
    filters: Arc<[Filter]>,
) {
    let grader = process::getpid();
    let confine = move || {
        // Its own session keeps it from the terminal, and keeps Ctrl-C from looking like a crash.
        // SAFETY: the call touches no memory. rustix's will not do: gVisor answers it with 0.
        check(unsafe { libc::setsid() }.into())?;
        // SAFETY: neither action installs a handler, and the empty set is a plain C struct.
        unsafe {
            for signal in 1..32 {
                let ignore = ignored_signals.contains(&signal);
                libc::signal(signal, if ignore { libc::SIG_IGN } else { libc::SIG_DFL });
            }
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
        }
        for &(resource, soft, hard) in &limits {
            let maximum = hard.or(process::getrlimit(resource).maximum);
            process::setrlimit(resource, Rlimit { current: Some(soft), maximum })?;
        }
        // A limit of 1 also stops the kernel from piping a dump to a crash reporter; 0 does not.
        let no_core = process::getrlimit(Resource::Core).maximum.map_or(1, |hard| hard.min(1));
        process::setrlimit(Resource::Core, exactly(no_core))?;
        // A change of user clears the parent-death signal, so it comes first. It clears the dumpable
        // flag too, which `exec` sets again.
        user.map_or(Ok(()), User::assume)?;
        drop_capabilities(user)?;
        thread::set_no_new_privs(true)?;
        die_with(grader)?;
        if let Some(ruleset) = &ruleset {
            restrict(ruleset.as_fd())?;
        }
        filters.iter().try_for_each(|filter| install(filter.as_ptr().cast(), filter.len()))
    };
    // SAFETY: the closure makes system calls only. It neither allocates nor takes a lock.
    unsafe { command.pre_exec(confine) };
}

/// Confines a fork server's child, which must have one thread and must not have loaded anything.
pub fn confine_worker(
    server: Pid,
    memory: u64,
    ruleset: Option<OwnedFd>,
    filter: &mut [u8],
) -> io::Result<()> {
    die_with(server)?;
    process::setrlimit(Resource::Data, exactly(memory))?;
    if let Some(ruleset) = ruleset {
        restrict(ruleset.as_fd())?;
    }
    let me = process::getpid().as_raw_pid().to_ne_bytes();
    filter.as_chunks_mut().0.iter_mut().filter(|word| **word == OWN_ID).for_each(|word| *word = me);
    match filter.len() / size_of::<libc::sock_filter>() {
        0 => Ok(()),
        length => install(filter.as_ptr().cast(), length),
    }
}

fn exactly(limit: u64) -> Rlimit {
    Rlimit { current: Some(limit), maximum: Some(limit) }
}

fn die_with(parent: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    match process::getppid() == Some(parent) {
        true => Ok(()),
        false => Err(io::Error::from_raw_os_error(libc::ESRCH)),
    }
}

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

fn restrict(ruleset: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and touches no memory.
    check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
}

fn install(filter: *const libc::sock_filter, length: usize) -> io::Result<()> {
    let program = libc::sock_fprog { len: length as u16, filter: filter.cast_mut() };
    // SAFETY: the kernel only copies from `program` and `filter`, and checks both as it does.
    check(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, &program) })
}

fn check(result: libc::c_long) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
