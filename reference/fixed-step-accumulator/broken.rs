const LONGEST_FRAME_MS: i64 = 100;

pub fn solve(frames_ms: &[i64], tick_ms: i64, v0: f64, a: f64) -> (Vec<f64>, i64) {
    let h = tick_ms as f64 / 1000.0;
    let mut x = 0.0;
    let mut v = v0;
    let mut pending = 0;
    let mut ticks = 0;
    let mut drawn = Vec::new();
    for &frame in frames_ms {
        pending = frame.min(LONGEST_FRAME_MS);
        while pending >= tick_ms {
            v += h * a;
            x += h * v;
            pending -= tick_ms;
            ticks += 1;
        }
        drawn.push(x + v * pending as f64 / 1000.0);
    }
    (drawn, ticks)
}
