pub fn solve(g: f64, t: f64) -> f64 {
    g * t * t / 2.0
}
