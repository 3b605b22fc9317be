//! mutagrade grades code repairs. `docs/architecture.md` is the map of these modules.
//!
//! This library exists for the binary, the unit tests and the fuzz targets. It is no Rust API.

#![doc(hidden)]
#![deny(unsafe_code)]

mod build;
mod cache;
mod cli;
mod code;
mod course;
mod digest;
mod engine;
mod error;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod import;
mod intake;
mod judge;
mod language;
mod limits;
mod lines;
mod model;
mod mutation;
mod pool;
mod protocol;
mod random;
mod report;
mod results;
mod run;
#[allow(unsafe_code)]
mod sandbox;
mod submission;
mod suite;
mod text;
mod value;
mod verdict;
#[allow(unsafe_code)]
mod worker;

/// Does the job that the binary was started for, and gives its exit code.
///
/// The grader starts copies of itself under other names, as workers and as the reaper.
pub fn run() -> i32 {
    let exit = match std::env::args_os().next() {
        Some(name) if name == worker::PROCESS_NAME => worker::serve(),
        Some(name) if name == sandbox::reaper::PROCESS_NAME => sandbox::reaper::serve(),
        _ => {
            sandbox::ignore_write_signals();
            std::panic::catch_unwind(cli::main).unwrap_or(error::Exit::GraderFailed)
        }
    };
    exit as i32
}
