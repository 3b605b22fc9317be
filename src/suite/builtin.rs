//! The suite that `init` writes, as `build.rs` packed it.

macro_rules! pack {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/suite.pack"))
    };
}

/// An array rather than a slice, so that the binary holds exactly one copy, at a known address.
static PACK: [u8; pack!().len()] = *pack!();

/// The packed bytes where the binary has them mapped. They are answers: no worker may see them.
pub fn packed() -> &'static [u8] {
    std::hint::black_box(&PACK)
}

/// Each file's path in the suite, and its bytes.
pub fn files() -> Vec<(&'static str, &'static [u8])> {
    let mut rest = packed();
    let next = || {
        let mut parts = rest.splitn(3, |&byte| byte == 0);
        let path = str::from_utf8(parts.next()?).ok()?;
        let length = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
        let bytes;
        (bytes, rest) = parts.next()?.split_at_checked(length)?;
        Some((path, bytes))
    };
    std::iter::from_fn(next).collect()
}
