//! One Markdown fence: the backticks or tildes that open or close a code block.
//!
//! Models keep to Markdown only loosely, so a fence may share its line with prose or with code.

use super::prose::is_keyword;
use crate::code::Language;

/// A fence, and the rest of its line.
#[derive(Clone, Copy)]
pub struct Fence<'a> {
    /// What stands before the fence on its line.
    pub before: &'a str,
    /// A backtick or a tilde.
    mark: char,
    /// How many marks there are.
    length: usize,
    /// What follows the marks, trimmed. Markdown calls it the info string.
    info: &'a str,
    /// How many bytes of white space start the line.
    pub indent: usize,
}

impl<'a> Fence<'a> {
    /// The fence on a line, unless its marks are part of a comment, a string or inline code.
    pub fn on(line: &'a str) -> Option<Fence<'a>> {
        let indent = line.len() - line.trim_start().len();
        let (start, mark) = if let Some(start) = line.find("```") {
            (start, '`')
        } else if line[indent..].starts_with("~~~") {
            (indent, '~')
        } else {
            return None;
        };
        let (before, rest) = line.split_at(start);
        let after = rest.trim_start_matches(mark);
        let is_inline_code = after.contains(mark);
        let is_in_a_string = after.contains(['"', '\'']) && !before.trim().is_empty();
        if starts_a_comment(before) || is_inline_code || is_in_a_string {
            return None;
        }
        Some(Fence { before, mark, length: rest.len() - after.len(), info: after.trim(), indent })
    }

    /// Whether this fence closes the block that `opening` opened.
    pub fn closes(&self, opening: &Fence) -> bool {
        self.info.is_empty() && self.mark == opening.mark && self.length >= opening.length
    }

    /// Whether this fence starts a new block, although the block of `opening` was never closed.
    /// A fence with an info string does, unless it is short enough to be quoted in that block.
    pub fn interrupts(&self, opening: &Fence) -> bool {
        !self.info.is_empty() && self.length >= opening.length
    }

    /// The source language that the fence names, as in `python`, `rust,ignore` or `{.c}`.
    pub fn tag(&self) -> Option<Language> {
        let name = self.info.trim_start_matches(['{', '.']).split([' ', ',', ':', '}']).next()?;
        Language::named(name).filter(|language| Language::SOURCE.contains(language))
    }

    pub fn opens_a_diff(&self) -> bool {
        let name = self.info.split([' ', ':', '-']).next().unwrap_or_default();
        ["diff", "patch", "udiff"].iter().any(|known| name.eq_ignore_ascii_case(known))
    }

    /// Whether the fence names something other than a source language, such as `text` or `bash`.
    pub fn names_something_else(&self) -> bool {
        !self.info.is_empty() && self.tag().is_none()
    }

    /// The block's first line of code, if the model wrote it on the fence's own line, after the tag.
    pub fn code_after_tag(&self) -> Option<&'a str> {
        let (_, rest) = self.info.split_once(' ')?;
        let first_word = rest.split(' ').next()?;
        let is_code = rest.starts_with('#') || is_keyword(first_word);
        if self.tag().is_some() && is_code { Some(rest) } else { None }
    }
}

/// Whether a line that starts with this text is a comment, or the middle of one.
fn starts_a_comment(text: &str) -> bool {
    let trimmed = text.trim_start();
    let follows_code = text.contains("  # ") || text.contains(" // ");
    text.starts_with(" * ")
        || trimmed.starts_with("//")
        || trimmed.starts_with("# ")
        || trimmed == "#"
        || follows_code
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fence(line: &str) -> Fence<'_> {
        Fence::on(line).unwrap()
    }

    #[test]
    fn marks_in_a_comment_a_string_or_inline_code_are_no_fence() {
        for line in [
            "/// ```",
            "  # ```python",
            " * ```",
            "s = \"```\"",
            "s = '```'",
            "a  # ```",
            "Use ```x``` here",
            "a ~~~",
        ] {
            assert!(Fence::on(line).is_none(), "{line}");
        }
    }

    #[test]
    fn a_tag_is_read_in_any_of_its_spellings() {
        for (line, tag) in [
            ("```Python3", Some(Language::Python)),
            ("  ~~~ rust,ignore", Some(Language::Rust)),
            ("```{.c}", Some(Language::C)),
            ("Here it is: ```c++:solve.cpp", Some(Language::Cpp)),
            ("```py title=\"a\"", Some(Language::Python)),
            ("```so", None),
            ("```", None),
        ] {
            assert_eq!(fence(line).tag(), tag, "{line}");
        }
    }

    #[test]
    fn only_a_bare_fence_of_the_same_mark_and_length_closes_a_block() {
        let opening = fence("````c");
        for (line, closes, interrupts) in [
            ("````", true, false),
            ("}`````", true, false),
            ("```", false, false),
            ("~~~~", false, false),
            ("```c", false, false),
            ("````c", false, true),
        ] {
            assert_eq!(fence(line).closes(&opening), closes, "{line}");
            assert_eq!(fence(line).interrupts(&opening), interrupts, "{line}");
        }
    }

    #[test]
    fn code_may_follow_the_tag() {
        assert_eq!(fence("```python def solve():").code_after_tag(), Some("def solve():"));
        assert_eq!(fence("```c #include <math.h>").code_after_tag(), Some("#include <math.h>"));
        assert_eq!(fence("```python solve.py").code_after_tag(), None);
        assert_eq!(fence("```text if you like").code_after_tag(), None);
    }
}
