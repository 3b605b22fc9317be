fn solve(x0: f64, v0: f64, k: f64, m: f64, c: f64, dt: f64, steps: i64) -> (f64, f64, f64) {
    let energy = |(x, v): (f64, f64)| (m * v * v + k * x * x) / 2.0;
    let mut state = (x0, v0);
    let start = energy(state);
    let mut peak = 1.0_f64;
    for _ in 0..steps {
        let (x, v) = state;
        let v = (m * v - dt * k * x) / (m + dt * (c + dt * k));
        state = (x + dt * v, v);
        peak = peak.max(energy(state) / start);
    }
    (state.0, state.1, if start == 0.0 { 0.0 } else { peak })
}

fn main() {
    println!("{:?}", solve(1.0, 0.0, 10.0, 1.0, 0.5, 0.1, 3));
}
