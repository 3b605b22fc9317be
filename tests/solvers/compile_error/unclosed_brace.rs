// says: unclosed_brace.rs:3:
fn solve(x: f64, n: i64) -> f64 {
    x * n as f64
