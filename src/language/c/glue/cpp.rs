//! The glue for a natural function in C++. Templates do the converting, so this only names things.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;

use crate::language::c::form::Callee;
use crate::language::c::items::{self, Function, Items};
use crate::language::c::{abi, natural};
use crate::value::{Signature, Type};

#[derive(Template)]
#[template(path = "c/templates/glue.cpp", config = "src/language/askama.toml", escape = "none")]
struct Entry {
    /// The kinds of the arguments, with commas between them.
    args: String,
    names: Vec<String>,
    /// The kind of the result.
    result: String,
    /// Each length that a tuple has, with that many names.
    tuple_sizes: BTreeMap<usize, String>,
    /// The kind and the name of each struct of `solve.h` that the solver uses.
    abi_structs: BTreeSet<(String, String)>,
}

/// The part of the glue that converts the values. It defines `mutagrade_run`.
pub fn entry(signature: &Signature, files: &[Items]) -> String {
    let signature = signature.lowered();
    let result = signature.result_type();
    let args: Vec<String> = signature.args.iter().map(|arg| kind(&arg.ty)).collect();
    let mut entry = Entry {
        args: args.join(", "),
        names: signature.args.iter().map(|arg| arg.name.clone()).collect(),
        result: kind(&result),
        // The templates need one `with_fields` to be declared, even if no value is a tuple.
        tuple_sizes: BTreeMap::from([(1, "f0".to_owned())]),
        abi_structs: BTreeSet::new(),
    };
    if mentions(files, "solve_result") {
        entry.abi_structs.insert((kind(&result), "solve_result".to_owned()));
    }
    let mut types: Vec<&Type> = signature.args.iter().map(|arg| &arg.ty).collect();
    types.push(&result);
    while let Some(ty) = types.pop() {
        types.extend(ty.parts());
        if let Type::Tuple(parts) = ty {
            let fields: Vec<String> = (0..parts.len()).map(|at| format!("f{at}")).collect();
            entry.tuple_sizes.insert(parts.len(), fields.join(", "));
        }
        if !ty.parts().is_empty() && mentions(files, &abi::struct_name(ty)) {
            entry.abi_structs.insert((kind(ty), abi::struct_name(ty)));
        }
    }
    entry.to_string()
}

/// Whether the code uses a struct of the header's, and has no type of its own by that name.
fn mentions(files: &[Items], name: &str) -> bool {
    let mut all = files.iter().flat_map(|file| &file.items);
    all.clone().any(|item| item.tokens.contains(&name))
        && !all.any(|item| item.defined_names().contains(&name))
}

/// The template's name for a type.
fn kind(ty: &Type) -> String {
    let parts: Vec<String> = ty.parts().iter().map(kind).collect();
    let parts = parts.join(", ");
    match ty {
        Type::F64 => "Float".to_owned(),
        Type::I64 => "Integer".to_owned(),
        Type::Bool => "Bool".to_owned(),
        Type::String | Type::Json => "Text".to_owned(),
        Type::List(_) => format!("List<{parts}>"),
        Type::Option(_) => format!("Option<{parts}>"),
        Type::Tuple(_) => format!("Tuple<{parts}>"),
        Type::Set(_) | Type::Map(_) | Type::Python => kind(&ty.lowered()),
    }
}

/// Each way of calling a callee, from the likeliest on.
///
/// Each defines `mutagrade_call`, the object that it is called on, and the type of a pointer that has
/// its parameters. An overloaded function or a template has no one address, so the parameters of each
/// definition are offered too.
pub fn calls(signature: &Signature, callee: &Callee) -> Vec<String> {
    let scope: String = callee.scope.iter().map(|name| format!("::{name}")).collect();
    let path = format!("{scope}::{}", callee.name);
    let (receiver, called) = if callee.is_method() {
        (scope.as_str(), format!("mutagrade_object.{}", callee.name))
    } else {
        ("char", path.clone())
    };
    let call = format!(
        "using mutagrade_receiver = {receiver};
         template <class mutagrade_Object, class... mutagrade_Args>
         decltype(auto) mutagrade_call(mutagrade_Object &mutagrade_object, mutagrade_Args &&...mutagrade_args) {{
             return {called}(static_cast<mutagrade_Args &&>(mutagrade_args)...);
         }}"
    );

    let mut definitions: Vec<&Function> = callee.definitions.iter().collect();
    definitions.sort_by_key(|definition| distance(signature, definition));
    let mut pointers = Vec::new();
    for definition in &definitions {
        if is_template(definition) {
            pointers.push(template_pointer(signature, definition));
        } else {
            // A method's parameters may be of types that only its class can name.
            let count = definition.parameters.len();
            let as_long = definitions.iter().filter(|other| other.parameters.len() == count);
            let by_count = callee.is_method() && as_long.count() == 1;
            pointers.push(overload_pointer(&path, definition, by_count));
        }
    }
    let is_plain = matches!(definitions[..], [only] if !is_template(only));
    let by_address = format!("using mutagrade_pointer = decltype(&{path});");
    pointers.insert(if is_plain { 0 } else { pointers.len() }, by_address);
    pointers.iter().map(|pointer| format!("{pointer}\n{call}")).collect()
}

/// How ill a definition suits the case: by its number of parameters, and then by their types.
fn distance(signature: &Signature, definition: &Function) -> [usize; 3] {
    let mut of_another_kind = 0;
    let mut narrow = 0;
    for (arg, parameter) in signature.args.iter().zip(&definition.parameters) {
        let is_float = parameter.contains(&"double") || parameter.contains(&"float");
        of_another_kind += usize::from(is_float != arg.ty.contains(&Type::F64));
        narrow += usize::from(parameter.contains(&"float") || parameter.contains(&"int"));
    }
    [definition.parameters.len().abs_diff(signature.args.len()), of_another_kind, narrow]
}

/// Defines `mutagrade_pointer` as the overload that has this definition's parameters, or as many.
fn overload_pointer(path: &str, definition: &Function, by_count: bool) -> String {
    let mut parameters = Vec::new();
    let mut deduced = "class mutagrade_R".to_owned();
    for (at, parameter) in definition.parameters.iter().enumerate() {
        if by_count {
            parameters.push(format!("mutagrade_P{at}"));
            deduced += &format!(", class mutagrade_P{at}");
        } else {
            parameters.push(items::spell(parameter));
        }
    }
    let list = format!("({})", parameters.join(", "));
    format!(
        "template <{deduced}> auto mutagrade_pick(mutagrade_R (*){list}) -> void (*){list};
         template <{deduced}, class mutagrade_C>
         auto mutagrade_pick(mutagrade_R (mutagrade_C::*){list}) -> void (*){list};
         template <{deduced}, class mutagrade_C>
         auto mutagrade_pick(mutagrade_R (mutagrade_C::*){list} const) -> void (*){list};
         using mutagrade_pointer = decltype(mutagrade_pick(&{path}));"
    )
}

fn is_template(definition: &Function) -> bool {
    definition.prefix.contains(&"template")
        || definition.parameters.iter().any(|parameter| parameter.contains(&"auto"))
}

/// Defines `mutagrade_pointer` for a template. A parameter whose type is open gets the case's usual one.
fn template_pointer(signature: &Signature, definition: &Function) -> String {
    let mut open_types = vec!["auto"];
    for three in definition.prefix.windows(3) {
        if items::is_word(three[0]) && items::is_word(three[1]) && ",>=".contains(three[2]) {
            open_types.push(three[1]);
        }
    }
    let mut headers = BTreeSet::new();
    let mut parameters = Vec::new();
    let mut written = definition.parameters.iter();
    for arg in &signature.args {
        let Some(parameter) = written.next() else { break };
        let is_array = parameter.contains(&"*") || parameter.contains(&"[");
        let item = if let Type::List(item) = &arg.ty
            && is_array
        {
            Some(item)
        } else {
            None
        };
        parameters.push(match item {
            _ if !parameter.iter().any(|token| open_types.contains(token)) => {
                items::spell(parameter)
            }
            Some(item) => format!("{} *", natural::cpp_type(item, &mut headers)),
            None => format!("{} &", natural::cpp_type(&arg.ty, &mut headers)),
        });
        if item.is_some() {
            parameters.extend(written.next().map(|length| items::spell(length)));
        }
    }
    let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    format!("{includes}using mutagrade_pointer = void (*)({});", parameters.join(", "))
}
