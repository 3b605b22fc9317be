//! What a process uses, measured from outside, where it can neither block nor fake the reading.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::confine::worker_stack;
use crate::files::MIB;

/// An allowance for the pages of shared libraries, where those cannot be told from a solver's own.
const LIBRARIES: u64 = 64 * MIB;

/// Measures one process.
pub struct Meter {
    pid: Pid,
}

/// What a process is using at one moment.
#[derive(Default)]
pub struct Usage {
    /// Some thread is running, or waiting for a processor or a disk. None of that is idling.
    pub busy: bool,
    pub threads: usize,
    /// Private pages and page tables beyond the main stack's allowance, in bytes. `RLIMIT_DATA`
    /// misses pages that were made read-only, and those that were mapped over others.
    pub memory: u64,
}

/// What the processes of one group have used.
pub struct GroupUsage {
    /// Their CPU time, with that of the children that they have waited for.
    pub cpu: Duration,
    /// Some process is [`Usage::busy`].
    pub busy: bool,
}

impl Meter {
    pub fn of(pid: Pid) -> Meter {
        Meter { pid }
    }

    /// The CPU time of all the process's threads, living or not.
    pub fn cpu(&self) -> io::Result<Duration> {
        // The kernel's encoding of a process's scheduler clock, as `clock_getcpuclockid` makes it.
        let clock = (!self.pid.as_raw_pid() << 3) | 2;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `time` is a valid place for the result.
        if unsafe { libc::clock_gettime(clock, &mut time) } != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    /// What the process is using now. A process that has gone uses nothing.
    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        let threads = format!("/proc/{}/task", self.pid);
        for thread in numbered_entries(Path::new(&threads)) {
            let Ok(bytes) = fs::read(thread.join("status")) else { continue };
            let status = ProcStatus(&String::from_utf8_lossy(&bytes));
            usage.memory = usage.memory.max(status.memory());
            usage.threads = usage.threads.max(status.number("Threads:") as usize);
            usage.busy |= matches!(status.field("State:"), Some("R" | "D"));
            // A main thread that has exited shows no memory, so look on until a living one is found.
            if usage.busy && status.number("VmRSS:") > 0 {
                break;
            }
        }
        usage
    }
}

/// The text of a thread's `status` file in `/proc`, which has a line for each field.
struct ProcStatus<'a>(&'a str);

impl ProcStatus<'_> {
    /// The bytes that count against the process's memory limit.
    fn memory(&self) -> u64 {
        if self.field("RssAnon:").is_none() {
            // gVisor gives only totals, and what is resident there includes the stack and libraries.
            let resident = self.bytes("VmRSS:").saturating_sub(worker_stack() + LIBRARIES);
            return self.bytes("VmData:").max(resident);
        }
        let private = self.bytes("RssAnon:") + self.bytes("VmPTE:") + self.bytes("VmSwap:");
        let stack = self.bytes("VmStk:").min(worker_stack());
        private.saturating_sub(stack)
    }

    /// The first word after `label`.
    fn field(&self, label: &str) -> Option<&str> {
        self.0.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next())
    }

    /// A field that is a number. A missing field counts as 0.
    fn number(&self, label: &str) -> u64 {
        self.field(label).unwrap_or_default().parse().unwrap_or(0)
    }

    /// A field that is a size, which the file gives in KiB.
    fn bytes(&self, label: &str) -> u64 {
        self.number(label) * 1024
    }
}

/// Measures all the processes of a group.
pub fn group_usage(group: Pid) -> GroupUsage {
    let mut ticks = 0;
    let mut busy = false;
    for process in numbered_entries(Path::new("/proc")) {
        let Ok(bytes) = fs::read(process.join("stat")) else { continue };
        let Some(stat) = ProcStat::parse(&String::from_utf8_lossy(&bytes)) else { continue };
        if stat.group == group.as_raw_pid() {
            ticks += stat.cpu_ticks;
            busy |= Meter::of(stat.pid).usage().busy;
        }
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    GroupUsage { cpu, busy }
}

/// What is needed of a process's `stat` file in `/proc`.
struct ProcStat {
    pid: Pid,
    group: i32,
    /// The user and system time of the process, and of the children that it has waited for.
    cpu_ticks: u64,
}

impl ProcStat {
    fn parse(text: &str) -> Option<ProcStat> {
        // The numbers of these fields in proc_pid_stat(5).
        const FIRST_AFTER_NAME: usize = 3;
        const GROUP: usize = 5;
        const FIRST_OF_FOUR_TIMES: usize = 14;

        let (pid, rest) = text.split_once(' ')?;
        // The name is in brackets, and may hold anything.
        let (_name, after_name) = rest.rsplit_once(')')?;
        let fields: Vec<&str> = after_name.split_whitespace().collect();
        let times = fields.iter().skip(FIRST_OF_FOUR_TIMES - FIRST_AFTER_NAME).take(4);
        Some(ProcStat {
            pid: Pid::from_raw(pid.parse().ok()?)?,
            group: fields.get(GROUP - FIRST_AFTER_NAME)?.parse().ok()?,
            cpu_ticks: times.map(|ticks| ticks.parse().unwrap_or(0)).sum(),
        })
    }
}

/// The entries of a folder in `/proc` that stand for processes or threads.
fn numbered_entries(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for entry in listing.flatten() {
        if entry.file_name().as_encoded_bytes()[0].is_ascii_digit() {
            paths.push(entry.path());
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn linux_counts_private_pages_beyond_the_stack() {
        let status = "VmRSS:\t9000 kB\nRssAnon:\t5000 kB\nVmData:\t90000 kB\nVmStk:\t1000 kB\nVmPTE:\t96 kB\n";
        assert_eq!(ProcStatus(status).memory(), 4 << 20);
    }

    #[test]
    fn gvisor_counts_what_is_writable_or_else_resident() {
        let writable = ProcStatus("VmSize:\t900000 kB\nVmRSS:\t4488 kB\nVmData:\t819200 kB\n");
        assert_eq!(writable.memory(), 800 << 20);
        let resident = ProcStatus("VmSize:\t900000 kB\nVmRSS:\t819200 kB\nVmData:\t360 kB\n");
        assert!(resident.memory() > 600 << 20);
    }

    #[test]
    fn a_process_cannot_shift_its_fields_by_its_name() {
        let text = "42 (cc1) R 1 2) S 40 41 41 0 -1 4194304 9 9 9 9 1000 200 30 4 20 0 1";
        let stat = ProcStat::parse(text).unwrap();
        assert_eq!((stat.pid.as_raw_pid(), stat.group, stat.cpu_ticks), (42, 41, 1234));
    }
}
