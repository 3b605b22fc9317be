/// Walks up from `low` in ever smaller steps, and so tends to find the lowest root.
fn find_root(coefficients: &[f64], low: f64, high: f64) -> f64 {
    let is_negative = poly(coefficients, low) < 0.0;
    let (mut x, mut step) = (low, (high - low) / 64.0);
    while step > 1e-13 {
        if (poly(coefficients, x + step) < 0.0) == is_negative {
            x += step;
        } else {
            step /= 2.0;
        }
    }
    x
}
