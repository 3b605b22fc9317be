fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64) {
    let n = ((dt / 0.05).ceil() as i64).max(1);
    let h = dt / n as f64;
    (0..steps * n).fold((x0, v0), |(x, v), _| {
        let v = v - (k * x + c * v) * (h / m);
        (x + v * h, v)
    })
}
