//! The words in which an outcome is told.

use std::fmt;

use serde::{Deserialize, Serialize};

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

    /// Whether the code was built and run, rather than turned away.
    pub fn was_run(self) -> bool {
        self < Verdict::CompileError
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Something that the submitted code is to blame for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Failure {
        Failure { verdict, message: message.into() }
    }

    /// `why` may be empty. `wanted` is the signature, in the submission's language.
    pub fn no_solve(why: &str, wanted: &str) -> Failure {
        let why = if why.is_empty() { "there is no function named solve" } else { why };
        Failure::new(Verdict::Invalid, format!("{why}. {}", wants(wanted)))
    }
}

pub fn wants(signature: &str) -> String {
    format!("The case wants:\n{}", crate::text::indent(signature, 4).trim_end())
}
