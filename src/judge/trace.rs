//! What a replay found out about one visible fixture, beyond its outcome.

use serde::{Deserialize, Serialize};

use crate::text;

/// The most lines that are shown of what code printed, and the most characters of each.
const LINES_SHOWN: usize = 10;
const LINE_WIDTH: usize = 200;
/// What Rust prints around a panic's message.
const PANIC_FRAMING: [&str; 2] = [" panicked at ", "RUST_BACKTRACE"];

/// What a replay found out about one visible fixture. It changes no verdict and no record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The [`excerpt`] of what the code printed during the call.
    pub printed: String,
    /// The message of the call's crash, with the line of the crash if that is known. Unlike the
    /// outcome's message, it quotes nothing that an earlier call printed.
    pub crash: Option<String>,
}

/// The first few lines of some output, without those that the `messages` of its failures have.
pub fn excerpt(printed: &str, messages: &[&str]) -> String {
    let mut lines = Vec::new();
    for line in printed.lines() {
        let is_quoted = messages.iter().flat_map(|message| message.lines()).any(|it| it == line);
        if !is_quoted && !PANIC_FRAMING.iter().any(|framing| line.contains(framing)) {
            lines.push(text::shorten(line, LINE_WIDTH));
        }
    }
    while lines.last().is_some_and(|line| line.trim().is_empty()) {
        lines.pop();
    }
    if lines.len() > LINES_SHOWN {
        lines.truncate(LINES_SHOWN);
        lines.push("… and more".into());
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_not_shown_twice() {
        let printed =
            "x is 4\n\nthread 'a' (77) panicked at a.rs:1:2:\noops\nnote: RUST_BACKTRACE\n";
        assert_eq!(excerpt(printed, &["panicked at a.rs:1:2:\noops"]), "x is 4");
    }

    #[test]
    fn long_output_is_cut_and_says_so() {
        assert_eq!(excerpt(&"a\n".repeat(11), &[]), "a\n".repeat(10) + "… and more");
        assert_eq!(excerpt(&"a\n".repeat(10), &[]).lines().last(), Some("a"));
        assert_eq!(excerpt(&"a".repeat(999), &[]), "a".repeat(199) + "…");
    }
}
