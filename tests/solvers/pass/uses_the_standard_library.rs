struct Vec;

fn same(x: f64) -> f64 { x }

fn solve(x: f64, n: i64) -> f64 {
    let counts: std::collections::HashMap<i64, f64> = [(n, x)].into();
    let x = std::thread::spawn(move || crate::same(counts[&n])).join().unwrap();
    assert!(std::panic::catch_unwind(|| panic!("caught")).is_err());
    println!("{:?} {:?}", std::time::Instant::now(), std::thread::available_parallelism());
    x * n as f64
}
