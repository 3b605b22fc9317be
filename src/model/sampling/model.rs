//! A model with its settings, and the requests that are made of it.

use serde_json::{Map, Value, json};

use crate::digest;
use crate::model::prompt::Prompt;

pub type Settings = Map<String, Value>;

pub struct Model {
    pub name: String,
    /// The fields of a request, other than the model and the messages.
    pub settings: Settings,
}

impl Model {
    /// The body of the request for a prompt's `n`th sample.
    pub fn request(&self, prompt: &Prompt, n: u32) -> Value {
        let mut body = Value::Object(self.settings.clone());
        body["model"] = json!(self.name);
        body["messages"] = json!([{"role": "user", "content": prompt.prompt}]);
        // With one seed, all the samples of a prompt would be the same.
        if let Some(seed) = self.settings.get("seed").and_then(Value::as_u64) {
            body["seed"] = json!(seed.wrapping_add(n.into()));
        }
        body
    }

    /// The same request as a line of an OpenAI-style batch file.
    pub fn batch_request(&self, prompt: &Prompt, n: u32) -> Value {
        json!({
            "custom_id": prompt.id(n),
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": self.request(prompt, n),
        })
    }

    /// What a sample records of how it was made.
    pub fn settings_for(&self, prompt: &Prompt) -> Settings {
        let mut settings = self.settings.clone();
        settings.insert(PROMPT_HASH.into(), json!(digest::sha256(prompt.prompt.as_bytes())));
        settings
    }
}

pub const PROMPT_HASH: &str = "prompt_sha256";
