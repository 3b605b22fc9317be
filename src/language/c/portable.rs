//! What the kit's `selftest.py` needs in order to build C or C++ as the grader does.

use std::collections::BTreeSet;

use serde_json::json;

use super::compiler::{C_FLAGS, CPP_FLAGS, include_lines};
use super::items::Items;
use super::toolchain::{CLANG_LENIENCE, FILL_VARIABLES};
use super::variant::Variant;
use super::{abi, glue, includes, natural};
use crate::language::words;
use crate::value::{Signature, Type};

pub fn parts(signature: &Signature, variant: Variant) -> serde_json::Value {
    let standard = if variant == Variant::C { C_FLAGS } else { CPP_FLAGS };
    let header = abi::header(signature, false, "");
    let on_leetcode = includes::ON_LEETCODE.split_whitespace().map(str::to_owned).collect();
    let mut parts = json!({
        // gcc takes clang's flags for lenience too.
        "flags": ([standard, &CLANG_LENIENCE].concat()),
        "fill_flag": FILL_VARIABLES,
        "header": header,
        "header_with_solve": abi::header(signature, true, ""),
        "leetcode_header": format!("{}using namespace std;\n", include_lines(&on_leetcode)),
        "values": glue::values(),
    });
    if variant == Variant::C {
        parts["glue"] = glue::c::with_blanks(signature).into();
        return parts;
    }
    // This stands for a solver that uses every struct of the header.
    let structs: Vec<&str> = words(&header).filter(|word| word.starts_with("solve_")).collect();
    let uses_them_all = format!("void f({});", structs.join(", "));
    parts["glue"] = glue::cpp::entry(signature, &[]).into();
    parts["glue_with_structs"] = glue::cpp::entry(signature, &[Items::of(&uses_them_all)]).into();
    parts["usual_types"] = signature.args.iter().map(|arg| usual_type(&arg.ty)).collect();
    parts
}

/// The C++ type that a template's parameter gets for an argument, and for its items if it is a list.
fn usual_type(ty: &Type) -> serde_json::Value {
    let mut headers = BTreeSet::new();
    let whole = natural::cpp_type(ty, &mut headers);
    let item =
        if let Type::List(item) = ty { Some(natural::cpp_type(item, &mut headers)) } else { None };
    json!({"whole": whole, "item": item, "headers": headers})
}
