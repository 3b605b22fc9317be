// says: mistyped_solve.rs:3
// says: (x: f64, n: i64) -> f64
fn solve(x: f32, n: i32) -> f32 { x * n as f32 }
