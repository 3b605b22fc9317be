//! Reading a task's declaration: its imports and helpers, and the head of the function to write.

use std::ops::Range;

use tree_sitter::Node;

use super::types;
use crate::code::Language;
use crate::import::benchmark::Task;
use crate::import::python::naming;
use crate::value::{Field, Returns, Signature, Type};
use crate::{language, text};

/// The code that a task's solutions continue. Every type is as it is written there.
pub struct Declaration {
    pub language: Language,
    /// All that comes before a solution.
    pub text: String,
    /// The imports and helpers, which are all that comes before the function.
    pub given: String,
    /// The name of the function. It is the last that the declaration opens, whatever the task's
    /// `entry_point` says, since that is the one whose body a solution is.
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub result: String,
    /// A Rust function's lifetimes, as in `<'a>`.
    pub generics: String,
}

pub struct Parameter {
    pub name: String,
    pub ty: String,
}

impl Declaration {
    pub fn of(task: &Task) -> Result<Declaration, String> {
        Declaration::read(task.language, &task.declaration, &task.canonical_solution)
            .ok_or("its declaration does not end in the head of a function".to_owned())
    }

    /// Reads the `text` that `body` continues.
    pub(super) fn read(language: Language, text: &str, body: &str) -> Option<Declaration> {
        let head = &text[..last_outer_block(language, text)?.start + 1];
        let closed = format!("{head}}}");
        let tree = language::parse(language, &closed)?;
        let root = tree.root_node();
        let function = root.named_children(&mut root.walk()).last()?;

        // Some declarations run on into the body, whose first lines the solutions then repeat.
        let whole = format!("{text}{body}");
        let is_closed = last_outer_block(language, &whole)?.end < usize::MAX;
        let mut declaration = Declaration {
            language,
            text: if is_closed { text.to_owned() } else { format!("{head}\n") },
            given: head[..function.start_byte()].to_owned(),
            name: String::new(),
            parameters: Vec::new(),
            result: String::new(),
            generics: String::new(),
        };
        if language == Language::Rust {
            declaration.read_rust_head(function, &closed)?;
        } else {
            declaration.read_cpp_head(function, &closed)?;
        }
        Some(declaration)
    }

    fn read_rust_head(&mut self, function: Node, source: &str) -> Option<()> {
        self.name = field(function, "name", source)?;
        self.result = field(function, "return_type", source).unwrap_or("()".to_owned());
        self.generics = field(function, "type_parameters", source).unwrap_or_default();
        for parameter in parameters_of(function)? {
            let name = field(parameter, "pattern", source)?;
            self.parameters.push(Parameter { name, ty: field(parameter, "type", source)? });
        }
        Some(())
    }

    fn read_cpp_head(&mut self, function: Node, source: &str) -> Option<()> {
        let declarator = function.child_by_field_name("declarator")?;
        self.name = field(declarator, "declarator", source)?;
        self.result = field(function, "type", source)?;
        for parameter in parameters_of(declarator)? {
            let declared = field(parameter, "declarator", source)?;
            let name = declared.trim_start_matches(['&', ' ']).to_owned();
            let mut ty = field(parameter, "type", source)?;
            if name.contains(['*', '[']) {
                ty += " *";
            }
            self.parameters.push(Parameter { name, ty });
        }
        Some(())
    }

    /// The signature of the task's case. An error names the type that no contract has.
    pub fn signature(&self) -> Result<Signature, String> {
        let wished = self.parameters.iter().map(|parameter| Some(parameter.name.clone()));
        let mut args = Vec::new();
        for (name, parameter) in
            naming::field_names(wished, "arg").into_iter().zip(&self.parameters)
        {
            args.push(Field { name, ty: self.contract_type("takes", &parameter.ty)? });
        }
        let returns = Returns::Single(self.contract_type("returns", &self.result)?);
        Ok(Signature { entry: self.name.clone(), ..Signature::new(args, returns) })
    }

    fn contract_type(&self, verb: &str, written: &str) -> Result<Type, String> {
        let tokens = language::of(self.language).tokens(written);
        types::read(&tokens).ok_or_else(|| {
            let ty = text::inert_line(written);
            format!("its function {verb} `{ty}`, which is none of the types that a contract has")
        })
    }
}

/// Where the last pair of braces is that is inside no other. If it is never closed, it ends at
/// `usize::MAX`.
fn last_outer_block(language: Language, text: &str) -> Option<Range<usize>> {
    let mut last = None;
    let mut start = 0;
    let mut depth = 0usize;
    for token in language::of(language).tokens(text) {
        let offset = token.as_ptr().addr() - text.as_ptr().addr();
        if token == "{" {
            if depth == 0 {
                start = offset;
                last = Some(start..usize::MAX);
            }
            depth += 1;
        } else if token == "}" && depth > 0 {
            depth -= 1;
            if depth == 0 {
                last = Some(start..offset + 1);
            }
        }
    }
    last
}

/// The text of a node's field.
pub fn field(node: Node, name: &str, source: &str) -> Option<String> {
    Some(source[node.child_by_field_name(name)?.byte_range()].to_owned())
}

/// The parameters of a function, without the comments among them.
pub fn parameters_of(function: Node) -> Option<Vec<Node>> {
    let list = function.child_by_field_name("parameters")?;
    Some(list.named_children(&mut list.walk()).filter(|node| !node.is_extra()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(declaration: &Declaration) -> String {
        let signature = declaration.signature().unwrap();
        let args: Vec<_> =
            signature.args.iter().map(|it| format!("{} {}", it.ty, it.name)).collect();
        format!("{}({}) {}", signature.entry, args.join(", "), signature.result_type())
    }

    #[test]
    fn the_function_is_the_last_that_is_opened() {
        let given = "use std::cmp;\nfn helper() -> char { '{' }\n";
        let text = format!("{given}pub fn f<'a>(mut n: u32, s: &'a str) -> Vec<&'a str> {{\n");
        let declaration = Declaration::read(Language::Rust, &text, "vec![] }").unwrap();
        assert_eq!(summary(&declaration), "f(i64 n, string s) list<string>");
        assert_eq!((&*declaration.given, &declaration.text), (given, &text));
    }

    #[test]
    fn a_declaration_that_runs_on_into_the_body_is_cut() {
        let head = "long long f(const vector<float> &xs, char c){";
        let text = format!("{head}\nfor (;;) {{\n");
        let declaration = Declaration::read(Language::Cpp, &text, "for (;;) {} }").unwrap();
        assert_eq!(summary(&declaration), "f(list<f64> xs, string c) i64");
        assert_eq!(declaration.text.trim(), head);
        assert_eq!(Declaration::read(Language::Cpp, &text, "} }").unwrap().text, text);
    }

    #[test]
    fn what_makes_no_signature_is_refused() {
        assert!(Declaration::read(Language::Rust, "struct S {", "}").is_none());
        assert!(Declaration::read(Language::Cpp, "int x;", "").is_none());
        let declaration = Declaration::read(Language::Cpp, "int f(int *xs){", "}").unwrap();
        assert!(declaration.signature().unwrap_err().contains("takes `int *`"));
    }
}
