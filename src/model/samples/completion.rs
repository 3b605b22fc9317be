//! What a model said, told apart from a failure of the server that ran it.
//!
//! `sample`, sample files, batch results and `stream` all tell the two apart here. A server's failure is
//! no sample, whatever text came with it. An empty reply is one: to drop it would flatter the model.

use serde_json::Value as Json;

use crate::text;

/// How many characters of a failure fit on a line of a message.
const BRIEF_LENGTH: usize = 120;
/// The values of `finish_reason` by which a server reports its own failure.
const FAILED: [&str; 4] = ["error", "abort", "aborted", "insufficient_system_resource"];
/// The values of `finish_reason` for a reply that ran out of tokens.
const CUT_OFF: [&str; 2] = ["length", "model_length"];

/// The text that a model gave, and why it stopped.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub text: String,
    pub finish_reason: Option<String>,
}

/// Why a request gave no completion. It may quote the server at any length.
#[derive(Debug, PartialEq)]
pub struct ServerFailure(pub String);

impl ServerFailure {
    /// The reason, cut to fit on a line of a message.
    pub fn brief(&self) -> String {
        text::inert_line(&text::shorten(&self.0, BRIEF_LENGTH))
    }
}

impl Completion {
    /// Reads a reply's content: text, a list of parts, or null.
    pub fn new(content: &Json, finish_reason: Option<&str>) -> Result<Completion, ServerFailure> {
        check_finish_reason(finish_reason)?;
        let text = match content {
            Json::String(text) => text.clone(),
            Json::Array(parts) => parts.iter().filter_map(text_of_part).collect(),
            // The model spent its tokens on reasoning, or declined.
            Json::Null if finish_reason.is_some() => String::new(),
            _ => return Err(ServerFailure("neither text nor a `finish_reason`".to_owned())),
        };
        Ok(Completion { text, finish_reason: finish_reason.map(str::to_owned) })
    }

    /// Reads one of a response's `choices`: a chat's `message`, or a plain completion's `text`.
    pub fn of_choice(choice: &Json) -> Result<Completion, ServerFailure> {
        check_error(choice)?;
        let finish_reason = choice["finish_reason"].as_str();
        check_finish_reason(finish_reason)?;
        if choice["text"].is_string() {
            return Completion::new(&choice["text"], finish_reason);
        }
        if !choice["message"].is_object() && choice.get("text").is_none() {
            return Err(ServerFailure("no chat completion".to_owned()));
        }
        Completion::new(&choice["message"]["content"], finish_reason)
    }
}

/// The `choices` in a response's body. There is at least one.
pub fn choices(body: &Json) -> Result<&[Json], ServerFailure> {
    check_error(body)?;
    match body["choices"].as_array() {
        Some(choices) if !choices.is_empty() => Ok(choices),
        _ => Err(ServerFailure("no chat completion".to_owned())),
    }
}

/// Whether the `finish_reason` says that the model ran out of tokens.
pub fn is_cut_off(finish_reason: Option<&str>) -> bool {
    finish_reason.is_some_and(|reason| is_among(reason, &CUT_OFF))
}

/// Fails if the `finish_reason` says that the server failed.
pub fn check_finish_reason(finish_reason: Option<&str>) -> Result<(), ServerFailure> {
    match finish_reason {
        Some(reason) if is_among(reason, &FAILED) => {
            Err(ServerFailure(format!("the `finish_reason` {reason}")))
        }
        _ => Ok(()),
    }
}

/// Fails if the object has an `error`. Some servers send an empty one when all is well.
pub fn check_error(object: &Json) -> Result<(), ServerFailure> {
    let error = &object["error"];
    let said = match error {
        Json::Null | Json::Bool(false) => return Ok(()),
        Json::String(said) if said.is_empty() => return Ok(()),
        Json::Object(fields) if fields.values().all(Json::is_null) => return Ok(()),
        Json::String(said) => said.clone(),
        _ => match error["message"].as_str() {
            Some(message) => message.to_owned(),
            None => error.to_string(),
        },
    };
    Err(ServerFailure(format!("an error: {said}")))
}

fn is_among(reason: &str, reasons: &[&str]) -> bool {
    reasons.iter().any(|known| known.eq_ignore_ascii_case(reason))
}

/// The text of one part of a reply. A part of another type, such as reasoning, has none.
fn text_of_part(part: &Json) -> Option<&str> {
    match part["type"].as_str() {
        None | Some("text" | "output_text") => part["text"].as_str(),
        Some(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_servers_failure_is_no_completion_whatever_text_came_with_it() {
        let message = json!({"content": "def solve(): return 1"});
        for choice in [
            json!({"message": message, "finish_reason": "error"}),
            json!({"message": message, "finish_reason": "abort"}),
            json!({"message": message, "finish_reason": "ABORTED"}),
            json!({"text": "half", "finish_reason": "insufficient_system_resource"}),
            json!({"message": message, "finish_reason": "stop", "error": {"code": 502}}),
            json!({"message": {"content": null}, "finish_reason": null}),
            json!({"delta": message, "finish_reason": "stop"}),
            json!(null),
        ] {
            assert!(Completion::of_choice(&choice).is_err(), "{choice}");
        }
        assert!(choices(&json!({"error": "busy", "choices": [{"message": message}]})).is_err());
    }

    #[test]
    fn a_null_is_the_models_once_a_finish_reason_says_why() {
        for reason in ["length", "model_length", "stop", "content_filter", "tool_calls"] {
            let choice = json!({"message": {"content": null}, "finish_reason": reason});
            assert_eq!(Completion::of_choice(&choice).unwrap().text, "");
            assert_eq!(is_cut_off(Some(reason)), reason.ends_with("length"));
        }
    }

    #[test]
    fn an_empty_error_is_none() {
        for error in [json!(null), json!(false), json!(""), json!({}), json!({"code": null})] {
            let choice = json!({"message": {"content": "a"}, "error": error});
            assert_eq!(Completion::of_choice(&choice).unwrap().text, "a");
        }
    }
}
