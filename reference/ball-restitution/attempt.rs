pub fn solve(y0: f64, v0: f64, g: f64, e: f64, dt: f64, steps: i64) -> (f64, f64, i64) {
    let mut y = y0;
    let mut v = v0;
    let mut bounces = 0;
    for _ in 0..steps {
        v -= g * dt;
        y += v * dt;
        if y < 0.0 {
            v = e * v.abs();
            bounces += 1;
        }
    }
    (y, v, bounces)
}
