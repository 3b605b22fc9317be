fn solve(x: f32, n: i32) -> f32 { x * n as f32 }
