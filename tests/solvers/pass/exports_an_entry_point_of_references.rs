type Status = i32;
#[repr(C)]
pub struct Args(f64, i64);

#[no_mangle]
pub extern "C" fn solve(args: &Args, out: &mut f64) -> Status {
    *out = args.0 * args.1 as f64;
    0
}
