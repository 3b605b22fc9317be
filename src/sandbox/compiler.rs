//! Runs a compiler that sees its toolchain and one scratch folder.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::fs::FallocateFlags;
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Signal, kill_process_group};
use wait_timeout::ChildExt;

use super::{Grants, Sandbox, confine, image, meter};
use crate::error::{Doing, MachineError};
use crate::files::MIB;

const MEMORY: u64 = 2048 * MIB;
const LOG_READ: u64 = 4 * MIB;
const TICK: Duration = Duration::from_millis(500);
/// A compiler that sleeps this many ticks in a row is reading one of its own pipes.
const IDLE_TICKS: u32 = 6;

pub enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    Stalled,
}

impl Sandbox {
    pub const COMPILER_MEMORY_MB: u64 = MEMORY / MIB;

    /// Whether scratch space has room for this many bytes.
    pub fn has_room(&self, bytes: u64) -> bool {
        let Ok(file) = tempfile::tempfile_in(self.scratch.path()) else { return false };
        match rustix::fs::fallocate(&file, FallocateFlags::empty(), 0, bytes) {
            Err(Errno::OPNOTSUPP) => {
                rustix::fs::fstatvfs(&file).is_ok_and(|disk| disk.f_bavail * disk.f_frsize > bytes)
            }
            outcome => outcome.is_ok(),
        }
    }

    /// Gives how it ended, and what it wrote.
    pub fn compile(
        &self,
        mut command: Command,
        toolchain: &Grants,
        folder: &Path,
        cpu: Duration,
        file_size: u64,
    ) -> Result<(Ending, String), MachineError> {
        // In memory, so that a compiler can still say that the disk is full.
        let mut log = image::create().doing("make the compiler's log")?;
        let output = || log.try_clone().doing("open the compiler's log");
        command.current_dir(folder).stdin(Stdio::null()).stdout(output()?).stderr(output()?);
        let limits = limits(file_size, backstop(cpu));
        let ruleset = self.hand_over(folder, toolchain)?;
        let filters = self.compiler_filters.clone();
        confine::before_exec(&mut command, limits, &[], self.user, ruleset, filters);
        let program = Path::new(command.get_program()).display().to_string();
        let mut child = match (command.spawn(), self.user) {
            (Err(cause), Some(user)) => Err(user.explain(&program, cause)),
            (started, _) => started.doing(&format!(
                "start {program} under its limits (is `ulimit` lower than docs/security.md asks?)"
            )),
        }?;
        let ending = self.supervise(&mut child, cpu);
        // It has ended by now, or has been killed.
        let _ = child.wait();
        Ok((
            ending.doing("wait for the compiler")?,
            read(&mut log).doing("read the compiler's log")?,
        ))
    }

    /// Makes `folder` a compiler's own, and gives the ruleset that holds it there.
    fn hand_over(
        &self,
        folder: &Path,
        toolchain: &Grants,
    ) -> Result<Option<OwnedFd>, MachineError> {
        if let Some(user) = self.user {
            user.give(folder).doing("give a scratch folder to the compiler's user")?;
        }
        self.ruleset(toolchain, Some(folder))
    }

    /// Waits for a compiler, and ends its process group unless it ends by itself.
    fn supervise(&self, compiler: &mut Child, limit: Duration) -> io::Result<Ending> {
        let group = Pid::from_child(compiler);
        let _watched = self.reaper.watch(group);
        let (mut idle, mut before) = (0, Duration::ZERO);
        let ending = loop {
            match compiler.wait_timeout(TICK) {
                Ok(Some(status)) => return Ok(Ending::Exited(status)),
                Ok(None) => {}
                Err(cause) => break Err(cause),
            }
            let (used, busy) = meter::group_usage(group);
            idle = if busy || used != before { 0 } else { idle + 1 };
            before = used;
            if used > limit {
                break Ok(Ending::OutOfTime);
            }
            if idle >= IDLE_TICKS {
                break Ok(Ending::Stalled);
            }
        };
        let _ = kill_process_group(group, Signal::KILL);
        ending
    }
}

/// The watch is the CPU limit. This one, in seconds, binds a compiler that has outlived the grader.
fn backstop(cpu: Duration) -> u64 {
    2 * cpu.as_secs() + 10
}

fn limits(file_size: u64, seconds: u64) -> Vec<(Resource, u64, Option<u64>)> {
    let all = [(Resource::Data, MEMORY), (Resource::Fsize, file_size), (Resource::Cpu, seconds)];
    all.map(|(resource, limit)| (resource, limit, Some(limit))).into()
}

fn read(log: &mut File) -> io::Result<String> {
    let mut written = Vec::new();
    log.rewind()?;
    log.take(LOG_READ).read_to_end(&mut written)?;
    Ok(String::from_utf8_lossy(&written).into_owned())
}
