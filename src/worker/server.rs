//! The native fork server. [`ForkServer`] is the grader's end of it, and describes what the two say.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};
use rustix::stdio::stdin;

use super::{crash_handlers, native};
use crate::error::Exit;
use crate::sandbox::{self, ForkServer};

/// The name under which the binary is a fork server.
pub const PROCESS_NAME: &str = "mutagrade-worker";

/// The fork server's `main`: forks a worker for each request on standard input.
pub fn serve() -> Exit {
    preload_libraries();
    // Otherwise `top` shows the number of the descriptor that the server was run from.
    let _ = rustix::thread::set_name(c"mutagrade-work");
    crash_handlers::install();
    set_thread_stack();
    match fork_on_request() {
        Ok(()) => Exit::Done,
        Err(cause) => {
            eprintln!("the fork server failed: {cause}");
            Exit::GraderFailed
        }
    }
}

/// Loads the libraries that the command line names, for every worker to inherit.
fn preload_libraries() {
    for path in std::env::args_os().skip(1) {
        // SAFETY: these are the toolchain's own libraries.
        let library = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_GLOBAL) };
        // Should one not load, whatever needs it fails to load too, and is then built in full.
        std::mem::forget(library);
    }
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

/// Serves requests, one at a time, until the end of input.
///
/// The loop must allocate nothing, so that the first worker and the last get the same heap.
fn fork_on_request() -> io::Result<()> {
    let server = process::getpid();
    let mut unreaped_child = None;
    let mut descriptors = Vec::with_capacity(ForkServer::DESCRIPTORS);
    loop {
        receive_request(&mut descriptors)?;
        if let Some(child) = unreaped_child.take() {
            process::waitpid(Some(child), WaitOptions::empty())?;
        }
        if descriptors.is_empty() {
            return Ok(());
        }
        // SAFETY: this process has one thread, so the child inherits no held lock.
        let forked = unsafe { libc::fork() };
        if forked == 0 {
            native::work(server, descriptors);
        }
        if forked < 0 {
            let error_number = io::Error::last_os_error().raw_os_error().unwrap_or(libc::EAGAIN);
            answer(-error_number)?;
            descriptors.clear();
            continue;
        }
        // Only the child keeps the descriptors open.
        descriptors.clear();
        let child = Pid::from_raw(forked).ok_or(io::ErrorKind::InvalidData)?;
        answer(forked)?;
        answer(wait_without_reaping(child)?)?;
        unreaped_child = Some(child);
    }
}

/// Waits for a request, and adds its descriptors to the list. At the end of input there are none.
fn receive_request(descriptors: &mut Vec<OwnedFd>) -> io::Result<()> {
    let mut space =
        [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(ForkServer::DESCRIPTORS))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    recvmsg(stdin(), &mut [IoSliceMut::new(&mut [0])], &mut attached, RecvFlags::empty())?;
    for message in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            descriptors.extend(received);
        }
    }
    Ok(())
}

/// Waits for a child to end, and gives its status as `waitpid` encodes it. The child keeps its id.
fn wait_without_reaping(child: Pid) -> io::Result<i32> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    let Some(status) = process::waitid(WaitId::Pid(child), options)? else {
        return Ok(0);
    };
    if let Some(signal) = status.terminating_signal() {
        return Ok(signal);
    }
    Ok(status.exit_status().unwrap_or(0) << 8)
}

/// Sends a number to the grader. Standard input is a socket, so it can be written too.
fn answer(number: i32) -> io::Result<()> {
    rustix::io::write(stdin(), &number.to_le_bytes())?;
    Ok(())
}
