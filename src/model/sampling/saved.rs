//! The replies that a sample file holds, put together into the conversations that may go on.

use std::collections::{BTreeMap, HashMap};

use super::conversation::Conversation;
use crate::model::samples::completion::Completion;

/// One line of a sample file, as far as a later turn needs it.
pub struct SavedReply {
    /// The line's number.
    pub line: usize,
    pub turn: u32,
    /// The message that the reply answers, unless that is the prompt.
    pub feedback: Option<String>,
    pub completion: Completion,
}

/// A saved reply that cannot be put in its conversation, because what came before it is not saved.
#[derive(Debug, PartialEq)]
pub struct Gap {
    pub line: usize,
}

/// Collects the lines of a sample file, which may be in any order.
pub struct SavedReplies {
    max_turns: u32,
    /// The replies of each id, by turn. An id that has reached `max_turns` has None, to save memory.
    by_id: HashMap<String, Option<BTreeMap<u32, SavedReply>>>,
}

impl SavedReplies {
    pub fn new(max_turns: u32) -> SavedReplies {
        SavedReplies { max_turns, by_id: HashMap::new() }
    }

    pub fn add(&mut self, id: String, reply: SavedReply) {
        let saved = self.by_id.entry(id).or_insert_with(|| Some(BTreeMap::new()));
        if reply.turn >= self.max_turns {
            *saved = None;
        }
        let Some(replies) = saved else { return };
        // In two files that were joined, a new line would continue the later conversation.
        if replies.contains_key(&reply.turn) {
            replies.clear();
        }
        replies.insert(reply.turn, reply);
    }

    /// The conversation of each id, or None for one that has used up its turns.
    pub fn into_conversations(self) -> Result<HashMap<String, Option<Conversation>>, Gap> {
        let mut conversations = HashMap::new();
        for (id, replies) in self.by_id {
            conversations.insert(id, join(replies.unwrap_or_default())?);
        }
        Ok(conversations)
    }
}

/// The conversation of these replies, if there are any.
fn join(replies: BTreeMap<u32, SavedReply>) -> Result<Option<Conversation>, Gap> {
    let mut conversation: Option<Conversation> = None;
    for SavedReply { line, turn, feedback, completion } in replies.into_values() {
        let earlier = match (conversation, feedback) {
            (None, _) if turn == 1 => Vec::new(),
            (Some(so_far), Some(feedback)) if turn == so_far.turn() + 1 => {
                so_far.answered_with(feedback)
            }
            _ => return Err(Gap { line }),
        };
        conversation = Some(Conversation { earlier, last_reply: completion });
    }
    Ok(conversation)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The conversation of a file whose lines have one id and these turns, where 4 are allowed.
    fn conversation(turns: &[u32]) -> Result<Option<Conversation>, Gap> {
        let mut saved = SavedReplies::new(4);
        for (line, &turn) in (1..).zip(turns) {
            let completion = Completion { text: format!("reply {line}"), finish_reason: None };
            let feedback = Some(format!("before {line}"));
            saved.add("id".to_owned(), SavedReply { line, turn, feedback, completion });
        }
        Ok(saved.into_conversations()?.remove("id").unwrap())
    }

    #[test]
    fn each_reply_is_paired_with_the_feedback_on_the_line_of_the_next_turn() {
        let Conversation { earlier, last_reply } = conversation(&[2, 1]).unwrap().unwrap();
        assert_eq!([&earlier[0].reply, &earlier[0].feedback], ["reply 2", "before 1"]);
        assert_eq!(last_reply.text, "reply 1");
        assert_eq!(conversation(&[1, 2, 1]).unwrap().unwrap().turn(), 1);
    }

    #[test]
    fn a_gap_matters_only_if_the_conversation_may_go_on() {
        assert_eq!(conversation(&[1, 3]).err(), Some(Gap { line: 2 }));
        assert_eq!(conversation(&[2]).err(), Some(Gap { line: 1 }));
        assert!(conversation(&[4, 1]).unwrap().is_none());
    }
}
