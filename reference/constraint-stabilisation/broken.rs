pub fn solve(
    x0: f64,
    y0: f64,
    length: f64,
    g: f64,
    beta: f64,
    dt: f64,
    steps: i64,
) -> (f64, f64, f64) {
    let mut x = x0;
    let mut y = y0;
    let mut vx = 0.0;
    let mut vy = 0.0;
    for _ in 0..steps {
        vy -= g * dt;
        let distance = (x * x + y * y).sqrt();
        let nx = x / distance;
        let ny = y / distance;
        let bias = beta * (distance - length);
        let impulse = vx * nx + vy * ny + bias;
        vx -= impulse * nx;
        vy -= impulse * ny;
        x += vx * dt;
        y += vy * dt;
    }
    (x, y, (x * x + y * y).sqrt() - length)
}
