//! The kind of a crash: its exception, its sort of panic or its signal.
//!
//! A kind is a phrase, such as "raises IndexError", with no line, file, variable or value in it.
//! Fingerprints are made of these phrases, and instructors keep fingerprints, so none may be reworded.

/// The most characters that are kept of the name of an exception.
const NAME_LENGTH: usize = 60;

/// What the message of a Rust panic has in it, and the kind of that panic. The first that fits counts.
const PANICS: [(&str, &str); 14] = [
    ("index out of bounds", "panics on an index out of bounds"),
    ("out of range for slice", "panics on a slice out of range"),
    ("slice index starts at", "panics on a slice out of range"),
    ("is not a char boundary", "panics on a slice inside a character"),
    ("byte index", "panics on a slice out of range"),
    ("attempt to subtract with overflow", "panics on an overflow in a subtraction"),
    ("with overflow", "panics on an arithmetic overflow"),
    ("attempt to divide by zero", "panics on a division by zero"),
    ("with a divisor of zero", "panics on a division by zero"),
    ("on a `None` value", "panics on unwrapping None"),
    ("on an `Err` value", "panics on unwrapping an Err"),
    ("not yet implemented", "panics as not implemented"),
    ("not implemented", "panics as not implemented"),
    ("assertion", "fails an assertion"),
];

/// What the message of any other crash has in it, and the kind of that crash.
const ENDINGS: [(&str, &str); 10] = [
    (" returned Err(", "returns Err"),
    ("has overflowed its stack", "overflows its stack"),
    ("Assertion `", "fails an assertion"),
    ("(SIGSEGV)", "has a segmentation fault"),
    ("(SIGBUS)", "makes a bad memory access"),
    ("(SIGABRT)", "aborts"),
    ("(SIGFPE)", "has an arithmetic fault"),
    ("illegal instruction or trap", "hits an illegal instruction"),
    ("instead of returning", "exits instead of returning"),
    (", not 0", "returns an error status"),
];

/// The kind of the crash that has this message.
pub fn of(message: &str) -> String {
    let first_line = message.lines().next().unwrap_or_default();
    if first_line.contains("Traceback (most recent call last):") {
        return match python_class(message) {
            Some(class) => format!("raises {class}"),
            None => "raises an exception".to_owned(),
        };
    }
    if first_line.contains("panicked at ") {
        let words = message.lines().nth(1).unwrap_or_default();
        return first_that_fits(&PANICS, words).unwrap_or("panics").to_owned();
    }
    for report in ["uncaught exception ", "after throwing an instance of '"] {
        if let Some((_, rest)) = message.split_once(report) {
            return format!("throws {}", leading_name(rest).trim_end_matches(':'));
        }
    }
    if let Some((_, rest)) = first_line.split_once("ended by signal ") {
        return format!("is ended by signal {}", leading_name(rest));
    }
    first_that_fits(&ENDINGS, message).unwrap_or("crashes").to_owned()
}

/// The class of a traceback's exception, without its module. Its line is the first below the frames.
fn python_class(traceback: &str) -> Option<String> {
    let line = traceback.lines().skip(1).find(|line| line.starts_with(is_of_a_name))?;
    let path = line.split(':').next()?;
    Some(leading_name(path.rsplit('.').next()?))
}

/// The name that a text starts with. It may have C++'s `::` in it.
fn leading_name(text: &str) -> String {
    text.chars().take_while(|&c| is_of_a_name(c) || c == ':').take(NAME_LENGTH).collect()
}

fn is_of_a_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn first_that_fits(kinds: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    kinds.iter().find(|(sign, _)| text.contains(sign)).map(|&(_, kind)| kind)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_python_exception_is_known_by_its_class_alone() {
        let frames =
            "Traceback (most recent call last):\n  File \"a.py\", line 2, in f\n    x.y: z\n";
        for (last_lines, kind) in [
            ("IndexError: list index out of range", "raises IndexError"),
            ("AssertionError", "raises AssertionError"),
            ("ValueError: one. Two\nKeyError: (SIGSEGV)", "raises ValueError"),
            ("mine.f.<locals>.TooLow: 3.5", "raises TooLow"),
            ("", "raises an exception"),
        ] {
            assert_eq!(of(&format!("{frames}{last_lines}")), kind);
        }
    }

    #[test]
    fn a_native_crash_is_known_by_its_panic_its_exception_or_its_signal() {
        for (message, kind) in [
            (
                "panicked at a.rs:3:5:\nindex out of bounds: the len is 2 but the index is 2",
                "panics on an index out of bounds",
            ),
            (
                "panicked at a.rs:1:1:\nattempt to add with overflow",
                "panics on an arithmetic overflow",
            ),
            ("panicked at assertion.rs:1:1:\nn is 7", "panics"),
            ("uncaught exception std::out_of_range: at 3", "throws std::out_of_range"),
            ("segmentation fault (SIGSEGV)\ni = 4", "has a segmentation fault"),
            ("aborted (SIGABRT)\na.c:3: solve: Assertion `n' failed.", "fails an assertion"),
            ("aborted (SIGABRT)", "aborts"),
            ("ended by signal 15", "is ended by signal 15"),
            ("solve returned 3, not 0", "returns an error status"),
            ("it flooded the grader's result channel", "crashes"),
        ] {
            assert_eq!(of(message), kind);
        }
    }
}
