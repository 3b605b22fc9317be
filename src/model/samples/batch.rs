//! The result of one request of a batch: OpenAI's for chat or for responses, or Anthropic's.

use serde_json::Value as Json;

use super::completion::{self, Completion, ServerFailure};

/// The values of Anthropic's `stop_reason` for a reply that ran out of tokens.
const OUT_OF_TOKENS: [&str; 2] = ["max_tokens", "model_context_window_exceeded"];

/// Whether a line with a `custom_id` is a result, rather than a request.
pub fn is_a_result(line: &Json) -> bool {
    ["response", "error", "result"].iter().any(|key| line.get(key).is_some())
}

/// The model that answered.
pub fn model(line: &Json) -> Option<&str> {
    line["response"]["body"]["model"].as_str().or(line["result"]["message"]["model"].as_str())
}

/// The replies in a result: one for each choice, or one failure for the whole request.
pub fn completions(line: &Json) -> Vec<Result<Completion, ServerFailure>> {
    if line["result"].is_object() {
        return vec![of_anthropic(&line["result"])];
    }
    let body = match successful_body(line) {
        Ok(body) => body,
        Err(failure) => return vec![Err(failure)],
    };
    if body["object"] == "response" || body["output"].is_array() {
        return vec![of_responses(body)];
    }
    match completion::choices(body) {
        Ok(choices) => choices.iter().map(Completion::of_choice).collect(),
        Err(failure) => vec![Err(failure)],
    }
}

fn successful_body(line: &Json) -> Result<&Json, ServerFailure> {
    completion::check_error(line)?;
    match line["response"]["status_code"].as_u64() {
        None | Some(200) => Ok(&line["response"]["body"]),
        Some(status) => Err(ServerFailure(format!("HTTP {status}"))),
    }
}

fn of_anthropic(result: &Json) -> Result<Completion, ServerFailure> {
    // The error's own object is wrapped in another.
    completion::check_error(&result["error"])?;
    completion::check_error(result)?;
    if let Some(outcome) = result["type"].as_str().filter(|&outcome| outcome != "succeeded") {
        return Err(ServerFailure(format!("the result {outcome}")));
    }
    let message = &result["message"];
    let mut finish_reason = message["stop_reason"].as_str();
    if finish_reason.is_some_and(|reason| OUT_OF_TOKENS.contains(&reason)) {
        finish_reason = Some("length");
    }
    Completion::new(&message["content"], finish_reason)
}

/// Reads a body of the Responses API. Its `output` has reasoning and tool calls beside messages.
fn of_responses(body: &Json) -> Result<Completion, ServerFailure> {
    completion::check_error(body)?;
    let finish_reason =
        match (body["status"].as_str(), body["incomplete_details"]["reason"].as_str()) {
            (None | Some("completed"), _) => "stop",
            (Some("incomplete"), Some("content_filter")) => "content_filter",
            (Some("incomplete"), _) => "length",
            (Some(status), _) => return Err(ServerFailure(format!("the status {status}"))),
        };
    let Some(output) = body["output"].as_array() else {
        return Err(ServerFailure("no output".to_owned()));
    };
    let mut messages = Vec::new();
    for item in output {
        if item["type"] == "message" {
            messages.push(Completion::new(&item["content"], Some(finish_reason))?.text);
        }
    }
    Ok(Completion { text: messages.join("\n\n"), finish_reason: Some(finish_reason.to_owned()) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(line: Json) -> String {
        match completions(&line).remove(0) {
            Ok(reply) => format!("{}: {}", reply.finish_reason.unwrap_or_default(), reply.text),
            Err(ServerFailure(why)) => format!("failed: {why}"),
        }
    }

    #[test]
    fn anthropics_thinking_is_dropped_and_its_failures_are_no_samples() {
        let content = json!([{"type": "thinking", "thinking": "a"}, {"type": "text", "text": "b"}]);
        let message = json!({"content": content, "stop_reason": "max_tokens"});
        let error = json!({"type": "error", "error": {"type": "api_error", "message": "busy"}});
        for (result, wanted) in [
            (json!({"type": "succeeded", "message": message}), "length: b"),
            (json!({"type": "errored", "error": error}), "failed: an error: busy"),
            (json!({"type": "expired"}), "failed: the result expired"),
        ] {
            assert_eq!(read(json!({"result": result})), wanted);
        }
    }

    #[test]
    fn a_response_is_its_messages() {
        let reasoning = json!({"type": "reasoning", "content": [{"type": "text", "text": "a"}]});
        let message = json!({"type": "message", "content": [{"type": "output_text", "text": "b"}]});
        for (body, wanted) in [
            (
                json!({"status": "completed", "error": null, "output": [reasoning, message]}),
                "stop: b",
            ),
            (json!({"status": "incomplete", "output": [reasoning]}), "length: "),
            (json!({"status": "cancelled", "output": [message]}), "failed: the status cancelled"),
        ] {
            assert_eq!(read(json!({"response": {"status_code": 200, "body": body}})), wanted);
        }
    }
}
