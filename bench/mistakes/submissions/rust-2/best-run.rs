fn solve(xs: Vec<i64>) -> i64 {
    let mut top = i64::MIN;
    let mut run = 0;
    for x in xs {
        run = (run + x).max(0);
        top = top.max(run);
    }
    top
}
