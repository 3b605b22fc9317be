fn blend(a: f64, b: f64, c: f64, d: f64) -> f64 {
    (a + b + c + d) / 4.0
}

pub fn solve(
    x0: f64,
    v0: f64,
    k: f64,
    c: f64,
    drive: f64,
    w: f64,
    dt: f64,
    steps: i64,
) -> (f64, f64) {
    let acceleration = |t: f64, x: f64, v: f64| drive * (w * t).cos() - k * x - c * v;
    let half = dt / 2.0;
    let mut x = x0;
    let mut v = v0;
    for i in 0..steps {
        let t = i as f64 * dt;
        let a1 = acceleration(t, x, v);
        let v2 = v + half * a1;
        let a2 = acceleration(t + half, x + half * v, v2);
        let v3 = v + half * a2;
        let a3 = acceleration(t + half, x + half * v2, v3);
        let v4 = v + dt * a3;
        let a4 = acceleration(t + dt, x + dt * v3, v4);
        x += dt * blend(v, v2, v3, v4);
        v += dt * blend(a1, a2, a3, a4);
    }
    (x, v)
}
