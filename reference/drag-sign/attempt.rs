pub fn solve(v0: f64, wind: f64, g: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64) {
    let mut y = 0.0;
    let mut v = v0;
    for _ in 0..steps {
        let u = v - wind;
        let drag = if v > 0.0 { -c * u * u } else { c * u * u };
        v += dt * (drag / m - g);
        y += dt * v;
    }
    (y, v)
}
