//! What can be told of Python source without running it.

use std::collections::BTreeSet;

use super::lexer;
use crate::language::lexer::words;

const IMPORT_KEYWORDS: [&str; 2] = ["import ", "from "];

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

/// A way in which a file may come by the function that a case calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form<'a> {
    /// `def`, at the top level or as a method of `class Solution`.
    Function,
    /// An assignment of this expression.
    Assigned(&'a str),
    /// `from x import y as solve`.
    ImportedAs,
}

/// Each definition of the function `entry`, also inside `if`, `try` or `with`.
///
/// It goes by lines and their indentation, so that a file with a syntax error still has an outline.
pub fn forms_of<'a>(text: &'a str, entry: &str) -> Vec<Form<'a>> {
    let mut forms = Vec::new();
    if !text.contains(entry) {
        return forms;
    }
    // The lines that the present one is indented under, each with its own indentation.
    let mut headers: Vec<(usize, &str)> = Vec::new();
    for line in text.lines() {
        let code = line.split('#').next().unwrap_or_default().trim();
        // A bracket at the margin closes a header that spans lines.
        if code.is_empty() || code.starts_with([')', ']']) {
            continue;
        }
        let indent = line.len() - line.trim_start().len();
        while headers.last().is_some_and(|&(outer, _)| outer >= indent) {
            headers.pop();
        }
        if code.contains(entry) && (indent == 0 || defines_for_the_file(&headers)) {
            forms.extend(form_of(code, entry));
        }
        headers.push((indent, code));
    }
    forms
}

/// Whether what is defined under these lines is the file's, or `Solution`'s.
fn defines_for_the_file(headers: &[(usize, &str)]) -> bool {
    !headers.is_empty()
        && headers.iter().all(|(_, header)| {
            let mut words = words(header);
            match words.next() {
                Some("class") => words.next() == Some("Solution"),
                Some("if" | "elif" | "else" | "try" | "except" | "finally") => true,
                Some("with" | "for" | "while" | "from") => true,
                _ => false,
            }
        })
}

fn form_of<'a>(code: &'a str, entry: &str) -> Option<Form<'a>> {
    if name_defined_by(code) == Some(entry) && code.starts_with("def ") {
        return Some(Form::Function);
    }
    let words: Vec<&str> = words(code).collect();
    if !code.starts_with("with ") && words.windows(2).any(|pair| pair == ["as", entry]) {
        return Some(Form::ImportedAs);
    }
    if name_defined_by(code) == Some(entry) && code.starts_with("class ") {
        return Some(Form::Assigned(""));
    }
    let (target, value) = code.split_once('=')?;
    let name = target.split(':').next()?.trim();
    (name == entry && !value.starts_with('=')).then_some(Form::Assigned(value.trim()))
}

/// Whether the file has a function of its own by that name.
///
/// One that assigns another module's `solve` to `solve` is more likely to be a test of the answer.
pub fn may_be_an_answer(text: &str, entry: &str) -> bool {
    forms_of(text, entry).into_iter().any(|form| match form {
        Form::Function | Form::ImportedAs => true,
        Form::Assigned(value) => {
            let is_borrowed = words(value).any(|word| word == entry);
            !is_borrowed && words(value).any(|word| word == "lambda" || is_code(text, word))
        }
    })
}

/// Whether the file defines a function or a class of this name, or imports the name.
fn is_code(text: &str, name: &str) -> bool {
    let mut headers = text.lines().filter(|it| it.starts_with("def ") || it.starts_with("class "));
    headers.any(|line| name_defined_by(line) == Some(name)) || imported_words(text).contains(name)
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
    if forms_of(text, entry).last().is_some_and(|&form| form != Form::Function) {
        return false;
    }
    let from_entry = text.rsplit(&format!("def {entry}(")).next().unwrap_or_default();
    !lexer::tokens(from_entry).iter().any(|&token| matches!(token, "return" | "yield" | "lambda"))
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
    fn each_form_of_the_function_is_an_answer() {
        for text in [
            "def solve(x):\n    return x",
            "def mine(x):\n    return x\nsolve = mine",
            "def mine(x):\n    return x\nsolve: Callable = cache(mine)",
            "solve = lambda x: x",
            "from mine import f as solve",
            "from mine import (\n    f as solve,\n)",
            "class Solution(object):\n    n = 1\n\n    def solve(\n        self):\n        return 1",
            "if __name__ == '__main__':\n    try:\n        def solve(x): return x",
        ] {
            assert!(may_be_an_answer(text, "solve") && !never_returns(text, "solve"), "{text}");
        }
    }

    #[test]
    fn a_test_or_an_inner_function_is_no_answer() {
        for text in [
            "from mine import solve\nassert solve(1) == 1",
            "import mine\nsolve = mine.solve",
            "solve = None",
            "def solver(x):\n    def solve(y):\n        return y",
            "def main(\n    x,\n):\n    def solve(y):\n        return y",
            "class Other:\n    def solve(self):\n        return 1",
        ] {
            assert!(!may_be_an_answer(text, "solve"), "{text}");
        }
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
