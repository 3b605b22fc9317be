const LONGEST_STEP: f64 = 0.5;

fn resize(h: f64, error: f64, tol: f64) -> f64 {
    let factor = if error > 0.0 { (0.9 * (tol / error).sqrt()).clamp(0.2, 2.0) } else { 2.0 };
    (h * factor).min(LONGEST_STEP)
}

pub fn solve(
    y0: f64,
    source: f64,
    rate: f64,
    h0: f64,
    tol: f64,
    tries: i64,
) -> (f64, f64, f64, i64) {
    let mut t = 0.0;
    let mut y = y0;
    let mut h = h0;
    let mut rejected = 0;
    for _ in 0..tries {
        let slope = source - rate * y;
        let low = y + h * slope;
        let high = y + h * (slope + source - rate * low) / 2.0;
        let error = (high - low).abs();
        t += h;
        h = resize(h, error, tol);
        if error <= tol {
            y = high;
        } else {
            rejected += 1;
        }
    }
    (t, y, h, rejected)
}
