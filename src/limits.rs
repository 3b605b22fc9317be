//! The limits that a solver is built and run under.

use serde::{Deserialize, Serialize};

/// The time and memory that one solver may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time for one fixture.
    pub cpu_ms: u64,
    /// Memory for the process that runs the solver.
    pub memory_mb: u64,
    /// CPU time for loading: constructors, or a script's top level.
    pub load_ms: u64,
    /// CPU time for compiling.
    pub compile_ms: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { cpu_ms: 1000, memory_mb: 512, load_ms: 5000, compile_ms: 15_000 }
    }
}
