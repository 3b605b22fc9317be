//! The lists of system calls that the seccomp filters are made from.

use libc::*;

/// Memory, threads, clocks, signal handlers, and files as far as Landlock lets them be opened.
#[rustfmt::skip]
pub const ORDINARY: &[c_long] = &[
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

/// What a fork server and its workers need besides.
pub const SERVER: &[c_long] =
    &[SYS_recvmsg, SYS_landlock_restrict_self, SYS_kill, SYS_tgkill, SYS_close_range];

/// What a compiler needs besides. Landlock holds these calls to the scratch folder.
#[rustfmt::skip]
pub const COMPILER: &[c_long] = &[
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_ftruncate, SYS_fallocate, SYS_fsync,
    SYS_msync, SYS_statfs, SYS_fstatfs, SYS_copy_file_range, SYS_sendfile,
    SYS_socketpair, SYS_recvfrom,
];

/// The calls that change files. For a worker they fail as a lack of permission would, which is what
/// callers expect of them.
#[rustfmt::skip]
pub const CHANGE_FILES: &[c_long] = &[
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_mknodat, SYS_truncate,
    SYS_ftruncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
];

/// The calls that no honest solver tries, and that therefore end a worker.
#[rustfmt::skip]
pub const FORBIDDEN: &[c_long] = &[
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_open, SYS_pidfd_getfd,
    SYS_pidfd_send_signal, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_execveat,
    SYS_unshare, SYS_setns, SYS_mount, SYS_chroot, SYS_bpf,
];

/// The older spellings of the calls above, which x86-64 keeps and later architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub mod older {
    use libc::*;
    pub const ORDINARY: &[c_long] = &[
        SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll,
        SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_getrlimit, SYS_arch_prctl,
    ];
    pub const FORK: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const COMPILER: &[c_long] = &[SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link];
    pub const CHANGE_FILES: &[c_long] = &[SYS_creat, SYS_symlink, SYS_mknod, SYS_chmod, SYS_chown, SYS_lchown];
}

/// The same lists for the architectures that have next to none of the older spellings.
#[cfg(not(target_arch = "x86_64"))]
pub mod older {
    use libc::*;
    pub const ORDINARY: &[c_long] = &[];
    pub const FORK: &[c_long] = &[];
    /// `renameat`, which the `libc` crate does not name here.
    pub const COMPILER: &[c_long] = &[38];
    pub const CHANGE_FILES: &[c_long] = &[];
}

/// A call that opens a file.
pub struct OpenCall {
    pub number: c_long,
    /// The index of the argument that holds the flags.
    pub flags_argument: u8,
}

/// Every allowed call that opens a file.
pub const OPEN: &[OpenCall] = &[
    #[cfg(target_arch = "x86_64")]
    OpenCall { number: SYS_open, flags_argument: 1 },
    OpenCall { number: SYS_openat, flags_argument: 2 },
];
