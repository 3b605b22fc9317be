//! Why a command stops, and the exit code that says so.

use std::fmt::Display;
use std::io;
use std::path::Path;

/// The exit code of a command. Of two codes, the greater is the more serious.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    /// A file did not pass, or a case is unsound.
    Failed = 1,
    /// The command line, the suite or an input needs mending.
    BadInput = 2,
    /// The grader or its machine failed.
    GraderFailed = 3,
}

/// A failure of the grader or its machine. It is never a submitter's fault, and is never cached.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct MachineError(pub String);

/// How the C library words `EAGAIN`, which is what starting a process or a thread gives at a limit.
pub const NO_MORE_PROCESSES: &str = "Resource temporarily unavailable";

impl MachineError {
    /// An error with this message, and with the remedy if the machine is out of processes.
    pub fn new(mut message: String) -> MachineError {
        if message.contains(NO_MORE_PROCESSES) {
            message += ". The limit on processes is too low: raise `ulimit -u` or the container's \
                        limit, or use fewer --jobs";
        }
        MachineError(message)
    }
}

/// Turns any error into a [`MachineError`] that says what the grader was doing.
pub trait Doing<T> {
    /// Words the error as "cannot `what`: cause", so `what` starts with a verb.
    fn doing(self, what: &str) -> Result<T, MachineError>;
}

impl<T, E: Display> Doing<T> for Result<T, E> {
    fn doing(self, what: &str) -> Result<T, MachineError> {
        self.map_err(|cause| MachineError::new(format!("cannot {what}: {cause}")))
    }
}

/// An error that stops a command. Its variant says who must act, and decides the exit code.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Something that the user can mend: the command line, the suite or an input.
    #[error("{0}")]
    Input(String),
    /// A failure of the grader or its machine.
    #[error(transparent)]
    Machine(#[from] MachineError),
}

impl Error {
    /// The exit code of a command that stops with this error.
    pub fn exit(&self) -> Exit {
        match self {
            Error::Input(_) => Exit::BadInput,
            Error::Machine(_) => Exit::GraderFailed,
        }
    }

    /// The error for a file that the user named and that cannot be read, which is bad input.
    pub fn unreadable(path: &Path, cause: impl Display) -> Error {
        let path = path.display();
        Error::Input(format!("{path}: cannot read it: {cause}. Check the path and its permissions"))
    }

    /// The error for a file that cannot be written, which is the machine's failure.
    pub fn unwritable(path: &Path, cause: io::Error) -> Error {
        Error::Machine(MachineError(format!(
            "{}: cannot write it: {cause}. Check the path, its permissions and the free space",
            path.display()
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_error_says_what_the_grader_was_doing() {
        let error = Err::<(), _>("no space").doing("make a folder").unwrap_err();
        assert_eq!(error.to_string(), "cannot make a folder: no space");
        assert_eq!(Error::from(error).exit(), Exit::GraderFailed);
    }

    #[test]
    fn running_out_of_processes_comes_with_its_remedy() {
        let cause = io::Error::from_raw_os_error(libc::EAGAIN);
        let error = Err::<(), _>(cause).doing("start a thread").unwrap_err();
        assert!(error.to_string().ends_with("or use fewer --jobs"), "{error}");
    }
}
