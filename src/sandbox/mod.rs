//! Confining and measuring a process. `docs/security.md` says what that promises.
//!
//! This file lists all that the rest of the crate may use. How Linux does it is in `linux/`.

mod linux;

pub use linux::compiler::{CompilerJob, CompilerOutput, Ending};
pub use linux::confine::{
    MAIN_STACK, THREAD_STACK, confine_worker, ignore_write_signals, worker_stack,
};
pub use linux::fork_server::ForkServer;
pub use linux::grants::{Grants, system_libraries};
pub use linux::memory_file::{path_of, sealed};
pub use linux::meter::Meter;
pub use linux::protections::Protections;
pub use linux::reaper;
pub use linux::sandbox::Sandbox;
pub use linux::seccomp::OWN_ID;
