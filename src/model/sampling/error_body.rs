//! What a server says of a failure, in any of the shapes that servers give an error.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use crate::model::samples::completion;

/// Words by which a server says that it does not take a field, or takes only its own value.
static UNSUPPORTED: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "unsupported|unrecogni[sz]ed|unknown|unexpected|deprecated|forbidden|disallowed",
        r"(not|n't|no longer)( \w+)? (support|allow|permit|accept|recogni[sz])",
        r"\b(instead|only)\b|must be (set to )?1(\.0)?(\s|\.?$)",
    ])
});
/// Words by which a server says that a number is out of range, or that a prompt is too long.
static OUT_OF_RANGE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        r"too (large|big|high|long|many|small|low)|at (most|least)|up to|exceed|\s[<>]=? ?\d",
        r"(less|greater|more|larger|higher|lower) than|\b(above|below|between|range)\b",
        "context.(length|window|size)",
    ])
});
/// Words by which a server says that the messages do not fit the model's context.
static TOO_LONG: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "context.(length|window|size|limit)|max_model_len|maximum model length",
        r"(prompt|input|messages?|conversation)\b.{0,40}too (long|large)",
        r"too many (input )?tokens|input token count|`inputs` tokens",
    ])
});
/// Words by which a server says that its moderation stopped one input.
static FLAGGED: LazyLock<Regex> =
    LazyLock::new(|| any_of(&["flagged|moderation|guardrail|content.(policy|filter)"]));
/// Where a validation error starts to quote the request, whose words say nothing of the fault.
static QUOTED_INPUT: LazyLock<Regex> = LazyLock::new(|| any_of(&[r#"["']input\\*["']: ?[\[{]"#]));

/// The error in a response.
pub struct ErrorBody<'a> {
    /// The object that has the error's `message`, `code` and so on.
    error: &'a Json,
    /// The whole response.
    text: &'a str,
}

impl<'a> ErrorBody<'a> {
    /// `json` is what `text` parses as, or null.
    pub fn new(json: &'a Json, text: &'a str) -> ErrorBody<'a> {
        // Google puts the response in a list.
        let top = json.get(0).unwrap_or(json);
        for holder in [top, &top["choices"][0]] {
            if completion::check_error(holder).is_err() {
                return ErrorBody { error: &holder["error"], text };
            }
        }
        ErrorBody { error: top, text }
    }

    /// The server's message, or else the whole body.
    pub fn explanation(&self) -> String {
        let places = [&self.error["message"], self.error, &self.error["detail"]];
        let message = places.into_iter().find_map(Json::as_str).unwrap_or(self.text).trim();
        // OpenRouter's own message may say only that a provider failed.
        match self.error["metadata"]["raw"].as_str() {
            Some(raw) => {
                let json = serde_json::from_str(raw).unwrap_or_default();
                format!("{message}: {}", ErrorBody::new(&json, raw).explanation())
            }
            None => message.to_owned(),
        }
    }

    /// The HTTP status that the error's `code` gives. OpenRouter sends one inside a 200.
    pub fn status(&self) -> Option<u16> {
        let code = self.error["code"].to_string().trim_matches('"').parse().ok()?;
        (400..600).contains(&code).then_some(code)
    }

    /// Whether the account's quota is used up. The message cannot tell: Google words a limit for
    /// each minute as OpenAI words this.
    pub fn is_out_of_quota(&self) -> bool {
        self.error["code"] == "insufficient_quota" || self.error["type"] == "insufficient_quota"
    }

    /// Whether moderation or a guardrail stopped this one input.
    pub fn is_flagged_input(&self) -> bool {
        let metadata = &self.error["metadata"];
        ["reasons", "flagged_input", "patterns"].iter().any(|key| !metadata[key].is_null())
            || FLAGGED.is_match(&self.explanation())
            || metadata["error_type"].as_str().is_some_and(|kind| FLAGGED.is_match(kind))
    }

    /// Whether the request's messages do not fit the model's context.
    pub fn is_over_the_context(&self) -> bool {
        let explanation = self.explanation();
        let complaint = QUOTED_INPUT.split(&explanation).next().unwrap_or_default();
        TOO_LONG.is_match(complaint) || self.error["code"] == "context_length_exceeded"
    }

    /// The field of `request` that the server says it does not take.
    ///
    /// A field whose value is only out of range is not one: under another name, a server might
    /// ignore a limit that is too large, and the user would never learn of it.
    pub fn unsupported_field(&self, request: &Json) -> Option<String> {
        let explanation = self.explanation();
        let complaint = QUOTED_INPUT.split(&explanation).next()?;
        let code = self.error["code"].as_str().unwrap_or_default();
        let says_unsupported = UNSUPPORTED.is_match(complaint) || UNSUPPORTED.is_match(code);
        if !says_unsupported || OUT_OF_RANGE.is_match(complaint) {
            return None;
        }
        let param = self.error["param"].as_str().filter(|param| !param.is_empty());
        first_setting_named(param.unwrap_or(complaint), request)
    }
}

/// The first word of `text` that is the name of one of a request's settings.
pub fn first_setting_named(text: &str, request: &Json) -> Option<String> {
    let text = text.to_lowercase();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        if request.get(word).is_some() && word != "model" && word != "messages" {
            return Some(word.to_owned());
        }
    }
    None
}

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&format!("(?i){}", patterns.join("|"))).expect("the patterns are valid")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn unsupported(body: &Json) -> Option<String> {
        let request = json!({
            "model": "m", "messages": [], "temperature": 0.8, "top_p": 0.9,
            "max_tokens": 9, "max_completion_tokens": 9,
        });
        ErrorBody::new(body, &body.to_string()).unsupported_field(&request)
    }

    fn saying(message: &str) -> Json {
        json!({"error": {"message": message, "param": null, "code": null}})
    }

    #[test]
    fn the_field_that_a_message_refuses_is_the_first_that_it_names() {
        for (field, message) in [
            ("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
            ("max_completion_tokens", "Unrecognized request argument: max_completion_tokens"),
            (
                "max_completion_tokens",
                "[{'type': 'extra_forbidden', 'loc': 'max_completion_tokens'",
            ),
            ("temperature", "Unsupported value: 'temperature' does not support 0.8"),
            ("temperature", "`temperature` is deprecated for this model."),
            ("temperature", "invalid temperature: only 1 is allowed for this model"),
            ("temperature", "This model doesn't accept a Temperature"),
            ("temperature", "temperature must be 1."),
            ("top_p", "top_p is not supported; set temperature instead"),
        ] {
            assert_eq!(unsupported(&saying(message)).as_deref(), Some(field), "{message}");
        }
    }

    #[test]
    fn a_refused_field_is_found_in_each_shape_of_error() {
        let detail =
            json!([{"type": "extra_forbidden", "loc": ["body", "max_tokens"], "input": 9}]);
        let refusal = saying("max_tokens is not supported");
        let raw = refusal.to_string();
        for body in [
            json!({"error": {"message": "No.", "param": "max_tokens", "code": "unsupported_value"}}),
            json!({"object": "error", "message": {"detail": detail}, "param": null}),
            json!({"detail": detail}),
            json!({"error": "unknown field `max_tokens`"}),
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}),
            json!({"choices": [refusal]}),
            json!([refusal]),
        ] {
            assert_eq!(unsupported(&body).as_deref(), Some("max_tokens"), "{body}");
        }
    }

    #[test]
    fn a_value_out_of_range_or_a_fault_elsewhere_refuses_no_field() {
        let quoted = json!({"temperature": 0.8, "messages": "Only fix the bug"});
        for body in [
            saying("max_tokens is too large: 9. This model supports at most 4 completion tokens"),
            saying("Unsupported value: max_tokens must be less than or equal to 4"),
            saying("This model does not support max_tokens > 4"),
            saying("The context length is only 4 tokens. Reduce max_tokens"),
            saying("Could not finish the message because max_tokens was reached"),
            saying("temperature must be 1.5 or less"),
            saying("Unknown model"),
            json!({"error": {"message": "not supported with temperature", "param": "logprobs"}}),
            json!({"detail": [{"type": "missing", "loc": ["body", "user"], "input": quoted}]}),
        ] {
            assert_eq!(unsupported(&body), None, "{body}");
        }
    }
}
