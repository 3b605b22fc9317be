//! The tokens that start and end a model's turn, which some servers leave in the text.

use crate::language::string_open_after;

/// Tokens after which nothing is the model's answer. What follows is another turn or document.
const ENDS: [&str; 18] = [
    "<|endoftext|>",
    "<|end_of_text|>",
    "<|im_end|>",
    "<|im_start|>",
    "<|eot_id|>",
    "<|eom_id|>",
    "<|eot|>",
    "<|EOT|>",
    "<|end|>",
    "<|return|>",
    "<|user|>",
    "<|file_sep|>",
    "<|file_separator|>",
    "<file_sep>",
    "<｜end▁of▁sentence｜>",
    "<end_of_turn>",
    "<eos>",
    "</s>",
];
/// Tokens that start a text, and say nothing of whose turn it is.
const STARTS: [&str; 5] =
    ["<s>", "<bos>", "<|begin_of_text|>", "<｜begin▁of▁sentence｜>", "<|endoftext|>"];
/// What starts the model's own turn in the common chat templates.
const OWN_TURNS: [&str; 6] = [
    "<|im_start|>assistant",
    "<|start_header_id|>assistant<|end_header_id|>",
    "<|assistant|>",
    "<｜Assistant｜>",
    "<start_of_turn>model",
    "[/INST]",
];
/// How the turns before the model's start, in a text that holds the whole chat.
const CHAT_STARTS: [&str; 4] = ["<|", "<｜", "<start_of_turn>", "[INST]"];

/// A reply from where the model's own turn starts.
pub fn from_own_turn(reply: &str) -> &str {
    let start = reply.trim_start();
    let text = STARTS.iter().find_map(|token| start.strip_prefix(token)).unwrap_or(reply);
    if !CHAT_STARTS.iter().any(|token| text.trim_start().starts_with(token)) {
        return text;
    }
    let turns = OWN_TURNS.iter().filter_map(|token| Some(text.find(token)? + token.len()));
    &text[turns.min().unwrap_or(0)..]
}

/// A reply up to its first end token. One in a string or a comment is part of the code.
pub fn before_end_token(reply: &str) -> &str {
    let written_length = reply.trim_end().len();
    let mut line_start = 0;
    let mut open_string = None;
    for line in reply.split_inclusive('\n') {
        let is_last = line_start + line.len() >= written_length;
        if let Some(at) = end_token_on(line, open_string, is_last) {
            return &reply[..line_start + at];
        }
        open_string = string_open_after(line, open_string);
        line_start += line.len();
        if is_last {
            break;
        }
    }
    reply
}

/// Where a line's end token is. `open_string` has the quotes of the string that the line starts in.
fn end_token_on(line: &str, open_string: Option<&'static str>, is_last: bool) -> Option<usize> {
    if !line.contains('<') {
        return None;
    }
    if let Some(at) = ENDS.iter().filter_map(|token| line.find(token)).min() {
        let (before, after) = line.split_at(at);
        let is_quoted = ['"', '\'', '`']
            .into_iter()
            .any(|quote| before.matches(quote).count() % 2 == 1 && after.contains(quote));
        let is_in_a_comment = before.contains("# ") || before.contains("//");
        if !is_quoted && !is_in_a_comment && string_open_after(before, open_string).is_none() {
            return Some(at);
        }
    }
    if !is_last {
        return None;
    }
    ENDS.iter().find_map(|token| line.trim_end().strip_suffix(token)).map(str::len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_ends_at_its_first_end_token() {
        for end in ["</s>", "<|im_end|>\n<|im_start|>user\nmore", "<|endoftext|>import os\n"] {
            assert_eq!(before_end_token(&format!("a\nb = 'c'{end}")), "a\nb = 'c'");
        }
        assert_eq!(before_end_token("It's done.<eos>\nb"), "It's done.");
        assert_eq!(before_end_token("a = '</s>'  # b</s>\n"), "a = '</s>'  # b");
    }

    #[test]
    fn a_token_in_a_string_or_a_comment_ends_nothing() {
        let code = "a = '<s>b</s>'\n# no </s>\n'''\n<eos>\n'''\nc; // <eos>\nUse `</s>`.\nd";
        assert_eq!(before_end_token(code), code);
    }

    #[test]
    fn the_turns_before_the_models_are_dropped() {
        assert_eq!(from_own_turn("<|im_start|>user\na<|im_end|><|im_start|>assistant\nb"), "\nb");
        assert_eq!(from_own_turn("<s>[INST] a [/INST]b"), "b");
        assert_eq!(from_own_turn("  a<|im_start|>assistant"), "  a<|im_start|>assistant");
    }
}
