//! Keeps the key out of all that is shown or saved, since a server may echo it.
//!
//! A server that needs no key is often given a stand-in, such as `EMPTY` or `placeholder`. A model
//! may write the same words by chance, so a stand-in is left as it is in a reply.

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::response::ServedReply;
use crate::model::extract::code_blocks;
use crate::model::samples::completion::Completion;

const MASK: &str = "[secret]";
/// How many bytes of a secret, in one piece, are neither chance nor harmless.
const REVEALING_LENGTH: usize = 8;
/// The fewest bytes in a secret that is masked in a message.
const SHORTEST_MASKED: usize = 3;
/// The most bytes in a stand-in. More words than fit in this many are a passphrase.
const LONGEST_STAND_IN: usize = 24;
/// The most letters in one word of a stand-in.
const LONGEST_WORD: usize = 15;
/// The most digits in one number of a stand-in.
const LONGEST_NUMBER: usize = 10;
/// How many digits may end a word, as in `float64`.
const LONGEST_SUFFIX: usize = 3;

/// The text that must be neither shown nor saved.
pub struct Secrets {
    /// The key, and the values in the URL's query, where some services want their key. Each is here
    /// in every spelling that a server may echo. The longest is first, since it may hold another.
    all: Vec<String>,
}

impl Secrets {
    /// `query` is the part of the endpoint's URL after the `?`.
    pub fn new(key: Option<&str>, query: &str) -> Secrets {
        let mut all = Vec::new();
        if let Some(key) = key {
            all.push(key.to_owned());
        }
        for pair in query.split('&') {
            let value = pair.split_once('=').map_or(pair, |(_, value)| value);
            all.push(value.to_owned());
            all.push(percent_decode_str(value).decode_utf8_lossy().into_owned());
        }
        // JSON may write a slash as `\/`.
        let escaped: Vec<String> = all.iter().map(|secret| secret.replace('/', "\\/")).collect();
        all.extend(escaped);
        all.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Secrets { all }
    }

    /// Masks whole secrets in a reply's prose. `None` if that would change its code, since the
    /// reply can then be neither saved as it is nor graded as it would be saved.
    pub fn hide_in_reply(&self, reply: ServedReply) -> Option<ServedReply> {
        let Completion { text: original, finish_reason } = reply.completion;
        let text = self.mask_whole(&original);
        if text != original && code_blocks(&text) != code_blocks(&original) {
            return None;
        }
        let finish_reason = finish_reason.map(|reason| self.mask_whole(&reason));
        Some(ServedReply {
            completion: Completion { text, finish_reason },
            model: reply.model.map(|model| self.mask_whole(&model)),
            usage: reply.usage.map(|usage| self.mask_json(usage)),
        })
    }

    /// Masks whole secrets in every string and key.
    fn mask_json(&self, json: Json) -> Json {
        match json {
            Json::String(text) => Json::String(self.mask_whole(&text)),
            Json::Array(items) => items.into_iter().map(|item| self.mask_json(item)).collect(),
            Json::Object(fields) => fields
                .into_iter()
                .map(|(key, value)| (self.mask_whole(&key), self.mask_json(value)))
                .collect(),
            other => other,
        }
    }

    /// Whether a reply holds a stand-in that is long enough to have been meant as a secret.
    pub fn is_stand_in_within(&self, reply: &str) -> bool {
        let mut long = self.all.iter().filter(|secret| secret.len() >= REVEALING_LENGTH);
        long.any(|secret| is_stand_in(secret) && reply.contains(secret))
    }

    /// Masks each whole secret that is no stand-in.
    fn mask_whole(&self, text: &str) -> String {
        let mut masked = text.to_owned();
        for secret in &self.all {
            if !is_stand_in(secret) {
                masked = masked.replace(secret, MASK);
            }
        }
        masked
    }

    /// Masks the secrets in a failure's message, stand-ins included.
    ///
    /// Pieces of a secret are masked too, since a server may cut or escape what it echoes.
    pub fn hide_in_message(&self, message: &str) -> String {
        let message = message.replace("\\/", "/");
        let hidden = self.secret_bytes_in(&message);
        let mut shown = String::new();
        for (at, c) in message.char_indices() {
            if !hidden[at] {
                shown.push(c);
            } else if !shown.ends_with(MASK) {
                shown += MASK;
            }
        }
        shown
    }

    /// For each byte of a message, whether it lies in a secret or in a revealing piece of one.
    fn secret_bytes_in(&self, message: &str) -> Vec<bool> {
        let mut is_secret = vec![false; message.len()];
        for secret in self.all.iter().filter(|secret| secret.len() >= SHORTEST_MASKED) {
            let width = secret.len().min(REVEALING_LENGTH);
            for (at, piece) in message.as_bytes().windows(width).enumerate() {
                if secret.as_bytes().windows(width).any(|part| part == piece) {
                    is_secret[at..at + width].fill(true);
                }
            }
        }
        is_secret
    }
}

/// Whether a model might write a secret by chance: the secret is short, or a few words and numbers.
fn is_stand_in(secret: &str) -> bool {
    if secret.len() < REVEALING_LENGTH {
        return true;
    }
    secret.len() <= LONGEST_STAND_IN && secret.split(['-', '_', '.', ' ']).all(is_word_or_number)
}

/// Whether a piece is a number, or a word such as `key`, `Key`, `KEY` or `key64`.
fn is_word_or_number(piece: &str) -> bool {
    let letters = piece.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = piece.len() - letters.len();
    if letters.is_empty() {
        return digits <= LONGEST_NUMBER;
    }
    let after_capital = letters.strip_prefix(|c: char| c.is_ascii_uppercase()).unwrap_or(letters);
    let has_one_case = after_capital.bytes().all(|byte| byte.is_ascii_lowercase())
        || letters.bytes().all(|byte| byte.is_ascii_uppercase());
    has_one_case && letters.len() <= LONGEST_WORD && digits <= LONGEST_SUFFIX
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "mk-4fQz81/LpW07xYb";

    fn saved(secrets: &Secrets, text: &str) -> Option<String> {
        let completion = Completion { text: text.to_owned(), finish_reason: None };
        let reply = ServedReply { completion, model: None, usage: None };
        secrets.hide_in_reply(reply).map(|reply| reply.completion.text)
    }

    #[test]
    fn a_stand_in_changes_no_reply() {
        let stand_ins = "x EMPTY placeholder Anything NOT_NEEDED sk-no-key-required token-abc123 \
                         uint64_t 12345678 0.00000001 2024-02-15-preview";
        for word in stand_ins.split_whitespace() {
            let reply = format!("Use {word}:\n```python\ndef solve():\n    return {word}\n```");
            for secrets in [Secrets::new(Some(word), ""), Secrets::new(None, &format!("a={word}"))]
            {
                assert_eq!(saved(&secrets, &reply).as_ref(), Some(&reply));
            }
        }
    }

    #[test]
    fn a_real_key_is_masked_in_prose() {
        let code = "\n```python\ndef solve():\n    return 1\n```";
        let keys = "9f86d081884c7d65 qzkvwhxbnrtplmsd xKfpQmzRtw 804417295530 a1b2c3d4 \
                    green-kettle-under-the-stairs";
        for key in keys.split_whitespace().chain([KEY]) {
            let masked = saved(&Secrets::new(Some(key), ""), &format!("You sent {key}.{code}"));
            assert_eq!(masked, Some(format!("You sent [secret].{code}")));
        }
    }

    #[test]
    fn every_spelling_of_a_query_value_is_masked() {
        let secrets = Secrets::new(None, "v=1&key=4fQz%2F81LpW%3D");
        let masked = saved(&secrets, r"1 4fQz%2F81LpW%3D 4fQz/81LpW= 4fQz\/81LpW=");
        assert_eq!(masked.unwrap(), "1 [secret] [secret] [secret]");
    }

    #[test]
    fn a_piece_of_a_key_is_masked_in_a_message() {
        let secrets = Secrets::new(Some(KEY), "v=1");
        assert_eq!(secrets.hide_in_message(r"1: bad key 4fQz81\/LpW..."), "1: bad key [secret]...");
    }

    #[test]
    fn code_that_holds_a_real_key_is_not_saved() {
        let code = format!("def solve():\n    return len('{KEY}')\n");
        let helper =
            format!("```python\nN = len('{KEY}')\n```\n```python\ndef solve(): return N\n```");
        for reply in [format!("```\n{code}```"), format!("Here it is:\n\n{code}"), code, helper] {
            assert_eq!(saved(&Secrets::new(Some(KEY), ""), &reply), None, "{reply}");
        }
    }
}
