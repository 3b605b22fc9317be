// says: compiling is over the limit
const NEVER: u64 = { let mut i = 0; while i < 1 << 32 { i += 1 } i };
fn solve(x: f64, n: i64) -> f64 { x * n as f64 + NEVER as f64 }
