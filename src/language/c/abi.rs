//! A contract's types in C.

use askama::Template;

use crate::value::{Field, Signature, Type};

/// The name of the header that declares the entry point.
pub const HEADER: &str = "solve.h";

#[derive(Template)]
#[template(path = "c/templates/solve.h", config = "src/language/askama.toml", escape = "none")]
struct CHeader {
    structs: Vec<CStruct>,
    /// The value of `solve_signature`.
    hash: String,
    declares_solve: bool,
    comment: String,
}

#[derive(PartialEq)]
struct CStruct {
    name: String,
    /// Each field's declaration, such as `double x`.
    fields: Vec<String>,
}

/// The text of `solve.h`. `comment` is whole lines, which go near its top.
pub fn header(signature: &Signature, declares_solve: bool, comment: &str) -> String {
    let hash = format!("0x{:016x}", signature.hash());
    CHeader { structs: structs(signature), hash, declares_solve, comment: comment.to_owned() }
        .to_string()
}

/// The entry point's declaration, after a comment that gives its structs in brief.
pub fn declaration(signature: &Signature) -> String {
    let mut text = format!("#include \"{HEADER}\"  // which declares:\n");
    for CStruct { name, fields } in structs(signature) {
        let fields: String = fields.iter().map(|field| format!("{field}; ")).collect();
        text += &format!("//   {name} {{ {fields}}}\n");
    }
    text + "int32_t solve(const solve_args *args, solve_result *out);"
}

/// An entry point that builds and passes nothing.
pub fn stub(signature: &Signature) -> String {
    let body = "{\n    // Fill in *out, and return 0.\n    return 1;\n}";
    format!("{} {body}\n", declaration(signature).trim_end_matches(';'))
}

/// The name of the struct for a list, an option or a tuple.
pub fn struct_name(ty: &Type) -> String {
    format!("solve_{}", mangled(ty))
}

/// Every struct of a signature, each after those that it uses.
fn structs(signature: &Signature) -> Vec<CStruct> {
    let results = signature.results();
    let mut all = Vec::new();
    for field in signature.args.iter().chain(results.iter()) {
        add_structs(&field.ty, &mut all);
    }
    all.push(struct_of("solve_args", &signature.args));
    all.push(struct_of("solve_result", &results));
    all
}

fn struct_of(name: &str, fields: &[Field]) -> CStruct {
    let fields = fields.iter().map(|field| member(&field.ty, &field.name)).collect();
    CStruct { name: name.to_owned(), fields }
}

/// Adds the struct for a type, and those for the types inside it, unless `all` has them.
fn add_structs(ty: &Type, all: &mut Vec<CStruct>) {
    for part in ty.parts() {
        add_structs(part, all);
    }
    let fields = match ty {
        Type::List(item) => vec![member(item, "*items"), "size_t len".to_owned()],
        Type::Option(value) => vec!["bool some".to_owned(), member(value, "value")],
        Type::Tuple(parts) => {
            parts.iter().enumerate().map(|(i, part)| member(part, &format!("_{i}"))).collect()
        }
        Type::Set(_) | Type::Map(_) | Type::Python => return add_structs(&ty.lowered(), all),
        Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => return,
    };
    let definition = CStruct { name: struct_name(ty), fields };
    if !all.contains(&definition) {
        all.push(definition);
    }
}

/// The declaration of a struct's field.
fn member(ty: &Type, name: &str) -> String {
    match ty {
        Type::Set(_) | Type::Map(_) | Type::Python => member(&ty.lowered(), name),
        Type::F64 => format!("double {name}"),
        Type::I64 => format!("int64_t {name}"),
        Type::Bool => format!("bool {name}"),
        Type::String | Type::Json => format!("const char *{name}"),
        Type::List(_) | Type::Option(_) | Type::Tuple(_) => format!("{} {name}", struct_name(ty)),
    }
}

/// A type as part of an identifier, such as `list_tuple2_f64_i64`.
///
/// Submissions use these names, so they are part of the ABI.
fn mangled(ty: &Type) -> String {
    let mut name = match ty {
        Type::List(_) => "list".to_owned(),
        Type::Option(_) => "option".to_owned(),
        Type::Tuple(parts) => format!("tuple{}", parts.len()),
        Type::Set(_) | Type::Map(_) | Type::Python => return mangled(&ty.lowered()),
        Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => ty.to_string(),
    };
    for part in ty.parts() {
        name += &format!("_{}", mangled(part));
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Returns;

    #[test]
    fn each_struct_is_declared_once_and_before_its_use() {
        let ty: Type = "list<tuple<f64, i64>>".parse().unwrap();
        let args = vec![Field { name: "xs".into(), ty: ty.clone() }];
        let all = structs(&Signature::new(args, Returns::Single(ty)));
        let names: Vec<&str> = all.iter().map(|definition| definition.name.as_str()).collect();
        let wanted =
            ["solve_tuple2_f64_i64", "solve_list_tuple2_f64_i64", "solve_args", "solve_result"];
        assert_eq!(names, wanted);
    }
}
