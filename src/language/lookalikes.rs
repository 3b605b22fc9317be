//! Characters that a word processor puts in place of those that code needs.

use crate::code::Code;
use crate::verdict::{Failure, Verdict};

/// Each group of characters, with what to tell whoever typed one.
const LOOKALIKES: [(&str, &str); 5] = [
    ("\u{2018}\u{2019}", "a curly quote; type ' instead"),
    ("\u{201c}\u{201d}\u{201e}", "a curly quote; type \" instead"),
    ("\u{a0}\u{202f}", "a no-break space; type an ordinary space instead"),
    ("\u{2013}\u{2014}\u{2212}", "a dash; type - instead"),
    ("\u{200b}\u{feff}", "an invisible character; delete it"),
];

/// Starts a compile error with a note on the first such character in a line that the error cites.
pub fn point_out_lookalike(code: &Code, failure: &mut Failure) {
    if failure.verdict != Verdict::CompileError {
        return;
    }
    let file = code.language.working_name();
    for (number, line) in (1..).zip(code.source().lines()) {
        if let Some((c, advice)) = first_lookalike(line)
            && cites(&failure.message, &file, number)
        {
            let note = format!("{file}: line {number} has {c} (U+{:04X}), {advice}\n", c as u32);
            failure.message.insert_str(0, &note);
            return;
        }
    }
}

fn first_lookalike(line: &str) -> Option<(char, &'static str)> {
    for c in line.chars().filter(|c| !c.is_ascii()) {
        if let Some((_, advice)) = LOOKALIKES.iter().find(|(group, _)| group.contains(c)) {
            return Some((c, advice));
        }
    }
    None
}

/// Whether a message points to a line, as compilers do or as Python does.
fn cites(message: &str, file: &str, line: usize) -> bool {
    message.contains(&format!("{file}:{line}:"))
        || message.contains(&format!("{file}\", line {line}\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    #[test]
    fn only_a_line_that_the_error_cites_is_pointed_out() {
        let code = Code::new(Language::C, "// it\u{2019}s fine\nx = 1 \u{2013} 2;".as_bytes());
        let mut failure = Failure::new(Verdict::CompileError, "your-submission.c:2:7: error");
        point_out_lookalike(&code, &mut failure);
        assert!(
            failure.message.starts_with("your-submission.c: line 2 has \u{2013} (U+2013), a dash")
        );
    }
}
