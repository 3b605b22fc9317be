//! Telling a refusal of a few prompts from a refusal of every request.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::error_body::first_setting_named;
use super::model::{ModelSettings, SampleRequest};

/// So many like refusals in a row suggest that the server will refuse every request.
const SUSPICIOUS_STREAK: usize = 5;

/// The requests that a server has refused in one run.
#[derive(Default)]
pub struct Refusals {
    /// The names of the prompts that were refused.
    prompts: HashSet<String>,
    /// The reason for the latest refusal.
    latest: String,
    /// How many refusals in a row had that reason, with no reply between them.
    pub streak: usize,
}

impl Refusals {
    pub fn note_refusal(&mut self, request: SampleRequest, why: &str) {
        if wording(why) != wording(&self.latest) {
            self.streak = 0;
        }
        self.streak += 1;
        self.latest = why.to_owned();
        self.prompts.insert(request.prompt.name());
    }

    pub fn note_reply(&mut self) {
        self.streak = 0;
    }

    pub fn are_suspicious(&self) -> bool {
        self.streak >= SUSPICIOUS_STREAK
    }

    /// Up to two of the waiting requests, to be tried out of turn before the run is given up.
    ///
    /// The refused prompts may all be too long, or be neighbours on one subject. So of the other
    /// prompts, these are for the shortest and for the last.
    pub fn probes<'p>(
        &self,
        waiting: impl Iterator<Item = SampleRequest<'p>>,
    ) -> Vec<SampleRequest<'p>> {
        let mut seen = self.prompts.clone();
        let mut others: Vec<_> =
            waiting.filter(|request| seen.insert(request.prompt.name())).collect();
        let last = others.pop();
        let shortest = others.into_iter().min_by_key(|request| request.prompt.prompt.len());
        shortest.into_iter().chain(last).collect()
    }

    /// What to change, if the latest refusal is what every request with these settings gets.
    pub fn remedy(&self, sent: &ModelSettings) -> String {
        let why = self.latest.to_lowercase();
        match first_setting_named(&why, &Json::Object(sent.clone())) {
            Some(field) if field == "max_tokens" => {
                r#"Change --max-tokens, or send no limit with --extra '{"max_tokens": null}'"#
                    .into()
            }
            Some(field) if field == "max_completion_tokens" => {
                "Change --max-tokens, or the limit in --extra".into()
            }
            Some(field) => {
                format!(r#"Change `{field}`, or leave it out with --extra '{{"{field}": null}}'"#)
            }
            None if why.contains("context") => "Lower --max-tokens, or shorten the prompts".into(),
            None => "Check --model, --max-tokens, --system and --extra against that message".into(),
        }
    }
}

/// A message's words, without those that hold a digit, as counts of tokens and requests' ids do.
fn wording(message: &str) -> Vec<&str> {
    let words = message.split_whitespace();
    words.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::prompt::Prompt;

    fn prompt(text: &str) -> Prompt {
        serde_json::from_value(json!({"task_id": text, "language": "c", "prompt": text})).unwrap()
    }

    #[test]
    fn a_streak_ignores_numbers_and_ends_at_a_reply_or_another_reason() {
        let request = SampleRequest { prompt: &prompt("a"), index: 0 };
        let mut refusals = Refusals::default();
        refusals.note_refusal(request, "flagged");
        for tokens in 0..SUSPICIOUS_STREAK {
            assert!(!refusals.are_suspicious());
            refusals.note_refusal(request, &format!("{tokens} tokens (id: req_{tokens}f)"));
        }
        assert!(refusals.are_suspicious());
        refusals.note_reply();
        assert!(!refusals.are_suspicious());
    }

    #[test]
    fn the_probes_are_the_shortest_and_the_last_prompt_that_were_not_refused() {
        let prompts = ["a", "long", "bb", "longer", "last"].map(prompt);
        let mut refusals = Refusals::default();
        refusals.note_refusal(SampleRequest { prompt: &prompts[0], index: 0 }, "no");
        let probes = refusals.probes(SampleRequest::in_rounds(&prompts, 3));
        let ids: Vec<_> = probes.into_iter().map(SampleRequest::id).collect();
        assert_eq!(ids, ["bb/c/0", "last/c/0"]);
    }

    #[test]
    fn the_remedy_follows_the_message() {
        let sent = serde_json::from_value(json!({"max_tokens": 9, "top_k": 4})).unwrap();
        for (why, start) in [
            ("max_tokens is too large", "Change --max-tokens"),
            ("unknown field top_k", r#"Change `top_k`, or leave it out with --extra '{"top_k": n"#),
            ("over the Context length", "Lower --max-tokens"),
            ("no", "Check --model"),
        ] {
            let remedy = Refusals { latest: why.to_owned(), ..Refusals::default() }.remedy(&sent);
            assert!(remedy.starts_with(start), "{remedy}");
        }
    }
}
