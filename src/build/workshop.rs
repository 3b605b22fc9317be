//! One scratch folder, and the confined compilers that work in it.

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use tempfile::TempDir;

use super::{BuildError, Toolchain};
use crate::code::Language;
use crate::error::{Doing, MachineError};
use crate::files::{self, Links, MIB};
use crate::limits::Limits;
use crate::sandbox::{self, Ending, Grants, Sandbox};
use crate::text;
use crate::verdict::{Failure, Verdict};

const MESSAGE_LINES: usize = 60;
const MESSAGE_WIDTH: usize = 240;
const FILE_SIZE: u64 = 64 * MIB;
const GAVE_UP: &str = "the compiler gave up";
const BARE_LINK: [&str; 6] =
    ["-shared", "-s", "--eh-frame-hdr", "-Bsymbolic", "--gc-sections", "-znoexecstack"];

/// What came of running a compiler to its end.
pub struct Compilation {
    pub succeeded: bool,
    pub log: String,
}

pub struct Workshop<'a> {
    sandbox: &'a Sandbox,
    pub toolchain: &'a Toolchain,
    limits: Limits,
    folder: TempDir,
    /// A folder of precompiled headers.
    pub also_readable: Option<PathBuf>,
    file_size: u64,
}

impl<'a> Workshop<'a> {
    pub fn new(
        sandbox: &'a Sandbox,
        toolchain: &'a Toolchain,
        limits: Limits,
    ) -> Result<Workshop<'a>, MachineError> {
        Ok(Workshop {
            sandbox,
            toolchain,
            limits,
            folder: sandbox.scratch()?,
            also_readable: None,
            file_size: FILE_SIZE,
        })
    }

    /// Another workshop, for the grader's own larger work.
    pub fn annex(&self) -> Result<Workshop<'a>, MachineError> {
        Ok(Workshop {
            file_size: 8 * FILE_SIZE,
            ..Workshop::new(self.sandbox, self.toolchain, Limits::default())?
        })
    }

    pub fn into_folder(self) -> TempDir {
        self.folder
    }

    pub fn write(
        &self,
        name: &str,
        text: &(impl AsRef<[u8]> + ?Sized),
    ) -> Result<(), MachineError> {
        let path = self.folder.path().join(name);
        let folder = path.parent().filter(|_| name.contains('/'));
        folder
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&path, text))
            .doing("write to scratch space")
    }

    pub fn read(&self, name: &str) -> Result<Vec<u8>, MachineError> {
        let path = self.folder.path().join(name);
        files::read(&path, Links::Refuse, Language::Prebuilt.size_limit())
            .doing("read what the compiler made")
    }

    /// A command with a bare environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", &self.toolchain.search_path).env("LC_ALL", "C");
        // rustc's allocator spends a third of a short compile on page faults without this.
        command.env("MALLOC_CONF", "thp:always,metadata_thp:always,narenas:1");
        command.env("TMPDIR", self.folder.path());
        command
    }

    /// Makes `solver.so` of `solver.o` and no other library, since reading those is most of a link's
    /// time. All that the code uses must then already be loaded in the worker.
    pub fn link_bare(&self, flags: &[&str]) -> Result<Vec<u8>, BuildError> {
        let mut command = self.command(self.toolchain.ld.as_deref().unwrap_or(Path::new("ld")));
        command.args(BARE_LINK).args(flags).args(["solver.o", "-o", "solver.so"]);
        match self.run(command) {
            Ok(linked) if linked.succeeded => Ok(self.read("solver.so")?),
            Ok(_) | Err(BuildError::Code(_)) => Err(BuildError::NoShortcut),
            Err(other) => Err(other),
        }
    }

    fn grants(&self) -> Grants {
        let more = self.toolchain.readable.iter().chain(&self.also_readable).cloned();
        self.sandbox.readable(&Vec::from_iter(sandbox::system_libraries().into_iter().chain(more)))
    }

    fn cpu(&self) -> Duration {
        Duration::from_millis(self.limits.compile_ms)
    }

    fn exit(&self, ending: Ending) -> Result<ExitStatus, BuildError> {
        let ms = self.limits.compile_ms;
        match ending {
            Ending::Exited(status) => Ok(status),
            Ending::OutOfTime => {
                Err(refusal(&format!("compiling is over the limit of {ms} ms of CPU time")))
            }
            Ending::Stalled => Err(refusal("the compiler waits for input that never comes")),
        }
    }

    /// Runs a compiler, confined to this folder.
    pub fn run(&self, command: Command) -> Result<Compilation, BuildError> {
        let folder = self.folder.path();
        let (ending, log) =
            self.sandbox.compile(command, &self.grants(), folder, self.cpu(), self.file_size)?;
        let status = self.exit(ending)?;
        let log = log.replace(&format!("{}/", folder.display()), "");
        if status.success() {
            return Ok(Compilation { succeeded: true, log });
        }
        let died = status.signal().is_some() || log.trim().is_empty();
        let says_full =
            ["No space left", "quota exceeded", "Bus error"].iter().any(|sign| log.contains(sign));
        if (died || says_full) && !self.sandbox.has_room(3 * FILE_SIZE) {
            let place = std::env::temp_dir();
            let why = format!("the disk that holds {} is full; free some space", place.display());
            return Err(MachineError(why).into());
        }
        if died {
            let (memory, file) = (Sandbox::COMPILER_MEMORY_MB, FILE_SIZE / MIB);
            let limits = format!("{memory} MB of memory and {file} MB for a file or its messages");
            return Err(refusal(&format!("{GAVE_UP} ({status}); its limits are {limits}\n{log}")));
        }
        Ok(Compilation { succeeded: false, log })
    }
}

/// A compiler's diagnostics, cut to a size that a report can hold.
pub fn excerpt(log: &str) -> String {
    let mut lines = log.trim().lines().map(|line| text::shorten(line, MESSAGE_WIDTH));
    let mut kept: Vec<_> = lines.by_ref().take(MESSAGE_LINES).collect();
    kept.extend(lines.next().map(|_| "…".into()));
    kept.join("\n")
}

pub fn refusal(log: &str) -> BuildError {
    BuildError::Code(Failure::new(Verdict::CompileError, excerpt(log)))
}

/// Whether a failure reads like trouble with the machine. Code can fake that, so it is only a reason
/// to check the machine and try again.
pub fn blames_the_machine(failure: &Failure) -> bool {
    const SIGNS: [&str; 14] = [
        GAVE_UP,
        "No space left",
        "quota exceeded",
        "Input/output error",
        "Too many open files",
        "temporarily unavailable",
        "Cannot allocate memory",
        "out of memory",
        "terminated program",
        "terminated with signal",
        "cannot execute",
        "could not exec",
        "cannot open shared object",
        "linking with",
    ];
    !failure.verdict.was_run() && SIGNS.iter().any(|sign| failure.message.contains(sign))
}
