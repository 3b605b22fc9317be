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

use super::{Grants, Sandbox, confine, image, meter};
use crate::error::{Doing, MachineError};
use crate::files::MIB;

const MEMORY: u64 = 2048 * MIB;
const LOG_READ: u64 = 4 * MIB;
const TICK: Duration = Duration::from_millis(500);
/// A compiler that sleeps this many ticks in a row is reading one of its own pipes.
const IDLE_TICKS: u32 = 6;

pub enum Ending {
    /// It ended by itself, and wrote this.
    Exited(ExitStatus, String),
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

    pub fn compile(
        &self,
        mut command: Command,
        toolchain: &Grants,
        folder: &Path,
        cpu: Duration,
        file_size: u64,
    ) -> Result<Ending, MachineError> {
        // In memory, so that a compiler can still say that the disk is full.
        let mut log = image::create().doing("make the compiler's log")?;
        let output = || log.try_clone().doing("open the compiler's log");
        command.current_dir(folder).stdin(Stdio::null()).stdout(output()?).stderr(output()?);
        // The watch below is the CPU limit. This one binds a compiler that has outlived the grader.
        let seconds = 2 * cpu.as_secs() + 10;
        let limits =
            [(Resource::Data, MEMORY), (Resource::Fsize, file_size), (Resource::Cpu, seconds)];
        let limits = limits.map(|(resource, limit)| (resource, limit, Some(limit))).into();
        let ruleset = self.ruleset(toolchain, Some(folder))?;
        if let Some(user) = self.user {
            user.give(folder).doing("give a scratch folder to the compiler's user")?;
        }
        let filters = self.compiler_filters.clone();
        confine::before_exec(&mut command, limits, &[], self.user, ruleset, filters);
        let program = Path::new(command.get_program()).display().to_string();
        let mut child = match (command.spawn(), self.user) {
            (Err(cause), Some(user)) => Err(user.explain(&program, cause)),
            (started, _) => started.doing(&format!(
                "start {program} under its limits (is `ulimit` lower than docs/security.md asks?)"
            )),
        }?;
        let group = Pid::from_child(&child);
        let _watched = self.reaper.watch(group);
        let ending = supervise(&mut child, cpu, &mut log);
        if !matches!(ending, Ok(Ending::Exited(..))) {
            let _ = kill_process_group(group, Signal::KILL);
            let _ = child.wait();
        }
        ending.doing("wait for the compiler")
    }
}

fn supervise(child: &mut Child, limit: Duration, log: &mut File) -> io::Result<Ending> {
    let mut idle = 0;
    let mut before = Duration::ZERO;
    loop {
        if let Some(status) = child.wait_timeout(TICK)? {
            let mut written = Vec::new();
            log.rewind()?;
            log.take(LOG_READ).read_to_end(&mut written)?;
            return Ok(Ending::Exited(status, String::from_utf8_lossy(&written).into_owned()));
        }
        let (used, busy) = meter::group_usage(Pid::from_child(child));
        idle = if busy || used != before { 0 } else { idle + 1 };
        before = used;
        if used > limit {
            return Ok(Ending::OutOfTime);
        }
        if idle >= IDLE_TICKS {
            return Ok(Ending::Stalled);
        }
    }
}
