pub fn median(mut xs: Vec<f64>) -> Result<f64, String> {
    xs.sort_by(f64::total_cmp);
    match xs.len() {
        0 => Err("the list is empty".to_owned()),
        n if n % 2 == 1 => Ok(xs[n / 2]),
        n => Ok((xs[n / 2 - 1] + xs[n / 2]) / 2.0),
    }
}
