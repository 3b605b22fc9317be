//! Verdicts, and the failures that submitted code is to blame for.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::MachineError;
use crate::text;

/// What a generated entry point prints of an error. The status that it then returns adds nothing.
pub const REPORTS_OF_AN_ERROR: [&str; 2] = [" returned Err(", "uncaught exception "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    Wrong,
    Crash,
    Timeout,
    Memory,
    Forbidden,
    CompileError,
    Invalid,
    Missing,
    Error,
}

impl Verdict {
    /// Every verdict, in the order of their declaration.
    pub const ALL: [Verdict; 10] = [
        Verdict::Pass,
        Verdict::Wrong,
        Verdict::Crash,
        Verdict::Timeout,
        Verdict::Memory,
        Verdict::Forbidden,
        Verdict::CompileError,
        Verdict::Invalid,
        Verdict::Missing,
        Verdict::Error,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::Wrong => "wrong",
            Verdict::Crash => "crash",
            Verdict::Timeout => "timeout",
            Verdict::Memory => "memory",
            Verdict::Forbidden => "forbidden",
            Verdict::CompileError => "compile_error",
            Verdict::Invalid => "invalid",
            Verdict::Missing => "missing",
            Verdict::Error => "error",
        }
    }

    /// Whether code with this verdict was built and run.
    pub fn was_run(self) -> bool {
        !matches!(
            self,
            Verdict::CompileError | Verdict::Invalid | Verdict::Missing | Verdict::Error
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that submitted code did wrong: its verdict, and the message for its submitter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
    /// It matters only until the verdict is final, so it is not cached.
    #[serde(skip)]
    pub cause: Cause,
}

/// What seems to have brought a failure about. It decides what the grader does next.
///
/// Code can fake every sign of a cause, so a cause never excuses code. It is only a reason to check the
/// machine, or to skip a second build.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Cause {
    /// Nothing points to anything but the code.
    #[default]
    Code,
    /// A Rust panic, an error status or a value that does not fit. Optimising would change none of them.
    Reported,
    /// A compiler or the loader failed as it also does on a machine that is in trouble.
    MachineTrouble,
    /// A thread or a process could not be started, or a compiler may be waiting to start one.
    NoThread,
    /// The code needs a library that the grader lacks. The message's first line says which.
    AbsentLibrary,
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Failure {
        Failure { verdict, message: message.into(), cause: Cause::Code }
    }

    /// Whether the message is a Python traceback or a Rust panic, and nothing else.
    ///
    /// Such a message says where the failure was, and quotes nothing that the code printed.
    pub fn is_a_runtimes_report(&self) -> bool {
        self.message.starts_with("Traceback ") || self.message.starts_with("panicked at ")
    }

    /// Starts the message of a failed build by saying that the code needs `library`, such as "the
    /// crate regex", which the grader lacks.
    pub fn blame_absent_library(&mut self, library: &str) {
        let sentence = format!("The code needs {library}, which the grader does not have.");
        self.message = format!("{sentence}\nUse only the standard library.\n{}", self.message);
        if self.cause == Cause::Code {
            self.cause = Cause::AbsentLibrary;
        }
    }

    /// The failure of code that has no function to call.
    ///
    /// `declaration` is what the case wants, in the code's language.
    pub fn no_solve(why: &str, declaration: &str) -> Failure {
        Failure::new(Verdict::Invalid, format!("{why}. {}", case_wants(declaration)))
    }
}

/// Says that code lacks the function `entry`, and names the nearest of those that it `defines`.
pub fn lacks_function<'a>(entry: &str, defines: impl IntoIterator<Item = &'a str>) -> String {
    match text::nearest(entry, defines.into_iter().filter(|&name| name != "main" && name != entry))
    {
        Some(nearest) => format!("there is no function named {entry}; the nearest is {nearest}"),
        None => format!("there is no function named {entry}"),
    }
}

/// What the grader has to say of some code, whatever its verdict.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// Sentences for the submitter, on what the grader skipped, chose or noticed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Sentences for whoever runs the grader, on why a person should look at the verdict.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub for_a_person: Vec<String>,
    /// Sentences that are for a person too, but only if the code does not pass.
    #[serde(skip)]
    pub if_it_fails: Vec<String>,
}

impl Remarks {
    /// Adds those of the other's sentences that are new.
    pub fn extend(&mut self, other: Remarks) {
        add_new(&mut self.notes, other.notes);
        add_new(&mut self.for_a_person, other.for_a_person);
        add_new(&mut self.if_it_fails, other.if_it_fails);
    }

    /// Settles the sentences that depend on the verdict.
    pub fn settle(&mut self, verdict: Verdict) {
        let sentences = std::mem::take(&mut self.if_it_fails);
        if verdict != Verdict::Pass {
            add_new(&mut self.for_a_person, sentences);
        }
    }
}

fn add_new(sentences: &mut Vec<String>, more: Vec<String>) {
    for sentence in more {
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
}

/// The sentence that shows a submitter how the function must be declared.
pub fn case_wants(declaration: &str) -> String {
    format!("The case wants:\n{}", text::indent(declaration, 4).trim_end())
}

/// Why a solver could not be built, loaded or called.
#[derive(Debug)]
pub enum SolverError {
    /// The code is to blame, and this is its verdict.
    Code(Failure),
    /// The grader or its machine is to blame, so there is no verdict.
    Machine(MachineError),
}

impl From<Failure> for SolverError {
    fn from(failure: Failure) -> SolverError {
        SolverError::Code(failure)
    }
}

impl From<MachineError> for SolverError {
    fn from(cause: MachineError) -> SolverError {
        SolverError::Machine(cause)
    }
}

impl SolverError {
    /// Gives the code's failure, and passes the machine's on as an error.
    pub fn into_failure(self) -> Result<Failure, MachineError> {
        match self {
            SolverError::Code(failure) => Ok(failure),
            SolverError::Machine(cause) => Err(cause),
        }
    }
}
