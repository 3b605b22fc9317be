fn one_minus_cos(x: f64) -> f64 {
    x.sin() * x.sin() / (1.0 + x.cos())
}
