//! Telling prose from code where no fence marks the code.

use std::ops::Range;

use crate::language::string_open_after;

/// Words that start a line of code in some language, and would otherwise pass for English.
const KEYWORDS: &str = "as assert async auto bool char class const constexpr def del double elif \
    else enum except extern finally float fn for from global if impl import inline int let long mod \
    namespace pass print pub raise return short signed static struct template trait try type \
    typedef typename union unsafe unsigned use using void while with";

/// How a line of Markdown starts: bold text, a list item, a quotation, inline code, a rule or a heading.
const MARKDOWN_STARTS: [&str; 7] = ["**", "- ", "> ", "`", "---", "## ", "### "];

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split_whitespace().any(|keyword| keyword == word)
}

/// The runs of lines that lie before, between and after the lines of prose. A run may be empty.
pub fn runs_of_code(lines: &[&str]) -> Vec<Range<usize>> {
    // In Python, a line that looks like a Markdown heading is a comment.
    let hash_starts_a_comment = lines.iter().any(|line| {
        line.trim_start().starts_with("def ")
            || (line.starts_with([' ', '\t']) && line.contains("return "))
    }) && !lines.iter().any(|line| line.trim() == "}");
    let mut runs = Vec::new();
    let mut start = 0;
    // The mark that will end the comment or string that the lines are in. Those may hold any prose.
    let mut awaited_end = None;
    for (at, &line) in lines.iter().enumerate() {
        let is_comment = hash_starts_a_comment && line.starts_with('#');
        if awaited_end.is_some() || is_comment || !is_prose(line) {
            awaited_end = awaited_end_after(line, awaited_end);
        } else {
            runs.push(start..at);
            start = at + 1;
        }
    }
    runs.push(start..lines.len());
    runs
}

/// Whether the first line that is not blank is a sentence.
pub fn starts_with_prose(text: &str) -> bool {
    let first = text.trim_start().lines().next().unwrap_or_default();
    first.starts_with(char::is_uppercase) && is_prose(first)
}

/// A reply without the white space that some tokenizers put before its first word.
pub fn without_stray_indent(reply: &str) -> &str {
    let indent = reply.len() - reply.trim_start_matches(' ').len();
    if indent == 1 || starts_with_prose(reply) { &reply[indent..] } else { reply }
}

/// The mark that will end the comment or string that is open after a line, given the one before it.
fn awaited_end_after(line: &str, awaited: Option<&'static str>) -> Option<&'static str> {
    if awaited == Some("*/") {
        return if line.contains("*/") { None } else { awaited };
    }
    if awaited.is_none()
        && let Some(start) = line.rfind("/*")
        && line.rfind("*/").is_none_or(|end| end < start)
        && !line[..start].contains(['"', '\'', '#'])
    {
        return Some("*/");
    }
    string_open_after(line, awaited)
}

/// Whether a line is English or Markdown. A blank or an indented line never is.
pub fn is_prose(line: &str) -> bool {
    if line.is_empty() || line.starts_with(char::is_whitespace) {
        return false;
    }
    let text = line.trim_end();
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_statement = text.contains('=') || text.ends_with([';', '{']);
    // Such as an emoji, or a word in another script.
    let starts_outside_ascii = !text.starts_with(|c: char| c.is_ascii());
    is_markup(line, words[0])
        || (starts_like_a_sentence(text, &words) && !has_the_shape_of_code(text, &words))
        || is_whole_sentence(text, &words)
        || (!is_statement && (is_label(words[0]) || starts_outside_ascii))
}

/// Whether a line is Markdown, an item of a numbered list, or a tag.
fn is_markup(line: &str, first_word: &str) -> bool {
    let is_numbered =
        first_word.starts_with(|c: char| c.is_ascii_digit()) && first_word.ends_with('.');
    let is_tag = line.starts_with('<') && line.trim_end().ends_with('>');
    is_numbered || is_tag || MARKDOWN_STARTS.iter().any(|start| line.starts_with(start))
}

/// Whether a line starts with two English words, or is one word with a mark after it, as `Done.` is.
fn starts_like_a_sentence(text: &str, words: &[&str]) -> bool {
    match words {
        [first, second, ..] => is_english_word(first) && is_english_word(second),
        [only] => is_english_word(only) && text.ends_with(['.', ':', '!']),
        [] => false,
    }
}

/// Whether a line starts with a keyword, ends as code does, or is an assignment such as
/// `x: int = 1` or `a, b = 1, 2`.
fn has_the_shape_of_code(text: &str, words: &[&str]) -> bool {
    is_keyword(words[0].trim_end_matches(':'))
        || text.ends_with([';', '{', '(', '\\'])
        || (words[0].ends_with(':') && words.get(2) == Some(&"="))
        || words.iter().skip_while(|word| word.ends_with(',')).nth(1) == Some(&"=")
}

/// Whether a line has a capital, several words and a full stop or a colon, whatever its middle holds.
fn is_whole_sentence(text: &str, words: &[&str]) -> bool {
    is_capitalised_word(words[0]) && words.len() > 3 && text.ends_with(['.', ':'])
}

/// Whether a word is a label, such as `Note:`.
fn is_label(word: &str) -> bool {
    is_capitalised_word(word) && word.ends_with(':')
}

fn is_capitalised_word(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && is_english_word(word)
}

/// Whether a word could stand in a sentence: letters or inline code, with any punctuation after it.
fn is_english_word(word: &str) -> bool {
    let word = word.trim_end_matches([',', '.', ':', '!', '?']);
    word.starts_with('`')
        || (!word.is_empty() && word.chars().all(|c| c.is_alphabetic() || "'’-".contains(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn english_and_markdown_are_prose() {
        for line in [
            "Here's the fix",
            "Done.",
            "Use x = solve(3) to call it.",
            "Output: 3.5",
            "1. Divide",
            "- a",
            "## Fix",
            "<answer>",
            "✅ solve(2)",
        ] {
            assert!(is_prose(line), "{line}");
        }
    }

    #[test]
    fn code_that_reads_like_english_is_not_prose() {
        for line in [
            "",
            "    Return the mean.",
            "import math",
            "else:",
            "Point origin;",
            "limit: int = 3",
            "low, high = 0, 9",
            "Limit: List[int] = []",
            "π = 3.14",
            "}",
        ] {
            assert!(!is_prose(line), "{line}");
        }
    }

    #[test]
    fn prose_divides_the_runs_unless_it_is_in_a_comment_or_a_string() {
        let lines = ["a = 1", "Then add this:", "/* It is", "all one.", "*/", "Done."];
        assert_eq!(runs_of_code(&lines), [0..1, 2..5, 6..6]);
        let lines = ["## The solver", "def solve():", "    '''", "Gives one.", "'''"];
        assert_eq!(runs_of_code(&lines).pop(), Some(0..5));
    }
}
