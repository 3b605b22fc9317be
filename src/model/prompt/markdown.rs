//! Writing code into Markdown.

/// The fewest backticks that make a fence.
const SHORTEST_FENCE: usize = 3;

/// A fenced code block, with no line end after it. `label` names the language, such as `python`.
///
/// The fence is longer than any run of backticks in `code`, so nothing inside can close it.
pub fn code_block(label: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(SHORTEST_FENCE.max(longest_run + 1));
    format!("{fence}{label}\n{code}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fence_is_longer_than_any_backticks_in_the_code() {
        assert_eq!(code_block("c", "int x;"), "```c\nint x;\n```");
        assert_eq!(code_block("text", "``a``"), "```text\n``a``\n```");
        assert_eq!(code_block("text", "` ````"), "`````text\n` ````\n`````");
    }
}
