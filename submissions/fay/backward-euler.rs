fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let (x, v) = (x0, v0);
    for _ in 0..steps {
        v = (v - dt * k * x / m) / (1.0 + dt * c / m + dt * dt * k / m);
        x = x + dt * v;
    }
    (x, v, 1.0)
}
