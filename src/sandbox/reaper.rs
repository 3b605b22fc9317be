//! A process that cleans up after the grader, however it ends.
//!
//! Workers die with their parent. A compiler's own children do not, and nor does scratch space. The
//! reaper is told of each compiler's process group, and acts when its pipe from the grader closes.

use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::error::Exit;

/// The name under which the binary is the reaper.
pub const PROCESS_NAME: &str = "mutagrade-reaper";

pub struct Reaper(Child);

/// While this lives, the reaper would end the process group.
pub struct Watched<'a>(&'a Reaper, Pid);

impl Reaper {
    pub fn start(scratch: &Path) -> io::Result<Reaper> {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(PROCESS_NAME).arg(scratch).env_clear().current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        command.spawn().map(Reaper)
    }

    pub fn watch(&self, group: Pid) -> Watched<'_> {
        self.tell(group.as_raw_pid());
        Watched(self, group)
    }

    fn tell(&self, news: i32) {
        if let Some(mut pipe) = self.0.stdin.as_ref() {
            let _ = pipe.write_all(&news.to_ne_bytes());
        }
    }
}

impl Drop for Watched<'_> {
    fn drop(&mut self) {
        self.0.tell(-self.1.as_raw_pid());
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

pub fn serve() -> Exit {
    let mut groups = HashSet::new();
    let mut news = [0; 4];
    while io::stdin().read_exact(&mut news).is_ok() {
        match i32::from_ne_bytes(news) {
            started @ 2.. => groups.insert(started),
            ended => groups.remove(&ended.wrapping_neg()),
        };
    }
    for group in groups.into_iter().filter_map(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
    if let Some(scratch) = std::env::args_os().nth(1) {
        // A compiler that is dying may add one last file during the first try.
        let _ = std::fs::remove_dir_all(&scratch).or_else(|_| std::fs::remove_dir_all(&scratch));
    }
    Exit::Done
}
