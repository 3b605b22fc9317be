//! Runs a compiler that sees its toolchain and one scratch folder.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::fs::FallocateFlags;
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Signal, kill_process_group};
use wait_timeout::ChildExt;

use super::confine::{Confinement, ResourceLimit};
use super::grants::Grants;
use super::sandbox::Sandbox;
use super::{memory_file, meter};
use crate::error::{Doing, MachineError};
use crate::files::MIB;

/// The most memory that each of a compiler's processes may have.
const MEMORY: u64 = 2048 * MIB;
/// The most bytes of a compiler's log that are read.
const MAX_LOG_BYTES: u64 = 4 * MIB;
/// How often a running compiler is measured.
const TICK: Duration = Duration::from_millis(500);
/// A compiler that sleeps this many ticks in a row is reading one of its own pipes.
const MAX_IDLE_TICKS: u32 = 6;

/// A compiler to run, and what it may use.
pub struct CompilerJob<'a> {
    pub command: Command,
    /// What the compiler may read.
    pub toolchain: &'a Grants,
    /// The scratch folder that it runs in, which is the only one that it may write.
    pub folder: &'a Path,
    /// The most CPU time for all its processes together.
    pub cpu: Duration,
    /// The most bytes for any one file that it writes, its log included.
    pub file_size: u64,
}

/// How a compiler ended, and what it said.
pub struct CompilerOutput {
    pub ending: Ending,
    /// The start of its standard output and standard error, together.
    pub log: String,
}

/// How a compiler ended.
#[derive(Debug)]
pub enum Ending {
    /// It ended by itself.
    Exited(ExitStatus),
    /// It was killed for passing its limit on CPU time.
    OutOfTime,
    /// It was killed for waiting for input that never comes.
    Stalled,
}

impl Sandbox {
    pub const COMPILER_MEMORY_MB: u64 = MEMORY / MIB;

    /// Whether scratch space has room for this many bytes.
    pub fn has_room(&self, bytes: u64) -> bool {
        let Ok(file) = tempfile::tempfile_in(self.scratch.path()) else {
            return false;
        };
        match rustix::fs::fallocate(&file, FallocateFlags::empty(), 0, bytes) {
            Ok(()) => true,
            // This file system reserves nothing, so its own count of free space must do.
            Err(Errno::OPNOTSUPP) => {
                rustix::fs::fstatvfs(&file).is_ok_and(|disk| disk.f_bavail * disk.f_frsize > bytes)
            }
            Err(_) => false,
        }
    }

    /// Runs a confined compiler to its end.
    pub fn run_compiler(&self, job: CompilerJob) -> Result<CompilerOutput, MachineError> {
        // The log is in memory, so that a compiler can still say that the disk is full.
        let mut log = memory_file::create().doing("make the compiler's log")?;
        let cpu_limit = job.cpu;
        let mut compiler = self.start_compiler(job, &log)?;
        let ending = self.supervise(&mut compiler, cpu_limit);
        // The compiler has ended by now, or has been killed.
        let _ = compiler.wait();
        Ok(CompilerOutput {
            ending: ending.doing("wait for the compiler")?,
            log: read_log(&mut log).doing("read the compiler's log")?,
        })
    }

    fn start_compiler(&self, job: CompilerJob, log: &File) -> Result<Child, MachineError> {
        let mut command = job.command;
        command.current_dir(job.folder).stdin(Stdio::null());
        command.stdout(log.try_clone().doing("open the compiler's log")?);
        command.stderr(log.try_clone().doing("open the compiler's log")?);
        if let Some(user) = self.user {
            user.give_folder(job.folder).doing("give a scratch folder to the compiler's user")?;
        }
        let confinement = Confinement {
            limits: compiler_limits(job.cpu, job.file_size),
            ignored_signals: &[],
            user: self.user,
            ruleset: self.ruleset(job.toolchain, Some(job.folder))?,
            filters: self.filters.compiler.clone(),
        };
        confinement.apply_to(&mut command);

        let program = command.get_program().display().to_string();
        match (command.spawn(), self.user) {
            (Ok(compiler), _) => Ok(compiler),
            (Err(cause), Some(user)) => Err(user.failure_to_start(&program, cause)),
            (Err(cause), None) => Err(cause).doing(&format!(
                "start {program} under its limits (is `ulimit` lower than docs/security.md asks?)"
            )),
        }
    }

    /// Waits for a compiler, and kills its process group unless it ends by itself.
    fn supervise(&self, compiler: &mut Child, cpu_limit: Duration) -> io::Result<Ending> {
        let group = Pid::from_child(compiler);
        let _watched = self.reaper.watch(group);
        let ending = wait_within_limits(compiler, cpu_limit);
        if !matches!(ending, Ok(Ending::Exited(_))) {
            let _ = kill_process_group(group, Signal::KILL);
            tracing::debug!(?ending, "killed a compiler");
        }
        ending
    }
}

/// Waits until a compiler ends, passes its limit on CPU time, or stalls.
fn wait_within_limits(compiler: &mut Child, cpu_limit: Duration) -> io::Result<Ending> {
    let group = Pid::from_child(compiler);
    let mut idle_ticks = 0;
    let mut cpu_before = Duration::ZERO;
    loop {
        if let Some(status) = compiler.wait_timeout(TICK)? {
            return Ok(Ending::Exited(status));
        }
        let usage = meter::group_usage(group);
        if usage.cpu > cpu_limit {
            return Ok(Ending::OutOfTime);
        }
        if usage.busy || usage.cpu != cpu_before {
            idle_ticks = 0;
        } else {
            idle_ticks += 1;
        }
        if idle_ticks >= MAX_IDLE_TICKS {
            return Ok(Ending::Stalled);
        }
        cpu_before = usage.cpu;
    }
}

/// The limits that the kernel holds each of a compiler's processes to.
fn compiler_limits(cpu: Duration, file_size: u64) -> Vec<ResourceLimit> {
    // The grader enforces `cpu` itself. This looser limit binds a compiler that has outlived it.
    let backstop_seconds = 2 * cpu.as_secs() + 10;
    vec![
        ResourceLimit::hard(Resource::Data, MEMORY),
        ResourceLimit::hard(Resource::Fsize, file_size),
        ResourceLimit::hard(Resource::Cpu, backstop_seconds),
    ]
}

fn read_log(log: &mut File) -> io::Result<String> {
    let mut written = Vec::new();
    log.rewind()?;
    log.take(MAX_LOG_BYTES).read_to_end(&mut written)?;
    Ok(String::from_utf8_lossy(&written).into_owned())
}
