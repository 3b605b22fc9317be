//! One scratch folder, and the confined compilers that work in it.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use tempfile::TempDir;

use super::diagnostics::compile_error;
use super::toolchain::Toolchain;
use crate::code::MAX_LIBRARY;
use crate::error::{Doing, MachineError};
use crate::files::{self, Links, MIB};
use crate::limits::Limits;
use crate::sandbox::{self, CompilerJob, CompilerOutput, Ending, Grants, Sandbox};
use crate::verdict::{Cause, Failure, SolverError};

/// The largest file that a compiler may write for a solver.
const FILE_SIZE: u64 = 64 * MIB;
const BARE_LINK: [&str; 6] =
    ["-shared", "-s", "--eh-frame-hdr", "-Bsymbolic", "--gc-sections", "-znoexecstack"];
/// What a compiler prints when its disk is full.
const SIGNS_OF_A_FULL_DISK: [&str; 3] = ["No space left", "quota exceeded", "Bus error"];

/// What came of running a compiler to its end.
pub struct Compilation {
    pub succeeded: bool,
    /// All that it printed.
    pub log: String,
}

/// A scratch folder in which one toolchain's programs run, confined and under limits.
pub struct Workspace<'a> {
    sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    limits: Limits,
    folder: TempDir,
    /// Folders that its compilers may read, beyond the toolchain's.
    pub also_readable: Vec<PathBuf>,
    file_size: u64,
}

impl<'a> Workspace<'a> {
    /// The object file and the library that a build makes.
    pub const OBJECT: &'static str = "solver.o";
    pub const LIBRARY: &'static str = "solver.so";

    /// A workspace for submitted code.
    pub fn new(
        sandbox: &'a Sandbox,
        toolchain: &'a Toolchain,
        limits: Limits,
    ) -> Result<Workspace<'a>, MachineError> {
        Ok(Workspace {
            sandbox,
            toolchain,
            limits,
            folder: sandbox.scratch()?,
            also_readable: Vec::new(),
            file_size: FILE_SIZE,
        })
    }

    /// A workspace for precompiling headers, which makes larger files than any solver may.
    pub fn for_headers(
        sandbox: &'a Sandbox,
        toolchain: &'a Toolchain,
    ) -> Result<Workspace<'a>, MachineError> {
        let workspace = Workspace::new(sandbox, toolchain, Limits::default())?;
        Ok(Workspace { file_size: 8 * FILE_SIZE, ..workspace })
    }

    pub fn into_folder(self) -> TempDir {
        self.folder
    }

    /// Writes a file at a relative path, and makes any folders that the path names.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<(), MachineError> {
        let path = self.folder.path().join(name);
        if name.contains('/')
            && let Some(folder) = path.parent()
        {
            std::fs::create_dir_all(folder).doing("write to scratch space")?;
        }
        std::fs::write(&path, content).doing("write to scratch space")
    }

    /// The bytes of [`Workspace::LIBRARY`], once a linker has made it.
    pub fn library(&self) -> Result<Vec<u8>, MachineError> {
        let path = self.folder.path().join(Workspace::LIBRARY);
        files::read(&path, Links::Refuse, MAX_LIBRARY).doing("read what the compiler made")
    }

    /// A command for the toolchain's compiler, with nothing of the user's environment.
    pub fn compiler(&self) -> Command {
        self.command(&self.toolchain.program)
    }

    /// As [`Workspace::compiler`], for another of the toolchain's programs.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", &self.toolchain.search_path).env("LC_ALL", "C");
        // A compiler that allocates with jemalloc spends a third of a short run on page faults
        // without this.
        command.env("MALLOC_CONF", "thp:always,metadata_thp:always,narenas:1");
        command.env("TMPDIR", self.folder.path());
        command
    }

    /// Links [`Workspace::OBJECT`] against no library, and says whether that worked.
    ///
    /// Reading libraries is most of a link's time. Without them, all that the code uses must already
    /// be loaded in the worker.
    pub fn link_bare(&self, flags: &[&str]) -> Result<bool, MachineError> {
        let Some(ld) = &self.toolchain.ld else { return Ok(false) };
        let mut command = self.command(ld);
        command.args(BARE_LINK).args(flags).args([Workspace::OBJECT, "-o", Workspace::LIBRARY]);
        match self.run(command) {
            Ok(link) => Ok(link.succeeded),
            Err(SolverError::Code(_)) => Ok(false),
            Err(SolverError::Machine(cause)) => Err(cause),
        }
    }

    /// Runs a compiler here. The code is to blame if the compiler goes over a limit.
    pub fn run(&self, command: Command) -> Result<Compilation, SolverError> {
        let folder = self.folder.path();
        let cpu = Duration::from_millis(self.limits.compile_ms);
        let job = CompilerJob {
            command,
            toolchain: &self.grants(),
            folder,
            cpu,
            file_size: self.file_size,
        };
        let CompilerOutput { ending, log } = self.sandbox.run_compiler(job)?;
        let status = self.exit_status(ending)?;
        let log = log.replace(&format!("{}/", folder.display()), "");
        if status.success() {
            return Ok(Compilation { succeeded: true, log });
        }
        let died = status.signal().is_some() || log.trim().is_empty();
        if died || SIGNS_OF_A_FULL_DISK.iter().any(|sign| log.contains(sign)) {
            self.check_disk()?;
        }
        if died {
            return Err(compiler_died(status, &log).into());
        }
        Ok(Compilation { succeeded: false, log })
    }

    fn grants(&self) -> Grants {
        let mut readable = sandbox::system_libraries();
        readable.extend_from_slice(&self.toolchain.readable);
        readable.extend_from_slice(&self.also_readable);
        self.sandbox.readable(&readable)
    }

    /// The status that a compiler exited with, unless the grader had to stop it.
    fn exit_status(&self, ending: Ending) -> Result<ExitStatus, Failure> {
        let ms = self.limits.compile_ms;
        match ending {
            Ending::Exited(status) => Ok(status),
            Ending::OutOfTime => {
                Err(compile_error(&format!("compiling is over the limit of {ms} ms of CPU time")))
            }
            // gcc also sleeps when it cannot start a process, before it tries again.
            Ending::Stalled => Err(Failure {
                cause: Cause::NoThread,
                ..compile_error("the compiler waits for input that never comes")
            }),
        }
    }

    fn check_disk(&self) -> Result<(), MachineError> {
        if self.sandbox.has_room(3 * FILE_SIZE) {
            return Ok(());
        }
        let place = std::env::temp_dir();
        Err(MachineError(format!(
            "the disk that holds {} is full; free some space",
            place.display()
        )))
    }
}

/// The failure of code whose compiler ended by a signal, or without a word.
fn compiler_died(status: ExitStatus, log: &str) -> Failure {
    let mut failure = compile_error(&format!(
        "the compiler gave up ({status}); its limits are {} MB of memory and {} MB for a file or its \
         messages\n{log}",
        Sandbox::COMPILER_MEMORY_MB,
        FILE_SIZE / MIB
    ));
    if failure.cause == Cause::Code {
        failure.cause = Cause::MachineTrouble;
    }
    failure
}
