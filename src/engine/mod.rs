//! Sends code through build, run and judge. Every command that runs code comes this way.

mod checker;
mod evaluator;
mod fixture_set;
mod health;
mod ladder;
mod probing;
mod python_function;
mod replay;
mod scheduler;
mod submissions;
mod verification;

pub use checker::limits as checker_limits;
pub use evaluator::{Engine, Options};
pub use fixture_set::{FixtureSet, Stop};
pub use python_function::{PythonFile, PythonFunction};
pub use submissions::{Assessment, Evaluated, VerifiedCases};
