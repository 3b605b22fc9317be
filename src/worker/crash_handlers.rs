//! Telling a failed allocation and a stack overflow from other crashes, in any language.
//!
//! This only refines a failure. A solver that removes these handlers still fails, as a plain crash.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{c_int, c_void, siginfo_t};

use super::call_stack;
use crate::protocol;

// Whole frames, encoded beforehand because a signal handler may not allocate.
const OUT_OF_MEMORY: &[u8] = b"\x01\0\0\0M";
const STACK_OVERFLOW: &[u8] = b"\x0f\0\0\0Cstack overflow";

/// How far from the stack's limit a fault still counts: the kernel's guard gap, or a large frame.
const OVERFLOW_MARGIN: usize = 16 << 20;
/// The size of the stack that the handlers run on, since the main one may be full.
const HANDLER_STACK_BYTES: usize = 64 << 10;

/// The lowest address that the main stack may grow to.
static STACK_LIMIT: AtomicUsize = AtomicUsize::new(0);

/// Installs the handlers. The server does so once, and its children inherit them.
pub fn install() {
    let memory = vec![0u8; HANDLER_STACK_BYTES].leak();
    let stack =
        libc::stack_t { ss_sp: memory.as_mut_ptr().cast(), ss_flags: 0, ss_size: memory.len() };
    // SAFETY: the stack is never freed, and the function is safe to call at any time.
    unsafe {
        libc::sigaltstack(&stack, std::ptr::null_mut());
        libc::atexit(report_if_out_of_memory);
    }
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGTRAP] {
        handle(signal);
    }
}

/// Has a fatal signal also report its call sites in the library that holds this function.
pub fn trace_library_of(function: *const c_void) {
    call_stack::watch_library_of(function);
    // Only a traced worker has anything to add to an arithmetic fault.
    handle(libc::SIGFPE);
}

fn handle(signal: c_int) {
    // SAFETY: zeros are a valid `sigaction`, and the handler makes only calls that are safe in it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fatal_signal as *const () as usize;
        action.sa_flags =
            libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        libc::sigaction(signal, &action, std::ptr::null_mut());
    }
}

/// Notes where a main stack of this size ends. The caller must be near the top of that stack.
pub fn note_stack_size(size: u64) {
    let on_the_stack = 0u8;
    let top = &raw const on_the_stack as usize;
    STACK_LIMIT.store(top.saturating_sub(size as usize), Relaxed);
}

/// Clears `errno`, so that [`allocation_failed`] tells only of the code that runs next.
pub fn clear_errno() {
    // SAFETY: the C library gives each thread a valid place for errno.
    unsafe { *libc::__errno_location() = 0 };
}

/// Whether the last system call to fail was an allocation.
///
/// Every allocator ends in `brk` or `mmap`, which leave `ENOMEM` in `errno` when they fail.
pub fn allocation_failed() -> bool {
    std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

extern "C" fn report_if_out_of_memory() {
    if allocation_failed() {
        send_and_exit(OUT_OF_MEMORY);
    }
}

/// Reports a crash whose cause it can tell, and otherwise lets the signal end the worker.
extern "C" fn on_fatal_signal(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    report_if_out_of_memory();
    call_stack::report();
    // SAFETY: the kernel passes a valid `info`.
    let address = unsafe { (*info).si_addr() } as usize;
    if signal == libc::SIGSEGV && address.abs_diff(STACK_LIMIT.load(Relaxed)) < OVERFLOW_MARGIN {
        send_and_exit(STACK_OVERFLOW);
    }
    // SAFETY: `raise` is safe in a signal handler. The handler has been reset, so this is final.
    unsafe { libc::raise(signal) };
}

fn send_and_exit(frame: &[u8]) -> ! {
    // SAFETY: `frame` is valid for its length, and both calls are safe in a signal handler.
    unsafe {
        libc::write(protocol::REPLIES, frame.as_ptr().cast(), frame.len());
        libc::_exit(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::{Response, Trouble};

    fn framed(trouble: Trouble, details: &str) -> Vec<u8> {
        let mut frame = Vec::new();
        protocol::frame(&mut frame, |out| Response::Trouble(trouble, details.into()).encode(out));
        frame
    }

    #[test]
    fn the_ready_made_frames_keep_to_the_protocol() {
        assert_eq!(OUT_OF_MEMORY, framed(Trouble::Memory, ""));
        assert_eq!(STACK_OVERFLOW, framed(Trouble::Crash, "stack overflow"));
    }
}
