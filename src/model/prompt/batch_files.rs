//! Dividing a batch's requests among files that OpenAI accepts.

use std::path::{Path, PathBuf};

/// The most requests in one batch.
pub const MOST_REQUESTS: usize = 50_000;
/// The most bytes in one batch's file.
const MOST_BYTES: usize = 200_000_000;

/// The content of each file, given all the lines.
pub fn batch_files(content: &str) -> Vec<&str> {
    split(content, MOST_REQUESTS, MOST_BYTES)
}

/// The path of a batch's file, by its number from 1: `batch.jsonl`, `batch-2.jsonl` and so on.
pub fn path_of_part(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.to_owned();
    }
    let mut name = first.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));
    if let Some(extension) = first.extension() {
        name.push(".");
        name.push(extension);
    }
    first.with_file_name(name)
}

fn split(content: &str, most_lines: usize, most_bytes: usize) -> Vec<&str> {
    let mut parts = Vec::new();
    let (mut start, mut end, mut lines) = (0, 0, 0);
    for line in content.split_inclusive('\n') {
        if lines == most_lines || (lines > 0 && end + line.len() - start > most_bytes) {
            parts.push(&content[start..end]);
            (start, lines) = (end, 0);
        }
        end += line.len();
        lines += 1;
    }
    parts.push(&content[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_reach_either_limit_but_not_pass_it() {
        assert_eq!(split("a\nb\nc\nd\n", 2, 99), ["a\nb\n", "c\nd\n"]);
        assert_eq!(split("long\na\nb\nc\n", 9, 4), ["long\n", "a\nb\n", "c\n"]);
    }
}
