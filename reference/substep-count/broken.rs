const LONGEST_SUBSTEP: f64 = 0.05;

pub fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64) {
    let count = (dt / LONGEST_SUBSTEP).floor().max(1.0);
    let h = dt / count;
    let mut x = x0;
    let mut v = v0;
    for _ in 0..steps * count as i64 {
        v += h * (-k * x - c * v) / m;
        x += h * v;
    }
    (x, v)
}
