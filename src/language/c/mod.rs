//! C and C++.

mod abi;
mod build;
mod includes;
mod outline;
mod toolchain;
mod variant;

use std::collections::BTreeSet;

pub use outline::looks_like_cpp;
pub use toolchain::plain_runtime;
use variant::Variant;

use super::dialect::{self, Dialect};
use super::support::{
    BuildTools, FoundProgram, HelperRules, HelperSearch, LanguageSupport, SolverSource, Symbols,
};
use crate::build::{Built, Route, Toolchain};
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
        build::build(tools, self.0, solver, quickest)
    }

    fn declaration(&self, signature: &Signature) -> String {
        abi::declaration(signature)
    }

    fn how_to_raise(&self, _class: &str) -> String {
        match self.0 {
            Variant::C => "return a status other than 0".to_owned(),
            Variant::Cpp => "throw".to_owned(),
        }
    }

    fn float_types(&self) -> Option<[&'static str; 2]> {
        Some(["float", "double"])
    }

    fn header(&self, signature: &Signature) -> String {
        abi::header(signature)
    }

    fn header_file(&self) -> Option<&'static str> {
        Some(abi::HEADER)
    }

    fn stub(&self, signature: &Signature) -> String {
        let declaration = abi::declaration(signature);
        let body = "{\n    // Fill in *out, and return 0.\n    return 1;\n}";
        format!("{} {body}\n", declaration.trim_end_matches(';'))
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

    fn import_keywords(&self) -> &'static [&'static str] {
        &["#include"]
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
