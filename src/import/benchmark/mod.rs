//! The public benchmarks: HumanEval, HumanEval+, MBPP+ and HumanEvalPack.
//!
//! Each is a file of JSON Lines, with a task on each line. A task has no expected values to read, only
//! tests that are code or inputs alone. So its fixtures are made by running it in the sandbox.

mod native;
mod python;
mod read;
mod task;

pub use read::tasks;
pub use task::Task;

use super::draft::CaseDraft;
use crate::code::Language;
use crate::engine::Engine;
use crate::error::Error;

/// The draft of a task's case. An `Error::Input` says why no case can be made of the task.
pub fn to_draft(task: &Task, engine: &Engine) -> Result<CaseDraft, Error> {
    if task.language == Language::Python {
        python::to_draft(task, engine)
    } else {
        native::to_draft(task, engine)
    }
}
