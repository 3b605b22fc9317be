use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static USED: AtomicUsize = AtomicUsize::new(0);
struct Counting;
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 { USED.fetch_add(1, Relaxed); System.alloc(layout) }
    unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { System.dealloc(at, layout) }
}
#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn solve(x: f64, n: i64) -> f64 {
    let text = format!("{x}").repeat(100).to_uppercase();
    assert!(!text.is_empty() && USED.load(Relaxed) > 0);
    x * n as f64
}
