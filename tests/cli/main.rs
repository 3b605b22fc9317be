//! Drives the real binary, with real compilers and the real sandbox.

mod abi;
mod cache;
mod cases;
mod check;
mod containment;
mod grade;
mod import;
mod python;
mod resilience;
mod setup;
mod suite_files;
mod support;
mod verdicts;
mod verify;
