//! Which system calls a confined process can make, enforced by seccomp.
//!
//! Filters stack, and the harshest answer wins. The first is an allow list: a call that is not on
//! it fails as if the kernel had never had it, which C libraries cope with. Later filters narrow it.
//! All that Landlock's first version leaves open is closed here, on every kernel.

use std::collections::BTreeMap;
use std::sync::Arc;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::syscalls::{CHANGE_FILES, COMPILER, FORBIDDEN, OPEN, ORDINARY, SERVER, older};

/// The placeholder for a worker's process id in its filter. No real id is this large.
///
/// The filter is built once for all workers, and each puts its own id there.
pub const OWN_ID: [u8; 4] = *b"SELF";

/// The filters for each kind of confined process. The default is no filter at all.
#[derive(Default)]
pub struct SeccompFilters {
    pub compiler: Arc<[BpfProgram]>,
    /// What a fork server runs under. Its workers inherit these, so they cost a worker nothing.
    pub server: Arc<[BpfProgram]>,
    /// The one filter that a worker adds, as the kernel takes it but for [`OWN_ID`].
    pub worker: Vec<u8>,
}

impl SeccompFilters {
    pub fn build(has_landlock: bool) -> Result<SeccompFilters, BackendError> {
        Ok(SeccompFilters {
            server: for_server()?.into(),
            compiler: for_compiler()?.into(),
            worker: to_bytes(&for_worker(has_landlock)?),
        })
    }
}

/// A filter that hinders nothing that the grader does, for finding out whether seccomp works.
pub fn harmless() -> Result<BpfProgram, BackendError> {
    SyscallSet::default().always(FORBIDDEN).refuse()
}

/// The filters of a compiler, which may start processes and change files.
fn for_compiler() -> Result<Vec<BpfProgram>, BackendError> {
    let allowed = ordinary()
        .always(COMPILER)
        .always(older::COMPILER)
        .always(older::FORK)
        .when(SYS_prlimit64, &[equals(0, 0)]);
    // rustc copies a file's mode along with it. Landlock does not cover modes, so this only pretends.
    let pretended = SyscallSet::default().always(&[SYS_fchmod]);
    Ok(vec![allowed.allow_only()?, truncating_without_writing().refuse()?, pretended.pretend()?])
}

/// The filters of a fork server and all its workers.
fn for_server() -> Result<Vec<BpfProgram>, BackendError> {
    let mut allowed = ordinary().always(SERVER);
    // The CPU limits are left out: reaching one brings SIGKILL, which must only come from outside.
    for own_limit in [RLIMIT_DATA, RLIMIT_STACK, RLIMIT_AS, RLIMIT_NOFILE] {
        allowed = allowed.when(SYS_prlimit64, &[equals(0, 0), equals(1, own_limit as c_int)]);
    }
    let refused = truncating_without_writing()
        .always(CHANGE_FILES)
        .always(older::CHANGE_FILES)
        .always(older::COMPILER)
        .always(&[SYS_socket, SYS_socketpair])
        // RLIMIT_DATA counts none of these three kinds of mapping.
        .when(SYS_mmap, &[has_bits(3, MAP_SHARED)])
        .when(SYS_mmap, &[has_bits(3, MAP_GROWSDOWN)])
        .when(SYS_mmap, &[has_bits(3, MAP_HUGETLB)]);
    let forbidden = SyscallSet::default()
        .always(FORBIDDEN)
        .always(older::FORK)
        // Looking up a user's name tries a local socket first, so that kind is only refused.
        .when(SYS_socket, &[differs(0, AF_UNIX)]);
    Ok(vec![allowed.allow_only()?, refused.refuse()?, forbidden.forbid()?])
}

/// A worker's own filter. It takes away what only the server needed, and lets the worker signal
/// itself and nobody else.
fn for_worker(has_landlock: bool) -> Result<BpfProgram, BackendError> {
    let own_id = c_int::from_ne_bytes(OWN_ID);
    let mut forbidden = SyscallSet::default()
        .always(&[SYS_execve, SYS_seccomp, SYS_recvmsg])
        .when(SYS_clone, &[masked_equals(0, CLONE_THREAD, 0)])
        // The caller would wait as if for a disk, which counts as neither CPU time nor sleep.
        .when(SYS_clone, &[has_bits(0, CLONE_VFORK)])
        .when(SYS_prctl, &[equals(0, PR_SET_PDEATHSIG)])
        .when(SYS_kill, &[differs(0, own_id)])
        .when(SYS_kill, &[equals(1, SIGKILL)])
        .when(SYS_tgkill, &[differs(0, own_id)])
        .when(SYS_tgkill, &[equals(2, SIGKILL)]);
    if !has_landlock {
        // No path can then be told from another, so none may be opened for writing.
        for flag in [O_WRONLY, O_RDWR, O_CREAT] {
            forbidden = forbidden.when_opening(flag, flag);
        }
    }
    forbidden.forbid()
}

/// The calls that every confined process may make.
fn ordinary() -> SyscallSet {
    let ioctls = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX];
    // F_SETOWN and F_SETSIG are left out, since they send signals. So are locks and leases.
    let fcntls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let prctls = [PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS, PR_SET_PDEATHSIG];
    SyscallSet::default()
        .always(ORDINARY)
        .always(older::ORDINARY)
        .when_one_of(SYS_ioctl, 1, &ioctls.map(|request| request as c_int))
        .when_one_of(SYS_fcntl, 1, &fcntls)
        .when_one_of(SYS_prctl, 0, &prctls)
}

/// The calls that open a file with `O_TRUNC` and do not ask to write it.
///
/// Before Landlock 3, they empty any file that can be opened, even for reading alone.
fn truncating_without_writing() -> SyscallSet {
    let mask = O_TRUNC | O_ACCMODE;
    SyscallSet::default()
        .when_opening(mask, O_TRUNC | O_RDONLY)
        .when_opening(mask, O_TRUNC | O_ACCMODE)
}

/// A filter as the kernel reads it from memory.
fn to_bytes(filter: &BpfProgram) -> Vec<u8> {
    let mut bytes = Vec::new();
    for instruction in filter {
        bytes.extend(instruction.code.to_ne_bytes());
        bytes.extend([instruction.jt, instruction.jf]);
        bytes.extend(instruction.k.to_ne_bytes());
    }
    bytes
}

/// A test of the low 32 bits of one argument, which is all that the kernel reads of an `int`.
#[derive(Clone)]
struct ArgumentTest {
    /// The index of the argument, from 0.
    argument: u8,
    operator: SeccompCmpOp,
    value: c_int,
}

fn equals(argument: u8, value: c_int) -> ArgumentTest {
    ArgumentTest { argument, operator: SeccompCmpOp::Eq, value }
}

fn differs(argument: u8, value: c_int) -> ArgumentTest {
    ArgumentTest { argument, operator: SeccompCmpOp::Ne, value }
}

/// Tests that `argument & mask == value`.
fn masked_equals(argument: u8, mask: c_int, value: c_int) -> ArgumentTest {
    ArgumentTest { argument, operator: SeccompCmpOp::MaskedEq(mask as u64), value }
}

fn has_bits(argument: u8, bits: c_int) -> ArgumentTest {
    masked_equals(argument, bits, bits)
}

/// The calls that one filter singles out, each with its rules.
///
/// A call matches if it has no rules, or if it passes all the tests of any one rule.
#[derive(Default)]
struct SyscallSet(BTreeMap<c_long, Vec<Vec<ArgumentTest>>>);

impl SyscallSet {
    /// Adds these calls, whatever their arguments.
    fn always(mut self, calls: &[c_long]) -> SyscallSet {
        for &call in calls {
            self.0.insert(call, Vec::new());
        }
        self
    }

    /// Adds a call where its arguments pass all of these tests.
    fn when(mut self, call: c_long, tests: &[ArgumentTest]) -> SyscallSet {
        self.0.entry(call).or_default().push(tests.to_vec());
        self
    }

    /// Adds a call where an argument has one of these values.
    fn when_one_of(mut self, call: c_long, argument: u8, values: &[c_int]) -> SyscallSet {
        for &value in values {
            self = self.when(call, &[equals(argument, value)]);
        }
        self
    }

    /// Adds each call that opens a file, where `flags & mask == value`.
    fn when_opening(mut self, mask: c_int, value: c_int) -> SyscallSet {
        for call in OPEN {
            self = self.when(call.number, &[masked_equals(call.flags_argument, mask, value)]);
        }
        self
    }

    /// A filter under which all other calls fail, as if the kernel did not have them.
    fn allow_only(self) -> Result<BpfProgram, BackendError> {
        self.compile(SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
    }

    /// A filter under which these calls fail, as if for lack of permission.
    fn refuse(self) -> Result<BpfProgram, BackendError> {
        self.compile(SeccompAction::Errno(EACCES as u32), SeccompAction::Allow)
    }

    /// A filter under which these calls do nothing, and report success.
    fn pretend(self) -> Result<BpfProgram, BackendError> {
        self.compile(SeccompAction::Errno(0), SeccompAction::Allow)
    }

    /// A filter under which these calls end the process.
    fn forbid(self) -> Result<BpfProgram, BackendError> {
        self.compile(SeccompAction::KillProcess, SeccompAction::Allow)
    }

    fn compile(
        self,
        on_match: SeccompAction,
        otherwise: SeccompAction,
    ) -> Result<BpfProgram, BackendError> {
        let mut rules_by_call = BTreeMap::new();
        for (call, rules) in self.0 {
            let rules = rules.into_iter().map(compile_rule).collect::<Result<_, _>>()?;
            rules_by_call.insert(call, rules);
        }
        let architecture = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules_by_call, otherwise, on_match, architecture)?.try_into()
    }
}

fn compile_rule(tests: Vec<ArgumentTest>) -> Result<SeccompRule, BackendError> {
    let mut conditions = Vec::new();
    for ArgumentTest { argument, operator, value } in tests {
        let value = u64::from(value as u32);
        conditions.push(SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value)?);
    }
    SeccompRule::new(conditions)
}
