//! C and C++.

pub mod abi;
mod build;
mod classes;
mod compiler;
mod crash_sites;
mod declarators;
mod form;
mod glue;
mod includes;
mod items;
mod messages;
mod natural;
mod optional;
mod outline;
mod own_names;
mod portable;
mod prelude;
mod toolchain;
mod uses;
mod variant;

use std::collections::{BTreeMap, BTreeSet};

use natural::Declaration;
pub use outline::looks_like_cpp;
pub use toolchain::plain_runtime;
use variant::Variant;

use super::dialect::{self, Dialect};
use super::support::{
    BuildTools, FoundProgram, HelperRules, HelperSearch, LanguageSupport, SolverSource, Symbols,
};
use super::uses::{LibraryUse, SolverFile};
use crate::build::{Artifact, Built, Route, Toolchain};
use crate::code::{Code, GivenFile};
use crate::error::MachineError;
use crate::value::Signature;
use crate::verdict::SolverError;

pub static C: CFamily = CFamily(Variant::C);
pub static CPP: CFamily = CFamily(Variant::Cpp);

/// C or C++. They share a compiler driver, an ABI and an outline.
pub struct CFamily(Variant);

impl LanguageSupport for CFamily {
    fn program_names(&self) -> &'static [&'static str] {
        match self.0 {
            Variant::C => &["gcc", "cc", "clang"],
            Variant::Cpp => &["g++", "c++", "clang++"],
        }
    }

    fn probe(&self, found: &FoundProgram) -> Result<Toolchain, String> {
        toolchain::probe(found.path, self.0)
    }

    fn caveat(&self, found: &Toolchain) -> Option<&'static str> {
        if toolchain::fills_variables(found) {
            return None;
        }
        Some("It cannot fill unset variables; gcc 12 can.")
    }

    fn canary(&self) -> Option<&'static str> {
        match self.0 {
            Variant::C => Some(include_str!("templates/canary.c")),
            Variant::Cpp => Some(include_str!("templates/canary.cpp")),
        }
    }

    fn build(
        &self,
        tools: &BuildTools,
        solver: SolverSource,
        quickest: Route,
    ) -> Result<Built, SolverError> {
        let mut built = build::build(tools, self.0, solver, quickest)?;
        optional::explain(solver, &mut built);
        Ok(built)
    }

    fn has_line_tables(&self) -> bool {
        true
    }

    fn lines_at(
        &self,
        tools: &BuildTools,
        code: &Code,
        artifact: &Artifact,
        addresses: &BTreeSet<u64>,
    ) -> Result<BTreeMap<u64, String>, MachineError> {
        crash_sites::lines_at(tools, code, artifact, addresses)
    }

    fn selftest_parts(&self, signature: &Signature, _preludes: &[GivenFile]) -> serde_json::Value {
        portable::parts(signature, self.0)
    }

    fn declaration(&self, signature: &Signature) -> String {
        natural::declaration(signature, self.0)
    }

    fn how_to_raise(&self, _class: &str) -> String {
        match self.0 {
            Variant::C => format!(
                "return a status other than 0, for which it must be written as `int32_t solve(const \
                 solve_args *args, solve_result *out)` with {}",
                abi::HEADER
            ),
            Variant::Cpp => "throw".to_owned(),
        }
    }

    fn float_types(&self) -> Option<[&'static str; 2]> {
        Some(["float", "double"])
    }

    fn header(&self, signature: &Signature) -> String {
        let mut comment = String::new();
        if let Some(natural) = Declaration::of(signature, self.0) {
            comment =
                "\n// A source file needs no header of the grader's if it defines this:\n//\n"
                    .into();
            for line in natural.text(";").lines() {
                comment += format!("//     {line}").trim_end();
                comment.push('\n');
            }
            comment +=
                "//\n// The rest is the C ABI, which a library exports and a source file may.\n\n";
        }
        abi::header(signature, true, &comment)
    }

    fn header_file(&self) -> Option<&'static str> {
        Some(abi::HEADER)
    }

    fn stub(&self, signature: &Signature) -> String {
        let Some(mut natural) = Declaration::of(signature, self.0) else {
            return abi::stub(signature);
        };
        // An exception would pass the fixtures that expect one, and so would many a plain result.
        natural.headers.insert("stdlib.h");
        natural.text(" {\n    // Return the result in place of this line.\n    abort();\n}\n")
    }

    fn inclusion_of(&self, prelude: &GivenFile) -> String {
        format!("#include \"{}\"\n", prelude.name())
    }

    fn example(&self) -> &'static str {
        include_str!("templates/example.c")
    }

    fn tokens<'a>(&self, text: &'a str) -> Vec<&'a str> {
        outline::tokens(text)
    }

    fn definitions<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        outline::functions(text)
    }

    fn defines(&self, text: &str, entry: &str) -> bool {
        if !text.contains(entry) && !text.contains("solve_args") {
            return false;
        }
        outline::functions(text).contains(entry) || form::has_a_stand_in(text, entry)
    }

    fn opening(&self, signature: &Signature) -> String {
        natural::opening(signature, self.0)
    }

    fn helper_rules(&self) -> HelperRules {
        HelperRules { search: HelperSearch::ByIncludeOrSymbol, knows_its_folder: true }
    }

    fn imports<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        outline::included_files(text)
    }

    fn symbols(&self, text: &str) -> Symbols {
        outline::symbols(text)
    }

    fn library_uses(&self, files: &[SolverFile], entry: &str) -> Vec<LibraryUse> {
        uses::find(self, self.0, files, entry)
    }

    fn built_in_types(&self) -> &'static [&'static str] {
        &["vector", "list", "string", "set", "map"]
    }

    fn dialect(&self) -> Option<Dialect> {
        let grammar = match self.0 {
            Variant::C => tree_sitter_c::LANGUAGE,
            Variant::Cpp => tree_sitter_cpp::LANGUAGE,
        };
        Some(Dialect {
            grammar: grammar.into(),
            truth: ["1", "0"],
            nothing: ";",
            call: dialect::function_call,
            clamps: ["__builtin_fabs", "__builtin_fmin", "__builtin_fmax"],
            any_number: "",
        })
    }

    fn mutation_cost(&self) -> u8 {
        match self.0 {
            Variant::C => 2,
            Variant::Cpp => 3,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_is_defined_in_each_form_and_not_by_another_language() {
        for (text, defines) in [
            ("class Solution { public: auto f(int n) const -> int { return n; } };", true),
            ("int mine(int n) { return n; }\n#define f mine", true),
            ("int32_t solve(const solve_args *a, solve_result *out) { return 0; }", true),
            ("int f(int n);\nint solve(int n) { return f(n); }", false),
            ("fn f(n: i64) -> i64 { n }", false),
            ("def f(n):\n    return {n}", false),
        ] {
            assert_eq!(CPP.defines(text, "f"), defines, "{text}");
        }
    }
}
