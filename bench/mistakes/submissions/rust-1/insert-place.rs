fn solve(xs: &[i64], x: i64) -> usize {
    let mut place = 0;
    while place < xs.len() && xs[place] <= x {
        place += 1;
    }
    place
}
