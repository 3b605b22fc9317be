//! What a submitter is told of the compiler's output. Nothing of the glue's is shown.

use super::compiler::HELPERS;
use super::{glue, prelude};
use crate::verdict::{Failure, case_wants};
use crate::{build, text};

/// How the warnings end that a submitter is shown: those of a value that was never set.
const SHOWN_WARNINGS: [&str; 3] = ["uninitialized]", "[-Wreturn-type]", "[-Wreturn-mismatch]"];
/// How the names start of the warnings of a large local variable.
const LARGE_LOCAL_WARNINGS: [&str; 2] = ["[-Wframe-larger-than", "[-Wvla"];
const MOST_WARNINGS: usize = 5;

/// How gcc and clang warn of a `//` comment that ends in a backslash, as some Shift JIS text does.
const JOINED_COMMENT_WARNINGS: [&str; 2] =
    ["multi-line comment [-Wcomment]", "multi-line // comment [-Wcomment]"];

/// A note for each warning that the submitter is to see.
pub fn notes(log: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for line in log.lines() {
        // The source that a diagnostic quotes is indented.
        if !line.contains(": warning: ") || line.starts_with(' ') || line.starts_with(glue::FILE) {
            continue;
        }
        let warning = text::shorten(&without_own_names(line), 300).into_owned();
        if SHOWN_WARNINGS.iter().any(|ending| line.ends_with(ending)) {
            notes.push(format!("The compiler says: {warning}"));
        } else if JOINED_COMMENT_WARNINGS.iter().any(|ending| line.ends_with(ending)) {
            notes.push(format!(
                "The compiler says: {warning}. That comment ends in a backslash, so the next line is \
                 part of it. Some characters in Shift JIS and GBK do too; save the file as UTF-8."
            ));
        }
    }
    notes.dedup();
    notes.truncate(MOST_WARNINGS);
    notes
}

pub fn warns_of_large_locals(log: &str) -> bool {
    LARGE_LOCAL_WARNINGS.iter().any(|name| log.contains(name))
}

fn errors(log: &str) -> impl Iterator<Item = &str> {
    log.lines().filter(|line| line.contains("error: ") && !line.starts_with(' '))
}

pub fn count_errors(log: &str) -> usize {
    errors(log).count()
}

/// Whether a compile failed in the glue, or in a library's template that the glue used.
pub fn blames_the_glue(log: &str, solvers_file: &str) -> bool {
    let Some(first) = errors(log).next() else { return false };
    let is_the_linkers = log.contains("undefined reference") || first.contains("linker command");
    log.contains(glue::FILE) && !first.starts_with(solvers_file) && !is_the_linkers
}

/// The failure for a compiler's log. If an error is about `solve`, the right declaration is added.
pub fn compile_error(log: &str, declaration: &str) -> Failure {
    let mut failure = build::compile_error(&without_noise(&without_own_names(log)));
    let about_solve = ["'solve'", " solve(", "solve_args", "solve_result"];
    if errors(log).any(|line| about_solve.iter().any(|word| line.contains(word))) {
        failure.message += &format!("\n{}", case_wants(declaration));
    }
    failure
}

fn without_own_names(log: &str) -> String {
    log.replace(HELPERS, "").replace(prelude::RENAMED, "")
}

/// A log without the glue's lines, and without those that name a temporary object file, which differs
/// from run to run.
fn without_noise(log: &str) -> String {
    let mut lines: Vec<&str> = log.lines().collect();
    lines.retain(|line| !line.contains(".o: in function") && !line.contains("ld returned 1"));
    lines.retain(|line| !line.starts_with(glue::FILE) || line.contains("undefined reference"));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_solvers_warnings_of_unset_values_are_shown() {
        let unset = "a.c:3:9: warning: 's' is used uninitialized [-Wuninitialized]";
        let log = format!(
            "a.c:1:1: warning: overflow in conversion [-Woverflow]\n{unset}\n    \
             3 | // x: warning: [-Wreturn-type]\n{}\n",
            unset.replace("a.c", glue::FILE)
        );
        assert_eq!(notes(&log), [format!("The compiler says: {unset}")]);
    }
}
