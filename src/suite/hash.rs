//! The hashes of a case and of a suite, as format 1 defines them.
//!
//! Stored results hold these hashes, and `merge` and `compare` go by them. So the text that is hashed
//! is spelled out here and must never change, whatever becomes of the types that it describes. A new
//! contract key may add a part to a hash, but only for a case that uses the key.

use super::case::Case;
use super::compare::{Compare, Precision};
use super::contract::Contract;
use crate::digest::{self, quoted};
use crate::limits::Limits;
use crate::value::{DEFAULT_ENTRY, Field, Returns, Signature, Type};

/// `case_sha256`, from all in a contract that can change a verdict, and the hashes of the two files of
/// fixtures. The limits are in the suite's hash instead.
pub fn of_case(contract: &Contract, visible_sha256: &str, hidden_sha256: &str) -> String {
    let Contract { signature, preludes, prompt, compare, .. } = contract;
    let mut parts = vec![signature_text(signature), visible_sha256.into(), hidden_sha256.into()];
    if signature.entry != DEFAULT_ENTRY {
        parts.push(format!("entry {}", signature.entry));
    }
    for prelude in preludes {
        parts.push(format!("prelude {}\n{}", quoted(prelude.name()), prelude.text));
    }
    if let Some(prompt) = prompt {
        parts.push(format!("prompt {}\n{}", prompt.extension(), prompt.text));
    }
    let Compare { precision, any_order, checker } = compare;
    match precision {
        _ if precision.is_default() => {}
        Precision::Places(places) => parts.push(format!("places {places}")),
        Precision::Tolerance { abs, rel } => parts.push(format!("abs {abs:e} rel {rel:e}")),
    }
    if *any_order {
        parts.push("order any".to_owned());
    }
    if let Some(checker) = checker {
        parts.push(format!("checker\n{}", checker.text));
    }
    if !contract.forbid.is_empty() {
        parts.push(format!("forbid {}", contract.forbid.join(" ")));
    }
    digest::sha256_of_parts(parts)
}

/// `suite_sha256`, which covers all that a score on these cases depends on.
pub fn of_suite(cases: &[&Case], visible_only: bool, partial_credit: bool) -> String {
    let mut parts: Vec<String> = cases.iter().map(|case| case_text(case)).collect();
    let fixtures = if visible_only { "Visible" } else { "All" };
    parts.push(format!("({fixtures}, {partial_credit})"));
    digest::sha256_of_parts(parts)
}

/// What one case adds to the suite's hash.
fn case_text(case: &Case) -> String {
    let starters: Vec<String> = case.starters().map(|code| quoted(&code.sha256)).collect();
    format!(
        "({}, {}, {}, {}, {}, [{}])",
        quoted(&case.id),
        quoted(&case.sha256),
        quoted(case.group()),
        limits_text(case.contract.limits),
        weight_text(case.contract.weight),
        starters.join(", ")
    )
}

fn limits_text(limits: Limits) -> String {
    format!(
        "Limits {{ cpu_ms: {}, memory_mb: {}, load_ms: {}, compile_ms: {} }}",
        limits.cpu_ms, limits.memory_mb, limits.load_ms, limits.compile_ms
    )
}

/// The shortest digits that read back as the weight: `1.0`, `0.25`, or `5e-5` when it is tiny.
fn weight_text(weight: f64) -> String {
    if weight.fract() == 0.0 {
        format!("{weight:.1}")
    } else if weight < 1e-4 {
        format!("{weight:e}")
    } else {
        weight.to_string()
    }
}

fn signature_text(signature: &Signature) -> String {
    let returns = match &signature.returns {
        Returns::Single(ty) => format!("Single({})", type_text(ty)),
        Returns::Named(fields) => format!("Named({})", fields_text(fields)),
    };
    format!("Signature {{ args: {}, returns: {returns} }}", fields_text(&signature.args))
}

fn fields_text(fields: &[Field]) -> String {
    let mut texts = Vec::new();
    for field in fields {
        let name = quoted(&field.name);
        let ty = type_text(&field.ty);
        texts.push(format!("Field {{ name: {name}, ty: {ty} }}"));
    }
    format!("[{}]", texts.join(", "))
}

fn type_text(ty: &Type) -> String {
    match ty {
        Type::F64 => "F64".to_owned(),
        Type::I64 => "I64".to_owned(),
        Type::Bool => "Bool".to_owned(),
        Type::String => "String".to_owned(),
        Type::Json => "Json".to_owned(),
        Type::Python => "Python".to_owned(),
        Type::Set(item) => format!("Set({})", type_text(item)),
        Type::Map(parts) => format!("Map({}, {})", type_text(&parts[0]), type_text(&parts[1])),
        Type::List(item) => format!("List({})", type_text(item)),
        Type::Option(value) => format!("Option({})", type_text(value)),
        Type::Tuple(parts) => {
            let parts: Vec<String> = parts.iter().map(type_text).collect();
            format!("Tuple([{}])", parts.join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_is_spelled_as_format_1_spells_it() {
        let ty = "list<tuple<f64, option<string>>>".parse().unwrap();
        let args = vec![Field { name: "xs".into(), ty }];
        assert_eq!(
            signature_text(&Signature::new(args, Returns::Single(Type::Json))),
            "Signature { args: [Field { name: \"xs\", ty: List(Tuple([F64, Option(String)])) }], \
             returns: Single(Json) }"
        );
    }

    #[test]
    fn a_weight_is_spelled_as_format_1_spells_it() {
        let weights = [0.0, 1.0, 2.5, 1e-4, 5e-5, 999_999_999.0];
        assert_eq!(
            weights.map(weight_text),
            ["0.0", "1.0", "2.5", "0.0001", "5e-5", "999999999.0"]
        );
    }
}
