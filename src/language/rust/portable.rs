//! What the kit's `selftest.py` needs in order to build Rust as the grader does.
//!
//! The script cannot know a solver's signature in advance, so it gets each line that a wrapper could
//! have, and picks among them.

use serde_json::json;

use super::call::{Callee, Passing, as_declared};
use super::crates::AbsentCrates;
use super::entry_point::{self, argument, argument_binding};
use super::function::{Constructor, Receiver};
use super::prelude::{made_visible, module_name};
use super::{abi, build};
use crate::code::{Code, GivenFile, Language};
use crate::language::support::SolverSource;
use crate::value::{Field, Signature};

pub fn parts(signature: &Signature, all_preludes: &[GivenFile]) -> serde_json::Value {
    let code = &Code::new(Language::Rust, b"");
    let solver = SolverSource { code, signature, all_preludes };
    let crates = AbsentCrates::of(solver);
    let mut preludes = Vec::new();
    for file in solver.preludes() {
        let to_include = crates.without_imports(&file.text);
        preludes.push(json!({
            "name": file.name(),
            "text": file.text,
            "module": module_name(file),
            "as_a_module": made_visible(&to_include),
            "to_include": to_include,
        }));
    }
    let arguments: Vec<_> =
        signature.args.iter().enumerate().map(|(at, field)| bindings(at, field)).collect();
    json!({
        "flags": build::FLAGS,
        "symbol": abi::SYMBOL,
        "wrapper": entry_point::module_around(signature, "@STATEMENTS@"),
        "arguments": arguments,
        "calls": calls(signature),
        "preludes": preludes,
        "absent_crates": crates.names,
    })
}

/// The statement that makes an argument, for each way of passing it.
fn bindings(place: usize, field: &Field) -> serde_json::Value {
    let mut bindings = json!({});
    for (name, passing) in [
        ("converted", Passing::Converted),
        ("declared", as_declared(&field.ty)),
        ("owned", Passing::Owned),
        ("borrowed", Passing::Borrowed),
        ("borrowed_mutably", Passing::BorrowedMutably),
    ] {
        bindings[name] = format!("{}{};", argument_binding(place), argument(field, passing)).into();
    }
    bindings
}

/// The statements that call the function and store its result, for each place where it may be.
fn calls(signature: &Signature) -> serde_json::Value {
    let mut callees = vec![
        ("top_level".to_owned(), Callee::TopLevel),
        ("associated".to_owned(), Callee::Associated),
    ];
    for (name, constructor) in [
        ("new", Constructor::New),
        ("default", Constructor::Default),
        ("no_fields", Constructor::NoFields),
    ] {
        for (by, receiver) in [("value", Receiver::ByValue), ("reference", Receiver::ByReference)] {
            callees.push((format!("{name}_by_{by}"), Callee::Method(receiver, constructor)));
        }
    }
    let mut calls = json!({});
    for (name, callee) in callees {
        calls[name] = json!({
            "converted": entry_point::call_and_store(signature, callee, true).join("\n"),
            "declared": entry_point::call_and_store(signature, callee, false).join("\n"),
        });
    }
    calls
}
