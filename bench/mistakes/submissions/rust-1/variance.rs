fn solve(xs: &[f64]) -> f64 {
    let n = xs.len() as f64;
    let mean = xs.iter().sum::<f64>() / n;
    let mut total = 0.0;
    for x in xs {
        total = (x - mean).powi(2);
    }
    total / n
}
