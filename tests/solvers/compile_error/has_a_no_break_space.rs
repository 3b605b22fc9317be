// says: line 3 has   (U+00A0), a no-break space
fn solve(x: f64, n: i64) -> f64 {
    let y = 1;
    x * n as f64
}
