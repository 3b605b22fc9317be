const BAND: f64 = 1e-9;

/// How much one step scales the mode whose eigenvalue is `re + i*im`.
fn gain(dt: f64, re: f64, im: f64) -> f64 {
    (dt * re).hypot(dt * im) / 2.0
}

pub fn solve(k: f64, m: f64, c: f64, dt: f64) -> (String, f64) {
    let centre = -c / (2.0 * m);
    let gap = centre * centre - k / m;
    let amplification = if gap < 0.0 {
        gain(dt, centre, (-gap).sqrt())
    } else {
        let spread = gap.sqrt();
        gain(dt, centre + spread, 0.0).max(gain(dt, centre - spread, 0.0))
    };
    let label = if (amplification - 1.0).abs() <= BAND {
        "marginal"
    } else if amplification < 1.0 {
        "stable"
    } else {
        "unstable"
    };
    (label.to_string(), amplification)
}
