//! Takes chance out of a native solver: memory that it never set, and the system's random bytes.
//!
//! The binary defines some of the C library's functions, and a solver's calls bind to these first.
//! Until [`take_over`] is called, which happens only in a worker, they are the C library's own.
//!
//! A build for fuzzing leaves those functions out, since its sanitizer defines them too.

#![cfg_attr(fuzzing, allow(dead_code))]

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use libc::c_void;

/// The byte that gcc fills unset variables with. It makes -16843010 as an `int`, -5.3e303 as a
/// `double`, and no valid address.
const FILL: u8 = 0xfe;
/// How much of the heap is filled in one call. Filling costs CPU time, and correct code may reserve
/// far more than it uses.
const FILL_BUDGET: usize = 8 << 20;
/// How much of each block is filled once the budget is spent.
const FILL_AT_LEAST: usize = 4096;
/// How much of the stack is filled before each call.
const STACK_FILLED: usize = 16 << 10;

/// Whether [`take_over`] has been called.
static ACTIVE: AtomicBool = AtomicBool::new(false);
static BUDGET_LEFT: AtomicUsize = AtomicUsize::new(FILL_BUDGET);
static RANDOM_STATE: AtomicU64 = AtomicU64::new(0);

unsafe extern "C" {
    fn __libc_malloc(size: usize) -> *mut c_void;
    fn __libc_memalign(alignment: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
}

/// From now on, fills new memory and gives a fixed stream of random bytes.
pub fn take_over() {
    ACTIVE.store(true, Relaxed);
}

/// Renews the budget, and fills the stack where the solver's frames will be. That serves code whose
/// compiler filled no variables, such as a prebuilt library.
#[inline(never)]
pub fn before_a_call() {
    BUDGET_LEFT.store(FILL_BUDGET, Relaxed);
    black_box(&mut [FILL; STACK_FILLED]);
}

/// Fills the start of a new block, as far as the budget goes.
///
/// # Safety
/// `size` bytes at `start` must be the caller's to write.
unsafe fn fill(start: *mut c_void, size: usize) {
    let left = BUDGET_LEFT.load(Relaxed);
    let length = size.min(left.max(FILL_AT_LEAST));
    BUDGET_LEFT.store(left.saturating_sub(length), Relaxed);
    // SAFETY: `length` is at most `size`.
    unsafe { start.cast::<u8>().write_bytes(FILL, length) };
}

/// Fills a block if this is a worker, and gives the block back.
///
/// # Safety
/// `block` must be null, or a block that the C library has just given out.
unsafe fn filled(block: *mut c_void) -> *mut c_void {
    if ACTIVE.load(Relaxed) && !block.is_null() {
        // SAFETY: all of a new block's usable size is the caller's.
        unsafe { fill(block, libc::malloc_usable_size(block)) };
    }
    block
}

/// The C library's `malloc`, but the new block is filled.
#[cfg(not(fuzzing))]
#[unsafe(no_mangle)]
unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: the block is new.
    unsafe { filled(__libc_malloc(size)) }
}

/// The C library's `aligned_alloc`, but the new block is filled.
#[cfg(not(fuzzing))]
#[unsafe(no_mangle)]
unsafe extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void {
    // SAFETY: the block is new.
    unsafe { filled(__libc_memalign(alignment, size)) }
}

/// The C library's `posix_memalign`, but the new block is filled.
#[cfg(not(fuzzing))]
#[unsafe(no_mangle)]
unsafe extern "C" fn posix_memalign(block: *mut *mut c_void, alignment: usize, size: usize) -> i32 {
    if !alignment.is_power_of_two() || alignment < size_of::<usize>() {
        return libc::EINVAL;
    }
    // SAFETY: the caller gives a place for the block's address.
    unsafe {
        let new = aligned_alloc(alignment, size);
        if new.is_null() {
            return libc::ENOMEM;
        }
        block.write(new);
    }
    0
}

/// The C library's `realloc`, but what the block gains is filled.
#[cfg(not(fuzzing))]
#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(old: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: `old` is null or a block of the C library's, and only what was added to it is filled.
    unsafe {
        if !ACTIVE.load(Relaxed) {
            return __libc_realloc(old, size);
        }
        let kept = libc::malloc_usable_size(old);
        let block = __libc_realloc(old, size);
        if !block.is_null() && size > kept {
            fill(block.byte_add(kept), libc::malloc_usable_size(block) - kept);
        }
        block
    }
}

/// The C library's `getrandom`, but every worker gets the same bytes.
///
/// Rust's standard library seeds the order of its hash tables through this.
#[cfg(not(fuzzing))]
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: libc::c_uint) -> isize {
    // SAFETY: the caller gives `length` bytes to write at `buffer`.
    unsafe {
        if !ACTIVE.load(Relaxed) {
            return libc::syscall(libc::SYS_getrandom, buffer, length, flags) as isize;
        }
        for at in 0..length {
            buffer.add(at).write(next_random() as u8);
        }
    }
    length as isize
}

/// The next number of SplitMix64, a generator whose whole state is one counter.
fn next_random() -> u64 {
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut bits = RANDOM_STATE.fetch_add(STEP, Relaxed).wrapping_add(STEP);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
