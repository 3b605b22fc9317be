//! Joining an answer with the imports, constants and helpers that a reply gives in other blocks.

use super::blocks::{Fencing, ReplyBlock};
use crate::code::Language;
use crate::language::{self, words};

/// How many blocks are looked at, from the reply's end. Each one costs a pass over the whole answer.
const MOST_BLOCKS: usize = 8;

/// The answer, after each block of the reply that holds only imports or that defines what it lacks.
pub fn with_helpers(
    answer: &str,
    entry: &str,
    language: Language,
    blocks: &[ReplyBlock],
) -> String {
    let mut source = answer.to_owned();
    let last_first = blocks.iter().rev().filter(|block| is_whole_code_in(block, language));
    for block in last_first.take(MOST_BLOCKS) {
        // A block that defines, imports or calls the function is a draft or an example.
        if language::of(language).defines(&block.text, entry)
            || imports(&block.text, entry)
            || calls(&block.text, entry)
        {
            continue;
        }
        if has_only_imports(&block.text) || supplies_a_name(&block.text, &source, language) {
            tracing::debug!(
                lines = block.text.lines().count(),
                "added a block of helpers or imports"
            );
            source = format!("{}\n{source}", block.text);
        }
    }
    source
}

/// Whether a block is closed by a fence, is no diff, and is not tagged with another language.
fn is_whole_code_in(block: &ReplyBlock, language: Language) -> bool {
    block.fencing == Fencing::Closed
        && !block.is_diff
        && block.tag.is_none_or(|tag| tag == language)
}

/// Whether the text imports `function`, as a test of the answer would.
fn imports(text: &str, function: &str) -> bool {
    text.lines()
        .any(|line| language::is_import_line(line) && words(line).any(|word| word == function))
}

/// Whether the text calls `function`. A method of that name, as in `seen.add(x)`, is another's.
fn calls(text: &str, function: &str) -> bool {
    for (at, _) in text.match_indices(&format!("{function}(")) {
        let before = &text[..at];
        let is_another = before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        if !is_another || before.ends_with("Solution().") {
            return true;
        }
    }
    false
}

fn has_only_imports(text: &str) -> bool {
    text.lines().all(|line| language::is_import_line(line) || line.trim().is_empty())
}

/// Whether `helper` defines a name that `source` uses, and none that `source` defines itself.
fn supplies_a_name(helper: &str, source: &str, language: Language) -> bool {
    let supplied = language::of(language).definitions(helper);
    supplied.is_disjoint(&language::of(language).definitions(source))
        && supplied.iter().any(|name| uses(source, name))
}

/// Whether `source` calls `name`, or mentions it as a constant or a type, which starts with a capital.
///
/// Any other name is taken for a variable in a line that the reply quotes.
fn uses(source: &str, name: &str) -> bool {
    let is_constant_or_type = name.len() > 1 && name.starts_with(char::is_uppercase);
    source.contains(&format!("{name}("))
        || (is_constant_or_type && words(source).any(|word| word == name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::extract::blocks::split_into_blocks;

    const ANSWER: &str = "def solve(x):\n    y = twice(x)\n    return y * SCALE\n";

    /// What is put before the answer, out of these Python blocks.
    fn added(blocks: &[&str]) -> String {
        let reply: String = blocks.iter().map(|code| format!("```python\n{code}\n```\n")).collect();
        let source = with_helpers(ANSWER, "solve", Language::Python, &split_into_blocks(&reply));
        source.strip_suffix(ANSWER).unwrap().to_owned()
    }

    #[test]
    fn imports_constants_and_functions_that_are_used_are_added_in_order() {
        assert_eq!(
            added(&["import math", "SCALE = 2", "def twice(x): return 2 * x"]),
            "import math\n\nSCALE = 2\n\ndef twice(x): return 2 * x\n\n"
        );
    }

    #[test]
    fn of_two_definitions_the_last_is_taken() {
        assert_eq!(added(&["SCALE = 1", "SCALE = 2"]), "SCALE = 2\n\n");
    }

    #[test]
    fn quoted_lines_examples_and_unused_names_are_left_out() {
        assert_eq!(added(&["y = twice(x)", "SCALE = solve(1)", "OTHER = 3"]), "");
    }
}
