//! The suite that `init` writes, as `build.rs` packed it.

/// The packed suite: for each file its path, a NUL, its length in decimal, a NUL, and its bytes.
macro_rules! pack {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/suite.pack"))
    };
}

/// The packed suite. It is an array rather than a slice, so that the binary holds exactly one copy,
/// at a known address.
static PACK: [u8; pack!().len()] = *pack!();

/// The packed bytes where the binary has them mapped. They are answers: no worker may see them.
pub fn packed() -> &'static [u8] {
    std::hint::black_box(&PACK)
}

/// Each file's path in the suite, and its bytes.
pub fn files() -> Vec<(&'static str, &'static [u8])> {
    let mut rest = packed();
    let mut files = Vec::new();
    while let Some(file) = take_file(&mut rest) {
        files.push(file);
    }
    files
}

/// Takes the first file's path and bytes off the front of a pack, if the pack holds a file.
fn take_file<'a>(pack: &mut &'a [u8]) -> Option<(&'a str, &'a [u8])> {
    let mut parts = pack.splitn(3, |&byte| byte == 0);
    let path = str::from_utf8(parts.next()?).ok()?;
    let length = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
    let (bytes, rest) = parts.next()?.split_at_checked(length)?;
    *pack = rest;
    Some((path, bytes))
}
