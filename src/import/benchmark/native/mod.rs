//! Making a case of a HumanEvalPack task in Rust or C++.
//!
//! The signature is read from the task's declaration. The fixtures are the calls that the task's own
//! tests make of the canonical solution, which are recorded in the sandbox.

mod comparison;
mod declaration;
mod prelude;
mod recorder;
mod types;

use self::declaration::Declaration;
use super::task::Task;
use crate::engine::Engine;
use crate::error::Error;
use crate::import::draft::CaseDraft;
use crate::suite::{Expected, Fixture, Role};

pub fn to_draft(task: &Task, engine: &Engine) -> Result<CaseDraft, Error> {
    let declaration = Declaration::of(task).map_err(Error::Input)?;
    let signature = declaration.signature().map_err(Error::Input)?;
    let mut draft = task.draft(statement(task, &declaration), signature);
    draft.preludes = vec![prelude::of(&declaration)];

    let head = prelude::without_crates(&declaration, &declaration.text);
    draft.references.insert(Role::Fixed, whole_file(&head, &task.canonical_solution));
    if let Some(body) = &task.buggy_solution {
        draft.references.insert(Role::Broken, whole_file(&head, body));
    }

    draft.compare = comparison::rule(&declaration, &draft.signature, &task.test);
    let stated = comparison::stated_results(&task.test);
    for call in recorder::record(engine, &mut draft, &declaration, &task.test)? {
        if !draft.fixtures.iter().any(|fixture| fixture.args == call.args) {
            let expected = comparison::as_stated(call.result, &stated, &draft.compare);
            draft.fixtures.push(Fixture::new(1, call.args, Expected::Value(expected)));
        }
    }
    Ok(draft)
}

fn statement(task: &Task, declaration: &Declaration) -> String {
    let docstring = task.docstring.trim();
    if docstring.is_empty() {
        return format!("Write the function {}.", declaration.name);
    }
    docstring.to_owned()
}

/// A source file, given all that comes before the function's body, and that body.
fn whole_file(head: &str, body: &str) -> String {
    format!("{}\n", format!("{head}{body}").trim())
}
