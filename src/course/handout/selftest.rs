//! The kit's `selftest.py`, which runs a case's visible fixtures without mutagrade.
//!
//! It is one file: `templates/selftest/launcher.py`, with the other modules of that folder, the modules of
//! the grader's Python worker, and the case's facts packed into it. All that can be generated in advance
//! comes from the code that grading uses.

use base64::prelude::*;
use serde_json::json;

use crate::code::Language;
use crate::engine::checker_limits;
use crate::intake::SELFTEST_MARK;
use crate::protocol::MISFIT_STATUS;
use crate::suite::{Case, Expected, Fixture};
use crate::value::{self, Returns, Signature, Type, Value, codec};
use crate::{language, sandbox};

pub const FILE_NAME: &str = "selftest.py";

const LAUNCHER: &str = include_str!("templates/selftest/launcher.py");
/// The launcher's line whose place the modules take.
const PLACE_OF_MODULES: &str = "# mutagrade puts the modules here.\n";
/// The name and the source of each of the script's own modules.
const MODULES: [[&str; 2]; 23] = [
    ["abi", include_str!("templates/selftest/abi.py")],
    ["c_build", include_str!("templates/selftest/c_build.py")],
    ["c_compiler", include_str!("templates/selftest/c_compiler.py")],
    ["c_files", include_str!("templates/selftest/c_files.py")],
    ["c_form", include_str!("templates/selftest/c_form.py")],
    ["c_glue", include_str!("templates/selftest/c_glue.py")],
    ["c_items", include_str!("templates/selftest/c_items.py")],
    ["case", include_str!("templates/selftest/case.py")],
    ["child", include_str!("templates/selftest/child.py")],
    ["command", include_str!("templates/selftest/command.py")],
    ["cpp_glue", include_str!("templates/selftest/cpp_glue.py")],
    ["forbid", include_str!("templates/selftest/forbid.py")],
    ["python_build", include_str!("templates/selftest/python_build.py")],
    ["python_host", include_str!("templates/selftest/python_host.py")],
    ["python_words", include_str!("templates/selftest/python_words.py")],
    ["rule", include_str!("templates/selftest/rule.py")],
    ["rust_build", include_str!("templates/selftest/rust_build.py")],
    ["rust_items", include_str!("templates/selftest/rust_items.py")],
    ["source", include_str!("templates/selftest/source.py")],
    ["supervisor", include_str!("templates/selftest/supervisor.py")],
    ["tags", include_str!("templates/selftest/tags.py")],
    ["toolchain", include_str!("templates/selftest/toolchain.py")],
    ["watchdog", include_str!("templates/selftest/watchdog.py")],
];
/// The worker's modules that are left out: its fork server is for Linux, and the script has its own
/// settings.
const LEFT_OUT: [&str; 2] = ["server", "settings"];

/// The text of a case's `selftest.py`.
pub fn script(case: &Case) -> String {
    let mut modules = packed("_selftest", "") + &packed("_mutagrade", "");
    for [name, source] in MODULES {
        // `worker` is the folder's name in this repository, and could be a student's module too.
        let source = source.replace("from worker", "from _mutagrade");
        modules += &packed(&format!("_selftest.{name}"), &source);
    }
    for [name, source] in language::PYTHON_WORKER_MODULES {
        if !LEFT_OUT.contains(&name) {
            modules += &packed(&format!("_mutagrade.{name}"), source);
        }
    }
    modules += &packed("_mutagrade.settings", &settings_module(case));
    format!("{SELFTEST_MARK}\n{}", LAUNCHER.replace(PLACE_OF_MODULES, &modules))
}

/// The statement that adds a module to the launcher's `MODULES`.
fn packed(name: &str, source: &str) -> String {
    format!("MODULES[\"{name}\"] = {}\n", long_string(source))
}

/// A text as a Python literal that keeps its lines.
fn long_string(text: &str) -> String {
    format!("'''\\\n{}\n'''", text.trim_end().replace('\\', r"\\").replace("''", r"'\'"))
}

fn settings_module(case: &Case) -> String {
    let settings = json!({
        "file": Language::Python.working_name(),
        "result_limits": [value::MAX_VALUES, value::MAX_BYTES, value::MAX_DEPTH],
        // The script's responses go to a file, so nobody need be woken to read them.
        "most_unannounced": u64::MAX,
        "case": facts(case),
    });
    let json = long_string(&format!("{settings:#}"));
    format!("import json\n\nSETTINGS = json.loads({json})\nFILE = SETTINGS[\"file\"]")
}

/// All that the script knows of a case. None of it comes from a hidden fixture or a reference.
fn facts(case: &Case) -> serde_json::Value {
    let contract = &case.contract;
    let signature = &contract.signature;
    let mut extensions = json!({});
    let mut languages = json!({});
    for language in Language::SOURCE {
        for &extension in language.extensions() {
            extensions[extension] = language.key().into();
        }
        if language::of(language).supports(signature) {
            languages[language.key()] = language_facts(case, language);
        }
    }
    let fixtures: Vec<_> = case.visible.iter().map(|it| fixture_facts(signature, it)).collect();
    json!({
        "id": case.id,
        "entry": signature.entry,
        "arg_names": signature.args.iter().map(|arg| &arg.name).collect::<Vec<_>>(),
        "args": type_tree(&signature.args_type()),
        "result": type_tree(&signature.result_type()),
        "has_one_named_result": matches!(&signature.returns, Returns::Named(all) if all.len() == 1),
        "precision": contract.compare.precision,
        "forbid": contract.forbid,
        "any_order": contract.compare.any_order,
        "checker": contract.compare.checker.as_ref().map(|checker| &checker.text),
        "infinities": ([f64::INFINITY, f64::NEG_INFINITY].map(value::non_finite_name)),
        "limits": contract.limits,
        "checker_limits": checker_limits(case),
        "stack_bytes": sandbox::MAIN_STACK,
        "thread_stack_bytes": sandbox::THREAD_STACK,
        "misfit_status": MISFIT_STATUS,
        "extensions": extensions,
        "languages": languages,
        "fixtures": fixtures,
    })
}

fn language_facts(case: &Case, language: Language) -> serde_json::Value {
    let support = language::of(language);
    let contract = &case.contract;
    let mut facts = support.selftest_parts(&contract.signature, &contract.preludes);
    facts["declaration"] = support.declaration(&contract.signature).into();
    facts["built_in_types"] = support.built_in_types().into();
    facts["programs"] = support.program_names().into();
    if facts.get("preludes").is_none() {
        let preludes = language.preludes(&contract.preludes);
        facts["preludes"] =
            preludes.iter().map(|file| json!({"name": file.name(), "text": file.text})).collect();
    }
    facts
}

/// A type as its kind and a list of its parts, such as `["list", [["f64", []]]]`.
fn type_tree(ty: &Type) -> serde_json::Value {
    let spelled = ty.to_string();
    let parts: Vec<_> = ty.parts().iter().map(type_tree).collect();
    json!([spelled.split('<').next(), parts])
}

fn fixture_facts(signature: &Signature, fixture: &Fixture) -> serde_json::Value {
    let args_type = signature.args_type();
    let args = Value::List(fixture.args.clone());
    let mut facts = json!({"args": encoded(&args_type.in_python(args.clone()))});
    if !signature.uses(&Type::Python) {
        facts["lowered_args"] = encoded(&lowered(&args_type, &args)).into();
    }
    match &fixture.expected {
        Expected::Error(class) => facts["raises"] = class.as_str().into(),
        Expected::Value(value) => {
            facts["expected"] = encoded(&signature.result_type().in_python(value.clone())).into();
        }
    }
    facts
}

/// A value as the Python worker reads it, in Base64.
fn encoded(value: &Value) -> String {
    let mut bytes = Vec::new();
    codec::encode(value, &mut bytes);
    BASE64_STANDARD.encode(bytes)
}

/// A value as the C ABI carries it, where a set keeps the order of its items and `json` is text.
fn lowered(ty: &Type, value: &Value) -> Value {
    match ty.lowered() {
        Type::Json => Value::Str(value.to_string()),
        Type::Option(inner) if *value != Value::Null => lowered(&inner, value),
        Type::List(item) => {
            Value::List(value.lowered_items().iter().map(|it| lowered(&item, it)).collect())
        }
        Type::Tuple(parts) => {
            Value::List(parts.iter().zip(value.items()).map(|(ty, it)| lowered(ty, it)).collect())
        }
        _ => value.clone(),
    }
}
