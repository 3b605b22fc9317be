fn solve(k: f64, m: f64, c: f64, dt: f64) -> (&'static str, f64) {
    let discriminant = c * c - 4.0 * k * m;
    let amplification = if discriminant < 0.0 {
        // Conjugate modes: the modulus is the root of the step matrix's determinant.
        (1.0 - dt * c / m + dt * dt * k / m).sqrt()
    } else {
        (1.0 - dt * c / (2.0 * m)).abs() + dt * discriminant.sqrt() / (2.0 * m)
    };
    let label = match amplification - 1.0 {
        excess if excess > 1e-9 => "unstable",
        excess if excess < -1e-9 => "stable",
        _ => "marginal",
    };
    (label, amplification)
}
