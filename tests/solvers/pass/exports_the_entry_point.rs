#[repr(C)]
pub struct Args { x: f64, n: i64 }

#[no_mangle]
pub unsafe extern "C" fn solve(args: *const Args, out: *mut f64) -> i32 {
    *out = (*args).x * (*args).n as f64;
    0
}
