//! Which system calls a confined process can make, enforced by seccomp.
//!
//! Filters stack, and the harshest answer wins. The first is an allow list: a call that is not on
//! it fails as if the kernel had never had it, which C libraries cope with. Later filters narrow it.
//! All that Landlock's first version leaves open is closed here, on every kernel.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::Protections;

pub type Filter = seccompiler::BpfProgram;
pub type Filters = Result<Vec<Filter>, BackendError>;

/// Stands in a worker's filter for its process id, which it puts there itself. No id is this large.
pub const OWN_ID: [u8; 4] = *b"SELF";

/// Memory, threads, clocks, signal handlers, and files as far as Landlock lets them be opened.
#[rustfmt::skip]
const ORDINARY: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_readlinkat, SYS_getcwd,
    SYS_faccessat, SYS_faccessat2, SYS_chdir, SYS_fchdir, SYS_dup, SYS_dup3, SYS_pipe2, SYS_umask,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_membarrier, SYS_clone,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu, SYS_exit, SYS_exit_group,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_getitimer, SYS_setitimer,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_ppoll, SYS_pselect6, SYS_eventfd2,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Compilers and fork servers need these. A worker's own filter takes them away.
    SYS_execve, SYS_wait4, SYS_waitid, SYS_seccomp,
];

const SERVER: &[c_long] =
    &[SYS_recvmsg, SYS_landlock_restrict_self, SYS_kill, SYS_tgkill, SYS_close_range];

/// Landlock holds these to the scratch folder.
#[rustfmt::skip]
const COMPILER: &[c_long] = &[
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_ftruncate, SYS_fallocate, SYS_fsync,
    SYS_msync, SYS_statfs, SYS_fstatfs, SYS_copy_file_range, SYS_sendfile,
    SYS_socketpair, SYS_recvfrom,
];

/// These fail for a worker as a lack of permission would, which is what callers expect of them.
#[rustfmt::skip]
const CHANGE_FILES: &[c_long] = &[
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_mknodat, SYS_truncate,
    SYS_ftruncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
];

/// No honest solver tries these, so they end it.
#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_open, SYS_pidfd_getfd,
    SYS_pidfd_send_signal, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_execveat,
    SYS_unshare, SYS_setns, SYS_mount, SYS_chroot, SYS_bpf,
];

/// The older spellings of the calls above, which x86-64 keeps and later architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ORDINARY: &[c_long] = &[
        SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll,
        SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_getrlimit, SYS_arch_prctl,
    ];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const COMPILER: &[c_long] = &[SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link];
    pub const CHANGE_FILES: &[c_long] = &[SYS_creat, SYS_symlink, SYS_mknod, SYS_chmod, SYS_chown, SYS_lchown];
    /// Each call that opens a file, and which of its arguments holds the flags.
    pub const OPEN: &[(c_long, u8)] = &[(SYS_open, 1), (SYS_openat, 2)];
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    use libc::*;
    pub const ORDINARY: &[c_long] = &[];
    pub const FORK: &[c_long] = &[];
    /// `renameat`, which the `libc` crate does not name here.
    pub const COMPILER: &[c_long] = &[38];
    pub const CHANGE_FILES: &[c_long] = &[];
    pub const OPEN: &[(c_long, u8)] = &[(SYS_openat, 2)];
}

/// A test of the low 32 bits of one argument, which is all that the kernel reads of an `int`.
type Test = (u8, SeccompCmpOp, c_int);

fn has(argument: u8, bits: c_int) -> Test {
    (argument, MaskedEq(bits as u64), bits)
}

/// The calls that one filter singles out. A call matches when all the tests of any one row hold.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<Vec<Test>>>);

impl Calls {
    fn all(mut self, lists: &[&[c_long]]) -> Calls {
        self.0.extend(lists.concat().into_iter().map(|call| (call, Vec::new())));
        self
    }

    fn when(mut self, call: c_long, tests: &[Test]) -> Calls {
        self.0.entry(call).or_default().push(tests.to_vec());
        self
    }

    fn one_of(self, call: c_long, argument: u8, values: &[c_int]) -> Calls {
        values.iter().fold(self, |calls, &value| calls.when(call, &[(argument, Eq, value)]))
    }

    fn opening(self, tests: impl Fn(u8) -> Test) -> Calls {
        older::OPEN.iter().fold(self, |calls, &(call, flags)| calls.when(call, &[tests(flags)]))
    }

    fn compile(self, these: SeccompAction, others: SeccompAction) -> Result<Filter, BackendError> {
        let condition = |(argument, op, value): Test| {
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, op, u64::from(value as u32))
        };
        let rule = |tests: Vec<Test>| {
            SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let mut rules = BTreeMap::new();
        for (call, rows) in self.0 {
            rules.insert(call, rows.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        SeccompFilter::new(rules, others, these, std::env::consts::ARCH.try_into()?)?.try_into()
    }

    fn allow_only(self) -> Result<Filter, BackendError> {
        self.compile(SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
    }

    fn refuse(self) -> Result<Filter, BackendError> {
        self.compile(SeccompAction::Errno(EACCES as u32), SeccompAction::Allow)
    }

    fn forbid(self) -> Result<Filter, BackendError> {
        self.compile(SeccompAction::KillProcess, SeccompAction::Allow)
    }
}

fn ordinary() -> Calls {
    let queries = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|r| r as c_int);
    // Not F_SETOWN or F_SETSIG, which send signals, and no locks or leases.
    let descriptors = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let settings = [PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS, PR_SET_PDEATHSIG];
    Calls::default()
        .all(&[ORDINARY, older::ORDINARY])
        .one_of(SYS_ioctl, 1, &queries)
        .one_of(SYS_fcntl, 1, &descriptors)
        .one_of(SYS_prctl, 0, &settings)
}

/// Before Landlock 3, `O_TRUNC` empties any file that can be opened, even for reading alone.
fn truncating_without_writing() -> Calls {
    let mask = MaskedEq((O_TRUNC | O_ACCMODE) as u64);
    Calls::default()
        .opening(|flags| (flags, mask.clone(), O_TRUNC | O_RDONLY))
        .opening(|flags| (flags, mask.clone(), O_TRUNC | O_ACCMODE))
}

pub fn harmless() -> Result<Filter, BackendError> {
    Calls::default().all(&[FORBIDDEN]).refuse()
}

pub fn for_compiler() -> Filters {
    let allowed = ordinary()
        .all(&[COMPILER, older::COMPILER, older::FORK])
        .when(SYS_prlimit64, &[(0, Eq, 0)]);
    // rustc copies a file's mode along with it. Landlock does not cover modes, so this only pretends.
    let pretended = Calls::default()
        .all(&[&[SYS_fchmod]])
        .compile(SeccompAction::Errno(0), SeccompAction::Allow);
    Ok(vec![allowed.allow_only()?, truncating_without_writing().refuse()?, pretended?])
}

/// What a fork server and all its workers run under. Workers inherit it, so it costs them nothing.
pub fn for_server() -> Filters {
    // Not the CPU limits: reaching one brings SIGKILL, which must only ever come from outside.
    let own_limits = [RLIMIT_DATA, RLIMIT_STACK, RLIMIT_AS, RLIMIT_NOFILE];
    let allowed = own_limits.iter().fold(ordinary().all(&[SERVER]), |calls, &limit| {
        calls.when(SYS_prlimit64, &[(0, Eq, 0), (1, Eq, limit as c_int)])
    });
    let refused = truncating_without_writing()
        .all(&[CHANGE_FILES, older::CHANGE_FILES, older::COMPILER, &[SYS_socket, SYS_socketpair]])
        // RLIMIT_DATA counts none of these three.
        .when(SYS_mmap, &[has(3, MAP_SHARED)])
        .when(SYS_mmap, &[has(3, MAP_GROWSDOWN)])
        .when(SYS_mmap, &[has(3, MAP_HUGETLB)]);
    // Looking up a user's name tries a local socket first, so that kind is only refused.
    let forbidden =
        Calls::default().all(&[FORBIDDEN, older::FORK]).when(SYS_socket, &[(0, Ne, AF_UNIX)]);
    Ok(vec![allowed.allow_only()?, refused.refuse()?, forbidden.forbid()?])
}

/// Takes away what only the server needed, and lets the worker signal itself and nobody else.
pub fn for_worker(protections: Protections) -> Result<Vec<u8>, BackendError> {
    let me = c_int::from_ne_bytes(OWN_ID);
    let forbidden = Calls::default()
        .all(&[&[SYS_execve, SYS_seccomp, SYS_recvmsg]])
        .when(SYS_clone, &[(0, MaskedEq(CLONE_THREAD as u64), 0)])
        // The caller would wait as if for a disk, which counts as neither CPU time nor sleep.
        .when(SYS_clone, &[has(0, CLONE_VFORK)])
        .when(SYS_prctl, &[(0, Eq, PR_SET_PDEATHSIG)])
        .when(SYS_kill, &[(0, Ne, me)])
        .when(SYS_kill, &[(1, Eq, SIGKILL)])
        .when(SYS_tgkill, &[(0, Ne, me)])
        .when(SYS_tgkill, &[(2, Eq, SIGKILL)]);
    // Without Landlock no path can be told from another, so none may be opened for writing.
    let writing = if protections.landlock == 0 { &[O_WRONLY, O_RDWR, O_CREAT][..] } else { &[] };
    let forbidden = writing.iter().fold(forbidden, |calls, &bit| calls.opening(|at| has(at, bit)));
    let bytes = |i: &seccompiler::sock_filter| {
        [&i.code.to_ne_bytes()[..], &[i.jt, i.jf], &i.k.to_ne_bytes()].concat()
    };
    Ok(forbidden.forbid()?.iter().flat_map(bytes).collect())
}
