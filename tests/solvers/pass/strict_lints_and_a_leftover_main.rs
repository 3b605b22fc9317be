#![deny(warnings)]
#![forbid(unsafe_code)]

fn main() {}

#[cfg(test)]
mod tests {
    #[test]
    fn broken() { nothing() }
}

fn solve(x: f64, n: i64) -> f64 {
    x * n as f64
}
