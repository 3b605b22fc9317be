//! Which lines of the sample files are turns of one conversation. A conversation is one sample.
//!
//! Its lines share a model, a case, a language and an `id`. They may be in any order and in several
//! files, unless a turn is repeated: each run of `sample` gives out the same ids.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::file::SampleFile;
use super::sample::Sample;
use crate::code::Language;
use crate::intake::SelectedCases;
use crate::text;

/// The conversations of a run that have more than one reply.
#[derive(Default)]
pub struct Conversations {
    /// The conversation that a reply belongs to, by the reply's place among those of all the files.
    by_place: HashMap<usize, usize>,
    /// How many replies each conversation has.
    lengths: Vec<usize>,
}

/// What the lines of one conversation share.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ConversationKey {
    model: String,
    case: String,
    asked_language: Option<Language>,
    /// As JSON.
    id: Option<String>,
}

/// Where a reply is, and which turn it claims to be.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ReplyPlace {
    /// Among the replies of all the files.
    place: usize,
    /// Its file's place among the files.
    file: usize,
    line: usize,
    /// A line with no `turn` is a first reply, which a later `sample --turns` may have continued.
    turn: u32,
}

impl Conversations {
    /// Reads the files through, if any of them has a second turn. Each guess is added to `warnings`.
    pub fn find(
        files: &[SampleFile],
        wanted: SelectedCases,
        warnings: &mut Vec<String>,
    ) -> Conversations {
        let mut conversations = Conversations::default();
        if !files.iter().any(|file| file.has_later_turns) {
            return conversations;
        }
        let mut reused_ids = Vec::new();
        let mut with_gaps = Vec::new();
        for replies in replies_by_key(files, wanted).into_values() {
            let mut earlier_file = None;
            for conversation in split(&replies) {
                let first = conversation[0];
                let last_turn = conversation.iter().map(|reply| reply.turn).max().unwrap_or(1);
                if earlier_file == Some(first.file) && replies.iter().any(|it| it.turn > 1) {
                    reused_ids.push(first);
                }
                earlier_file = Some(first.file);
                if conversation.len() < last_turn as usize {
                    with_gaps.push(first);
                }
                conversations.add(conversation);
            }
        }
        let reused = "with the `id` of an earlier one in the file. Each was taken to start where \
                      `turn` stops rising. If the lines are out of order, give each conversation \
                      an `id` of its own";
        warnings.extend(warning(files, &reused_ids, reused));
        let gaps = "with a turn missing. In the score after a missing turn, the reply before it \
                    counts, or else a failure";
        warnings.extend(warning(files, &with_gaps, gaps));
        conversations
    }

    fn add(&mut self, conversation: &[ReplyPlace]) {
        if conversation.len() == 1 {
            return;
        }
        for reply in conversation {
            self.by_place.insert(reply.place, self.lengths.len());
        }
        self.lengths.push(conversation.len());
    }

    /// How many replies are no samples, because a later reply follows them.
    pub fn superseded_replies(&self) -> usize {
        self.by_place.len() - self.lengths.len()
    }

    /// Turns the replies of all the files into samples, each a list of replies in the order of their
    /// turns. A conversation waits in memory until the last of its lines has been read.
    pub fn gather<'a>(
        &self,
        replies: impl Iterator<Item = Sample<'a>>,
    ) -> impl Iterator<Item = Vec<Sample<'a>>> {
        let mut waiting: HashMap<usize, Vec<Sample>> = HashMap::new();
        replies.enumerate().filter_map(move |(place, reply)| {
            let Some(&conversation) = self.by_place.get(&place) else { return Some(vec![reply]) };
            let so_far = waiting.entry(conversation).or_default();
            so_far.push(reply);
            if so_far.len() < self.lengths[conversation] {
                return None;
            }
            waiting.remove(&conversation).map(in_order_of_turns)
        })
    }
}

/// Sorts a conversation's replies, and marks all but the last as superseded.
fn in_order_of_turns(mut replies: Vec<Sample>) -> Vec<Sample> {
    replies.sort_by_key(|sample| sample.reply.turn);
    for sample in replies.iter_mut().rev().skip(1) {
        sample.reply.is_superseded = true;
    }
    replies
}

fn replies_by_key(
    files: &[SampleFile],
    wanted: SelectedCases,
) -> BTreeMap<ConversationKey, Vec<ReplyPlace>> {
    let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut place = 0;
    for (file, sample_file) in files.iter().enumerate() {
        for Sample { model, case, reply, .. } in sample_file.read(wanted) {
            if reply.id.is_some() || reply.turn.is_some() {
                let key = ConversationKey {
                    model,
                    case: case.id.clone(),
                    asked_language: reply.asked_language,
                    id: reply.id.map(|id| id.to_string()),
                };
                let turn = reply.turn.unwrap_or(1);
                let found = ReplyPlace { place, file, line: reply.line, turn };
                by_key.entry(key).or_default().push(found);
            }
            place += 1;
        }
    }
    by_key
}

/// Splits the replies that share a key into conversations, none of which has a turn twice.
///
/// They are split only if they must be: first by file, and then wherever `turn` stops rising.
fn split(replies: &[ReplyPlace]) -> Vec<&[ReplyPlace]> {
    if !repeats_a_turn(replies) {
        return vec![replies];
    }
    let mut conversations = Vec::new();
    for of_one_file in replies.chunk_by(|reply, next| reply.file == next.file) {
        if repeats_a_turn(of_one_file) {
            conversations.extend(of_one_file.chunk_by(|reply, next| reply.turn < next.turn));
        } else {
            conversations.push(of_one_file);
        }
    }
    conversations
}

fn repeats_a_turn(replies: &[ReplyPlace]) -> bool {
    let mut seen = HashSet::new();
    replies.iter().any(|reply| !seen.insert(reply.turn))
}

/// The warning about some conversations, each given by one of its replies. It names the first.
fn warning(files: &[SampleFile], conversations: &[ReplyPlace], what: &str) -> Option<String> {
    let first = conversations.iter().min_by_key(|reply| reply.place)?;
    let path = files[first.file].path.display();
    let count = text::count(conversations.len(), "conversation");
    Some(format!("{path}:{}: found {count}, from this line on, {what}", first.line))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The turns of each conversation, where `files` has the turns on each file's lines.
    fn turns_after_split(files: &[&[u32]]) -> Vec<Vec<u32>> {
        let mut replies = Vec::new();
        for (file, turns) in files.iter().enumerate() {
            for &turn in *turns {
                replies.push(ReplyPlace { place: replies.len(), file, line: 0, turn });
            }
        }
        split(&replies).iter().map(|it| it.iter().map(|reply| reply.turn).collect()).collect()
    }

    #[test]
    fn different_turns_are_one_conversation_in_any_order_and_in_any_files() {
        assert_eq!(turns_after_split(&[&[3, 1], &[2]]), [[3, 1, 2]]);
    }

    #[test]
    fn a_repeated_turn_splits_by_file_and_then_by_order() {
        assert_eq!(turns_after_split(&[&[2, 1], &[1, 2]]), [[2, 1], [1, 2]]);
        assert_eq!(turns_after_split(&[&[1, 1, 2, 1, 2]]), [vec![1], vec![1, 2], vec![1, 2]]);
    }
}
