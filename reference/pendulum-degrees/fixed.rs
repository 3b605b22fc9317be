fn acceleration(g: f64, length: f64, theta: f64) -> f64 {
    -(g / length) * theta.sin()
}

pub fn solve(theta_deg: f64, omega: f64, g: f64, length: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let mut theta = theta_deg.to_radians();
    let mut spin = omega;
    for _ in 0..steps {
        let before = acceleration(g, length, theta);
        theta += spin * dt + 0.5 * before * dt * dt;
        let after = acceleration(g, length, theta);
        spin += 0.5 * (before + after) * dt;
    }
    let kinetic = 0.5 * length * length * spin * spin;
    let potential = g * length * (1.0 - theta.cos());
    (theta.to_degrees(), spin, kinetic + potential)
}
