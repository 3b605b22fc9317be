//! What a process uses, measured from outside, where it can neither block nor fake the reading.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

/// An allowance for the pages of shared libraries, where those cannot be told from a solver's own.
const LIBRARIES: u64 = 64 * crate::files::MIB;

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
            usage.memory = usage.memory.max(memory(&status));
            usage.threads = usage.threads.max(number(&status, "Threads:") as usize);
            usage.busy |= matches!(field(&status, "State:"), Some("R" | "D"));
            if usage.busy && number(&status, "VmRSS:") > 0 {
                break;
            }
        }
        usage
    }
}

/// The bytes that count against a process's memory limit, from its `status` file in `/proc`.
fn memory(status: &str) -> u64 {
    let bytes = |name| number(status, name) * 1024;
    if field(status, "RssAnon:").is_none() {
        // gVisor gives only totals, and what is resident there includes the stack and the libraries.
        let resident = bytes("VmRSS:").saturating_sub(super::worker_stack() + LIBRARIES);
        return bytes("VmData:").max(resident);
    }
    let stack = bytes("VmStk:").min(super::worker_stack());
    (bytes("RssAnon:") + bytes("VmPTE:") + bytes("VmSwap:")).saturating_sub(stack)
}

fn field<'a>(status: &'a str, name: &str) -> Option<&'a str> {
    status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next())
}

fn number(status: &str, name: &str) -> u64 {
    field(status, name).and_then(|digits| digits.parse().ok()).unwrap_or(0)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linux_counts_private_pages_beyond_the_stack() {
        let status = "VmRSS:\t9000 kB\nRssAnon:\t5000 kB\nVmData:\t90000 kB\nVmStk:\t1000 kB\nVmPTE:\t96 kB\n";
        assert_eq!(memory(status), 4 << 20);
    }

    #[test]
    fn gvisor_counts_what_is_writable_or_else_resident() {
        assert_eq!(memory("VmSize:\t900000 kB\nVmRSS:\t4488 kB\nVmData:\t819200 kB\n"), 800 << 20);
        assert!(memory("VmSize:\t900000 kB\nVmRSS:\t819200 kB\nVmData:\t360 kB\n") > 600 << 20);
    }
}
