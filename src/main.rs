//! mutagrade grades code repairs. `docs/architecture.md` is the map of these modules.

// Rust's usual entry point catches every unwind. A worker must have no such handler above
// `solve`, so that the C++ runtime names an uncaught exception before it ends the process.
#![cfg_attr(not(test), no_main)]
#![deny(unsafe_code)]

mod build;
mod cache;
mod cli;
mod digest;
mod engine;
mod error;
mod files;
mod import;
mod intake;
mod judge;
mod mutation;
mod package;
mod prompt;
mod report;
mod run;
mod sampling;
#[allow(unsafe_code)]
mod sandbox;
mod submission;
mod suite;
mod text;
mod value;
mod verdict;
#[allow(unsafe_code)]
mod worker;

#[allow(unsafe_code)]
#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, allow(dead_code))]
extern "C-unwind" fn main() -> ! {
    let exit = match std::env::args_os().next() {
        Some(role) if role == worker::ROLE => worker::serve(),
        Some(role) if role == sandbox::reaper::ROLE => sandbox::reaper::serve(),
        _ => {
            sandbox::ignore_write_signals();
            std::panic::catch_unwind(cli::main).unwrap_or(error::Exit::GraderFailed)
        }
    };
    std::process::exit(exit as i32)
}
