//! What a process uses, measured from outside, where it can neither block nor fake the reading.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

pub struct Meter {
    pid: Pid,
}

#[derive(Default)]
pub struct Usage {
    /// Some thread is running, or waiting for a processor or a disk. None of that is idling.
    pub busy: bool,
    pub threads: usize,
    /// Private pages and page tables beyond the main stack's allowance, in bytes. `RLIMIT_DATA`
    /// misses pages that were made read-only, and those that were mapped over others.
    pub memory: u64,
}

impl Meter {
    pub fn of(pid: Pid) -> Meter {
        Meter { pid }
    }

    /// The CPU time of all its threads, living or not.
    pub fn cpu(&self) -> io::Result<Duration> {
        // The kernel's encoding of a process's scheduler clock, as `clock_getcpuclockid` makes it.
        let clock = (!self.pid.as_raw_pid() << 3) | 2;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` is a valid place for the result.
        match unsafe { libc::clock_gettime(clock, &mut time) } {
            0 => Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32)),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        // A main thread that has exited shows no memory, so look on until a living one is found.
        for task in entries(&Path::new("/proc").join(self.pid.to_string()).join("task")) {
            let Ok(status) = fs::read(task.join("status")) else { continue };
            let status = String::from_utf8_lossy(&status);
            let field = |name: &str| {
                status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next())
            };
            let number = |name| field(name).and_then(|n| n.parse::<u64>().ok()).unwrap_or(0);
            let kilobytes: u64 = ["RssAnon:", "VmPTE:", "VmSwap:"].map(number).iter().sum();
            let stack = (number("VmStk:") * 1024).min(super::worker_stack());
            usage.memory = usage.memory.max((kilobytes * 1024).saturating_sub(stack));
            usage.threads = usage.threads.max(number("Threads:") as usize);
            usage.busy |= matches!(field("State:"), Some("R" | "D"));
            if usage.busy && kilobytes > 0 {
                break;
            }
        }
        usage
    }
}

/// The CPU time that a process group has used, and whether any of it is busy.
pub fn group_usage(group: Pid) -> (Duration, bool) {
    let (mut ticks, mut busy) = (0, false);
    for process in entries(Path::new("/proc")) {
        let Ok(stat) = fs::read(process.join("stat")) else { continue };
        let stat = String::from_utf8_lossy(&stat);
        // The name in brackets may hold anything. proc_pid_stat(5) numbers the fields after it from 3.
        let Some((head, rest)) = stat.rsplit_once(')') else { continue };
        let fields: Vec<i64> = rest.split_whitespace().map(|n| n.parse().unwrap_or(0)).collect();
        if fields.get(5 - 3) == Some(&group.as_raw_pid().into()) {
            ticks += fields.iter().skip(14 - 3).take(4).sum::<i64>() as u64;
            let pid = head.split(' ').next().and_then(|pid| Pid::from_raw(pid.parse().ok()?));
            busy |= pid.is_some_and(|pid| Meter::of(pid).usage().busy);
        }
    }
    (Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()), busy)
}

/// The numbered entries of a folder in `/proc`.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit()).map(|e| e.path())
}
