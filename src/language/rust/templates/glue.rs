// What every entry point for one contract shares.

pub extern crate std;
use std::ffi::{CStr, CString, c_char};
pub use std::prelude::rust_2021::*;

{{ structs }}

pub unsafe fn text(from: *const c_char) -> String {
    String::from(std::str::from_utf8_unchecked(CStr::from_ptr(from).to_bytes()))
}

// What the last result points to. It is freed at the next call, so that results do not add up.
static mut HELD: Vec<Box<dyn std::any::Any>> = Vec::new();

pub unsafe fn hold<T: 'static>(mut items: Vec<T>) -> *mut T {
    let start = items.as_mut_ptr();
    HELD.push(Box::new(items));
    start
}

pub unsafe fn release() {
    HELD.clear();
}

// A string with a NUL in it must not pass for the part before the NUL.
pub unsafe fn c_text(from: &str) -> *const c_char {
    match CString::new(from) {
        Ok(text) => hold(text.into_bytes_with_nul()).cast(),
        Err(_) => std::ptr::null(),
    }
}

{{ helpers }}

pub type Call = unsafe fn(&solve_args, *mut solve_result);

pub unsafe fn guard(call: Call, args: &solve_args, out: *mut solve_result) -> i32 {
    let ended = std::panic::catch_unwind(|| call(args, out));
    // `print!` keeps an unfinished line back.
    let _ = std::io::Write::flush(&mut std::io::stdout());
    match ended {
        Ok(()) => 0,
        Err(_) => 101,
    }
}

