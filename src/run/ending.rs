//! Putting a worker's end into words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::RwLock;
use std::thread::Builder;

use crate::error::{Doing, MachineError, NO_MORE_PROCESSES};
use crate::verdict::{Failure, Verdict};

const LAST_LINES: usize = 8;
pub const MAX_THREADS: usize = 256;

/// Why a worker ended by itself, without a reply.
pub fn of_status(status: ExitStatus, stderr: &str) -> Result<Failure, MachineError> {
    let what = match status.signal() {
        // A worker can send itself any signal but this one.
        Some(libc::SIGKILL) => {
            return Err(MachineError(
                "a worker was killed from outside, perhaps because the machine ran out of memory. \
                 Try fewer --jobs"
                    .to_owned(),
            ));
        }
        Some(libc::SIGSYS) => {
            let why = "the sandbox ended it for a forbidden system call, such as starting a \
                       process, opening a socket or signalling another process";
            return Ok(Failure::new(Verdict::Forbidden, why));
        }
        Some(libc::SIGSEGV) => "segmentation fault (SIGSEGV)".to_owned(),
        Some(libc::SIGBUS) => "bad memory access (SIGBUS)".to_owned(),
        Some(libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
        Some(libc::SIGFPE) => {
            "arithmetic fault, such as an integer division by zero (SIGFPE)".into()
        }
        Some(libc::SIGILL | libc::SIGTRAP) => "illegal instruction or trap".to_owned(),
        Some(other) => format!("ended by signal {other}"),
        None => format!("exited with status {} instead of returning", status.code().unwrap_or(0)),
    };
    Ok(crash(&what, stderr))
}

/// A crash, with the last of what it wrote to standard error, where runtimes explain themselves.
pub fn crash(what: &str, stderr: &str) -> Failure {
    // A thread's name and number differ from run to run, so a panic is quoted from after them.
    let (what, said) = match stderr.find(" panicked at ") {
        Some(at) => ("", &stderr[at + 1..]),
        None => (what, stderr),
    };
    let lines =
        said.lines().filter(|line| !line.trim().is_empty() && !line.contains("RUST_BACKTRACE"));
    let lines: Vec<&str> = lines.collect();
    let kept = match what {
        "" => lines[..lines.len().min(LAST_LINES)].to_vec(),
        _ => [&[what], &lines[lines.len().saturating_sub(LAST_LINES)..]].concat(),
    };
    Failure::new(Verdict::Crash, kept.join("\n"))
}

/// Code that could not start a thread or a compiler's process is to blame only if the machine has as
/// many to give as a solver may use.
pub fn check_threads(failure: &Failure) -> Result<(), MachineError> {
    let signs = [NO_MORE_PROCESSES, "can't start new thread"];
    if !signs.iter().any(|sign| failure.message.contains(sign)) {
        return Ok(());
    }
    let gate = RwLock::new(());
    std::thread::scope(|scope| {
        let _closed = gate.write();
        let start = |_| {
            Builder::new().stack_size(64 << 10).spawn_scoped(scope, || drop(gate.read())).map(drop)
        };
        (0..MAX_THREADS).try_for_each(start).doing("start as many threads as a solver may")
    })
}
