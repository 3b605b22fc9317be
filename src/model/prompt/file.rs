//! A prompts file, which `mutagrade prompts` writes and `mutagrade sample` reads.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::split::Split;
use crate::code::Language;
use crate::error::Error;
use crate::files::{self, Links, MIB};
use crate::text;

const MAX_FILE: u64 = 1024 * MIB;
const REMEDY: &str = "Write it with `mutagrade prompts`, without --batch";

/// A line of a prompts file: the request to repair one case in one language.
#[derive(Serialize, Deserialize)]
pub struct Prompt {
    /// The case's id.
    pub task_id: String,
    pub language: Language,
    /// The case's group. A split never separates the cases of one group.
    #[serde(default)]
    pub group: String,
    /// The text that the model is sent.
    pub prompt: String,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub split: Option<Split>,
}

impl Prompt {
    /// `<case>/<language>`, which the ids of the prompt's samples start with.
    pub fn name(&self) -> String {
        format!("{}/{}", self.task_id, self.language.key())
    }
}

/// Reads a plain prompts file. One bad line refuses it all, before any request is paid for.
pub fn read(path: &Path) -> Result<Vec<Prompt>, Error> {
    let bytes = files::read(path, Links::Follow, MAX_FILE)
        .map_err(|cause| Error::unreadable(path, cause))?;
    parse(&text::decode(&bytes), path)
}

/// The prompts in the text of a file. `path` is only for messages.
fn parse(source: &str, path: &Path) -> Result<Vec<Prompt>, Error> {
    let path = path.display();
    let mut prompts = Vec::new();
    let mut line_by_name = HashMap::new();
    for (line, json) in (1..).zip(source.lines()) {
        if json.trim().is_empty() {
            continue;
        }
        let prompt: Prompt = serde_json::from_str(json).map_err(|cause| {
            Error::Input(format!("{path}:{line}: is not a prompt: {cause}. {REMEDY}"))
        })?;
        if !Language::SOURCE.contains(&prompt.language) {
            return Err(Error::Input(format!("{path}:{line}: `so` is no language. {REMEDY}")));
        }
        if let Some(first) = line_by_name.insert(prompt.name(), line) {
            return Err(Error::Input(format!(
                "{path}:{line}: line {first} is for {} too. Keep one, and use -n for more replies",
                prompt.name()
            )));
        }
        prompts.push(prompt);
    }
    if prompts.is_empty() {
        return Err(Error::Input(format!("{path}: has no prompts. {REMEDY}")));
    }
    Ok(prompts)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str = r#"{"task_id": "mean", "language": "c", "prompt": "Repair it."}"#;

    fn refusal(source: &str) -> String {
        parse(source, Path::new("p.jsonl")).err().unwrap().to_string()
    }

    #[test]
    fn blank_lines_are_skipped() {
        let source = format!("\n{LINE}\n \n{}\n", LINE.replace("\"c\"", "\"rust\""));
        let prompts = parse(&source, Path::new("p.jsonl")).unwrap();
        assert_eq!(prompts.iter().map(Prompt::name).collect::<Vec<_>>(), ["mean/c", "mean/rust"]);
    }

    #[test]
    fn a_refusal_names_the_line() {
        assert!(refusal(&format!("{LINE}\n{{}}")).starts_with("p.jsonl:2: is not a prompt"));
        assert!(
            refusal(&format!("{LINE}\n\n{LINE}")).starts_with("p.jsonl:3: line 1 is for mean/c")
        );
        assert!(refusal(&LINE.replace("\"c\"", "\"so\"")).starts_with("p.jsonl:1: `so` is no"));
        assert!(refusal("\n").starts_with("p.jsonl: has no prompts"));
    }
}
