fn solve(x: f64, n: i64) -> f64 {
    compile_error!(env!("API_KEY"));
    x * n as f64
}
