//! SHA-256, for records and cache keys. Stored files hold these hashes, so none may ever change.

use sha2::{Digest, Sha256};

/// The SHA-256 of these bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// Hashes several parts so that moving a byte from one part to the next changes the result.
pub fn sha256_of_parts<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        let length = part.as_ref().len() as u64;
        hasher.update(length.to_le_bytes());
        hasher.update(part);
    }
    hex(&hasher.finalize())
}

/// The first 64 bits of the SHA-256.
pub fn short(bytes: &[u8]) -> u64 {
    let mut first = [0; 8];
    first.copy_from_slice(&Sha256::digest(bytes)[..8]);
    u64::from_be_bytes(first)
}

/// Text in double quotes with Rust's escapes, as names are spelled in the hashes of format 1.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if c == '\'' {
            quoted.push(c);
        } else {
            quoted.extend(c.escape_debug());
        }
    }
    quoted.push('"');
    quoted
}

fn hex(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    let mut text = String::with_capacity(2 * bytes.len());
    for byte in bytes {
        text.push(char::from(DIGITS[usize::from(byte >> 4)]));
        text.push(char::from(DIGITS[usize::from(byte & 0xf)]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_the_standard_one() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(sha256(b"abc"), expected);
        assert_eq!(short(b"abc"), 0xba78_16bf_8f01_cfea);
    }

    #[test]
    fn each_part_is_hashed_after_its_length() {
        let joined = b"\x02\0\0\0\0\0\0\0ab\x01\0\0\0\0\0\0\0c";
        assert_eq!(sha256_of_parts(["ab", "c"]), sha256(joined));
    }

    #[test]
    fn quoting_escapes_double_quotes_but_not_single_ones() {
        assert_eq!(quoted("it's \"é\"\n"), r#""it's \"é\"\n""#);
    }
}
