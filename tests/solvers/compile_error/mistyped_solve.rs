// says: mistyped_solve.rs:3
// says: (x: f64, n: i64) -> f64
fn solve(x: f64, n: &str) -> f64 { x * n.len() as f64 }
