//! The sandbox on Linux: Landlock for files, seccomp for system calls, and rlimits for resources.
//!
//! [`sandbox`] ties the parts together, and [`confine`] has the steps that each new process takes.

pub mod compiler;
pub mod confine;
pub mod fork_server;
pub mod grants;
pub mod memory_file;
pub mod meter;
mod own_binary;
pub mod protections;
pub mod reaper;
pub mod sandbox;
pub mod seccomp;
mod spawner;
mod syscalls;
mod user;
