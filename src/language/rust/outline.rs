//! What can be told of Rust source without compiling it.

use std::collections::BTreeSet;
use std::path::Path;

use crate::language::lexer::{self, BlockComments};
use crate::language::support::{ProjectRoot, SourceFile};

pub fn tokens(text: &str) -> Vec<&str> {
    lexer::tokens(text, BlockComments::Nested)
}

/// The names of the text's constants, types and aliases, and of the functions that have a body in it.
pub fn definitions(text: &str) -> BTreeSet<&str> {
    let tokens = tokens(text);
    let mut names = functions(&tokens);
    let mut is_in_a_use = false;
    for at in 0..tokens.len() {
        match tokens[at..] {
            ["use", ..] => is_in_a_use = true,
            [";", ..] => is_in_a_use = false,
            ["as", name, ";" | "," | "}", ..] if is_in_a_use && name != "_" => {
                names.insert(name);
            }
            ["const" | "struct" | "enum", name, ..] if name != "fn" => {
                names.insert(name);
            }
            ["static", name, ":", next, ..] if next != ":" => {
                names.insert(name);
            }
            ["export_name", "=", "\"solve\"", ..] => {
                names.insert("solve");
            }
            _ => {}
        }
    }
    names
}

/// The names of the functions that have a body, at any depth.
pub fn functions<'a>(tokens: &[&'a str]) -> BTreeSet<&'a str> {
    let ahead = lexer::look_ahead(tokens, ends_a_statement);
    let mut names = BTreeSet::new();
    for at in 0..tokens.len() {
        // A declaration ends in `;` where a definition opens its body.
        if let ["fn", name, "(" | "<", ..] = tokens[at..]
            && ahead[at + 3].end != Some(';')
        {
            names.insert(name);
        }
    }
    names
}

/// Whether the text has something for a case to call: its function, or the C entry point.
pub fn defines(text: &str, entry: &str) -> bool {
    if text.contains(entry) && definitions(text).contains(entry) {
        return true;
    }
    let may_export = text.contains("no_mangle") || text.contains("export_name");
    may_export && exports_the_entry_point(&tokens(text))
}

/// Whether the `;` that these tokens start with ends a statement. The one in `[f64; N]` does not.
fn ends_a_statement(tokens: &[&str]) -> bool {
    let next_mark = tokens[1..].iter().find(|token| matches!(**token, "[" | "]" | "{" | "}" | ";"));
    let is_before_a_number = tokens.get(1).is_some_and(|next| next.starts_with(char::is_numeric));
    next_mark != Some(&"]") && !is_before_a_number
}

/// The name in each `mod name;`, and the path in each `#[path]` and `include!`.
pub fn declared_modules(text: &str) -> BTreeSet<&str> {
    let tokens = tokens(text);
    let mut modules = BTreeSet::new();
    for at in 0..tokens.len() {
        let module = match tokens[at..] {
            ["mod", name, ";", ..] => name,
            ["path", "=", file, ..] | ["include", "!", "(", file, ..] => file.trim_matches('"'),
            _ => continue,
        };
        modules.insert(module);
    }
    modules
}

/// The `lib.rs` or `main.rs` to build, if the answer is a module that uses the rest of its crate.
pub fn crate_root(answer: SourceFile, all: &[SourceFile]) -> Option<ProjectRoot> {
    let uses_its_crate =
        tokens(answer.text).windows(2).any(|pair| matches!(pair, ["crate" | "super", ":"]));
    if !uses_its_crate || is_a_root(answer.path) {
        return None;
    }
    for (index, root) in all.iter().enumerate() {
        if is_a_root(root.path)
            && let Some(module) = module_path(answer.path, *root)
        {
            // A glob yields to a `use` of solve that the root may have already.
            return Some(ProjectRoot {
                index,
                text: format!("{}\nuse crate::{module}::*;\n", root.text),
            });
        }
    }
    None
}

fn is_a_root(path: &str) -> bool {
    matches!(path.rsplit('/').next(), Some("lib.rs" | "main.rs"))
}

/// The path, such as `physics::spring`, of the module in `file`, if `root` declares its first part.
fn module_path(file: &str, root: SourceFile) -> Option<String> {
    let root_folder = root.path.trim_end_matches(|c| c != '/');
    let path = file.strip_prefix(root_folder)?.strip_suffix(".rs")?.trim_end_matches("/mod");
    let first = path.split('/').next()?;
    let mut declared = declared_modules(root.text).into_iter();
    if declared.any(|module| Path::new(module).file_stem() == Some(first.as_ref())) {
        return Some(path.replace('/', "::"));
    }
    None
}

/// Whether code, given as its tokens, exports the C entry point rather than a Rust function.
pub fn exports_the_entry_point(tokens: &[&str]) -> bool {
    const DEFINITIONS_TRIED: usize = 8;
    if tokens.windows(3).any(|three| three == ["export_name", "=", "\"solve\""]) {
        return true;
    }
    let definitions = (1..tokens.len()).filter(|&at| tokens[at - 1..=at] == ["fn", "solve"]);
    for at in definitions.take(DEFINITIONS_TRIED) {
        let signature = tokens[at..].split(|&token| token == "{").next().unwrap_or_default();
        let has_a_pointer =
            signature.windows(2).any(|pair| matches!(pair, ["*" | "NonNull", _] | ["&", "mut"]));
        let has_a_rust_type = signature.iter().any(|token| matches!(*token, "Vec" | "String"));
        if has_a_pointer && !has_a_rust_type && item_so_far(&tokens[..at]).contains(&"no_mangle") {
            return true;
        }
    }
    false
}

/// The last of these tokens, back to the end of the previous item. They hold an item's attributes.
pub fn item_so_far<'a, 'b>(before: &'a [&'b str]) -> &'a [&'b str] {
    before.rsplit(|&token| token == "}" || token == ";").next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_may_be_of_any_length() {
        let head = format!("fn f({})", "a: [u8; 2], ".repeat(100));
        assert!(definitions(&format!("{head} {{}} use a;")).contains("f"));
        assert!(definitions(&format!("trait T {{ {head}; }}")).is_empty());
    }

    #[test]
    fn every_form_of_the_function_defines_it() {
        for text in [
            "fn area(sides: [f64; N + 1]) {}",
            "impl Solution { pub fn area(&self) {} }",
            "use mine as area;",
            "use inner::{mine as area, other};",
            "const area: fn() = mine;",
            "static area: fn() = mine;",
            "#[no_mangle] extern \"C\" fn solve(a: *const A, o: *mut O) -> i32 {}",
        ] {
            assert!(defines(text, "area"), "{text}");
        }
        for text in ["use lib::area;", "use a; fn f() { x as area; }", "fn solve() { area() }"] {
            assert!(!defines(text, "area"), "{text}");
        }
    }

    #[test]
    fn only_an_exported_solve_of_pointers_is_the_entry_point() {
        let exports = |text: &str| exports_the_entry_point(&tokens(text));
        assert!(exports("#[no_mangle] extern \"C\" fn solve(a: *const A, o: *mut O) -> i32 {}"));
        assert!(!exports("#[no_mangle] fn solve(x: f64) -> f64 { x * x }"));
        assert!(!exports("#[no_mangle] fn solve(xs: &mut Vec<f64>) -> f64 {}"));
        assert!(!exports("#[no_mangle] fn f() {} fn solve(x: &mut f64) {}"));
    }

    #[test]
    fn a_module_that_uses_its_crate_is_built_from_the_root() {
        let root = SourceFile { path: "src/lib.rs", text: "mod physics;" };
        let answer = SourceFile { path: "src/physics/spring.rs", text: "use crate::K;" };
        let found = crate_root(answer, &[answer, root]).unwrap();
        assert_eq!(
            (found.index, &*found.text),
            (1, "mod physics;\nuse crate::physics::spring::*;\n")
        );
        assert!(crate_root(SourceFile { text: "", ..answer }, &[root]).is_none());
    }
}
