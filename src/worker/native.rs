//! A worker for a shared library: it confines itself, then loads the library, then calls the solver.
//!
//! A worker pays a page fault for each page that it touches, so this code does as little as it can.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::time::{Duration, Instant};

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use rustix::io::fcntl_dupfd_cloexec;
use rustix::process::Pid;
use rustix::time::{ClockId, clock_gettime};

use super::abi::{ArgumentBuffer, ResultBuffer};
use super::channel::Channel;
use super::{chance, crash_handlers};
use crate::protocol::{self, Response, Setup, Trouble};
use crate::sandbox::{self, ForkServer};
use crate::value::codec::{self, Malformed};

/// The solver's function, which takes a `solve_args` and a `solve_result` and gives a status.
///
/// It is `C-unwind`, so that an exception finds no handler and its own runtime reports it.
type SolveFunction = unsafe extern "C-unwind" fn(*const u8, *mut u8) -> i32;

/// The default rounding mode, `FE_TONEAREST`.
const ROUND_TO_NEAREST: i32 = 0;

#[link(name = "m")]
unsafe extern "C" {
    fn fesetround(mode: i32) -> i32;
}

unsafe extern "C" {
    /// The C library's standard output.
    static stdout: *mut libc::FILE;
}

/// A worker's `main`. `descriptors` are those of the request that `server` forked it for.
pub fn work(server: Pid, descriptors: Vec<OwnedFd>) -> ! {
    if let Err(cause) = serve_calls(server, descriptors) {
        let _ = writeln!(io::stderr(), "{cause}");
    }
    // SAFETY: always sound. It also skips the solver's exit handlers.
    unsafe { libc::_exit(1) }
}

/// Confines this process, loads the code, and answers calls until one of them is the last.
fn serve_calls(server: Pid, descriptors: Vec<OwnedFd>) -> io::Result<()> {
    let WorkerFiles { mut channel, code, ruleset } = arrange_descriptors(descriptors)?;
    let mut setup = Setup::decode(&channel.receive()?).map_err(damaged_request)?;
    sandbox::confine_worker(server, setup.memory, ruleset, &mut setup.filter)?;
    crash_handlers::note_stack_size(setup.stack);
    // The first notification tells the grader that this process is confined.
    channel.notify()?;
    chance::take_over();
    if setup.is_traced {
        // SAFETY: the stream is valid, and nothing has been written to it.
        unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
    }

    let solve = match load(code, &setup) {
        Ok(solve) => solve,
        Err(trouble) => return channel.send(&trouble),
    };
    if setup.is_traced {
        crash_handlers::trace_library_of(solve as *const libc::c_void);
    }
    flush_printed();
    channel.send(&Response::Loaded)?;
    let mut timer = CallTimer::new();
    loop {
        // Each form of the arguments is dropped once it has served, since it counts as the solver's
        // memory.
        let request = channel.receive()?;
        let values = codec::decode(&request, usize::MAX).map_err(damaged_request)?;
        let result = ResultBuffer::new(&setup.result, &request);
        drop(request);
        let arguments = ArgumentBuffer::new(&setup.args, &values);
        drop(values);

        let response = call(solve, &setup, arguments, result, &mut timer);
        channel.send(&response)?;
        if matches!(response, Response::Trouble(..)) {
            return Ok(());
        }
    }
}

/// The error for a request that cannot be decoded. Only the solver can have taken bytes out of it.
fn damaged_request(_: Malformed) -> io::Error {
    io::Error::other("the solver read from the grader's channel")
}

/// The files that a worker has open, besides the standard three.
struct WorkerFiles {
    channel: Channel,
    /// The library to load.
    code: OwnedFd,
    /// The Landlock ruleset, where the machine has Landlock.
    ruleset: Option<OwnedFd>,
}

/// Gives the descriptors their numbers, and leaves none of the server's open.
///
/// `/dev/null` becomes number 0, and the first five of `received` become 1 to 5. A sixth is the
/// ruleset.
fn arrange_descriptors(received: Vec<OwnedFd>) -> io::Result<WorkerFiles> {
    const OUT_OF_THE_WAY: RawFd = 16;
    let has_ruleset = received.len() == ForkServer::DESCRIPTORS;
    // All are moved out of the way first, since one may now have the number that another is to get.
    let mut moved = Vec::with_capacity(1 + received.len());
    moved.push(fcntl_dupfd_cloexec(File::open("/dev/null")?, OUT_OF_THE_WAY)?);
    for descriptor in received {
        moved.push(fcntl_dupfd_cloexec(descriptor, OUT_OF_THE_WAY)?);
    }
    let ruleset = if has_ruleset { moved.pop() } else { None };
    for (number, descriptor) in (0..).zip(moved) {
        // SAFETY: nothing in this process owns the numbers 0 to 5 any more.
        if unsafe { libc::dup2(descriptor.as_raw_fd(), number) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // SAFETY: each of these numbers was opened just above, and has no other owner.
    unsafe {
        let requests = File::from_raw_fd(protocol::REQUESTS);
        let responses = File::from_raw_fd(protocol::REPLIES);
        let code = OwnedFd::from_raw_fd(protocol::CODE);
        Ok(WorkerFiles { channel: Channel::new(requests, responses), code, ruleset })
    }
}

/// Loads the library and finds the solver in it, or gives the response that says why it cannot.
fn load(code: OwnedFd, setup: &Setup) -> Result<SolveFunction, Response> {
    // A constructor may close the descriptor, so from here on it is only a number.
    let code = code.into_raw_fd();
    let path = format!("/proc/self/fd/{code}");
    crash_handlers::clear_errno();
    // SAFETY: it is not safe; it runs submitted code. That is what this confined process is for.
    let opened = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_LOCAL) };
    let library = opened.map_err(|cause| failure_to_load(&cause, &path))?;
    // SAFETY: nothing else in this process owns the number.
    unsafe { libc::close(code) };

    // SAFETY: a symbol of another type can only harm this process.
    unsafe {
        if let Ok(signature) = library.get::<*const u64>("solve_signature")
            && signature.read_unaligned() != setup.signature
        {
            return Err(Response::Trouble(Trouble::OtherContract, String::new()));
        }
    }
    // SAFETY: as above.
    let solve = match unsafe { library.get::<Option<SolveFunction>>(setup.symbol.as_str()) } {
        Ok(symbol) => *symbol,
        Err(_) => None,
    };
    // The library stays loaded for as long as the worker lives.
    std::mem::forget(library);
    solve.ok_or(Response::Trouble(Trouble::NoSolve, String::new()))
}

/// The response for a library that the dynamic loader refused. It leaves out the library's `path`.
fn failure_to_load(cause: &libloading::Error, path: &str) -> Response {
    let why = match std::error::Error::source(cause) {
        Some(loader_message) => loader_message.to_string(),
        None => cause.to_string(),
    };
    let statics_are_too_large = why.contains("cannot map zero-fill pages");
    let trouble = if statics_are_too_large { Trouble::Memory } else { Trouble::Unloadable };
    Response::Trouble(trouble, why.replace(&format!("{path}: "), ""))
}

/// Calls the solver once, and gives the response for that call.
fn call(
    solve: SolveFunction,
    setup: &Setup,
    arguments: ArgumentBuffer,
    mut result: ResultBuffer,
    timer: &mut CallTimer,
) -> Response {
    let changes_rounding = setup.rounding != ROUND_TO_NEAREST;
    crash_handlers::clear_errno();
    timer.start();
    // SAFETY: both pointers have the contract's layout. What submitted code does with them can only
    // harm this process. None of our own arithmetic runs while the rounding mode is changed.
    let status = unsafe {
        if changes_rounding {
            fesetround(setup.rounding);
        }
        chance::before_a_call();
        let status = solve(arguments.as_ptr(), result.as_mut_ptr());
        if changes_rounding {
            fesetround(ROUND_TO_NEAREST);
        }
        status
    };
    let out_of_memory = crash_handlers::allocation_failed();
    flush_printed();

    if timer.used() > Duration::from_millis(setup.cpu_ms) {
        Response::Trouble(Trouble::Slow, String::new())
    } else if status == 0 {
        // SAFETY: whatever the solver left in `result` can only harm this process.
        Response::Returned(unsafe { result.read() })
    } else if status == protocol::MISFIT_STATUS {
        // SAFETY: as above.
        Response::Misfit(unsafe { result.read_sentence() })
    } else if out_of_memory {
        Response::Trouble(Trouble::Memory, String::new())
    } else {
        Response::Trouble(Trouble::ErrorStatus, format!("solve returned {status}, not 0"))
    }
}

/// Sends on all that the solver has printed through the C library.
fn flush_printed() {
    // SAFETY: a null pointer stands for every stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Measures the CPU time of each call.
///
/// Reading the CPU clock is a system call that costs more than many a `solve`, so that clock is read
/// only once the wall clock shows that some time has passed.
struct CallTimer {
    /// The last reading of the CPU clock.
    cpu: Duration,
    read_at: Instant,
}

impl CallTimer {
    /// How long a reading of the CPU clock stays good.
    const FRESH_FOR: Duration = Duration::from_micros(250);

    fn new() -> CallTimer {
        CallTimer { cpu: cpu_time(), read_at: Instant::now() }
    }

    /// Marks the start of a call.
    fn start(&mut self) {
        if self.is_stale() {
            *self = CallTimer::new();
        }
    }

    /// The CPU time since the start of the call.
    fn used(&self) -> Duration {
        if self.is_stale() { cpu_time() - self.cpu } else { Duration::ZERO }
    }

    fn is_stale(&self) -> bool {
        self.read_at.elapsed() > CallTimer::FRESH_FOR
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}
