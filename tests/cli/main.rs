//! Drives the real binary, with real compilers and the real sandbox.

mod abi;
mod batches;
mod cache;
mod cases;
mod check;
mod containment;
mod grade;
mod gradescope;
mod handout;
mod harden;
mod import;
mod mutate;
mod python;
mod resilience;
mod setup;
mod suite_files;
mod support;
mod verdicts;
mod verify;
