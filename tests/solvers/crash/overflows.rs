// says: overflows.rs:4:
// says: attempt to add with overflow
fn solve(x: f64, n: i64) -> f64 {
    let n = i64::MAX - 1 + n;
    x * n as f64
}
