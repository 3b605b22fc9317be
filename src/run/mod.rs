//! Calling `solve` in a worker process, and supervising that process.

mod asides;
mod calls;
mod connection;
mod ending;
mod loading;
mod output;
mod servers;
mod settings;
mod solver;
mod watchdog;
mod worker_process;

pub use calls::Calls;
pub use ending::check_threads;
pub use servers::Servers;
pub use settings::{Rounding, RunSettings};
pub use solver::{LoneCall, Solver};
