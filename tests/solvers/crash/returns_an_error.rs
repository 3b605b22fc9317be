// says: solve returned Err(n is 3)
fn solve(_: f64, n: u8) -> Result<f64, String> { Err(format!("n is {n}")) }
