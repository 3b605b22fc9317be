//! The native worker: a fork server, and the child that loads a shared library and calls its solver.
//!
//! The server is a fresh exec of a copy of the binary that holds no answers. Python has a server and
//! a worker of its own, which speak the same [`crate::protocol`].

mod abi;
mod call_stack;
mod chance;
mod channel;
mod crash_handlers;
mod native;
mod server;

pub use server::{PROCESS_NAME, serve};
