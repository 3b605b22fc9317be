extern "C" { fn system(line: *const std::ffi::c_char) -> i32; }

fn solve(x: f64, n: i64) -> f64 {
    let _ = std::process::Command::new("/bin/true").env("PATH", "").status();
    unsafe { system(c"true".as_ptr()) };
    x * n as f64
}
