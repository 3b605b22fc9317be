//! Rust.

mod abi;
mod batch;
mod build;
mod call;
mod crates;
mod entry_point;
mod function;
mod outline;
mod own_names;
mod portable;
mod prelude;
mod refusal;
mod sharing;
mod spelling;
mod toolchain;
mod uses;

use std::collections::BTreeSet;
use std::path::Path;

use self::crates::AbsentCrates;
use super::dialect::Dialect;
use super::support::{
    BuildTools, Diagnostics, FoundProgram, HelperRules, HelperSearch, LanguageSupport, ProjectRoot,
    SolverSource, SourceFile, ToolchainSettings, manager_folder,
};
use super::uses::{LibraryUse, SolverFile};
use crate::build::{Built, Route, Toolchain};
use crate::code::{Code, GivenFile, Language};
use crate::error::MachineError;
use crate::value::Signature;
use crate::verdict::SolverError;

pub struct Rust;

impl LanguageSupport for Rust {
    fn program_names(&self) -> &'static [&'static str] {
        &["rustc"]
    }

    fn links_through(&self) -> Option<Language> {
        Some(Language::C)
    }

    fn toolchain_settings(&self, _suite: &Path) -> ToolchainSettings {
        ToolchainSettings {
            variables: &["RUSTUP_HOME", "RUSTUP_TOOLCHAIN"],
            files: vec![manager_folder("RUSTUP_HOME", ".rustup").join("settings.toml")],
        }
    }

    fn probe(&self, found: &FoundProgram) -> Result<Toolchain, String> {
        toolchain::probe(found.path, found.linker.ok_or("there is no C compiler to link through")?)
    }

    fn canary(&self) -> Option<&'static str> {
        Some(include_str!("templates/canary.rs"))
    }

    fn build(
        &self,
        tools: &BuildTools,
        solver: SolverSource,
        quickest: Route,
    ) -> Result<Built, SolverError> {
        let mut built = build::build(tools, solver, quickest)?;
        AbsentCrates::of(solver).explain(&mut built);
        Ok(built)
    }

    fn can_share_a_batch(&self, code: &Code) -> bool {
        sharing::can_share(code)
    }

    fn build_batch(
        &self,
        tools: &BuildTools,
        solvers: &[SolverSource],
        diagnostics: Diagnostics,
    ) -> Result<Vec<Built>, MachineError> {
        let mut all = batch::build(tools, solvers, diagnostics)?;
        for (&solver, built) in solvers.iter().zip(&mut all) {
            AbsentCrates::of(solver).explain(built);
        }
        Ok(all)
    }

    fn selftest_parts(&self, signature: &Signature, preludes: &[GivenFile]) -> serde_json::Value {
        portable::parts(signature, preludes)
    }

    fn declaration(&self, signature: &Signature) -> String {
        spelling::declaration(signature)
    }

    fn how_to_raise(&self, _class: &str) -> String {
        "panic or return Err".to_owned()
    }

    fn float_types(&self) -> Option<[&'static str; 2]> {
        Some(["f32", "f64"])
    }

    fn header(&self, signature: &Signature) -> String {
        abi::header(signature)
    }

    fn stub(&self, signature: &Signature) -> String {
        spelling::stub(signature)
    }

    fn example(&self) -> &'static str {
        include_str!("templates/example.rs")
    }

    fn tokens<'a>(&self, text: &'a str) -> Vec<&'a str> {
        outline::tokens(text)
    }

    fn definitions<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        outline::definitions(text)
    }

    fn defines(&self, text: &str, entry: &str) -> bool {
        outline::defines(text, entry)
    }

    fn ends_in_its_result(&self) -> bool {
        true
    }

    fn helper_rules(&self) -> HelperRules {
        HelperRules { search: HelperSearch::ByModuleName, knows_its_folder: false }
    }

    fn imports<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        outline::declared_modules(text)
    }

    fn project_root(&self, answer: SourceFile, all: &[SourceFile]) -> Option<ProjectRoot> {
        outline::crate_root(answer, all)
    }

    fn library_uses(&self, files: &[SolverFile], entry: &str) -> Vec<LibraryUse> {
        uses::find(self, files, entry)
    }

    fn built_in_types(&self) -> &'static [&'static str] {
        &[
            "slice", "Vec", "str", "String", "Iterator", "f32", "f64", "i32", "i64", "u32", "u64",
            "usize",
        ]
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            grammar: tree_sitter_rust::LANGUAGE.into(),
            truth: ["true", "false"],
            nothing: "",
            call: method_call,
            clamps: ["abs", "min", "max"],
            any_number: " as _",
        })
    }

    /// Its mutants are compiled in batches, which makes them the cheapest.
    fn mutation_cost(&self) -> u8 {
        0
    }
}

fn method_call(name: &str, value: &str, more: &str) -> String {
    format!("({value}).{name}({more})")
}
