#[no_mangle]
pub fn solve(x: f64, n: i64) -> f64 { x * same(n as i32) as f64 }
fn same(n: i32) -> i32 { n }
