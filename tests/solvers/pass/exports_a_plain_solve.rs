// #[no_mangle] fn solve(args: *const Args, out: *mut Out) -> i32 {
#[no_mangle]
pub extern "C" fn solve(x: f64, n: i64) -> f64 { x * n as f64 } // and no line break at the end