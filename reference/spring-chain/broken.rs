pub fn solve(nodes: &[(f64, f64, f64)], k: f64, dt: f64, steps: i64) -> Vec<(f64, f64)> {
    let count = nodes.len();
    let mut x: Vec<f64> = nodes.iter().map(|node| node.1).collect();
    let mut v: Vec<f64> = nodes.iter().map(|node| node.2).collect();
    for _ in 0..steps {
        for i in 0..count {
            let left = if i > 0 { x[i - 1] } else { 0.0 };
            let right = if i + 1 < count { x[i + 1] } else { 0.0 };
            v[i] += dt * k * (left - 2.0 * x[i] + right) / nodes[i].0;
            x[i] += dt * v[i];
        }
    }
    x.into_iter().zip(v).collect()
}
