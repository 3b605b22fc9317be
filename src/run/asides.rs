//! What a worker has said beside its responses. It is untrusted, so little of it is kept.

use crate::protocol::{Aside, MOST_CALL_SITES};
use crate::text;
use crate::verdict::{Failure, Remarks, Verdict};

/// The most messages that one worker may send, other than the responses to calls.
const MOST_MESSAGES: usize = 100_000;
/// The most sentences or names of one kind that are kept.
const MOST_KEPT: usize = 20;
const LONGEST_TEXT: usize = 500;
const MORE_NOTES: &str = "More was skipped than is listed here.";

#[derive(Default)]
pub struct Asides {
    /// These are only read once the code has loaded or has failed to, before any hidden call is sent.
    pub remarks: Remarks,
    /// The installed modules that it has begun to import.
    pub imports: Vec<String>,
    /// Whether the code has a function that calls itself, or has raised the recursion limit.
    pub is_recursive: bool,
    /// The addresses in its library of the stack's frames when it crashed, from the innermost on.
    pub call_sites: Vec<u64>,
    messages: usize,
}

impl Asides {
    pub fn add(&mut self, aside: Aside, text: &str) -> Result<(), Failure> {
        self.count_one()?;
        let kept = match aside {
            Aside::Note => &mut self.remarks.notes,
            Aside::ForAPerson => &mut self.remarks.for_a_person,
            Aside::IfItFails => &mut self.remarks.if_it_fails,
            Aside::Importing => &mut self.imports,
            Aside::Recursive => {
                self.is_recursive = true;
                return Ok(());
            }
            Aside::CallSite => {
                if self.call_sites.len() < MOST_CALL_SITES {
                    self.call_sites.extend(u64::from_str_radix(text, 16).ok());
                }
                return Ok(());
            }
        };
        if kept.len() < MOST_KEPT {
            kept.push(text::shorten(text, LONGEST_TEXT).into_owned());
        } else if kept.len() == MOST_KEPT && aside == Aside::Note {
            kept.push(MORE_NOTES.to_owned());
        }
        Ok(())
    }

    /// Counts a message, and fails if there have been too many.
    pub fn count_one(&mut self) -> Result<(), Failure> {
        self.messages += 1;
        if self.messages > MOST_MESSAGES {
            return Err(Failure::new(Verdict::Crash, "it flooded the grader's result channel"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_notes_is_cut_and_then_refused() {
        let mut asides = Asides::default();
        let long = "x".repeat(8000);
        for _ in 0..MOST_MESSAGES {
            asides.add(Aside::Note, &long).unwrap();
        }
        assert!(asides.add(Aside::Note, "").is_err());
        let notes = &asides.remarks.notes;
        assert_eq!((notes.len(), notes[20].as_str()), (21, MORE_NOTES));
        assert!(notes[0].len() < 510);
    }
}
