//! What can be told of Python source without running it.

use std::collections::BTreeSet;

use crate::language::lexer::words;

pub const IMPORT_KEYWORDS: [&str; 2] = ["import ", "from "];

/// The name that a line gives to a function, a class or a variable at the top level, if it does.
pub fn name_defined_by(line: &str) -> Option<&str> {
    let name = if let Some((name, _)) = after_keyword(line, "def ", &['(']) {
        name.trim()
    } else if let Some((name, _)) = after_keyword(line, "class ", &['(', ':']) {
        name.trim()
    } else {
        let (name, value) = line.split_once('=')?;
        if value.starts_with('=') {
            return None;
        }
        name.trim_end()
    };
    // An indented line fails this test, and so does an assignment to a part of something.
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') { Some(name) } else { None }
}

/// What follows a line's first keyword, split at the first of `ends`.
fn after_keyword<'a>(line: &'a str, keyword: &str, ends: &[char]) -> Option<(&'a str, &'a str)> {
    line.strip_prefix(keyword)?.split_once(ends)
}

/// The lines of code, without comments and without the headers of functions.
///
/// Indentation stays, since moving a line out of a loop may be the whole repair. Headers go, since a
/// quotation often drops their annotations.
pub fn essence(text: &str) -> String {
    let mut kept = Vec::new();
    let mut header_goes_on = false;
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default().trim_end();
        if code.is_empty() {
            continue;
        }
        let is_header = header_goes_on || code.starts_with("def ");
        header_goes_on = is_header && !code.contains("):") && !code.ends_with(':');
        let has_its_body_too = is_header && !header_goes_on && !code.ends_with(':');
        if !is_header || has_its_body_too {
            kept.push(code);
        }
    }
    kept.join("\n")
}

/// Whether nothing after the last definition of the function `entry` could give a result.
pub fn never_returns(text: &str, entry: &str) -> bool {
    let from_entry = text.rsplit(&format!("def {entry}")).next().unwrap_or_default();
    !words(from_entry).any(|word| matches!(word, "return" | "yield" | "lambda"))
}

/// Every word of every import statement. Those include the name of each module that is imported.
pub fn imported_words(text: &str) -> BTreeSet<&str> {
    let mut imported = BTreeSet::new();
    let mut in_brackets = false;
    for line in text.lines().map(str::trim_start) {
        if in_brackets || IMPORT_KEYWORDS.iter().any(|keyword| line.starts_with(keyword)) {
            imported.extend(words(line));
            in_brackets = (in_brackets || line.contains('(')) && !line.contains(')');
        }
    }
    imported
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_top_level_defines_names() {
        let lines = ["def f(x):", "class A:", "G = 9.8", "  y = 1", "a.b = 1", "x == 1", "f(x)"];
        assert_eq!(
            lines.map(name_defined_by),
            [Some("f"), Some("A"), Some("G"), None, None, None, None]
        );
    }

    #[test]
    fn the_essence_keeps_indentation_and_drops_headers() {
        let text =
            "def solve(\n    x: float,\n) -> float:\n    # halve\n\n    return x / 2  # here\n";
        assert_eq!(essence(text), "    return x / 2");
        assert_eq!(essence("def solve(x): return x"), "def solve(x): return x");
    }

    #[test]
    fn an_import_may_span_lines() {
        let imported = imported_words("from . import (\n    util,\n)\nother = 1\n");
        assert!(imported.contains("util") && !imported.contains("other"));
    }
}
