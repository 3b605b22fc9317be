//! What can be told of Rust source without compiling it.

use std::collections::BTreeSet;
use std::path::Path;

use crate::language::lexer::{self, BlockComments};
use crate::language::support::{ProjectRoot, SourceFile};

pub fn tokens(text: &str) -> Vec<&str> {
    lexer::tokens(text, BlockComments::Nested)
}

/// The names of the text's constants and types, and of the functions that have a body in it.
pub fn definitions(text: &str) -> BTreeSet<&str> {
    let tokens = tokens(text);
    let ahead = lexer::look_ahead(&tokens, ends_a_statement);
    let mut names = BTreeSet::new();
    for at in 0..tokens.len() {
        let name = match tokens[at..] {
            // A declaration ends in `;` where a definition opens its body.
            ["fn", name, "(" | "<", ..] if ahead[at + 3].end != Some(';') => name,
            ["const" | "struct" | "enum", name, ..] if name != "fn" => name,
            ["export_name", "=", "\"solve\"", ..] => "solve",
            _ => continue,
        };
        names.insert(name);
    }
    names
}

/// Whether the `;` that these tokens start with ends a statement. The one in `[f64; 3]` does not.
fn ends_a_statement(tokens: &[&str]) -> bool {
    !matches!(tokens, [_, length, ..] if length.starts_with(char::is_numeric))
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

/// Whether code, given as its tokens, exports the C entry point rather than defining a plain `solve`.
pub fn exports_the_entry_point(tokens: &[&str]) -> bool {
    const DEFINITIONS_TRIED: usize = 8;
    if tokens.windows(3).any(|three| three == ["export_name", "=", "\"solve\""]) {
        return true;
    }
    let definitions = (1..tokens.len()).filter(|&at| tokens[at - 1..=at] == ["fn", "solve"]);
    for at in definitions.take(DEFINITIONS_TRIED) {
        let signature = tokens[at..].split(|&token| token == "{").next().unwrap_or_default();
        // No plain signature has a pointer or a mutable reference in it.
        let has_a_pointer =
            signature.windows(2).any(|pair| matches!(pair, ["*" | "NonNull", _] | ["&", "mut"]));
        if has_a_pointer && item_so_far(&tokens[..at]).contains(&"no_mangle") {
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
    fn only_an_exported_solve_of_pointers_is_the_entry_point() {
        let exports = |text: &str| exports_the_entry_point(&tokens(text));
        assert!(exports("#[no_mangle] extern \"C\" fn solve(a: *const A, o: *mut O) -> i32 {}"));
        assert!(!exports("#[no_mangle] fn solve(x: f64) -> f64 { x * x }"));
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
