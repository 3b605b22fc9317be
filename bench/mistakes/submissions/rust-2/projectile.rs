fn solve(speed: f64, angle: f64) -> f64 {
    let theta = angle * 3.14159 / 180.0;
    speed * speed * (2.0 * theta).sin() / 9.81
}
