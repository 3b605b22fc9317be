fn solve(mut xs: Vec<i64>) -> Vec<i64> {
    for _ in 0..xs.len() {
        for j in 0..xs.len() {
            if xs[j] > xs[j + 1] {
                xs.swap(j, j + 1);
            }
        }
    }
    xs
}
