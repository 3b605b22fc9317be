//! What a submitter is told when their function is missing, or cannot be called.

use super::entry_point::{OBJECT_BINDING, RESULT_BINDING, argument_binding};
use super::function::{Entry, Function};
use super::{outline, sharing, spelling};
use crate::language::support::SolverSource;
use crate::value::Signature;
use crate::verdict::{Failure, Verdict, case_wants, lacks_function};

/// Whether a prelude has the case's function, and the solver has none of its own.
///
/// Such a solver would compile, and be graded on code that its submitter did not write.
pub fn leaves_the_function_to_a_prelude(solver: SolverSource) -> bool {
    let entry = &solver.signature.entry;
    solver.preludes().iter().any(|prelude| outline::defines(&prelude.text, entry))
        && !outline::defines(solver.code.source(), entry)
        && !solver.code.helpers.iter().any(|helper| {
            let is_a_copy = solver.preludes().iter().any(|prelude| prelude.text == helper.text);
            !is_a_copy && outline::defines(&helper.text, entry)
        })
}

pub fn missing_function(solver: SolverSource, tokens: &[&str]) -> Failure {
    let entry = solver.signature.entry.as_str();
    let functions = outline::functions(&sharing::without_tests(tokens));
    let why = if functions.contains(entry) {
        format!(
            "there is no function named {entry} at the top level of the file, or in impl Solution"
        )
    } else {
        lacks_function(entry, functions)
    };
    Failure::no_solve(&why, &spelling::declaration(solver.signature))
}

/// The failure of a function that cannot be called. `refused_lines` are the entry point's that had errors.
pub fn wrong_signature(solver: SolverSource, entry: &Entry, refused_lines: &[String]) -> Failure {
    let name = &solver.signature.entry;
    let mut place = solver.code.language.working_name();
    let mut what = format!("{name} has the wrong signature");
    if let Some(function) = entry.function() {
        place += &format!(":{}", line_of(function.name, solver.code.source()));
        if let Some(reason) = reason(solver.signature, function, refused_lines) {
            what += &format!(": {reason}");
        }
    }
    let wanted = case_wants(&spelling::declaration(solver.signature));
    Failure::new(Verdict::CompileError, format!("{place}: {what}. {wanted}"))
}

/// The number of the line that a token of `source` is on.
fn line_of(token: &str, source: &str) -> usize {
    let offset = token.as_ptr().addr() - source.as_ptr().addr();
    source[..offset].matches('\n').count() + 1
}

/// Says which part of a signature is at fault, if that is known.
fn reason(signature: &Signature, function: &Function, refused_lines: &[String]) -> Option<String> {
    let (has, needs) = (function.parameters.len(), signature.args.len());
    if has != needs {
        let noun = if has == 1 { "argument" } else { "arguments" };
        return Some(format!("it takes {has} {noun}, not {needs}"));
    }
    if function.result.is_empty() {
        return Some("it returns nothing".to_owned());
    }
    for line in refused_lines {
        if line.starts_with(OBJECT_BINDING) {
            return Some("it takes self, so Solution needs a new() with no arguments".to_owned());
        }
        if line.starts_with(RESULT_BINDING) {
            let ty = spelling::shown_type(&signature.result_type());
            return Some(format!("its result cannot be read as {ty}"));
        }
        for (i, field) in signature.args.iter().enumerate() {
            if line.starts_with(&argument_binding(i)) {
                let ty = spelling::shown_type(&field.ty);
                return Some(format!(
                    "parameter {} cannot take {}, of type {ty}",
                    i + 1,
                    field.name
                ));
            }
        }
    }
    None
}
