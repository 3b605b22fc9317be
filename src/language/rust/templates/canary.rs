fn solve(x: f64) -> f64 {
    x.sin()
}
