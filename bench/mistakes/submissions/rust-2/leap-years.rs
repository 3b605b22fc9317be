fn solve(year: i64) -> i64 {
    (year as f64 * 0.2425) as i64
}
