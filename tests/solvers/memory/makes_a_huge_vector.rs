fn solve(x: f64, n: i64) -> f64 {
    std::hint::black_box(vec![1u8; 400 << 20]);
    x * n as f64
}
