fn one_minus_cos(x: f32) -> f32 {
    2.0 * (x / 2.0).sin().powi(2)
}
