//! The worker's side: a fork server, and the child that loads and calls a solver.
//!
//! The native server is a fresh exec of a copy of the binary that holds no answers. `python.py` is
//! the same for Python.

mod abi;
mod chance;
mod channel;
mod last_words;
mod native;

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::process::Command;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};
use rustix::stdio::stdin;

use crate::build::Interpreter;
use crate::code::Language;
use crate::error::Exit;
use crate::{protocol, sandbox, value};

/// The name under which the binary is a fork server.
pub const PROCESS_NAME: &str = "mutagrade-worker";

/// The command that runs the fork server for Python.
pub fn python_command(python: &Interpreter) -> Command {
    let settings = serde_json::json!({
        "file": Language::Python.working_name(),
        "path": python.path,
        "prefix": python.prefix,
        "result_limits": [value::MAX_VALUES, value::MAX_BYTES, value::MAX_DEPTH],
        "landlock_restrict_self": libc::SYS_landlock_restrict_self,
        "seccomp": libc::SYS_seccomp,
        "own_id": sandbox::OWN_ID,
        "unrung": protocol::UNRUNG,
        "thread_stack": sandbox::THREAD_STACK,
    });
    let mut command = Command::new(&python.program);
    // Without `site`, no .pth file runs and nothing of the user's is imported.
    command.args(["-S", "-B", "-Xutf8", "-c", include_str!("python.py"), &settings.to_string()]);
    command.env_clear().env("PYTHONHASHSEED", "0").env("HOME", "/nonexistent");
    command.env("PYTHONIOENCODING", "utf-8:backslashreplace");
    // Or each worker would look up anew the functions that the server has never called.
    command.env("LD_BIND_NOW", "1");
    // A pool of threads that spin would spend a solver's CPU time and memory.
    command.env("OPENBLAS_NUM_THREADS", "1").env("OMP_NUM_THREADS", "1");
    command.envs(python.library_path.iter().map(|folder| ("LD_LIBRARY_PATH", folder)));
    command
}

/// Forks a worker for each request on standard input; [`sandbox::ForkServer`] is the other end.
pub fn serve() -> Exit {
    match fork_on_request() {
        Ok(()) => Exit::Done,
        Err(cause) => {
            eprintln!("the fork server failed: {cause}");
            Exit::GraderFailed
        }
    }
}

fn fork_on_request() -> io::Result<()> {
    for library in std::env::args_os().skip(1) {
        // SAFETY: these are the toolchain's own libraries. Should one not load, whatever needs it
        // fails to load too, and is then built in full.
        std::mem::forget(unsafe { Library::open(Some(&library), RTLD_NOW | RTLD_GLOBAL) });
    }
    // Otherwise `top` shows the number of the descriptor that it was run from.
    let _ = rustix::thread::set_name(c"mutagrade-work");
    last_words::install();
    set_thread_stack();
    let server = process::getpid();
    let mut previous = None;
    // The loop allocates nothing, so the first worker and the last get the same heap.
    let mut descriptors = Vec::with_capacity(sandbox::ForkServer::DESCRIPTORS);
    loop {
        descriptors.clear();
        receive_request(&mut descriptors)?;
        if descriptors.is_empty() {
            break;
        }
        if let Some(ended) = previous.take() {
            process::waitpid(Some(ended), WaitOptions::empty())?;
        }
        // SAFETY: this process has one thread, so the child inherits no held lock.
        let child = match unsafe { libc::fork() } {
            0 => native::work(server, descriptors),
            -1 => {
                answer(-io::Error::last_os_error().raw_os_error().unwrap_or(libc::EAGAIN))?;
                continue;
            }
            pid => Pid::from_raw(pid).ok_or(io::ErrorKind::InvalidData)?,
        };
        descriptors.clear();
        answer(child.as_raw_pid())?;
        let end =
            process::waitid(WaitId::Pid(child), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT)?;
        answer(
            end.and_then(|e| e.terminating_signal().or_else(|| Some(e.exit_status()? << 8)))
                .unwrap_or(0),
        )?;
        previous = Some(child);
    }
    if previous.is_some() {
        process::waitpid(previous, WaitOptions::empty())?;
    }
    Ok(())
}

/// Sets the stack of new threads, which the C library would make as large as the main thread's.
fn set_thread_stack() {
    unsafe extern "C" {
        fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> libc::c_int;
    }
    let mut attributes = MaybeUninit::uninit();
    // SAFETY: the first call initialises the attributes, and the last copies them.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), sandbox::THREAD_STACK as usize);
        pthread_setattr_default_np(attributes.as_ptr());
    }
}

/// Waits for a request, and adds its descriptors to the list. At the end of input there are none.
fn receive_request(descriptors: &mut Vec<OwnedFd>) -> io::Result<()> {
    let mut space =
        [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(sandbox::ForkServer::DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(stdin(), &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::empty())?;
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    Ok(())
}

fn answer(number: i32) -> io::Result<()> {
    rustix::io::write(stdin(), &number.to_le_bytes())?;
    Ok(())
}
