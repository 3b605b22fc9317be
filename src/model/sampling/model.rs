//! A model with its settings, and the requests that are made of it.

use serde_json::{Map, Value as Json, json};

use crate::digest;
use crate::model::prompt::Prompt;

/// The key, among a sample's settings, of the hash of its prompt.
pub const PROMPT_HASH: &str = "prompt_sha256";

/// The fields of a request, other than the model and the messages: `temperature` and the like.
pub type ModelSettings = Map<String, Json>;

/// One sample that is wanted: a prompt, and which of its replies this is.
#[derive(Clone, Copy)]
pub struct SampleRequest<'a> {
    pub prompt: &'a Prompt,
    /// From 0.
    pub index: u32,
}

impl<'a> SampleRequest<'a> {
    /// Every prompt's first sample, then every prompt's second, and so on for `rounds` rounds.
    ///
    /// In this order, a run that is cut short has covered the prompts evenly.
    pub fn in_rounds(
        prompts: &'a [Prompt],
        rounds: u32,
    ) -> impl Iterator<Item = SampleRequest<'a>> + Clone {
        (0..rounds).flat_map(move |index| {
            prompts.iter().map(move |prompt| SampleRequest { prompt, index })
        })
    }

    /// The sample's id: `<case>/<language>/<index>`.
    pub fn id(self) -> String {
        format!("{}/{}", self.prompt.name(), self.index)
    }
}

/// A reply that failed, and the message that the model was sent about it.
#[derive(Clone)]
pub struct Exchange {
    pub reply: String,
    pub feedback: String,
}

/// A model, as the server names it, and how the user asks for it to be sampled.
pub struct Model {
    pub name: String,
    /// The system message that comes before each prompt.
    pub system: Option<String>,
    pub settings: ModelSettings,
    /// The most replies in a conversation, if the user asked for conversations.
    pub max_turns: Option<u32>,
}

impl Model {
    /// The body of a request to a chat endpoint. `settings` are the model's own, or adapted ones.
    ///
    /// `history` is what has been said since the prompt.
    pub fn request_body(
        &self,
        request: SampleRequest,
        history: &[Exchange],
        settings: &ModelSettings,
    ) -> Json {
        let mut body = Json::Object(settings.clone());
        body["model"] = json!(self.name);
        body["messages"] = json!(self.messages(request, history));
        // With one seed, all the samples of a prompt would be the same.
        if let Some(seed) = settings.get("seed").and_then(Json::as_u64) {
            body["seed"] = json!(seed.wrapping_add(request.index.into()));
        }
        body
    }

    /// The conversation that the model is to continue.
    fn messages(&self, request: SampleRequest, history: &[Exchange]) -> Vec<Json> {
        let mut messages = Vec::new();
        if let Some(system) = &self.system {
            messages.push(json!({"role": "system", "content": system}));
        }
        messages.push(json!({"role": "user", "content": request.prompt.prompt}));
        for Exchange { reply, feedback } in history {
            messages.push(json!({"role": "assistant", "content": reply}));
            messages.push(json!({"role": "user", "content": feedback}));
        }
        messages
    }

    /// The same request as a line of an OpenAI-style batch file.
    pub fn batch_line(&self, request: SampleRequest) -> Json {
        json!({
            "custom_id": request.id(),
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": self.request_body(request, &[], &self.settings),
        })
    }
}

/// The hash by which a sample records its prompt.
pub fn prompt_hash(prompt: &Prompt) -> Json {
    json!(digest::sha256(prompt.prompt.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt(case: &str) -> Prompt {
        serde_json::from_value(json!({"task_id": case, "language": "c", "prompt": "Repair."}))
            .unwrap()
    }

    #[test]
    fn every_prompt_is_asked_once_before_any_is_asked_again() {
        let prompts = [prompt("a"), prompt("b")];
        let ids: Vec<_> = SampleRequest::in_rounds(&prompts, 2).map(SampleRequest::id).collect();
        assert_eq!(ids, ["a/c/0", "b/c/0", "a/c/1", "b/c/1"]);
    }

    #[test]
    fn each_sample_of_a_prompt_has_its_own_seed() {
        let settings = ModelSettings::from_iter([("seed".to_owned(), json!(10))]);
        let model = Model { name: "m".to_owned(), system: None, settings, max_turns: None };
        assert_eq!(
            model.request_body(
                SampleRequest { prompt: &prompt("a"), index: 2 },
                &[],
                &model.settings
            ),
            json!({"model": "m", "seed": 12, "messages": [{"role": "user", "content": "Repair."}]})
        );
    }
}
