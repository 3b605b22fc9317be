//! The trait that each language implements.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::dialect::Dialect;
use super::pieces::{Piece, braces};
use super::uses::{LibraryUse, SolverFile};
use crate::build::{Artifact, Built, Precompiled, Route, Toolchain, Workspace};
use crate::code::{Code, GivenFile, Language};
use crate::error::MachineError;
use crate::limits::Limits;
use crate::sandbox::Sandbox;
use crate::value::{Signature, Type, ValueSource};
use crate::verdict::SolverError;

/// All that the grader does with one language. A method with a default is one that a language may lack.
pub trait LanguageSupport: Sync {
    // The toolchain.

    /// The usual names of its compiler or interpreter, in the order in which they are looked for.
    fn program_names(&self) -> &'static [&'static str];

    /// The language whose compiler it links through.
    fn links_through(&self) -> Option<Language> {
        None
    }

    /// The variables and files that decide which toolchain a shim stands for, or what it can import.
    fn toolchain_settings(&self, _suite: &Path) -> ToolchainSettings {
        ToolchainSettings::default()
    }

    /// Asks the program about itself. An error says why it will not do.
    fn probe(&self, found: &FoundProgram) -> Result<Toolchain, String>;

    /// What `doctor` should say of a toolchain that works, but not as well as it could.
    fn caveat(&self, _toolchain: &Toolchain) -> Option<&'static str> {
        None
    }

    /// A correct `solve(x) = sin(x)`. If it fails, the toolchain is at fault and no submitter is.
    fn canary(&self) -> Option<&'static str>;

    // Building.

    /// Whether it has every type of a signature.
    fn supports(&self, signature: &Signature) -> bool {
        !signature.uses(&Type::Python)
    }

    /// The form in which its worker gives a result.
    fn value_source(&self) -> ValueSource {
        ValueSource::CAbi
    }

    /// Builds one solver, by the quickest route from `quickest` on that suits it.
    fn build(
        &self,
        tools: &BuildTools,
        solver: SolverSource,
        quickest: Route,
    ) -> Result<Built, SolverError>;

    /// Whether a traced build keeps the tables from which [`LanguageSupport::lines_at`] reads.
    fn has_line_tables(&self) -> bool {
        false
    }

    /// The submitter's own line, in words, for each of these addresses in a traced build that has one.
    fn lines_at(
        &self,
        _tools: &BuildTools,
        _code: &Code,
        _artifact: &Artifact,
        _addresses: &BTreeSet<u64>,
    ) -> Result<BTreeMap<u64, String>, MachineError> {
        Ok(BTreeMap::new())
    }

    /// Whether the code would mean the same in a batch, and could not affect its neighbours there.
    fn can_share_a_batch(&self, _code: &Code) -> bool {
        false
    }

    /// Builds several solvers in one run of the compiler, and gives what became of each.
    ///
    /// They must be one submitter's, and each must be able to share a batch.
    fn build_batch(
        &self,
        _tools: &BuildTools,
        solvers: &[SolverSource],
        _diagnostics: Diagnostics,
    ) -> Result<Vec<Built>, MachineError> {
        Ok(solvers.iter().map(|_| Built::TryNextRoute).collect())
    }

    /// The flags and the generated code with which the kit's `selftest.py` builds a solver, as an
    /// object. It may have `preludes` in a form of the language's own.
    fn selftest_parts(&self, _signature: &Signature, _preludes: &[GivenFile]) -> serde_json::Value {
        serde_json::json!({})
    }

    // What is written for people.

    /// How the function is declared.
    fn declaration(&self, signature: &Signature) -> String;

    /// What a solver must do where a fixture expects an error of Python's `class`, after "must".
    fn how_to_raise(&self, _class: &str) -> String {
        "return a status other than 0".to_owned()
    }

    /// What follows the function's name to say that it returned nothing, if it can do so by mistake.
    fn returned_nothing(&self) -> Option<&'static str> {
        None
    }

    /// The names of its 32-bit float and of its 64-bit one, if it has both.
    fn float_types(&self) -> Option<[&'static str; 2]> {
        None
    }

    /// What `mutagrade header` prints.
    fn header(&self, signature: &Signature) -> String;

    /// The name of the file that holds [`header`](Self::header), if a solver needs one beside it.
    fn header_file(&self) -> Option<&'static str> {
        None
    }

    /// A function with the right signature, which builds and passes nothing.
    fn stub(&self, signature: &Signature) -> String;

    /// What a solver starts with to make sure that it gets a prelude, if it could do without.
    fn inclusion_of(&self, _prelude: &GivenFile) -> String {
        String::new()
    }

    /// The known-good file of the case that `mutagrade new` starts from.
    fn example(&self) -> &'static str;

    // The outline of source text: what can be told of it without compiling it.

    /// The words, literals and punctuation marks of the text, without its comments.
    fn tokens<'a>(&self, _text: &'a str) -> Vec<&'a str> {
        Vec::new()
    }

    /// The names that the text defines at its top level.
    fn definitions<'a>(&self, _text: &'a str) -> BTreeSet<&'a str> {
        BTreeSet::new()
    }

    /// Whether the text defines the function that a case calls, whose name is `entry`.
    fn defines(&self, text: &str, entry: &str) -> bool {
        text.contains(entry) && self.definitions(text).contains(entry)
    }

    /// Whether a file with this text could be someone's answer, rather than a helper or a test.
    fn may_be_an_answer(&self, text: &str, entry: &str) -> bool {
        self.defines(text, entry)
    }

    /// The code without its comments and layout, for telling whether one text quotes another.
    fn essence(&self, text: &str) -> String {
        self.tokens(text).into_iter().filter(|&token| token != "pub").collect()
    }

    /// Whether the text is an outline, or stops before the end of its code.
    fn is_incomplete(&self, text: &str, _entry: &str) -> bool {
        super::lexer::has_an_ellipsis_line(text)
            || super::lexer::open_braces(&self.tokens(text)) != 0
    }

    /// The imports, definitions and statements at the text's top level.
    fn pieces<'a>(&self, text: &'a str) -> Vec<Piece<'a>> {
        braces::pieces(text, &self.tokens(text))
    }

    // A bare body: the inside of a function, as a model gives it when it continues a prompt.

    /// Whether the text gives a result outside any function of its own.
    fn is_body(&self, text: &str) -> bool {
        braces::is_body(&self.pieces(text))
    }

    /// Whether a function's last expression is its result, so that a body needs no `return`.
    fn ends_in_its_result(&self) -> bool {
        false
    }

    /// A source file, up to where the body of the function with this signature begins.
    fn opening(&self, signature: &Signature) -> String {
        format!("{} {{\n", self.declaration(signature))
    }

    /// The source in which `body` follows `opening`.
    fn with_body(&self, opening: &str, body: &str) -> String {
        format!("{}\n{body}", opening.trim_end())
    }

    /// Whether a `}` is all that the text lacks. Harnesses stop a model at that brace.
    fn lacks_its_last_brace(&self, text: &str) -> bool {
        braces::lacks_its_last_brace(&self.tokens(text))
    }

    // A solver's helper files.

    fn helper_rules(&self) -> HelperRules {
        HelperRules { search: HelperSearch::ByModuleName, knows_its_folder: true }
    }

    /// The module names or file paths by which the text refers to other files.
    fn imports<'a>(&self, _text: &'a str) -> BTreeSet<&'a str> {
        BTreeSet::new()
    }

    /// The names by which the text is linked with other files.
    fn symbols(&self, _text: &str) -> Symbols {
        Symbols::default()
    }

    /// The file that must be built in place of `answer`, if the answer is only a module of it.
    fn project_root(&self, _answer: SourceFile, _all: &[SourceFile]) -> Option<ProjectRoot> {
        None
    }

    // The contract's `forbid`.

    /// Each use of a name that the files do not define, in code that the function `entry` can reach.
    fn library_uses(&self, _files: &[SolverFile], _entry: &str) -> Vec<LibraryUse> {
        Vec::new()
    }

    /// The names of its own types that have methods, such as the `list` of `list.sort`.
    fn built_in_types(&self) -> &'static [&'static str] {
        &[]
    }

    // Mutation.

    fn dialect(&self) -> Option<Dialect>;

    /// How costly its mutants are to build and run. The reference with the lowest cost is mutated.
    fn mutation_cost(&self) -> u8;
}

/// What decides which toolchain is behind a program's name.
#[derive(Default)]
pub struct ToolchainSettings {
    /// The names of environment variables.
    pub variables: &'static [&'static str],
    pub files: Vec<PathBuf>,
}

/// A version manager's folder: the one that `variable` names, or else `usual` in the user's home.
pub fn manager_folder(variable: &str, usual: &str) -> PathBuf {
    match std::env::var_os(variable) {
        Some(folder) => folder.into(),
        None => Path::new(&std::env::var_os("HOME").unwrap_or_default()).join(usual),
    }
}

/// A compiler or an interpreter that has been found, and has yet to be asked about itself.
pub struct FoundProgram<'a> {
    /// It is empty for a language that needs no program.
    pub path: &'a Path,
    /// The suite's folder.
    pub suite: &'a Path,
    /// The toolchain of the language that it links through.
    pub linker: Option<&'a Toolchain>,
}

/// A solver to build, and the signature that it must have.
#[derive(Clone, Copy)]
pub struct SolverSource<'a> {
    pub code: &'a Code,
    pub signature: &'a Signature,
    /// The case's preludes, in every language.
    pub all_preludes: &'a [GivenFile],
}

impl<'a> SolverSource<'a> {
    /// The files whose definitions the solver may use without writing them.
    pub fn preludes(&self) -> Vec<&'a GivenFile> {
        self.code.language.preludes(self.all_preludes)
    }
}

/// What a language builds with.
pub struct BuildTools<'a> {
    pub sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    pub precompiled: &'a Precompiled,
    /// Whether the run's last batch had errors of syntax or of names. It only chooses a route.
    pub expects_early_errors: &'a AtomicBool,
    pub limits: Limits,
    /// Whether the build is for a traced worker, and so is to keep what shows where a crash was.
    pub is_traced: bool,
}

impl<'a> BuildTools<'a> {
    /// A new, empty workspace.
    pub fn workspace(&self) -> Result<Workspace<'a>, MachineError> {
        Workspace::new(self.sandbox, self.toolchain, self.limits)
    }
}

/// Whether anyone will read the compiler's errors for the members of a batch.
#[derive(Clone, Copy, PartialEq)]
pub enum Diagnostics {
    /// Each must be what the compiler would say of that solver alone.
    Exact,
    /// It matters only that a solver does not build, as for a mutant.
    Unread,
}

/// How a language's solvers come by their helper files.
pub struct HelperRules {
    pub search: HelperSearch,
    /// Whether the name of the solver's own folder can matter to how it is built.
    pub knows_its_folder: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum HelperSearch {
    /// A helper is a module, in or below the solver's folder, that the code names.
    ByModuleName,
    /// A helper is a file that the code includes, or a source that defines something that it calls.
    ByIncludeOrSymbol,
}

/// The names by which one source file is linked with another.
#[derive(Default)]
pub struct Symbols {
    /// The functions that it defines.
    pub functions: BTreeSet<String>,
    /// Whatever it assigns to or indexes, which takes in every variable that it defines.
    pub variables: BTreeSet<String>,
    /// The words of its `extern` declarations.
    pub externs: BTreeSet<String>,
}

/// One of a submitter's files.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    /// It has `/` between its parts.
    pub path: &'a str,
    pub text: &'a str,
}

/// The main file of a project that holds an answer.
pub struct ProjectRoot {
    /// Its place among the submitter's files.
    pub index: usize,
    /// Its text, with whatever is needed to bring `solve` to its top level.
    pub text: String,
}
