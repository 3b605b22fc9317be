//! A contract's types in C.

use super::fill;
use crate::value::{Field, Signature, Type};

pub fn header(signature: &Signature) -> String {
    let hash = format!("0x{:016x}", signature.hash());
    let structs: String = structs(signature)
        .iter()
        .map(|(name, fields)| {
            let fields: String = fields.iter().map(|field| format!("    {field};\n")).collect();
            format!("typedef struct {name} {{\n{fields}}} {name};\n\n")
        })
        .collect();
    fill(include_str!("templates/solve.h"), &[("structs", &structs), ("hash", &hash)])
        .replace("\n\n\n", "\n\n")
}

/// The entry point, with its structs in brief.
pub fn declaration(signature: &Signature) -> String {
    let brief = |(name, fields): &(String, Vec<String>)| {
        let fields: String = fields.iter().map(|field| format!("{field}; ")).collect();
        format!("//   {name} {{ {fields}}}\n")
    };
    format!(
        "#include \"solve.h\"  // which declares:\n{}\
         int32_t solve(const solve_args *args, solve_result *out);",
        structs(signature).iter().map(brief).collect::<String>()
    )
}

/// Every struct's name and fields, each after those that it uses.
fn structs(signature: &Signature) -> Vec<(String, Vec<String>)> {
    let results = signature.results();
    let mut all = Vec::new();
    signature.args.iter().chain(&*results).for_each(|field| add_struct(&field.ty, &mut all));
    let members = |fields: &[Field]| fields.iter().map(|f| member(&f.ty, &f.name)).collect();
    all.push(("solve_args".to_owned(), members(&signature.args)));
    all.push(("solve_result".to_owned(), members(&results)));
    all
}

fn add_struct(ty: &Type, all: &mut Vec<(String, Vec<String>)>) {
    ty.parts().iter().for_each(|part| add_struct(part, all));
    let fields = match ty {
        Type::List(item) => vec![member(item, "*items"), "size_t len".to_owned()],
        Type::Option(value) => vec!["bool some".to_owned(), member(value, "value")],
        Type::Tuple(parts) => {
            (0..).zip(parts).map(|(i, ty)| member(ty, &format!("_{i}"))).collect()
        }
        _ => return,
    };
    let entry = (format!("solve_{}", spelling(ty)), fields);
    if !all.contains(&entry) {
        all.push(entry);
    }
}

fn member(ty: &Type, name: &str) -> String {
    match ty {
        Type::F64 => format!("double {name}"),
        Type::I64 => format!("int64_t {name}"),
        Type::Bool => format!("bool {name}"),
        Type::String | Type::Json => format!("const char *{name}"),
        _ => format!("solve_{} {name}", spelling(ty)),
    }
}

/// Such as `list_tuple2_f64_i64`. Submissions use these names, so they are part of the ABI.
fn spelling(ty: &Type) -> String {
    let head = match ty {
        Type::List(_) => "list".to_owned(),
        Type::Option(_) => "option".to_owned(),
        Type::Tuple(parts) => format!("tuple{}", parts.len()),
        plain => plain.to_string(),
    };
    ty.parts().iter().fold(head, |name, part| format!("{name}_{}", spelling(part)))
}
