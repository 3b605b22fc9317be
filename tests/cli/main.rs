//! Drives the real binary, with real compilers and the real sandbox.

mod abi;
mod archives;
mod batches;
#[path = "../browser/mod.rs"]
mod browser;
mod cache;
mod cases;
mod check;
mod containment;
mod grade;
mod gradebook;
mod gradescope;
mod handout;
mod harden;
mod html;
mod import;
mod mutate;
mod outputs;
mod platforms;
mod preludes;
mod prompts;
mod python;
mod replies;
mod resilience;
mod sample;
mod sample_files;
mod scores;
mod setup;
mod shards;
mod stream;
mod students_files;
mod suite_files;
mod support;
mod verdicts;
mod verify;
