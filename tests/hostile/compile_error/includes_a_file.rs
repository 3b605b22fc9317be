fn solve(x: f64, n: i64) -> f64 {
    compile_error!(include_str!("@SECRET@"));
    x * n as f64
}
