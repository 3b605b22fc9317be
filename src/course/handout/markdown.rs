//! Putting an author's text into Markdown, so that a reader sees all of it.

/// The width at which text in a code block is wrapped or cut.
pub const WIDTH: usize = 100;

/// Plain text as Markdown: unchanged, or in a code block if Markdown would hide a part of it.
pub fn plain_text(text: &str) -> String {
    let text = text.trim_matches('\n').trim_end();
    if !has_accidental_markup(text) {
        return text.to_owned();
    }
    let lines: Vec<String> = text.lines().map(wrap).collect();
    code_block("text", &lines.join("\n"))
}

/// A fenced code block, whose fence is longer than any run of backticks in the code.
pub fn code_block(language: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// Whether Markdown would take part of the text for markup, as in `a*b*c` or `list<i64>`.
fn has_accidental_markup(text: &str) -> bool {
    // Indented lines and what is between backticks are shown as they are.
    let unindented: Vec<&str> = text.lines().filter(|line| !line.starts_with("    ")).collect();
    let outside_code: String = unindented.join("\n").split('`').step_by(2).collect();
    outside_code.as_bytes().windows(3).any(|window| match *window {
        [before, b'*', after] => ends_a_term(before) && (ends_a_term(after) || after == b'('),
        [_, b'<', after] => after.is_ascii_alphabetic(),
        [_, b'\\', after] => after.is_ascii_punctuation(),
        _ => false,
    })
}

/// Whether a factor of a product can end with this byte.
fn ends_a_term(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b')'
}

/// Breaks a long line at its spaces, since no viewer wraps the lines of a code block.
fn wrap(line: &str) -> String {
    let mut wrapped = String::new();
    let mut column = 0;
    for word in line.split_inclusive(' ') {
        if column > 0 && column + word.len() > WIDTH {
            wrapped.truncate(wrapped.trim_end().len());
            wrapped.push('\n');
            column = 0;
        }
        wrapped += word;
        column += word.len();
    }
    wrapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_fenced_only_if_markdown_would_hide_some() {
        for text in ["a * b < c", "Use `a*b`.", "So:\n\n    a*b*c"] {
            assert_eq!(plain_text(text), text);
        }
        for text in ["a*b", "(a)*(b)", "list<i64>", r"a\_b"] {
            assert_eq!(plain_text(text), format!("```text\n{text}\n```"));
        }
    }

    #[test]
    fn code_cannot_close_its_own_fence() {
        assert_eq!(code_block("c", "```"), "````c\n```\n````");
    }

    #[test]
    fn a_long_line_is_broken_at_a_space() {
        let word = "x".repeat(60);
        assert_eq!(wrap(&format!("{word} {word} y")), format!("{word}\n{word} y"));
    }
}
