//! A worker for a shared library: confine, then load, then call.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd};
use std::time::{Duration, Instant};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};

use super::channel::Channel;
use super::{abi, chance, last_words};
use crate::protocol::{Response, Setup, Trouble};
use crate::value::Value;
use crate::{protocol, sandbox};

/// `C-unwind`, so that an exception finds no handler and its own runtime reports it.
type Solve = unsafe extern "C-unwind" fn(*const u8, *mut u8) -> i32;

#[link(name = "m")]
unsafe extern "C" {
    fn fesetround(mode: i32) -> i32;
}

pub fn work(server: Pid, descriptors: Vec<OwnedFd>) -> ! {
    if let Err(cause) = converse(server, descriptors) {
        let _ = writeln!(io::stderr(), "{cause}");
    }
    // SAFETY: always sound. It also skips the solver's exit handlers.
    unsafe { libc::_exit(1) }
}

fn converse(server: Pid, descriptors: Vec<OwnedFd>) -> io::Result<()> {
    let (mut channel, code, ruleset) = arrange(descriptors)?;
    let mut setup = Setup::decode(&channel.receive()?).map_err(junk)?;
    sandbox::confine_worker(server, setup.memory, ruleset, &mut setup.filter)?;
    last_words::watch_stack(setup.stack);
    channel.ring()?;
    chance::take_over();

    let solve = match load(code, &setup) {
        Ok(solve) => solve,
        Err(trouble) => return channel.send(&trouble),
    };
    channel.send(&Response::Loaded)?;
    let mut clock = Clock { cpu: cpu_time(), read_at: Instant::now() };
    loop {
        let request = channel.receive()?;
        let args = protocol::decode(&request, usize::MAX).map_err(junk)?;
        let out = abi::Out::new(&setup.result, &request);
        drop(request);
        let reply = call(solve, &setup, args, out, &mut clock);
        channel.send(&reply)?;
        if matches!(reply, Response::Trouble(..)) {
            return Ok(());
        }
    }
}

/// Moves the descriptors to their numbers, and leaves none of the server's open.
fn arrange(received: Vec<OwnedFd>) -> io::Result<(Channel, OwnedFd, Option<OwnedFd>)> {
    let nothing = OwnedFd::from(File::open("/dev/null")?);
    // All go out of the way first, since one may now have the number that another is to get.
    let raise = |fd: OwnedFd| rustix::io::fcntl_dupfd_cloexec(fd, 16);
    let mut raised =
        [nothing].into_iter().chain(received).map(raise).collect::<Result<Vec<_>, _>>()?;
    let ruleset = if raised.len() > 6 { raised.pop() } else { None };
    for (number, fd) in (0..).zip(raised) {
        // SAFETY: nothing in this process owns the numbers 0 to 5 any more.
        if unsafe { libc::dup2(fd.as_raw_fd(), number) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // SAFETY: each was opened just above, and has no other owner.
    let own = |number| unsafe { OwnedFd::from_raw_fd(number) };
    let channel = Channel::new(own(protocol::REQUESTS).into(), own(protocol::REPLIES).into());
    Ok((channel, own(protocol::CODE), ruleset))
}

fn load(code: OwnedFd, setup: &Setup) -> Result<Solve, Response> {
    // A constructor may close it, so from here on it is only a number.
    let code = code.into_raw_fd();
    let path = format!("/proc/self/fd/{code}");
    last_words::forget_errors();
    // SAFETY: it is not safe; it runs submitted code. That is what this confined process is for.
    let opened = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_LOCAL) };
    let library = opened.map_err(|cause| {
        let why = std::error::Error::source(&cause).map_or(cause.to_string(), |e| e.to_string());
        let too_large = why.contains("cannot map zero-fill pages");
        let kind = if too_large { Trouble::Memory } else { Trouble::Unloadable };
        Response::Trouble(kind, why.replace(&format!("{path}: "), ""))
    })?;
    // SAFETY: as above. A symbol of another type can only harm this process.
    unsafe {
        libc::close(code);
        let signature = library.get::<*const u64>("solve_signature");
        if signature.is_ok_and(|at| at.read_unaligned() != setup.signature) {
            return Err(Response::Trouble(Trouble::OtherContract, String::new()));
        }
        let solve = library.get::<Option<Solve>>(setup.symbol.as_str()).ok().and_then(|s| *s);
        std::mem::forget(library);
        solve.ok_or(Response::Trouble(Trouble::NoSolve, String::new()))
    }
}

fn call(
    solve: Solve,
    setup: &Setup,
    args: Value,
    mut out: abi::Out,
    clock: &mut Clock,
) -> Response {
    let laid_out = abi::Arguments::new(&setup.args, &args);
    drop(args);
    last_words::forget_errors();
    // SAFETY: both pointers have the contract's layout. What submitted code does with them, and
    // whatever it leaves in `out`, can only harm this process.
    unsafe {
        let direct = |mode| setup.rounding != 0 && fesetround(mode) == 0;
        clock.start();
        direct(setup.rounding);
        chance::before_a_call();
        let status = solve(laid_out.as_ptr(), out.as_mut_ptr());
        direct(0);
        let starved = last_words::allocation_failed();
        libc::fflush(std::ptr::null_mut());
        match status {
            _ if clock.used() > Duration::from_millis(setup.cpu_ms) => {
                Response::Trouble(Trouble::Slow, String::new())
            }
            0 => Response::Returned(out.read()),
            _ if starved => Response::Trouble(Trouble::Memory, String::new()),
            _ => Response::Trouble(Trouble::Crash, format!("solve returned {status}, not 0")),
        }
    }
}

/// Times calls. Reading the CPU clock is a system call that costs more than many a `solve`, so it is
/// read only once the wall clock shows that some time has passed.
struct Clock {
    cpu: Duration,
    read_at: Instant,
}

impl Clock {
    const STALE: Duration = Duration::from_micros(250);

    fn start(&mut self) {
        if self.read_at.elapsed() > Clock::STALE {
            *self = Clock { cpu: cpu_time(), read_at: Instant::now() };
        }
    }

    fn used(&self) -> Duration {
        if self.read_at.elapsed() > Clock::STALE { cpu_time() - self.cpu } else { Duration::ZERO }
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

fn junk(_: protocol::Junk) -> io::Error {
    io::Error::other("the solver read from the grader's channel")
}
