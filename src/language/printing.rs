//! Whether code may have printed something that the grader never saw, because it stayed in a buffer.
//!
//! These are guesses from the code's words. They decide only whether it is worth running it again.

use super::lexer::words;
use crate::code::Code;

/// The ways to write to a buffered standard output that do not have "print" in their names.
const WRITERS: [&str; 6] = ["stdout", "cout", "wcout", "puts", "putchar", "putchar_unlocked"];

/// Whether the code may write to standard output. A prebuilt library always may.
pub fn may_print(code: &Code) -> bool {
    !code.language.is_source()
        || all_words(code).any(|word| word.contains("print") || WRITERS.contains(&word))
}

/// Whether C++ may give `std::cout` a buffer of its own, which no worker empties after a call.
pub fn may_buffer_its_output(code: &Code) -> bool {
    all_words(code).any(|word| word == "sync_with_stdio") && may_print(code)
}

fn all_words(code: &Code) -> impl Iterator<Item = &str> {
    let helpers = code.helpers.iter().map(|helper| helper.text.as_str());
    helpers.chain([code.source()]).flat_map(words)
}
