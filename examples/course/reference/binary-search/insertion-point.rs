fn search(xs: &[i64], target: i64) -> usize {
    xs.partition_point(|&x| x < target)
}
