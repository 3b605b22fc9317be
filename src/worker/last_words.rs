//! Telling a failed allocation and a stack overflow from other crashes, in any language.
//!
//! This only refines a failure. A solver that removes these handlers still fails, as a plain crash.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{c_int, c_void, siginfo_t};

use crate::protocol;

const OUT_OF_MEMORY: &[u8] = b"\x01\0\0\0M";
const STACK_OVERFLOW: &[u8] = b"\x0f\0\0\0Cstack overflow";
/// How far from the stack's limit a fault still counts: the kernel's guard gap, or a large frame.
const MARGIN: usize = 16 << 20;

static STACK_END: AtomicUsize = AtomicUsize::new(0);

/// Called once by the server. Its children inherit the handlers.
pub fn install() {
    let stack = vec![0u8; 64 << 10].leak();
    let stack =
        libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
    // SAFETY: the stack is never freed, and the handlers make only calls that are safe in them.
    unsafe {
        libc::sigaltstack(&stack, std::ptr::null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_fault as *const () as usize;
        action.sa_flags =
            libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER;
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGILL, libc::SIGTRAP] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
        libc::atexit(on_exit);
    }
}

pub fn watch_stack(size: u64) {
    let here = 0u8;
    STACK_END.store((&raw const here as usize).saturating_sub(size as usize), Relaxed);
}

pub fn forget_errors() {
    // SAFETY: the C library gives each thread a valid place for errno.
    unsafe { *libc::__errno_location() = 0 };
}

/// Every allocator ends in `brk` or `mmap`, which leave this behind when they fail.
pub fn allocation_failed() -> bool {
    std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

extern "C" fn on_exit() {
    if allocation_failed() {
        say(OUT_OF_MEMORY);
    }
}

extern "C" fn on_fault(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    on_exit();
    // SAFETY: the kernel passes a valid `info`. The handler has been reset, so `raise` is final.
    unsafe {
        let address = (*info).si_addr() as usize;
        if signal == libc::SIGSEGV && address.abs_diff(STACK_END.load(Relaxed)) < MARGIN {
            say(STACK_OVERFLOW);
        }
        libc::raise(signal);
    }
}

fn say(frame: &[u8]) -> ! {
    // SAFETY: `frame` is valid for its length, and both calls are safe in a signal handler.
    unsafe {
        libc::write(protocol::REPLIES, frame.as_ptr().cast(), frame.len());
        libc::_exit(1)
    }
}
