//! Python. There is nothing to build: the worker compiles a solver once it is confined.
//!
//! `templates/worker/` is that worker, and its fork server.

mod body;
mod declaration;
mod lexer;
mod outline;
mod pieces;
mod scopes;
mod search_path;
mod toolchain;
mod uses;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::dialect::{self, Dialect};
use super::pieces::Piece;
use super::support::{BuildTools, FoundProgram, LanguageSupport, SolverSource, ToolchainSettings};
use super::uses::{LibraryUse, SolverFile};
use crate::build::{Artifact, Built, Route, Toolchain};
use crate::code::Language;
use crate::value::{Signature, ValueSource};
use crate::verdict::SolverError;

pub use lexer::string_open_after;
pub use toolchain::WORKER_MODULES;

pub struct Python;

impl LanguageSupport for Python {
    fn program_names(&self) -> &'static [&'static str] {
        &["python3", "python"]
    }

    fn toolchain_settings(&self, suite: &Path) -> ToolchainSettings {
        toolchain::settings(suite)
    }

    fn probe(&self, found: &FoundProgram) -> Result<Toolchain, String> {
        toolchain::probe(found.path, found.suite)
    }

    fn canary(&self) -> Option<&'static str> {
        Some(include_str!("templates/canary.py"))
    }

    fn supports(&self, _signature: &Signature) -> bool {
        true
    }

    fn value_source(&self) -> ValueSource {
        ValueSource::Python
    }

    fn build(
        &self,
        tools: &BuildTools,
        solver: SolverSource,
        _quickest: Route,
    ) -> Result<Built, SolverError> {
        let file = file_for_the_worker(solver);
        let declaration = self.declaration(solver.signature);
        let runtime = &tools.toolchain.runtime;
        let artifact =
            Artifact::new(Language::Python, file.as_bytes(), Route::Full, runtime, declaration)?;
        Ok(Built::Ready(Artifact { symbol: solver.signature.entry.clone(), ..artifact }))
    }

    fn declaration(&self, signature: &Signature) -> String {
        declaration::of(signature)
    }

    fn how_to_raise(&self, class: &str) -> String {
        format!("raise {class}")
    }

    fn returned_nothing(&self) -> Option<&'static str> {
        Some("returned None")
    }

    fn header(&self, signature: &Signature) -> String {
        format!("{}\n", declaration::of(signature))
    }

    fn stub(&self, signature: &Signature) -> String {
        format!("{}\n    raise NotImplementedError\n", declaration::of(signature))
    }

    fn example(&self) -> &'static str {
        include_str!("templates/example.py")
    }

    fn tokens<'a>(&self, text: &'a str) -> Vec<&'a str> {
        lexer::tokens(text)
    }

    fn definitions<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        text.lines().filter_map(outline::name_defined_by).collect()
    }

    fn defines(&self, text: &str, entry: &str) -> bool {
        !outline::forms_of(text, entry).is_empty()
    }

    fn may_be_an_answer(&self, text: &str, entry: &str) -> bool {
        outline::may_be_an_answer(text, entry)
    }

    fn essence(&self, text: &str) -> String {
        outline::essence(text)
    }

    fn is_incomplete(&self, text: &str, entry: &str) -> bool {
        outline::never_returns(text, entry)
    }

    fn pieces<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        pieces::pieces(text)
    }

    fn is_body(&self, text: &str) -> bool {
        body::is_body(text)
    }

    fn opening(&self, signature: &Signature) -> String {
        self.header(signature)
    }

    fn with_body(&self, opening: &str, body: &str) -> String {
        body::join(opening, body)
    }

    fn lacks_its_last_brace(&self, _text: &str) -> bool {
        false
    }

    fn imports<'a>(&self, text: &'a str) -> BTreeSet<&'a str> {
        outline::imported_words(text)
    }

    fn library_uses(&self, files: &[SolverFile], entry: &str) -> Vec<LibraryUse> {
        uses::find(files, entry)
    }

    fn built_in_types(&self) -> &'static [&'static str] {
        &["list", "tuple", "str", "bytes", "dict", "set", "int", "float"]
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(Dialect {
            grammar: tree_sitter_python::LANGUAGE.into(),
            truth: ["True", "False"],
            nothing: "pass",
            call: dialect::function_call,
            clamps: ["abs", "min", "max"],
            any_number: "",
        })
    }

    fn mutation_cost(&self) -> u8 {
        1
    }
}

/// What the worker loads: one line about the other files, and then the solver's source.
///
/// That line is empty if there are no others. Otherwise it is a JSON array of the helpers' texts by path,
/// the name of the solver's folder, and the name and the text of each prelude.
fn file_for_the_worker(solver: SolverSource) -> String {
    let code = solver.code;
    let preludes: Vec<[&str; 2]> =
        solver.preludes().iter().map(|prelude| [prelude.name(), &prelude.text]).collect();
    if code.helpers.is_empty() && preludes.is_empty() {
        return format!("\n{}", code.source());
    }
    let helpers: BTreeMap<&str, &str> =
        code.helpers.iter().map(|helper| (&*helper.path, &*helper.text)).collect();
    let folder = code.home.rsplit('/').nth(1).unwrap_or_default();
    format!("{}\n{}", serde_json::json!([helpers, folder, preludes]), code.source())
}
