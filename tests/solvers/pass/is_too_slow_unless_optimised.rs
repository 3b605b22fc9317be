fn solve(x: f64, n: i64) -> f64 {
    let x = x + (0..2_000_000_000u64).map(|i| i & 0).sum::<u64>() as f64;
    x * n as f64
}
