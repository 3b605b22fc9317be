use std::f64::consts::PI;

fn solve(theta_deg: f64, omega: f64, g: f64, l: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let (mut theta, mut w) = (theta_deg * PI / 180.0, omega);
    for _ in 0..steps {
        w -= dt / 2.0 * g / l * theta.sin();
        theta += dt * w;
        w -= dt / 2.0 * g / l * theta.sin();
    }
    let energy = (l * w).powi(2) / 2.0 + 2.0 * g * l * (theta / 2.0).sin().powi(2);
    (theta * 180.0 / PI, w, energy)
}
