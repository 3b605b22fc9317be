fn solve(theta_deg: f64, omega: f64, g: f64, l: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let mut angles = [theta_deg.to_radians(); 10];
    let mut w = omega;
    for i in 0..steps as usize {
        let before = -g / l * angles[i].sin();
        angles[i + 1] = angles[i] + w * dt + 0.5 * before * dt * dt;
        w += 0.5 * (before - g / l * angles[i + 1].sin()) * dt;
    }
    let theta = angles[steps as usize];
    (theta.to_degrees(), w, 0.5 * l * l * w * w + g * l * (1.0 - theta.cos()))
}
