//! Making a case of a task.

use super::task::Task;
use crate::engine::Engine;
use crate::error::Error;
use crate::import::draft::CaseDraft;

pub fn to_draft(_task: &Task, _engine: &Engine) -> Result<CaseDraft, Error> {
    Err(Error::Input("tasks in this language cannot be imported".to_owned()))
}
