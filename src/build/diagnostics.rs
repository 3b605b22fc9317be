//! Turning a compiler's output into a failure.

use crate::error::NO_MORE_PROCESSES;
use crate::text;
use crate::verdict::{Cause, Failure, Verdict};

const MESSAGE_LINES: usize = 60;
const MESSAGE_WIDTH: usize = 240;

/// What compilers, linkers and the loader print on a machine that is in trouble.
const SIGNS_OF_MACHINE_TROUBLE: [&str; 12] = [
    "No space left",
    "quota exceeded",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "out of memory",
    "terminated program",
    "terminated with signal",
    "cannot execute",
    "could not exec",
    "cannot open shared object",
    "linking with",
];

/// The failure of code that a compiler refused with this output.
pub fn compile_error(log: &str) -> Failure {
    let message = excerpt(log);
    Failure { verdict: Verdict::CompileError, cause: cause_of(&message), message }
}

/// A compiler's output, cut to a size that a report can hold.
pub fn excerpt(log: &str) -> String {
    let mut kept = Vec::new();
    for line in log.trim().lines() {
        if kept.len() == MESSAGE_LINES {
            kept.push("…".into());
            break;
        }
        kept.push(text::shorten(line, MESSAGE_WIDTH));
    }
    kept.join("\n")
}

/// The cause that the output of a compiler, a linker or the loader points to.
pub fn cause_of(log: &str) -> Cause {
    if log.contains(NO_MORE_PROCESSES) {
        Cause::NoThread
    } else if SIGNS_OF_MACHINE_TROUBLE.iter().any(|sign| log.contains(sign)) {
        Cause::MachineTrouble
    } else {
        Cause::Code
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_output_is_cut_in_both_directions() {
        let message = excerpt(&format!("{}\n", "x".repeat(500)).repeat(100));
        assert_eq!(message.lines().count(), 61);
        assert_eq!(message.lines().next().unwrap().chars().count(), 240);
        assert!(message.ends_with("\n…"));
    }

    #[test]
    fn only_a_sign_of_the_machine_points_away_from_the_code() {
        assert_eq!(compile_error("a.c:1: error: expected ';'").cause, Cause::Code);
        assert_eq!(compile_error("ld: No space left on device").cause, Cause::MachineTrouble);
        assert_eq!(compile_error("vfork: Resource temporarily unavailable").cause, Cause::NoThread);
    }
}
