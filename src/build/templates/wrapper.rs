// A module of the submitted crate, which gives its plain `solve` the C entry point.

extern crate std;
use std::ffi::{CStr, CString, c_char};
use std::prelude::rust_2021::*;

/*{structs}*/

unsafe fn text(from: *const c_char) -> String {
    String::from(std::str::from_utf8_unchecked(CStr::from_ptr(from).to_bytes()))
}

// A string with a NUL in it must not pass for the part before the NUL.
fn c_text(from: &str) -> *const c_char {
    match CString::new(from) {
        Ok(text) => text.into_raw(),
        Err(_) => std::ptr::null(),
    }
}

/*{helpers}*/

#[no_mangle]
pub unsafe extern "C" fn mutagrade_solve(args: *const solve_args, out: *mut solve_result) -> i32 {
    let call = || {
        let args = &*args;
        /*{call}*/
    };
    match std::panic::catch_unwind(call) {
        Ok(()) => 0,
        Err(_) => 101,
    }
}
