fn solve(mut xs: Vec<i64>) -> Vec<i64> {
    for i in 0..xs.len() {
        let mut least = i;
        for j in i + 1..xs.len() {
            if xs[j] < xs[i] {
                least = j;
            }
        }
        xs.swap(i, least);
    }
    xs
}
