//! Telling the grader where in the solver's library a fatal signal struck, and which calls led there.

use std::io::{Cursor, Write};
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{c_int, c_void};

use crate::protocol::{self, Aside, MOST_CALL_SITES};

/// What a step of the unwinder answers, `_URC_NO_REASON` or `_URC_END_OF_STACK`.
const GO_ON: c_int = 0;
const STOP: c_int = 5;
/// The length of an aside's body: its tag, and an address in 16 hexadecimal digits.
const BODY_BYTES: usize = 17;

/// The address at which the solver's library is loaded. It is 0 while there is nothing to report.
static LIBRARY_START: AtomicUsize = AtomicUsize::new(0);

// The unwinder that Rust's own panics use. It allocates nothing, so a damaged heap cannot stop it.
unsafe extern "C" {
    fn _Unwind_Backtrace(
        step: extern "C" fn(*mut c_void, *mut c_void) -> c_int,
        state: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, was_interrupted: *mut c_int) -> usize;
}

/// Has [`report`] give addresses within the library that holds this function.
pub fn watch_library_of(function: *const c_void) {
    let mut library = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` takes any address, and fills `library` unless it returns 0.
    unsafe {
        if libc::dladdr(function, library.as_mut_ptr()) != 0 {
            LIBRARY_START.store(library.assume_init().dli_fbase as usize, Relaxed);
        }
    }
}

/// Sends an [`Aside::CallSite`] for each frame of this thread's stack, from the innermost on.
///
/// It does so only once, since a damaged stack can raise another signal while it is read.
pub fn report() {
    let library_start = LIBRARY_START.swap(0, Relaxed);
    if library_start == 0 {
        return;
    }
    let mut walk = Walk { library_start, frames: 0 };
    // SAFETY: `walk` outlives the call. A damaged stack can only end this process, which is ending.
    unsafe { _Unwind_Backtrace(report_frame, (&raw mut walk).cast()) };
}

/// How far [`report`] has got.
struct Walk {
    library_start: usize,
    frames: usize,
}

extern "C" fn report_frame(frame: *mut c_void, walk: *mut c_void) -> c_int {
    let mut was_interrupted = 0;
    // SAFETY: the unwinder passes a valid frame, and the pointer that `report` gave it.
    let (mut address, walk) =
        unsafe { (_Unwind_GetIPInfo(frame, &mut was_interrupted), &mut *walk.cast::<Walk>()) };
    if was_interrupted == 0 {
        // This is where a call returns to, which may be on the next line.
        address = address.saturating_sub(1);
    }
    if let Some(in_library) = address.checked_sub(walk.library_start) {
        send(in_library);
    }
    walk.frames += 1;
    if walk.frames < MOST_CALL_SITES { GO_ON } else { STOP }
}

/// Writes the aside's frame without allocating.
fn send(address: usize) {
    let mut bytes = [0; protocol::FRAME_HEADER_BYTES + BODY_BYTES];
    let mut frame = Cursor::new(&mut bytes[..]);
    let _ = frame.write_all(&(BODY_BYTES as u32).to_le_bytes());
    let _ = write!(frame, "{}{address:016x}", char::from(Aside::CallSite as u8));
    // SAFETY: `bytes` is valid for its length, and `write` is safe in a signal handler.
    unsafe { libc::write(protocol::REPLIES, bytes.as_ptr().cast(), bytes.len()) };
}
