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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_keeps_the_start_and_marks_the_cut_and_a_tail_keeps_the_end() {
        let (mut head, mut tail) = (Head::default(), Tail::default());
        for chunk in ["a".repeat(2000), "b".repeat(100), "c".repeat(2000)] {
            head.push(chunk.as_bytes());
            tail.push(chunk.as_bytes());
        }
        assert_eq!(head.text(), "a".repeat(2000) + &"b".repeat(48) + "…");
        assert_eq!(tail.text(), "b".repeat(48) + &"c".repeat(2000));
    }
}
