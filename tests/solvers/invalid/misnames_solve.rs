// says: (x: f64, n: i64) -> f64
fn Solve(x: f64, n: i64) -> f64 { x * n as f64 }
