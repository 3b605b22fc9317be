fn wrap(angle: i64) -> i64 {
    (angle + 180).rem_euclid(360) - 180
}

pub fn solve(start: i64, targets: &[i64], max_turn: i64) -> Vec<i64> {
    let mut heading = start;
    let mut headings = Vec::new();
    for &target in targets {
        let turn = wrap(target - heading).clamp(-max_turn, max_turn);
        heading = wrap(heading + turn);
        headings.push(heading);
    }
    headings
}
