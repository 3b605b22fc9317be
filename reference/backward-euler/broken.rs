fn energy(k: f64, m: f64, x: f64, v: f64) -> f64 {
    0.5 * (m * v * v + k * x * x)
}

pub fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let divisor = 1.0 + dt * c / m + dt * dt * k / m;
    let start = energy(k, m, x0, v0);
    let mut highest = start;
    let mut x = x0;
    let mut v = v0;
    for _ in 0..steps {
        let next = (v - dt * k * x / m) / divisor;
        x += dt * v;
        v = next;
        highest = highest.max(energy(k, m, x, v));
    }
    let peak = if start > 0.0 { highest / start } else { 0.0 };
    (x, v, peak)
}
