impl Solution {
    pub fn solve(x: f64, n: i32) -> f64 { x * f64::from(n) }
}
