//! Keeping a bounded part of what a solver prints.

const KEPT: usize = 2048;

/// The first bytes of a stream.
#[derive(Default)]
pub struct Head(pub Vec<u8>);

impl Head {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[..bytes.len().min(KEPT - self.0.len())]);
    }

    pub fn text(&self) -> String {
        let cut = if self.0.len() == KEPT { "…" } else { "" };
        format!("{}{cut}", String::from_utf8_lossy(&self.0))
    }
}

/// The last bytes of a stream.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(&bytes[bytes.len().saturating_sub(KEPT)..]);
        self.0.drain(..self.0.len().saturating_sub(KEPT));
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}
