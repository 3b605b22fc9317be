fn solve(speed: f64, angle: f64) -> f64 {
    let theta = angle.to_radians();
    let flight = 2.0 * speed * theta.sin() / 9.81;
    speed * theta.sin() * flight
}
