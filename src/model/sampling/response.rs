//! What a server's response means: a reply, or a failure and whether a retry can help.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;
use ureq::http::{self, HeaderMap};

use super::error_body::ErrorBody;
use crate::model::samples::completion::{self, Completion, ServerFailure};

const NO_CREDIT: &str = " (the quota is used up; add credit, raise its limit, or use another key)";

/// A model's reply, and what the server says of how it was made.
#[derive(Debug)]
pub struct ServedReply {
    pub completion: Completion,
    /// The model that answered. An alias or a router may stand for several.
    pub model: Option<String>,
    /// The counts of tokens, in the server's own form.
    pub usage: Option<Json>,
}

/// Why one try at a request gave no reply.
#[derive(Debug)]
pub struct RequestFailure {
    pub kind: RequestFailureKind,
    pub why: String,
    /// How long the server asks to be left alone.
    pub retry_after: Option<Duration>,
    /// The field of the request that the server says it does not take.
    pub unsupported_field: Option<String>,
    /// The server refused the request as too long for the model's context.
    pub is_too_long: bool,
}

/// What a failure says about later requests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RequestFailureKind {
    /// This request may do better next time.
    Transient,
    /// The server is down or busy, whatever is asked of it.
    Outage,
    /// This request will never be served, though others may be.
    Refused,
    /// No request will be served.
    Fatal,
}

impl RequestFailure {
    pub fn new(kind: RequestFailureKind, why: impl Into<String>) -> RequestFailure {
        RequestFailure {
            kind,
            why: why.into(),
            retry_after: None,
            unsupported_field: None,
            is_too_long: false,
        }
    }

    pub fn is_worth_a_retry(&self) -> bool {
        matches!(self.kind, RequestFailureKind::Transient | RequestFailureKind::Outage)
    }
}

/// The first reply in the response to `request`, or why there is none. Either may echo a secret.
pub fn interpret(
    request: &Json,
    response: &http::Response<String>,
) -> Result<ServedReply, RequestFailure> {
    let body = response.body();
    let json: Json = serde_json::from_str(body).unwrap_or_default();
    let error = ErrorBody::new(&json, body);
    let retry_after = retry_after(response.headers());
    let mut status = response.status().as_u16();
    let mut why = format!("HTTP {status}");
    if response.status().is_success() {
        let cause = match first_reply(&json) {
            Ok(reply) => return Ok(reply),
            Err(cause) => cause,
        };
        if let Some(code) = error.status() {
            status = code;
            why += &format!(", but the error {code}");
        } else if !error.is_out_of_quota() {
            why += &format!(", but {}", cause.0);
            // The body may say what went wrong, unless it is only half of a reply.
            if json["choices"][0].is_null() && json["error"].is_null() {
                why = with_explanation(why, &error);
            }
            let failure = RequestFailure::new(RequestFailureKind::Transient, why);
            return Err(RequestFailure { retry_after, ..failure });
        }
    }
    let (kind, advice) = classify(status, &error, retry_after);
    let mut unsupported_field = None;
    // Mistral, and other servers that validate with Pydantic, refuse a field with 422.
    if kind == RequestFailureKind::Refused && matches!(status, 400 | 422) {
        unsupported_field = error.unsupported_field(request);
    }
    let why = with_explanation(why + advice, &error);
    let is_too_long =
        kind == RequestFailureKind::Refused && (status == 413 || error.is_over_the_context());
    Err(RequestFailure { kind, why, retry_after, unsupported_field, is_too_long })
}

fn first_reply(json: &Json) -> Result<ServedReply, ServerFailure> {
    Ok(ServedReply {
        completion: Completion::of_choice(&completion::choices(json)?[0])?,
        model: json["model"].as_str().map(str::to_owned),
        usage: json.get("usage").filter(|usage| usage.is_object()).cloned(),
    })
}

/// The kind of failure that a status stands for, and any advice.
fn classify(
    status: u16,
    error: &ErrorBody,
    retry_after: Option<Duration>,
) -> (RequestFailureKind, &'static str) {
    use RequestFailureKind::{Fatal, Outage, Refused, Transient};
    match status {
        // OpenRouter holds back credit for the open requests, and frees it as they end.
        402 if retry_after.is_some() => (Outage, ""),
        402 => (Fatal, NO_CREDIT),
        _ if error.is_out_of_quota() => (Fatal, NO_CREDIT),
        300..=399 => (Fatal, " (redirects are not followed; give --url the final address)"),
        403 if error.is_flagged_input() => (Refused, ""),
        401 | 403 => (Fatal, " (check the key, and --key-env)"),
        404 | 405 | 501 => (Fatal, " (check --url and --model)"),
        407 => (Fatal, ""),
        429 | 502 | 503 | 529 => (Outage, ""),
        408 | 409 | 425 | 500.. => (Transient, ""),
        _ => (Refused, ""),
    }
}

fn with_explanation(why: String, error: &ErrorBody) -> String {
    let explanation = error.explanation();
    if explanation.is_empty() { why } else { format!("{why}: {explanation}") }
}

/// The wait that the server asks for: in milliseconds, in seconds or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    if let Some(value) = header(headers, "retry-after-ms")
        && let Ok(milliseconds) = value.parse::<f64>()
        && let Some(wait) = wait_of(milliseconds / 1000.0)
    {
        return Some(wait);
    }
    let value = header(headers, "retry-after")?;
    if let Ok(seconds) = value.parse::<f64>() {
        return wait_of(seconds);
    }
    // The date is by the server's clock, which may not agree with ours.
    let now = server_time(headers).unwrap_or_else(SystemTime::now);
    httpdate::parse_http_date(value).ok()?.duration_since(now).ok()
}

fn server_time(headers: &HeaderMap) -> Option<SystemTime> {
    httpdate::parse_http_date(header(headers, "date")?).ok()
}

/// So many seconds as a wait. A negative number, or NaN, is none.
fn wait_of(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(f64::MIN, u32::MAX.into())).ok()
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use super::RequestFailureKind::{Fatal, Outage, Refused, Transient};
    use super::*;

    fn response(status: u16, body: &str) -> http::Response<String> {
        http::Response::builder().status(status).body(body.to_owned()).unwrap()
    }

    fn wait_asked_by(headers: &[(&'static str, &str)]) -> Option<u64> {
        let mut response = response(429, "");
        for (name, value) in headers {
            response.headers_mut().insert(*name, value.parse().unwrap());
        }
        Some(interpret(&Json::Null, &response).unwrap_err().retry_after?.as_secs())
    }

    #[test]
    fn the_first_choice_is_the_reply() {
        let body = r#"{"choices": [{"message": {"content": "a"}}, {"message": {"content": "b"}}]}"#;
        assert_eq!(interpret(&Json::Null, &response(200, body)).unwrap().completion.text, "a");
    }

    #[test]
    fn the_status_says_whether_a_retry_can_help() {
        for (kind, statuses) in [
            (Fatal, [302, 401, 404, 501]),
            (Outage, [429, 502, 503, 529]),
            (Transient, [200, 408, 500, 504]),
            (Refused, [400, 413, 422, 499]),
        ] {
            for status in statuses {
                assert_eq!(
                    interpret(&Json::Null, &response(status, "")).unwrap_err().kind,
                    kind,
                    "{status}"
                );
            }
        }
    }

    #[test]
    fn the_body_may_say_otherwise_than_the_status() {
        for (status, body, kind) in [
            (429, r#"{"error": {"code": "insufficient_quota"}}"#, Fatal),
            (200, r#"{"error": {"type": "insufficient_quota"}}"#, Fatal),
            (429, r#"[{"error": {"message": "You exceeded your current quota"}}]"#, Outage),
            (403, r#"{"error": {"message": "No", "metadata": {"reasons": ["a"]}}}"#, Refused),
            (403, r#"{"error": {"message": "Your input was flagged"}}"#, Refused),
            (403, r#"{"error": {"message": "Key limit exceeded", "metadata": {}}}"#, Fatal),
            (200, r#"{"error": {"code": 401}}"#, Fatal),
            (200, r#"{"error": {"code": "429"}}"#, Outage),
            (200, r#"{"error": {"code": 1301}}"#, Transient),
            (200, r#"{"choices": [{"error": {"code": 403, "message": "flagged"}}]}"#, Refused),
            (200, r#"{"error": null, "choices": [{"error": {"code": 400}}]}"#, Refused),
            (500, r#"{"error": {"code": 400}}"#, Transient),
        ] {
            let failure = interpret(&Json::Null, &response(status, body)).unwrap_err();
            assert_eq!(failure.kind, kind, "{body}");
        }
    }

    #[test]
    fn a_refusal_may_say_that_the_request_is_too_long() {
        for (status, message, is_too_long) in [
            (400, "This model's maximum context length is 4097 tokens", true),
            (400, "request (1100 tokens) exceeds the available context size", true),
            (400, "The prompt (total length 25938) is too long to fit into the model", true),
            (413, "", true),
            (400, "max_tokens is too large", false),
            (429, "Too many tokens, please wait", false),
        ] {
            let failure = interpret(&Json::Null, &response(status, message)).unwrap_err();
            assert_eq!(failure.is_too_long, is_too_long, "{message}");
        }
    }

    #[test]
    fn a_402_passes_only_if_the_server_says_when() {
        for mut response in [response(402, ""), response(200, r#"{"error": {"code": 402}}"#)] {
            assert_eq!(interpret(&Json::Null, &response).unwrap_err().kind, Fatal);
            response.headers_mut().insert("retry-after", 1.into());
            assert_eq!(interpret(&Json::Null, &response).unwrap_err().kind, Outage);
        }
    }

    #[test]
    fn retry_after_ms_comes_first_if_it_is_a_wait() {
        assert_eq!(wait_asked_by(&[("retry-after-ms", "2500.5")]), Some(2));
        for (milliseconds, seconds) in [("3000", 3), ("soon", 7), ("-1", 7), ("NaN", 7)] {
            let headers = [("retry-after", "7"), ("retry-after-ms", milliseconds)];
            assert_eq!(wait_asked_by(&headers), Some(seconds));
        }
    }

    #[test]
    fn a_failure_quotes_the_servers_own_words() {
        for (status, body, why) in [
            (400, r#"{"error": {"message": "too long"}}"#, "HTTP 400: too long"),
            (422, r#"{"detail": "no such field"}"#, "HTTP 422: no such field"),
            (502, " Bad Gateway\n", "HTTP 502: Bad Gateway"),
            (401, "", "HTTP 401 (check the key, and --key-env)"),
            (200, r#"{"error": {"code": 502, "message": "a"}}"#, "HTTP 200, but the error 502: a"),
            (200, "<html>", "HTTP 200, but no chat completion: <html>"),
            (200, r#"{"error": "busy"}"#, "HTTP 200, but an error: busy"),
            (200, r#"{"choices": [{}]}"#, "HTTP 200, but no chat completion"),
        ] {
            assert_eq!(interpret(&Json::Null, &response(status, body)).unwrap_err().why, why);
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date_by_the_servers_clock() {
        assert_eq!(wait_asked_by(&[("retry-after", "7")]), Some(7));
        assert_eq!(wait_asked_by(&[("retry-after", "1e99")]), Some(u32::MAX.into()));
        assert_eq!(wait_asked_by(&[("retry-after", "-1")]), None);
        assert_eq!(wait_asked_by(&[("retry-after", "soon")]), None);
        let dates = [
            ("date", "Sun, 06 Nov 1994 08:49:07 GMT"),
            ("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"),
        ];
        assert_eq!(wait_asked_by(&dates), Some(30));
    }
}
