//! A contract's types in C's layout, and the generated code that moves values to and from that layout.

use std::collections::BTreeSet;

use askama::Template;

use super::spelling::{self, comma_separated, owned_type, tuple};
use crate::value::{Field, Returns, Signature, Type};

/// The name of the generated entry point. It is not `solve`, which a submission may export itself.
pub const SYMBOL: &str = "mutagrade_solve";

#[derive(Template)]
#[template(path = "rust/templates/solve.rs", config = "src/language/askama.toml", escape = "none")]
struct RustHeader {
    declaration: String,
    structs: String,
    hash: String,
}

#[derive(Template)]
#[template(path = "rust/templates/glue.rs", config = "src/language/askama.toml", escape = "none")]
struct Glue {
    structs: String,
    helpers: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RustStruct {
    /// Its name, with any type parameters.
    name: String,
    /// Each field's declaration, such as `x: f64`.
    fields: Vec<String>,
}

/// The declarations for code that exports the C entry point itself.
pub fn header(signature: &Signature) -> String {
    let hash = format!("0x{:016x}", signature.hash());
    RustHeader { declaration: spelling::declaration(signature), structs: structs(signature), hash }
        .to_string()
}

/// The structs and functions that an entry point needs in scope.
pub fn glue(signature: &Signature) -> String {
    let helpers = match &signature.returns {
        Returns::Named(fields) if fields.len() == 1 => {
            trait_for_a_lone_result(&fields[0].ty.lowered())
        }
        Returns::Named(_) | Returns::Single(_) => String::new(),
    };
    Glue { structs: structs(signature), helpers }.to_string()
}

/// The fields of a `solve_result` that is made from the variable `result`.
pub fn result_fields(returns: &Returns) -> String {
    match returns {
        Returns::Single(ty) => format!("value: {}", to_c(ty, "result")),
        Returns::Named(fields) => comma_separated(fields.iter().enumerate().map(|(i, field)| {
            format!("{}: {}", field.name, to_c(&field.ty, &format!("result.{i}")))
        })),
    }
}

/// The trait `One`, by which a lone named result may be returned as `x` as well as `(x,)`.
fn trait_for_a_lone_result(ty: &Type) -> String {
    let mut code = "pub trait One<T> { fn in_a_tuple(self) -> (T,); }\n".to_owned();
    for form in BTreeSet::from([owned_type(ty, "String"), owned_type(ty, "&'a str")]) {
        code += &format!(
            "impl<'a> One<{form}> for {form} {{ fn in_a_tuple(self) -> ({form},) {{ (self,) }} }}\n\
             impl<'a> One<{form}> for ({form},) {{ fn in_a_tuple(self) -> ({form},) {{ self }} }}\n"
        );
    }
    code
}

/// The Rust type that has the C layout of `ty`.
fn c_type(ty: &Type) -> String {
    let parameters = comma_separated(ty.parts().iter().map(c_type));
    match ty {
        Type::String | Type::Json => "*const std::ffi::c_char".to_owned(),
        Type::List(_) => format!("solve_list<{parameters}>"),
        Type::Option(_) => format!("solve_option<{parameters}>"),
        Type::Tuple(parts) => format!("solve_tuple{}<{parameters}>", parts.len()),
        Type::Set(_) | Type::Map(_) | Type::Python => c_type(&ty.lowered()),
        Type::F64 | Type::I64 | Type::Bool => ty.to_string(),
    }
}

/// The definition of every struct of a signature, each followed by a blank line.
fn structs(signature: &Signature) -> String {
    let results = signature.results();
    let mut generic = BTreeSet::new();
    for field in signature.args.iter().chain(results.iter()) {
        add_generic_structs(&field.ty, &mut generic);
    }
    let own = [struct_of("solve_args", &signature.args), struct_of("solve_result", &results)];
    let mut code = String::new();
    for RustStruct { name, fields } in generic.into_iter().chain(own) {
        code += "#[repr(C)]\n#[allow(non_camel_case_types, non_snake_case)]\n";
        code += &format!("pub struct {name} {{\n");
        for field in fields {
            code += &format!("    pub {field},\n");
        }
        code += "}\n\n";
    }
    code
}

fn struct_of(name: &str, fields: &[Field]) -> RustStruct {
    let fields = fields.iter().map(|field| format!("{}: {}", field.name, c_type(&field.ty)));
    RustStruct { name: name.to_owned(), fields: fields.collect() }
}

/// Adds the generic struct that a type needs, and those that the types inside it need.
fn add_generic_structs(ty: &Type, all: &mut BTreeSet<RustStruct>) {
    for part in ty.parts() {
        add_generic_structs(part, all);
    }
    let needed = match ty {
        Type::List(_) => RustStruct {
            name: "solve_list<T>".into(),
            fields: vec!["items: *mut T".into(), "len: usize".into()],
        },
        Type::Option(_) => RustStruct {
            name: "solve_option<T>".into(),
            fields: vec!["some: bool".into(), "value: T".into()],
        },
        Type::Tuple(parts) => {
            let parameters = comma_separated((0..parts.len()).map(|i| format!("T{i}")));
            RustStruct {
                name: format!("solve_tuple{}<{parameters}>", parts.len()),
                fields: (0..parts.len()).map(|i| format!("_{i}: T{i}")).collect(),
            }
        }
        Type::Set(_) | Type::Map(_) | Type::Python => {
            return add_generic_structs(&ty.lowered(), all);
        }
        Type::F64 | Type::I64 | Type::Bool | Type::String | Type::Json => return,
    };
    all.insert(needed);
}

/// An expression that makes the owned form of the C value at `place`.
pub fn from_c(ty: &Type, place: &str) -> String {
    match ty {
        Type::String | Type::Json | Type::Python => format!("text({place})"),
        Type::List(item) => format!(
            "{{ let list = &{place}; let mut all = Vec::with_capacity(list.len); \
             for i in 0..list.len {{ let item = &*list.items.add(i); all.push({}); }} all }}",
            from_c(item, "(*item)")
        ),
        Type::Option(value) => {
            let value = from_c(value, &format!("{place}.value"));
            format!("if {place}.some {{ Some({value}) }} else {{ None }}")
        }
        Type::Tuple(parts) => {
            tuple(parts.iter().enumerate().map(|(i, part)| from_c(part, &format!("{place}._{i}"))))
        }
        Type::Set(_) => format!("ItemsOfASet({})", from_c(&as_a_list(ty), place)),
        Type::Map(_) => format!("EntriesOfAMap({})", from_c(&as_a_list(ty), place)),
        Type::F64 | Type::I64 | Type::Bool => place.to_owned(),
    }
}

/// An expression that makes the C form of the owned value at `place`.
fn to_c(ty: &Type, place: &str) -> String {
    match ty {
        Type::String | Type::Json | Type::Python => format!("c_text(&{place})"),
        Type::List(item) => format!(
            "{{ let mut all = Vec::with_capacity({place}.len()); for item in {place} {{ all.push({}); }} \
             solve_list {{ len: all.len(), items: hold(all) }} }}",
            to_c(item, "item")
        ),
        Type::Option(value) => format!(
            "match {place} {{ Some(value) => solve_option {{ some: true, value: {} }}, \
             None => std::mem::zeroed() }}",
            to_c(value, "value")
        ),
        Type::Tuple(parts) => {
            let mut fields = Vec::new();
            for (i, part) in parts.iter().enumerate() {
                fields.push(format!("_{i}: {}", to_c(part, &format!("{place}.{i}"))));
            }
            format!("solve_tuple{} {{ {} }}", parts.len(), fields.join(", "))
        }
        Type::Set(_) | Type::Map(_) => to_c(&as_a_list(ty), &format!("{place}.0")),
        Type::F64 | Type::I64 | Type::Bool => place.to_owned(),
    }
}

/// The list that holds a set's items or a map's entries. Any sets and maps inside those are kept.
fn as_a_list(collection: &Type) -> Type {
    match collection.parts() {
        [item] => Type::List(Box::new(item.clone())),
        pair => Type::List(Box::new(Type::Tuple(pair.to_vec()))),
    }
}
