//! What can be told of C and C++ source without compiling it.

use std::collections::BTreeSet;

use super::abi::HEADER;
use super::variant::Variant;
use crate::language::lexer::{self, BlockComments};
use crate::language::support::Symbols;

/// Text that C++ often has and C does not.
const SIGNS_OF_CPP: [&str; 13] = [
    "class Solution",
    "struct Solution",
    "vector<",
    "<string>",
    "std::",
    "extern \"C\"",
    "namespace ",
    "template",
    "_cast<",
    "auto ",
    "constexpr",
    "<cmath>",
    "<cstd",
];

pub fn tokens(text: &str) -> Vec<&str> {
    lexer::tokens(text, BlockComments::Flat)
}

pub fn looks_like_cpp(text: &str) -> bool {
    SIGNS_OF_CPP.iter().any(|sign| text.contains(sign))
}

/// The names of the functions that have a body in the text.
pub fn functions(text: &str) -> BTreeSet<&str> {
    let tokens = tokens(text);
    let ahead = lexer::look_ahead(&tokens, |_| true);
    let mut functions = BTreeSet::new();
    for at in 0..tokens.len() {
        let [before, name, "(", ..] = tokens[at..] else { continue };
        let is_other_language = matches!(before, "fn" | "def");
        let is_keyword = matches!(name, "if" | "for" | "while" | "switch");
        // A body opens before any statement ends. A call inside a condition closes a bracket too many.
        let after = ahead[at + 3];
        let has_body = after.end == Some('{') && after.closed == 1;
        if has_body && !is_other_language && !is_keyword {
            functions.insert(name);
        }
    }
    functions
}

/// The path in each `#include "path"`, except the grader's own header.
pub fn included_files(text: &str) -> BTreeSet<&str> {
    let mut paths = BTreeSet::new();
    for pair in tokens(text).windows(2) {
        if pair[0] == "include" && pair[1].starts_with('"') {
            paths.insert(pair[1].trim_matches('"'));
        }
    }
    // The compiler finds that header without help, unless it is reached through a folder.
    paths.remove(HEADER);
    paths
}

pub fn symbols(text: &str) -> Symbols {
    let mut symbols = Symbols::default();
    symbols.functions.extend(functions(text).into_iter().map(str::to_owned));
    for pair in tokens(text).windows(2) {
        if matches!(pair[1], "=" | "[") {
            symbols.variables.insert(pair[0].to_owned());
        }
    }
    for after_extern in text.split("extern").skip(1) {
        let declaration = after_extern.split(';').next().unwrap_or_default();
        symbols.externs.extend(lexer::words(declaration).map(str::to_owned));
    }
    symbols
}

/// Whether code, given as its tokens, includes the grader's header.
pub fn includes_the_header(tokens: &[&str]) -> bool {
    tokens.windows(3).any(|three| match three {
        ["include", "<", "solve"] => true,
        [_, "include", path] => path.ends_with("solve.h\""),
        _ => false,
    })
}

/// Whether code, given as its tokens, names a struct of the grader's header and does not define it.
pub fn uses_the_headers_structs(tokens: &[&str]) -> bool {
    let kinds = ["solve_list_", "solve_option_", "solve_tuple"];
    let uses = tokens.iter().any(|token| {
        matches!(*token, "solve_args" | "solve_result")
            || kinds.iter().any(|kind| token.starts_with(kind))
    });
    let defines = tokens
        .windows(3)
        .any(|three| matches!(three, ["}", "solve_result", ";"] | ["struct", "solve_result", "{"]));
    uses && !defines
}

/// Whether code, given as its tokens, may use `bool`, `size_t` or `int64_t` without its header.
///
/// C23 needs none for `bool`, and which headers bring in the others depends on the system.
pub fn may_lack_basic_types(tokens: &[&str], variant: Variant) -> bool {
    let has_integers = tokens.contains(&"stdint") || tokens.contains(&"cstdint");
    let has_bool = variant == Variant::Cpp || tokens.contains(&"stdbool");
    let has_size = tokens.contains(&"include");
    tokens.iter().any(|&token| match token {
        "bool" | "true" | "false" => !has_bool,
        "int64_t" | "uint64_t" | "int32_t" | "uint32_t" => !has_integers,
        "size_t" => !has_size,
        _ => false,
    })
}

/// Whether code, given as its tokens, has a `solve` of two pointers or references.
///
/// If such code does not include the header, it may declare the ABI's structs for itself.
pub fn has_a_solve_of_two_pointers(tokens: &[&str]) -> bool {
    const MENTIONS_TRIED: usize = 8;
    let mentions = (1..tokens.len()).filter(|&at| tokens[at - 1..=at] == ["solve", "("]);
    for at in mentions.take(MENTIONS_TRIED) {
        let list = tokens[at..].split(|&token| token == ")").next().unwrap_or_default();
        let parameters: Vec<&[&str]> = list.split(|&token| token == ",").collect();
        if parameters.len() == 2 && parameters.iter().all(|parameter| is_pointer(parameter)) {
            return true;
        }
    }
    false
}

fn is_pointer(parameter: &[&str]) -> bool {
    parameter.contains(&"*") || parameter.contains(&"&")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_is_defined_only_where_it_has_a_body() {
        let text = "int a(int); int b(int x) { if (c(x)) { return d(x); } }";
        assert_eq!(functions(text), BTreeSet::from(["b"]));
    }

    #[test]
    fn a_signature_may_be_of_any_length() {
        let head = format!("int f({}int z)", "int a, ".repeat(100));
        assert!(functions(&format!("{head} {{ return 0; }}")).contains("f"));
        assert!(functions(&format!("{head}; int x = {{0}};")).is_empty());
    }

    #[test]
    fn only_the_submitters_own_includes_are_listed() {
        let text =
            "#include <math.h>\n#include \"solve.h\"\n#include \"../util.h\"\n// #include \"x.h\"";
        assert_eq!(included_files(text), BTreeSet::from(["../util.h"]));
    }
}
