fn solve(xs: &[i64], x: i64) -> usize {
    match xs.binary_search(&x) {
        Ok(place) => place,
        Err(place) => place,
    }
}
