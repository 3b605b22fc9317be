fn solve(year: i64) -> i64 {
    let mut count = 0;
    for y in 1..=year {
        if y % 4 == 0 && y % 100 != 0 && y % 400 == 0 {
            count += 1;
        }
    }
    count
}
