//! Asking a model for a repair. No prompt holds known-good code, a hint or a hidden fixture.

mod split;
mod task;
mod template;

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
pub use split::Split;
pub use task::Task;
pub use template::{Slot, Template};

use crate::code::Language;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

/// A line of a prompts file.
#[derive(Serialize, Deserialize)]
pub struct Prompt {
    pub task_id: String,
    pub language: Language,
    #[serde(default)]
    pub group: String,
    pub prompt: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
}

impl Prompt {
    /// What its samples' ids start with.
    pub fn name(&self) -> String {
        format!("{}/{}", self.task_id, self.language.key())
    }

    /// The id of its `n`th sample, from 0.
    pub fn id(&self, n: u32) -> String {
        format!("{}/{n}", self.name())
    }
}

/// Reads a plain prompts file. One bad line refuses it all, before any request is paid for.
pub fn read(path: &Path) -> Result<Vec<Prompt>, Error> {
    let bytes = files::read(path, Links::Follow, 1024 * MIB);
    let source = text::decode(&bytes.map_err(|cause| Error::unreadable(path, cause))?);
    let (path, remedy) = (path.display(), "Write it with `mutagrade prompts`, without --batch");
    let (mut prompts, mut seen) = (Vec::new(), HashMap::new());
    for (line, json) in (1..).zip(source.lines()).filter(|(_, json)| !json.trim().is_empty()) {
        let prompt: Prompt = serde_json::from_str(json).map_err(|cause| {
            Error::Input(format!("{path}:{line}: is not a prompt: {cause}. {remedy}"))
        })?;
        if !Language::SOURCE.contains(&prompt.language) {
            return Err(Error::Input(format!("{path}:{line}: `so` is no language. {remedy}")));
        }
        if let Some(first) = seen.insert(prompt.name(), line) {
            return Err(Error::Input(format!(
                "{path}:{line}: line {first} is for {} too. Keep one, and use -n for more replies",
                prompt.name()
            )));
        }
        prompts.push(prompt);
    }
    if prompts.is_empty() {
        return Err(Error::Input(format!("{path}: has no prompts. {remedy}")));
    }
    Ok(prompts)
}
