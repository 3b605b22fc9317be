//! Giving a solver its case's preludes.
//!
//! Each prelude is a module, named for its file, that is declared after the solver's last line and
//! imported with a glob. So no line moves, and whatever the solver defines itself hides the prelude's
//! definition of that name.

use std::collections::BTreeMap;

use tree_sitter::{Node, Parser};

use super::crates::AbsentCrates;
use super::function::top_level_items;
use super::outline;
use crate::build::Workspace;
use crate::code::GivenFile;
use crate::error::MachineError;
use crate::language::support::SolverSource;

/// Names that a module cannot have, or that would hide the standard library.
const RESERVED_NAMES: [&str; 7] = ["std", "core", "self", "Self", "super", "crate", "_"];
const VISIBILITY: &str = "pub(crate) ";
/// The kinds of syntax node that are private unless they say otherwise.
#[rustfmt::skip]
const MAY_BE_PRIVATE: [&str; 12] = [
    "function_item", "struct_item", "enum_item", "union_item", "type_item", "const_item", "static_item",
    "trait_item", "mod_item", "use_declaration", "field_declaration", "function_signature_item",
];

/// A case's preludes, as one solver gets them.
pub struct Preludes {
    all: Vec<Prelude>,
    are_imported: bool,
}

struct Prelude {
    file: String,
    module: String,
    /// What to write to its file. It has none if the submitter handed in a changed copy.
    text: Option<String>,
    mention: Mention,
}

/// What a solver says of a prelude.
#[derive(Clone, Copy, PartialEq)]
enum Mention {
    Nothing,
    /// It has `mod given;`.
    Declared,
    /// It brings the definitions in by itself: by `include!`, by `#[path]` or as `mod given { ... }`.
    BroughtIn,
}

impl Preludes {
    pub fn of(solver: SolverSource) -> Preludes {
        let given = solver.preludes();
        let crates = AbsentCrates::of(solver);
        let mut all = Vec::new();
        for file in &given {
            let module = module_name(file);
            let mention = mention(solver.code.source(), file.name(), &module);
            let own_copy = solver.code.helpers.iter().find(|helper| helper.path == file.name());
            let text = if own_copy.is_some_and(|copy| copy.text.trim() != file.text.trim()) {
                None
            } else if mention == Mention::BroughtIn {
                Some(crates.without_imports(&file.text))
            } else {
                Some(made_visible(&crates.without_imports(&file.text)))
            };
            all.push(Prelude { file: file.name().to_owned(), module, text, mention });
        }
        import_each_other(&mut all);
        Preludes { all, are_imported: true }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Leaves it to the solver to import what it uses.
    pub fn import_nothing(&mut self) {
        self.are_imported = false;
    }

    /// The lines to add after the solver's last.
    pub fn declarations(&self) -> String {
        let mut lines = String::new();
        for Prelude { file, module, mention, .. } in &self.all {
            if *mention == Mention::Nothing {
                lines += &format!("\n#[path = {file:?}] mod r#{module};");
            }
            if *mention != Mention::BroughtIn && self.are_imported {
                lines += &format!("\nuse self::r#{module}::*;");
            }
        }
        lines
    }

    pub fn write(&self, workspace: &Workspace) -> Result<(), MachineError> {
        for prelude in &self.all {
            if let Some(text) = &prelude.text {
                workspace.write(&prelude.file, text)?;
            }
        }
        Ok(())
    }

    /// Adds the preludes to a batch's `files`, and says whether it could. It cannot if another case's
    /// prelude has taken one of their names.
    pub fn add_files_to(&self, files: &mut BTreeMap<String, String>) -> bool {
        for prelude in &self.all {
            let Some(text) = &prelude.text else { return false };
            if files.entry(prelude.file.clone()).or_insert_with(|| text.clone()) != text {
                return false;
            }
        }
        true
    }

    /// What the submitter should be told of the preludes.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for Prelude { file, text, .. } in &self.all {
            if text.is_none() {
                notes.push(format!("Your {file} differs from the case's, and yours was used."));
            }
        }
        notes
    }
}

pub fn module_name(file: &GivenFile) -> String {
    let stem = file.name().rsplit_once('.').unwrap_or_default().0;
    let name = stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if name.is_empty() || name.starts_with(char::is_numeric) || RESERVED_NAMES.contains(&&*name) {
        return format!("given_{name}");
    }
    name
}

fn mention(source: &str, file: &str, module: &str) -> Mention {
    let tokens = outline::tokens(source);
    for item in top_level_items(&tokens) {
        let head = item.split(|&token| token == "{").next().unwrap_or_default();
        let names_the_file =
            head.iter().any(|token| token.trim_matches('"').trim_start_matches("./") == file);
        if head.ends_with(&["mod", module, ";"]) {
            return Mention::Declared;
        }
        if head.ends_with(&["mod", module])
            || (names_the_file && (head.contains(&"include") || head.contains(&"mod")))
        {
            return Mention::BroughtIn;
        }
    }
    Mention::Nothing
}

/// Lets each prelude that is a module use the others.
fn import_each_other(all: &mut [Prelude]) {
    let mut modules = Vec::new();
    for prelude in all.iter() {
        if prelude.mention != Mention::BroughtIn {
            modules.push(prelude.module.clone());
        }
    }
    let some_are_in_the_solver = modules.len() < all.len();
    for prelude in all {
        if prelude.mention == Mention::BroughtIn {
            continue;
        }
        let Some(text) = &mut prelude.text else { continue };
        for other in modules.iter().filter(|&other| *other != prelude.module) {
            *text += &format!("\nuse super::r#{other}::*;");
        }
        if some_are_in_the_solver {
            *text += "\nuse super::*;";
        }
    }
}

/// A prelude's text with every item, field and macro visible to the solver. No line moves.
pub fn made_visible(text: &str) -> String {
    let mut parser = Parser::new();
    if parser.set_language(&tree_sitter_rust::LANGUAGE.into()).is_err() {
        return text.to_owned();
    }
    let Some(tree) = parser.parse(text, None) else { return text.to_owned() };
    let mut starts = Vec::new();
    find_private_members(tree.root_node(), &mut starts);
    let mut visible = text.to_owned();
    starts.sort_unstable();
    for start in starts.into_iter().rev() {
        visible.insert_str(start, VISIBILITY);
    }
    for name in private_macros(text) {
        visible += &format!("\n{VISIBILITY}use {name};");
    }
    visible
}

/// Adds the offset of each private item or field in `body`, and in the structs, modules and inherent
/// `impl` blocks there.
fn find_private_members(body: Node, starts: &mut Vec<usize>) {
    let mut cursor = body.walk();
    for member in body.named_children(&mut cursor) {
        let says_its_visibility =
            member.child(0).is_some_and(|first| first.kind() == "visibility_modifier");
        if MAY_BE_PRIVATE.contains(&member.kind()) && !says_its_visibility {
            starts.push(member.start_byte());
        }
        let may_have_private_members = match member.kind() {
            "struct_item" | "union_item" | "mod_item" | "foreign_mod_item" => true,
            "impl_item" => member.child_by_field_name("trait").is_none(),
            _ => false,
        };
        if may_have_private_members && let Some(inner) = member.child_by_field_name("body") {
            find_private_members(inner, starts);
        }
    }
    // The fields of a tuple struct are bare types.
    if body.kind() == "ordered_field_declaration_list" {
        for ty in body.children_by_field_name("type", &mut cursor) {
            if ty.prev_named_sibling().is_none_or(|before| before.kind() != "visibility_modifier") {
                starts.push(ty.start_byte());
            }
        }
    }
}

/// The macros at the top level that are neither exported nor named in a `use`.
fn private_macros(text: &str) -> Vec<String> {
    let tokens = outline::tokens(text);
    let mut names = Vec::new();
    for item in top_level_items(&tokens) {
        let head = item.split(|&token| token == "{" || token == "$").next().unwrap_or_default();
        if let Some(at) = head.windows(3).position(|three| three[..2] == ["macro_rules", "!"])
            && !head.iter().any(|token| matches!(*token, "macro_export" | "cfg"))
        {
            let name = head[at + 2];
            let is_imported = tokens.windows(3).any(|three| three == ["use", name, ";"]);
            if !is_imported && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_that_a_prelude_keeps_private_is_made_visible() {
        let marked = "@use a::B;\n#[derive(Clone)] @struct P { @x: u8, pub y: u8 }\n\
                      pub struct Q(@u8, pub u8);\n@enum E { V { x: u8 }, W(u8) }\n\
                      impl P { @const fn f() { fn inner() {} } }\nimpl T for P { fn g() {} }\n\
                      @trait T { fn g(); }\nmacro_rules! m { () => {} }";
        let wanted = format!("{marked}\n@use m;").replace('@', VISIBILITY);
        assert_eq!(made_visible(&marked.replace('@', "")), wanted);
    }
}
