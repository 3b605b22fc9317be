//! Putting the end of a worker into words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::RwLock;
use std::thread::Builder;

use crate::error::{Doing, MachineError, NO_MORE_PROCESSES};
use crate::verdict::{Cause, Failure, REPORTS_OF_AN_ERROR, SolverError, Verdict};

/// The most threads that a solver may have.
pub const MAX_THREADS: usize = 256;
/// How many lines of a solver's standard error a message quotes.
const LINES_QUOTED: usize = 8;
/// What runtimes print when they cannot start a thread.
const SIGNS_OF_NO_THREAD: [&str; 2] = [NO_MORE_PROCESSES, "can't start new thread"];

/// Why a worker ended without a response, from its wait status and the end of its standard error.
pub fn of_status(status: ExitStatus, stderr: &str) -> SolverError {
    let what = match status.signal() {
        // A worker can send itself any signal but this one.
        Some(libc::SIGKILL) => {
            let why = "a worker was killed from outside, perhaps because the machine ran out of \
                       memory. Try fewer --jobs";
            return MachineError(why.to_owned()).into();
        }
        Some(libc::SIGSYS) => {
            let why = "the sandbox ended it for a forbidden system call, such as starting a \
                       process, opening a socket or signalling another process";
            return Failure::new(Verdict::Forbidden, why).into();
        }
        Some(libc::SIGSEGV) => "segmentation fault (SIGSEGV)".to_owned(),
        Some(libc::SIGBUS) => "bad memory access (SIGBUS)".to_owned(),
        Some(libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
        Some(libc::SIGFPE) => {
            "arithmetic fault, such as an integer division by zero (SIGFPE)".to_owned()
        }
        Some(libc::SIGILL | libc::SIGTRAP) => "illegal instruction or trap".to_owned(),
        Some(other) => format!("ended by signal {other}"),
        None => format!("exited with status {} instead of returning", status.code().unwrap_or(0)),
    };
    crash(&what, stderr).into()
}

/// A crash: `what` happened, and then the end of standard error, where runtimes explain themselves.
///
/// A Rust panic is quoted alone, from after its thread's name and number, which differ between runs.
pub fn crash(what: &str, stderr: &str) -> Failure {
    if let Some(at) = stderr.find(" panicked at ") {
        let mut lines = quotable_lines(&stderr[at + 1..]);
        lines.truncate(LINES_QUOTED);
        return crash_with(lines.join("\n"), Cause::Reported);
    }
    let mut lines = quotable_lines(stderr);
    lines.drain(..lines.len().saturating_sub(LINES_QUOTED));
    if !lines.iter().any(|line| REPORTS_OF_AN_ERROR.iter().any(|report| line.contains(report))) {
        lines.insert(0, what);
    }
    crash_with(lines.join("\n"), Cause::Code)
}

/// The crash that a Python exception is.
pub fn exception(traceback: String) -> Failure {
    crash_with(traceback, Cause::Code)
}

/// A crash with the `usual` cause, unless its message says that a thread could not be started.
fn crash_with(message: String, usual: Cause) -> Failure {
    let lacked_a_thread = SIGNS_OF_NO_THREAD.iter().any(|sign| message.contains(sign));
    let cause = if lacked_a_thread { Cause::NoThread } else { usual };
    Failure { verdict: Verdict::Crash, message, cause }
}

fn quotable_lines(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| !line.trim().is_empty() && !line.contains("RUST_BACKTRACE"))
        .collect()
}

/// Fails if a failure came of a lack of threads, and the machine has fewer to give than a solver may use.
pub fn check_threads(failure: &Failure) -> Result<(), MachineError> {
    if failure.cause != Cause::NoThread {
        return Ok(());
    }
    // Each thread waits at the gate until all have started, or one has failed to.
    let gate = RwLock::new(());
    std::thread::scope(|scope| {
        let _closed = gate.write();
        for _ in 0..MAX_THREADS {
            let thread = Builder::new().stack_size(64 << 10);
            let started = thread.spawn_scoped(scope, || drop(gate.read()));
            started.doing("start as many threads as a solver may")?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_quoted_without_its_thread() {
        let stderr = "debug\nthread 'a' (77) panicked at a.rs:1:2:\noops\nnote: RUST_BACKTRACE=1\n";
        let failure = crash("solve returned 101, not 0", stderr);
        assert_eq!(
            (&*failure.message, failure.cause),
            ("panicked at a.rs:1:2:\noops", Cause::Reported)
        );
    }

    #[test]
    fn any_other_crash_quotes_the_last_lines() {
        let stderr: String = (1..=20).map(|n| format!("{n}\n\n")).collect();
        let failure = crash("aborted", &stderr);
        assert_eq!(failure.message, "aborted\n13\n14\n15\n16\n17\n18\n19\n20");
        assert_eq!(failure.cause, Cause::Code);
    }

    #[test]
    fn only_a_kill_from_outside_is_the_machines_fault() {
        let of_signal = |signal| of_status(ExitStatus::from_raw(signal), "").into_failure();
        assert!(of_signal(libc::SIGKILL).is_err());
        assert_eq!(of_signal(libc::SIGSYS).unwrap().verdict, Verdict::Forbidden);
        assert_eq!(of_signal(libc::SIGTERM).unwrap().verdict, Verdict::Crash);
    }
}
