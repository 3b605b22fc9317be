// A module inside the submitted one, which gives its plain `solve` the C entry point.

unsafe fn call(args: &solve_args, out: *mut solve_result) {
    {{ call }}
}

#[no_mangle]
pub unsafe extern "C" fn {{ symbol }}(args: &solve_args, out: *mut solve_result) -> i32 {
    guard(call, args, out)
}

