fn solve(n: i64) -> i64 {
    let mut rest = n.abs();
    let mut total = 0;
    while rest > 10 {
        total += rest % 10;
        rest /= 10;
    }
    total + rest
}
