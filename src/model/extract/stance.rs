//! What a reply says of a block in the words before it.
//!
//! Only English is understood. A block that is introduced in any other language is [`Stance::Plain`].

/// Phrases that offer a block as something extra.
const ASIDES: [&str; 25] = [
    "alternative",
    "alternatively",
    "alternatives",
    "alternate version",
    "another approach",
    "another option",
    "another way",
    "as an aside",
    "bonus",
    "can also",
    "could also",
    "for comparison",
    "if you also",
    "if you d like",
    "if you d prefer",
    "if you d rather",
    "if you ever",
    "if you instead",
    "if you need",
    "if you prefer",
    "if you want",
    "if you would",
    "optionally",
    "side note",
    "variant",
];
/// Words by which a model takes back what it wrote, or gives its last word.
const RETRACTIONS: [&str; 9] =
    ["actually", "correction", "final", "mistake", "oops", "sorry", "together", "wait", "whoops"];
/// Words that present a block as the repair.
const REPAIRS: [&str; 17] = [
    "after",
    "change",
    "correct",
    "corrected",
    "fix",
    "fixed",
    "fixes",
    "fixing",
    "must",
    "new",
    "now",
    "repaired",
    "replace",
    "rewritten",
    "should",
    "update",
    "updated",
];
/// Phrases that present a block as the code that was wrong.
const OLD: [&str; 15] = [
    "avoid writing",
    "broken",
    "buggy",
    "common mistake",
    "do not do",
    "do not use",
    "do not write",
    "don t do",
    "don t write",
    "incorrect version",
    "old",
    "original",
    "previous version",
    "previously",
    "wrong version",
];
/// Words that may introduce either the code that was wrong or its repair.
const FAULTS: [&str; 3] = ["bug", "issue", "problem"];
/// As [`OLD`], but only at the end of a sentence.
const OLD_AT_THE_END: [&str; 6] =
    ["before", "instead of", "rather than", "was", "which is wrong", "would be wrong"];

/// How a block is presented.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stance {
    /// As the code that was wrong.
    Old,
    /// As an option beside the answer.
    Aside,
    Plain,
    /// As the repair.
    Repair,
    /// As a correction of what the reply itself said before.
    Correction,
}

impl Stance {
    /// The stance of the block after these lines, going by the last of them and by their heading.
    pub fn after(lines: &[&str]) -> Stance {
        let mut written = lines.iter().rev().map(|line| line.trim()).filter(|it| !it.is_empty());
        let last_line = written.clone().next().unwrap_or_default();
        let heading = spaced_words(written.find(|line| is_heading(line)).unwrap_or_default());
        let sentence = spaced_words(last_sentence(last_line));

        let names_the_fault = has_any(&sentence, &OLD) || has_any(&sentence, &FAULTS);
        if has_any(&sentence, &RETRACTIONS) && !names_the_fault && !is_aside(&sentence) {
            Stance::Correction
        } else if is_aside(&sentence) || is_aside(&heading) {
            Stance::Aside
        } else if sentence.ends_with(" should be ") {
            Stance::Correction
        } else if has_any(&sentence, &REPAIRS) {
            Stance::Repair
        } else if is_old(&sentence) {
            Stance::Old
        } else if has_any(&heading, &REPAIRS) || has_any(&heading, &RETRACTIONS) {
            Stance::Repair
        } else {
            Stance::Plain
        }
    }

    pub fn is_a_repair(self) -> bool {
        matches!(self, Stance::Repair | Stance::Correction)
    }

    /// Whether the model means the block to be used.
    pub fn is_meant(self) -> bool {
        matches!(self, Stance::Plain | Stance::Repair | Stance::Correction)
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') || (line.starts_with("**") && line.trim_end_matches(':').ends_with("**"))
}

fn last_sentence(line: &str) -> &str {
    line.rsplit(". ").next().unwrap_or_default()
}

/// The words of a text in lower case, with a space on each side of each. Inline code is left out.
fn spaced_words(text: &str) -> String {
    let mut spaced = " ".to_owned();
    for prose in text.split('`').step_by(2) {
        for word in prose.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            spaced += &word.to_lowercase();
            spaced.push(' ');
        }
    }
    spaced
}

/// Whether one of the phrases is in `spaced` as whole words. `spaced` comes from [`spaced_words`].
fn has_any(spaced: &str, phrases: &[&str]) -> bool {
    for (space, _) in spaced.match_indices(' ') {
        let from_this_word = &spaced[space + 1..];
        if phrases.iter().any(|phrase| starts_with_phrase(from_this_word, phrase)) {
            return true;
        }
    }
    false
}

/// Whether `words` starts with the phrase, and then a space.
fn starts_with_phrase(words: &str, phrase: &str) -> bool {
    words.strip_prefix(phrase).is_some_and(|rest| rest.starts_with(' '))
}

fn is_aside(spaced: &str) -> bool {
    // Elsewhere in a sentence, "optional" is more likely to describe an argument.
    has_any(spaced, &ASIDES) || spaced.starts_with(" optional ") || spaced.ends_with(" optional ")
}

fn is_old(spaced: &str) -> bool {
    has_any(spaced, &OLD) || OLD_AT_THE_END.iter().any(|end| spaced.ends_with(&format!(" {end} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_sentence_and_the_heading_give_the_stance() {
        for (prose, stance) in [
            ("### Optional: sorted\n\nThis fixes the order too:\n", Stance::Aside),
            ("Alternatively, a shorter fix:", Stance::Aside),
            ("**One line (optional)**", Stance::Aside),
            ("The old one was:", Stance::Old),
            ("instead of", Stance::Old),
            ("A common mistake is to write this:", Stance::Old),
            ("Don't write it like this:", Stance::Old),
            ("This common mistake is fixed here:", Stance::Repair),
            ("Here is the original, fixed:", Stance::Repair),
            ("## Alternatives\nWait, that fails on zero:", Stance::Correction),
            ("The original is wrong. With an optional `old` argument:", Stance::Plain),
            ("", Stance::Plain),
        ] {
            assert_eq!(Stance::after(&prose.lines().collect::<Vec<_>>()), stance, "{prose}");
        }
    }
}
