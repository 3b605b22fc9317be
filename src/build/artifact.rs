//! What a build makes: code that a worker can load, and what the worker needs in order to load it.

use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::Language;
use crate::error::{Doing, MachineError};
use crate::sandbox;
use crate::verdict::Failure;

/// A way of building code. They are listed from the quickest to the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Route {
    /// Unoptimised, and in one library with the same submitter's other solvers.
    Batch,
    /// Unoptimised, and linked against no library.
    Shortcut,
    /// Compiled as in full, and linked against no library.
    BareLink,
    /// Optimised and linked as usual.
    Full,
    /// As in full, but local variables are not filled with a pattern before the code sets them.
    Unfilled,
}

impl Route {
    /// Whether code that was built this way runs as it would after a full build.
    ///
    /// Unoptimised code needs more time, stack and memory, so its failure for want of those says
    /// nothing of the code.
    pub fn is_optimised(self) -> bool {
        self >= Route::BareLink
    }
}

/// What came of trying one route.
pub enum Built {
    Ready(Artifact),
    /// The code does not build, by any route.
    Refused(Failure),
    /// This route cannot tell whether the code builds. The full route never says so.
    TryNextRoute,
}

/// Code that a worker can load.
#[derive(Clone)]
pub struct Artifact {
    /// The language that it was built from.
    pub language: Language,
    /// A sealed file in memory. The solvers of a batch share one.
    pub file: Arc<OwnedFd>,
    pub route: Route,
    /// The name of the function to call.
    pub symbol: String,
    pub runtime: Arc<Runtime>,
    /// The declaration to show if `solve` turns out to be missing.
    pub declaration: String,
    /// Sentences for the submitter, such as the compiler's warnings.
    pub notes: Vec<String>,
    /// Whether it spends time on filling large local variables, which may be why it times out.
    pub fills_large_locals: bool,
    pub renaming: Option<Renaming>,
}

/// The name that a source file had in a batch, and the name that it has when it is built alone.
#[derive(Clone)]
pub struct Renaming {
    pub in_batch: String,
    pub alone: String,
}

impl Artifact {
    /// An artifact of these bytes, whose entry point is `solve`.
    pub fn new(
        language: Language,
        bytes: &[u8],
        route: Route,
        runtime: &Arc<Runtime>,
        declaration: String,
    ) -> Result<Artifact, MachineError> {
        Ok(Artifact {
            language,
            file: Arc::new(sandbox::sealed(bytes).doing("hold a library in memory")?),
            route,
            symbol: "solve".to_owned(),
            runtime: runtime.clone(),
            declaration,
            notes: Vec::new(),
            fills_large_locals: false,
            renaming: None,
        })
    }

    pub fn bytes(&self) -> Result<Vec<u8>, MachineError> {
        std::fs::read(sandbox::path_of(&self.file)).doing("read a library in memory")
    }

    /// Makes a solver's output read as it would had the solver been built alone.
    pub fn without_batch_name(&self, output: String) -> String {
        match &self.renaming {
            Some(renaming) => output.replace(&renaming.in_batch, &renaming.alone),
            None => output,
        }
    }
}

/// What a worker needs in order to load a toolchain's artifacts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Runtime {
    /// Files and folders that it may read, beyond the system's libraries.
    pub readable: Vec<PathBuf>,
    /// The user's own modules. It may read those that are not among the run's answers or submissions.
    pub users_modules: Vec<PathBuf>,
    /// Folders that it may list, though it may not read what is in them.
    pub listable: Vec<PathBuf>,
    /// Libraries that the fork server loads, so that no worker has to.
    pub preload: Vec<PathBuf>,
    /// The language's own fork server. Without one, the native server loads shared libraries.
    pub server: Option<ServerCommand>,
}

/// The command that starts an interpreter as a fork server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ServerCommand {
    pub program: PathBuf,
    pub args: Vec<String>,
    /// Its whole environment, as names and values.
    pub environment: Vec<(String, String)>,
}
