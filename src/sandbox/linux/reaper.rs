//! A process that cleans up after the grader, however the grader ends.
//!
//! Workers die with their parent. A compiler's own children do not, and nor does scratch space. The
//! reaper is told of each compiler's process group, and acts when its pipe from the grader closes.
//!
//! Each message on that pipe is an `i32`: a group's id when the group starts, and the negative of
//! the id when it has ended.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::error::Exit;

/// The name under which the binary is the reaper.
pub const PROCESS_NAME: &str = "mutagrade-reaper";

/// The grader's handle on the reaper. Dropping it has the reaper clean up, and waits for that.
pub struct Reaper {
    process: Child,
}

/// A process group that the reaper would kill if the grader ended while this value lives.
pub struct WatchedGroup<'a> {
    reaper: &'a Reaper,
    group: Pid,
}

impl Reaper {
    /// Starts a reaper that will remove the folder `scratch`.
    pub fn start(scratch: &Path) -> io::Result<Reaper> {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(PROCESS_NAME).arg(scratch).env_clear().current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Reaper { process: command.spawn()? })
    }

    pub fn watch(&self, group: Pid) -> WatchedGroup<'_> {
        self.send(group.as_raw_pid());
        WatchedGroup { reaper: self, group }
    }

    fn send(&self, message: i32) {
        if let Some(mut pipe) = self.process.stdin.as_ref() {
            let _ = pipe.write_all(&message.to_ne_bytes());
        }
    }
}

impl Drop for WatchedGroup<'_> {
    fn drop(&mut self) {
        self.reaper.send(-self.group.as_raw_pid());
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        let _ = self.process.wait();
    }
}

/// The reaper's `main`: waits for the grader's end, and then cleans up.
pub fn serve() -> Exit {
    for group in groups_left_running(io::stdin()) {
        if let Some(group) = Pid::from_raw(group) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
    if let Some(scratch) = std::env::args_os().nth(1)
        && fs::remove_dir_all(&scratch).is_err()
    {
        // A compiler that is dying may add one last file during the first try.
        let _ = fs::remove_dir_all(&scratch);
    }
    Exit::Done
}

/// Reads messages until the pipe closes, and gives the groups that started and did not end.
fn groups_left_running(mut pipe: impl Read) -> HashSet<i32> {
    let mut groups = HashSet::new();
    let mut bytes = [0; 4];
    while pipe.read_exact(&mut bytes).is_ok() {
        let message = i32::from_ne_bytes(bytes);
        // 1 is never taken for a group, since a signal to that group would go to every process.
        if message > 1 {
            groups.insert(message);
        } else {
            groups.remove(&message.wrapping_neg());
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_groups_that_have_not_ended_are_left() {
        let messages = [100, 200, -100, 1, 0].map(i32::to_ne_bytes);
        assert_eq!(groups_left_running(messages.as_flattened()), HashSet::from([200]));
    }
}
