//! Making code loadable: a file for each language, and the ABI code that is generated for it.

mod c;
mod c_abi;
mod c_includes;
mod c_toolchain;
mod prebuilt;
mod precompiled;
mod python;
mod python_path;
mod rust;
mod rust_abi;
mod rust_batch;
mod rust_sharing;
mod tokens;
mod toolchain;
mod workshop;

use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;

pub use c_abi::header as c_header;
pub use c_toolchain::fills_variables;
pub use precompiled::Precompiled;
pub use rust_abi::header as rust_header;
use rust_batch::Member;
pub use rust_sharing::can_share;
pub use tokens::tokens;
pub use toolchain::{Toolchain, Toolchains};
use workshop::Workshop;
pub use workshop::{blames_the_machine, excerpt};

use crate::code::{Code, Language};
use crate::error::{Doing, MachineError};
use crate::limits::Limits;
use crate::sandbox::{self, Sandbox};
use crate::value::Signature;
use crate::verdict::{Failure, Verdict};

/// Code that a worker can load.
pub struct Artifact {
    pub file: Arc<OwnedFd>,
    pub route: Route,
    /// The name that its source had in a batch, and the name that messages should give it.
    pub renamed: Option<(String, String)>,
    pub symbol: String,
    pub runtime: Runtime,
    /// The signature to show if `solve` turns out to be missing.
    pub wanted: String,
    /// The compiler's warnings that the submitter is to see.
    pub warnings: Vec<String>,
}

/// How code is built. Unoptimised code needs more time, stack and memory to run, so its failure for
/// want of those says nothing of the code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    /// Safe Rust, unoptimised, in one library with others.
    Batch,
    /// Safe Rust, unoptimised, and linked against nothing.
    Shortcut,
    /// C or C++, compiled as in full, and linked against nothing.
    BareLink,
    Full,
}

/// What a worker needs in order to load an artifact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Runtime {
    /// Folders of libraries, beyond the system's.
    pub readable: Vec<PathBuf>,
    /// Folders that may be listed, though what is in them may not be read.
    pub listable: Vec<PathBuf>,
    /// What the fork server loads, so that no worker has to.
    pub preload: Vec<PathBuf>,
    /// None for a shared library.
    pub interpreter: Option<Interpreter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Interpreter {
    pub program: PathBuf,
    pub prefix: PathBuf,
    /// Its `sys.path`.
    pub path: Vec<PathBuf>,
    /// Where its own shared library is, if the loader has to be told.
    pub library_path: Option<PathBuf>,
}

/// Why there is no artifact.
pub enum BuildError {
    Code(Failure),
    Machine(MachineError),
    /// Only the full route can say.
    NoShortcut,
}

impl From<MachineError> for BuildError {
    fn from(cause: MachineError) -> BuildError {
        BuildError::Machine(cause)
    }
}

/// What a language's file makes: the bytes to load, and the function to call in them.
struct Built {
    bytes: Vec<u8>,
    symbol: &'static str,
    route: Route,
    warnings: Vec<String>,
}

impl Built {
    fn in_full(bytes: Vec<u8>) -> Built {
        Built { bytes, symbol: "solve", route: Route::Full, warnings: Vec::new() }
    }
}

/// Builds one solver, by the shortcut if `route` allows that and its language has one.
pub fn build(
    (sandbox, precompiled): (&Sandbox, &Precompiled),
    toolchain: &Toolchain,
    (code, signature): (&Code, &Signature),
    limits: Limits,
    route: Route,
) -> Result<Artifact, BuildError> {
    let workshop = || Workshop::new(sandbox, toolchain, limits);
    let built = match code.language {
        Language::Rust => rust::build(&workshop()?, code, signature, route)?,
        Language::C | Language::Cpp => {
            c::build(&mut workshop()?, code, signature, route, precompiled)?
        }
        Language::Python => python::build(code),
        Language::Prebuilt => prebuilt::build(code)?,
    };
    Ok(Artifact {
        file: hold(&built.bytes)?,
        route: built.route,
        renamed: None,
        symbol: built.symbol.to_owned(),
        runtime: toolchain.runtime.clone(),
        wanted: declaration(code.language, signature),
        warnings: built.warnings,
    })
}

/// What a batch made of one solver.
pub enum Batched {
    Built(Box<Artifact>),
    /// The compiler complained of it. Without a failure here, only building it alone can say why.
    Refused(Option<Failure>),
    Unknown,
}

/// Builds solvers together. They must be one submitter's, and each must pass [`can_share`].
pub fn build_batch(
    sandbox: &Sandbox,
    toolchain: &Toolchain,
    all: &[(&Code, &Signature)],
    limits: Limits,
) -> Result<Vec<Batched>, MachineError> {
    if all.len() < 2 || !toolchain.has_shortcut() {
        return Ok(all.iter().map(|_| Batched::Unknown).collect());
    }
    let (library, members) = rust_batch::build(&Workshop::new(sandbox, toolchain, limits)?, all)?;
    let library = hold(&library)?;
    let artifact = |(member, &(code, signature)): (Member, &(&Code, &Signature))| match member {
        Member::Built { symbol, file } => Batched::Built(Box::new(Artifact {
            file: library.clone(),
            route: Route::Batch,
            renamed: Some((file, code.language.working_name())),
            symbol,
            runtime: toolchain.runtime.clone(),
            wanted: declaration(code.language, signature),
            warnings: Vec::new(),
        })),
        Member::Refused(log) => Batched::Refused(log.map(|log| {
            let mut failure = Failure::new(Verdict::CompileError, excerpt(&log));
            explain_characters(code, &mut failure);
            failure
        })),
        Member::Unknown => Batched::Unknown,
    };
    Ok(members.into_iter().zip(all).map(artifact).collect())
}

fn hold(bytes: &[u8]) -> Result<Arc<OwnedFd>, MachineError> {
    sandbox::sealed(bytes).map(Arc::new).doing("hold a library in memory")
}

impl Artifact {
    /// Takes a batch's name for the source out of what the solver said.
    pub fn as_if_alone(&self, said: String) -> String {
        match &self.renamed {
            Some((in_batch, alone)) => said.replace(in_batch, alone),
            None => said,
        }
    }
}

/// How `solve` is declared in a language.
pub fn declaration(language: Language, signature: &Signature) -> String {
    match language {
        Language::Rust => rust_abi::declaration(signature),
        Language::Python => python::declaration(signature),
        Language::C | Language::Cpp | Language::Prebuilt => c_abi::declaration(signature),
    }
}

/// A `solve` with the right signature, which builds and passes nothing.
pub fn stub(language: Language, signature: &Signature) -> Code {
    let declaration = declaration(language, signature);
    let source = match language {
        Language::Rust => format!("pub {declaration} {{\n    todo!()\n}}\n"),
        Language::Python => format!("{declaration}\n    raise NotImplementedError\n"),
        Language::C | Language::Cpp | Language::Prebuilt => format!(
            "{} {{\n    // Fill in *out, and return 0.\n    return 1;\n}}\n",
            declaration.trim_end_matches(';')
        ),
    };
    Code::new(language, source.as_bytes())
}

/// A correct `solve(x) = sin(x)`. If it fails, the toolchain is at fault and no submitter is.
pub fn canary(language: Language) -> Option<Code> {
    let source = match language {
        Language::Rust => include_str!("templates/canary.rs"),
        Language::C => include_str!("templates/canary.c"),
        Language::Cpp => include_str!("templates/canary.cpp"),
        Language::Python => include_str!("templates/canary.py"),
        Language::Prebuilt => return None,
    };
    Some(Code::new(language, source.as_bytes()))
}

/// Points out a word processor's character on a line that a compiler has complained of.
pub fn explain_characters(code: &Code, failure: &mut Failure) {
    const LOOKALIKES: [(&str, &str); 5] = [
        ("\u{2018}\u{2019}", "a curly quote; type ' instead"),
        ("\u{201c}\u{201d}\u{201e}", "a curly quote; type \" instead"),
        ("\u{a0}\u{202f}", "a no-break space; type an ordinary space instead"),
        ("\u{2013}\u{2014}\u{2212}", "a dash; type - instead"),
        ("\u{200b}\u{feff}", "an invisible character; delete it"),
    ];
    let name = code.language.working_name();
    let cited = |line: usize| {
        [format!("{name}:{line}:"), format!("{name}\", line {line}\n")]
            .iter()
            .any(|place| failure.message.contains(place))
    };
    let mut lines = (1..).zip(code.source().lines()).filter(|(_, text)| !text.is_ascii());
    let found = lines.find_map(|(line, text)| {
        let named =
            |c| LOOKALIKES.iter().find(|(set, _)| set.contains(c)).map(|(_, what)| (c, what));
        let (c, what) = text.chars().find_map(named).filter(|_| cited(line))?;
        Some(format!("{name}: line {line} has {c} (U+{:04X}), {what}\n", c as u32))
    });
    if let Some(note) = found.filter(|_| failure.verdict == Verdict::CompileError) {
        failure.message.insert_str(0, &note);
    }
}

/// Fills each `/*{name}*/` of a template.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    values.iter().fold(template.to_owned(), |text, (name, value)| {
        text.replace(&format!("/*{{{name}}}*/"), value)
    })
}
