//! Dropping a model's reasoning, which may hold drafts that are not its answer.

/// The names of the tags that models put round their reasoning.
const TAG_NAMES: [&str; 3] = ["think", "thinking", "reasoning"];
/// What starts each part of a reply in OpenAI's harmony format.
const ANALYSIS_CHANNEL: &str = "<|channel|>analysis<|message|>";
const FINAL_CHANNEL: &str = "<|channel|>final<|message|>";
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The part of a reply that is meant for the reader.
#[derive(Debug, PartialEq)]
pub struct SpokenPart<'a> {
    pub text: &'a str,
    /// The reply ends in reasoning that was never closed, so it was cut off.
    pub ends_in_reasoning: bool,
}

/// What follows the last closing tag, up to any tag that opens after it.
///
/// The closing tag counts even if nothing opened it, since a prompt may have done that.
pub fn spoken_part(reply: &str) -> SpokenPart<'_> {
    let mut start =
        positions_of_tag(reply, FINAL_CHANNEL).next().map_or(0, |at| at + FINAL_CHANNEL.len());
    if start == 0 && reply.trim_start().starts_with(ANALYSIS_CHANNEL) {
        return SpokenPart { text: "", ends_in_reasoning: true };
    }
    for name in TAG_NAMES {
        let tag = format!("</{name}>");
        if let Some(last) = positions_of_tag(reply, &tag).last() {
            start = start.max(last + tag.len());
        }
    }
    let mut end = reply.len();
    for name in TAG_NAMES {
        let tag = format!("<{name}>");
        if let Some(first) = positions_of_tag(reply, &tag).find(|&at| at >= start) {
            end = end.min(first);
        }
    }
    let mut text = &reply[start..end];
    if start > 0 {
        // Spaces after the tag are not indentation.
        text = text.trim_start_matches(' ');
    }
    SpokenPart { text, ends_in_reasoning: end < reply.len() }
}

/// Where the tag starts, each time that it is not in quotes. In quotes it is a string in the code.
fn positions_of_tag(reply: &str, tag: &str) -> impl Iterator<Item = usize> {
    reply.match_indices(tag).map(|(at, _)| at).filter(move |&at| {
        let is_quoted =
            reply[..at].ends_with(QUOTES) && reply[at + tag.len()..].starts_with(QUOTES);
        !is_quoted
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_follows_the_reasoning_is_kept() {
        for (reply, text) in [
            ("  answer", "  answer"),
            ("<think>draft</think>  answer", "answer"),
            ("draft</reasoning>answer", "answer"),
            ("<|channel|>analysis<|message|>a<|end|><|channel|>final<|message|>b", "b"),
            ("<thinking>a</thinking>b<think>c</think>\n answer", "\n answer"),
            ("s = '<think>' + \"</think>\"", "s = '<think>' + \"</think>\""),
        ] {
            assert_eq!(spoken_part(reply), SpokenPart { text, ends_in_reasoning: false });
        }
    }

    #[test]
    fn reasoning_that_is_never_closed_is_dropped_too() {
        for (reply, text) in [("<think>draft", ""), ("<think>a</think>answer<think>b", "answer")] {
            assert_eq!(spoken_part(reply), SpokenPart { text, ends_in_reasoning: true });
        }
    }
}
