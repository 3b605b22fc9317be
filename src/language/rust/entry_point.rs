//! The generated C entry point, which calls a solver's own function.

use std::collections::BTreeSet;

use askama::Template;

use super::abi;
use super::call::{Call, Callee, Passing};
use super::function::{Constructor, Receiver};
use super::spelling::{comma_separated, owned_type};
use crate::protocol::MISFIT_STATUS;
use crate::value::{Field, Returns, Signature, Type};

#[derive(Template)]
#[template(path = "rust/templates/entry.rs", config = "src/language/askama.toml", escape = "none")]
struct EntryPoint<'a> {
    /// They call the function, and fill in `out`.
    statements: String,
    symbol: &'a str,
    converts: bool,
}

#[derive(Template)]
#[template(
    path = "rust/templates/conversions.rs",
    config = "src/language/askama.toml",
    escape = "none"
)]
struct Conversions {
    needs: Needs,
    /// Each length of tuple, with the places in a tuple of that length.
    tuples: Vec<(usize, Vec<usize>)>,
    misfit_status: i32,
}

/// The kinds of type that some contracts have. Conversions for other kinds would only slow the compiler.
#[derive(Default)]
struct Needs {
    booleans: bool,
    integers: bool,
    floats: bool,
    text: bool,
    options: bool,
    sequences: bool,
    sets: bool,
    maps: bool,
    tuple_lengths: BTreeSet<usize>,
}

impl Needs {
    fn add(&mut self, ty: &Type) {
        match ty {
            Type::Bool => self.booleans = true,
            Type::I64 => self.integers = true,
            Type::F64 => self.floats = true,
            Type::String | Type::Json | Type::Python => self.text = true,
            Type::Option(_) => self.options = true,
            Type::List(_) | Type::Tuple(_) => {}
            Type::Set(_) => self.sets = true,
            Type::Map(_) => self.maps = true,
        }
        if matches!(ty, Type::Tuple(_) | Type::Map(_)) {
            self.tuple_lengths.insert(ty.parts().len());
        }
        self.sequences |=
            matches!(ty, Type::List(_) | Type::Set(_) | Type::Map(_) | Type::Tuple(_));
        for part in ty.parts() {
            self.add(part);
        }
    }
}

/// The body of a module with the conversions that solvers of these signatures could need.
pub fn conversions(signatures: &[&Signature]) -> String {
    let mut needs = Needs::default();
    for signature in signatures {
        for field in &signature.args {
            needs.add(&field.ty);
        }
        needs.add(&signature.result_type());
    }
    let tuples =
        needs.tuple_lengths.iter().map(|&length| (length, (0..length).collect())).collect();
    Conversions { needs, tuples, misfit_status: MISFIT_STATUS }.to_string()
}

/// The body of a module with the entry point and all that it needs, for a solver that is built alone.
pub fn whole_module(signature: &Signature, call: &Call) -> String {
    let mut module = abi::glue(signature) + &function(signature, call, abi::SYMBOL);
    if call.converts() {
        module += &module_of_conversions(signature);
    }
    module
}

/// As [`whole_module`], for an entry point that has these statements and may convert any value.
pub fn module_around(signature: &Signature, statements: &str) -> String {
    let entry =
        EntryPoint { statements: statements.to_owned(), symbol: abi::SYMBOL, converts: true };
    format!("{}{entry}{}", abi::glue(signature), module_of_conversions(signature))
}

fn module_of_conversions(signature: &Signature) -> String {
    format!("use conversions::*;\nmod conversions {{\n{}}}\n", conversions(&[signature]))
}

/// A function that is exported as `symbol`, and calls the solver in the module above its own.
pub fn function(signature: &Signature, call: &Call, symbol: &str) -> String {
    let mut lines = Vec::new();
    if signature.results().iter().any(|field| !is_scalar(&field.ty)) {
        lines.push("release();".to_owned());
    }
    if call.converts() {
        lines.push(format!("start_a_call({});", !call.may_keep_arguments));
    }
    for (i, (field, passing)) in signature.args.iter().zip(&call.arguments).enumerate() {
        lines.push(format!("{}{};", argument_binding(i), argument(field, *passing)));
    }
    lines.extend(call_and_store(signature, call.callee, call.converts_result));
    EntryPoint { statements: lines.join("\n"), symbol, converts: call.converts() }.to_string()
}

/// The statements that call the function on `arg0`, `arg1` and so on, and fill in `out`.
pub fn call_and_store(signature: &Signature, callee: Callee, converts_result: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if let Callee::Method(_, constructor) = callee {
        lines.push(format!("{OBJECT_BINDING}{};", object(constructor)));
    }
    let returned = invocation(signature, callee);
    if converts_result {
        lines.extend(converted_result(signature, &returned));
    } else {
        lines.extend(unconverted_result(&signature.lowered(), &returned));
    }
    lines
}

// How some generated lines start. An error on such a line tells which part of a signature is unusable.

pub const OBJECT_BINDING: &str = "let mut object = ";
pub const RESULT_BINDING: &str = "let converted: ";

pub fn argument_binding(place: usize) -> String {
    format!("let arg{place} = ")
}

fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::F64 | Type::I64 | Type::Bool)
}

pub fn argument(Field { name, ty }: &Field, passing: Passing) -> String {
    let place = format!("args.{name}");
    let lowered = abi::from_c(&ty.lowered(), &place);
    match passing {
        Passing::Owned => lowered,
        Passing::Borrowed => format!("&{lowered}"),
        Passing::BorrowedMutably => format!("&mut {{ {lowered} }}"),
        Passing::Converted => {
            format!("FromArgument::from_argument({}, {name:?})", abi::from_c(ty, &place))
        }
    }
}

fn object(constructor: Constructor) -> &'static str {
    match constructor {
        Constructor::New => "{ use super::*; super::Solution::new() }",
        Constructor::Default => "<super::Solution as Default>::default()",
        Constructor::NoFields => "super::Solution {}",
    }
}

/// The expression that calls the function.
fn invocation(signature: &Signature, callee: Callee) -> String {
    let entry = &signature.entry;
    let args = comma_separated((0..signature.args.len()).map(|i| format!("arg{i}")));
    let receiver = match callee {
        Callee::TopLevel => return format!("super::{entry}({args})"),
        Callee::Associated => "",
        Callee::Method(Receiver::ByValue, _) => "object, ",
        Callee::Method(Receiver::ByReference, _) => "&mut object, ",
    };
    // The import brings in any trait that the function belongs to.
    format!("({{ use super::*; super::Solution::{entry} }})({receiver}{args})")
}

fn has_a_lone_named_result(signature: &Signature) -> bool {
    matches!(&signature.returns, Returns::Named(fields) if fields.len() == 1)
}

/// The statements that fill in `out` from an expression that has the contract's own type.
fn unconverted_result(lowered: &Signature, returned: &str) -> Vec<String> {
    // A string's type is left open, so that `String` and `&str` both do.
    let ty = owned_type(&lowered.result_type(), "_");
    let binding = if has_a_lone_named_result(lowered) {
        format!("let result: {ty} = One::in_a_tuple({returned});")
    } else {
        format!("let result: {ty} = {returned};")
    };
    vec![binding, assignment_to_out(lowered)]
}

/// The statements that fill in `out` from an expression of the solver's own type.
fn converted_result(signature: &Signature, returned: &str) -> Vec<String> {
    let entry = &signature.entry;
    let mut lines = vec![
        format!("let returned = WhatWasReturned({returned});"),
        format!(
            "let value = match returned.as_a_result() {{ Ok(value) => value, \
             Err(error) => ReturnedError(error).fail_the_call({entry:?}) }};"
        ),
    ];
    if has_a_lone_named_result(signature) {
        lines.push("let value = WhatWasReturned(value).as_a_lone_result();".to_owned());
    }
    let ty = owned_type(&signature.result_type(), "String");
    lines.push(format!("{RESULT_BINDING}{ty} = ToResult::to_result(&value);"));
    lines.push("let result = converted;".to_owned());
    lines.push(assignment_to_out(signature));
    lines
}

fn assignment_to_out(signature: &Signature) -> String {
    format!("*out = solve_result {{ {} }};", abi::result_fields(&signature.returns))
}
