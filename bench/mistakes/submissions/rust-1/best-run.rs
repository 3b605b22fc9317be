fn solve(xs: &[i64]) -> i64 {
    let mut top = xs[0];
    for i in 0..xs.len() {
        let mut total = 0;
        for j in i..xs.len() - 1 {
            total += xs[j];
            top = top.max(total);
        }
    }
    top
}
