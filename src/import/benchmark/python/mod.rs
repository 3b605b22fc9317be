//! Making a case of a Python task, by recording what its canonical solution gives.

mod facts;
mod recorder;
mod rule;
mod types;

use std::collections::BTreeMap;

use self::facts::{Leniency, TaskFacts};
use self::recorder::{LeftOut, Recorded, Recorder};
use super::task::{Benchmark, Task};
use crate::code::GivenFile;
use crate::engine::Engine;
use crate::error::Error;
use crate::import::draft::CaseDraft;
use crate::import::python::naming;
use crate::suite::{Expected, Fixture, Role};
use crate::value::{Field, Returns, Signature, Type, Value};
use crate::{language, text};

pub fn to_draft(task: &Task, engine: &Engine) -> Result<CaseDraft, Error> {
    let solution = whole_file(task, &task.canonical_solution);
    let recorder = Recorder { engine, task, solution: &solution };
    let facts = recorder.describe()?;
    let checker = rule::checker(task, facts.leniency);
    let inputs: Vec<&Vec<Value>> = facts.visible.iter().chain(&facts.hidden).collect();
    let recorded = recorder.record(&inputs, checker)?;

    let mut draft = task.draft(facts.statement.clone(), signature(task, &facts, &inputs));
    draft.warnings = left_out_warnings(task, &recorded, facts.visible.len());
    let mut slowest = 0.0;
    let mut has_floats = false;
    for (index, (args, recorded)) in inputs.into_iter().zip(recorded).enumerate() {
        let Ok(Recorded { result, seconds }) = recorded else { continue };
        slowest = seconds.max(slowest);
        has_floats = has_floats || !result.floats().is_empty();
        let fixture = fixture(&draft.signature, args, result);
        if index < facts.visible.len() {
            draft.fixtures.push(fixture);
        } else {
            draft.hidden.push(fixture);
        }
    }
    if draft.fixtures.is_empty() {
        let why = draft.warnings.first().map_or("its test makes no call", String::as_str);
        return Err(Error::Input(format!("it has no visible fixture: {why}")));
    }

    draft.compare = rule::compare(task, checker, facts.tolerance, has_floats);
    if task.benchmark.lists_inputs() {
        draft.limits = Some(rule::evalplus_limits(slowest));
    }
    draft.preludes.extend(given("given.py", facts.prelude));
    draft.inputs = given("inputs.py", facts.precondition);
    draft.references.insert(Role::Fixed, solution);
    if let Some(body) = &task.buggy_solution {
        draft.references.insert(Role::Broken, whole_file(task, body));
    }
    Ok(draft)
}

/// The file that a published solution stands for.
fn whole_file(task: &Task, solution: &str) -> String {
    let start = match task.benchmark {
        Benchmark::MbppPlus => "",
        Benchmark::HumanEvalPack => &task.declaration,
        Benchmark::HumanEval | Benchmark::HumanEvalPlus => &task.prompt,
    };
    format!("{}\n", format!("{start}{solution}").trim_matches('\n'))
}

/// The result is of the type `python`, since the benchmarks compare with Python's `==`.
fn signature(task: &Task, facts: &TaskFacts, inputs: &[&Vec<Value>]) -> Signature {
    let mut args = Vec::new();
    let names = naming::field_names(facts.names.iter().cloned().map(Some), "arg");
    for (index, name) in names.into_iter().enumerate() {
        let values: Vec<&Value> = inputs.iter().filter_map(|args| args.get(index)).collect();
        let mut ty = types::exact_type(&values);
        if takes_any_number(&facts.precondition)
            && (ty.contains(&Type::I64) || ty.contains(&Type::F64))
        {
            ty = Type::Python;
        }
        args.push(Field { name, ty });
    }
    let result = if facts.leniency == Leniency::Bool { Type::Bool } else { Type::Python };
    Signature { entry: task.entry_point.clone(), ..Signature::new(args, Returns::Single(result)) }
}

/// Whether a precondition names both `int` and `float`. Only `python` lets `harden` draw both.
fn takes_any_number(precondition: &str) -> bool {
    ["int", "float"].iter().all(|name| language::words(precondition).any(|word| word == *name))
}

fn fixture(signature: &Signature, args: &[Value], result: Value) -> Fixture {
    let typed_args = signature.args.iter().zip(args);
    let args = typed_args.map(|(field, arg)| types::typed(arg.clone(), &field.ty)).collect();
    Fixture::new(1, args, Expected::Value(types::typed(result, &signature.result_type())))
}

/// A file with this text, unless the text is empty.
fn given(name: &str, text: String) -> Option<GivenFile> {
    if text.is_empty() { None } else { Some(GivenFile { path: name.to_owned(), text }) }
}

/// Names each input that makes no fixture, by its index from 0, in one warning for each reason.
fn left_out_warnings(
    task: &Task,
    recorded: &[Result<Recorded, LeftOut>],
    visible: usize,
) -> Vec<String> {
    let mut indexes: BTreeMap<(&str, String), Vec<String>> = BTreeMap::new();
    for (index, recorded) in recorded.iter().enumerate() {
        let Err(left_out) = recorded else { continue };
        let (list, index) = if !task.benchmark.lists_inputs() {
            ("its test's calls", index)
        } else if index < visible {
            ("base_input", index)
        } else {
            ("plus_input", index - visible)
        };
        indexes.entry((list, left_out.reason())).or_default().push(index.to_string());
    }
    let mut warnings = Vec::new();
    for ((list, reason), indexes) in indexes {
        let count = text::count(indexes.len(), "input");
        warnings.push(format!("left out {count}, since {reason}: {list} [{}]", indexes.join(", ")));
    }
    warnings
}
