//! A conversation: a model's replies to one prompt, and the feedback between them.

use super::model::Exchange;
use crate::model::extract::spoken_part;
use crate::model::samples::completion::Completion;

/// Stands for a reply that has no text. Some servers refuse an empty message.
const EMPTY_REPLY: &str = "(no answer)";

/// A conversation that has at least one reply.
#[derive(Clone)]
pub struct Conversation {
    /// The replies before the last, each with the feedback that it got.
    pub earlier: Vec<Exchange>,
    pub last_reply: Completion,
}

impl Conversation {
    /// The turn of the last reply, from 1.
    pub fn turn(&self) -> u32 {
        self.earlier.len() as u32 + 1
    }

    /// What the next request holds after the prompt, if the last reply gets this feedback.
    pub fn answered_with(self, feedback: String) -> Vec<Exchange> {
        let mut history = self.earlier;
        history.push(Exchange { reply: as_sent_back(&self.last_reply.text), feedback });
        history
    }
}

/// A reply as the model is shown it again: word for word, but without its reasoning.
fn as_sent_back(reply: &str) -> String {
    let spoken = spoken_part(reply).text;
    if spoken.trim().is_empty() { EMPTY_REPLY.to_owned() } else { spoken.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_goes_back_without_its_reasoning_and_is_never_empty() {
        for (reply, sent) in [
            ("    return x\n", "    return x\n"),
            ("<think>a draft</think>return x", "return x"),
            ("<think>a draft that is cut o", EMPTY_REPLY),
            ("\n", EMPTY_REPLY),
        ] {
            assert_eq!(as_sent_back(reply), sent);
        }
    }
}
