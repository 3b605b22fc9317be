//! What a server's response means: a reply, or a failure and whether a retry can help.

use std::time::{Duration, SystemTime};

use serde_json::Value as Json;
use ureq::http::{self, HeaderMap};

use crate::model::samples::completion::{self, Completion, ServerFailure};

/// Why one try at a request gave no reply.
#[derive(Debug)]
pub struct RequestFailure {
    pub kind: RequestFailureKind,
    pub why: String,
    /// How long the server asks to be left alone.
    pub retry_after: Option<Duration>,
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
        RequestFailure { kind, why: why.into(), retry_after: None }
    }

    pub fn is_worth_a_retry(&self) -> bool {
        matches!(self.kind, RequestFailureKind::Transient | RequestFailureKind::Outage)
    }
}

/// The first reply in a response, or why there is none. A failure's message may echo a secret.
pub fn interpret(response: &http::Response<String>) -> Result<Completion, RequestFailure> {
    let status = response.status().as_u16();
    let body = response.body();
    let json: Json = serde_json::from_str(body).unwrap_or_default();
    let failure = if response.status().is_success() {
        match first_completion(&json) {
            Ok(reply) => return Ok(reply),
            Err(cause) => failure_in_body(status, cause, &json, body),
        }
    } else {
        failure_of_status(status, explanation(&json, body))
    };
    Err(RequestFailure { retry_after: retry_after(response.headers()), ..failure })
}

fn first_completion(json: &Json) -> Result<Completion, ServerFailure> {
    Completion::of_choice(&completion::choices(json)?[0])
}

/// The failure of a response whose status says that all is well, but which holds no reply.
fn failure_in_body(status: u16, cause: ServerFailure, json: &Json, body: &str) -> RequestFailure {
    let mut why = format!("HTTP {status}, but {}", cause.0);
    // The body may say what went wrong, unless it is only half of a reply.
    if json["choices"][0].is_null() && json["error"].is_null() && !body.trim().is_empty() {
        why += &format!(": {}", explanation(json, body));
    }
    RequestFailure::new(RequestFailureKind::Transient, why)
}

/// The failure that an HTTP status stands for, with any advice and the server's own `explanation`.
fn failure_of_status(status: u16, explanation: &str) -> RequestFailure {
    use RequestFailureKind::{Fatal, Outage, Refused, Transient};
    let (kind, advice) = match status {
        300..=399 => (Fatal, " (redirects are not followed; give --url the final address)"),
        401 | 403 => (Fatal, " (check the key, and --key-env)"),
        404 | 405 | 501 => (Fatal, " (check --url and --model)"),
        402 | 407 => (Fatal, ""),
        429 | 502 | 503 | 529 => (Outage, ""),
        408 | 409 | 425 | 500.. => (Transient, ""),
        _ => (Refused, ""),
    };
    let mut why = format!("HTTP {status}{advice}");
    if !explanation.is_empty() {
        why += &format!(": {explanation}");
    }
    RequestFailure::new(kind, why)
}

/// What the server says of a failure: its message, or else the whole body.
fn explanation<'a>(json: &'a Json, body: &'a str) -> &'a str {
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    places.into_iter().find_map(Json::as_str).unwrap_or(body).trim()
}

/// The wait that `Retry-After` asks for, which it gives in seconds or as a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("retry-after")?.to_str().ok()?;
    if let Ok(seconds) = value.parse::<f64>() {
        return Duration::try_from_secs_f64(seconds.min(u32::MAX.into())).ok();
    }
    // The date is by the server's clock, which may not agree with ours.
    let now = server_time(headers).unwrap_or_else(SystemTime::now);
    httpdate::parse_http_date(value).ok()?.duration_since(now).ok()
}

fn server_time(headers: &HeaderMap) -> Option<SystemTime> {
    httpdate::parse_http_date(headers.get("date")?.to_str().ok()?).ok()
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
        Some(interpret(&response).unwrap_err().retry_after?.as_secs())
    }

    #[test]
    fn the_first_choice_is_the_reply() {
        let body = r#"{"choices": [{"message": {"content": "a"}}, {"message": {"content": "b"}}]}"#;
        assert_eq!(interpret(&response(200, body)).unwrap().text, "a");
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
                assert_eq!(interpret(&response(status, "")).unwrap_err().kind, kind, "{status}");
            }
        }
    }

    #[test]
    fn a_failure_quotes_the_servers_own_words() {
        for (status, body, why) in [
            (400, r#"{"error": {"message": "too long"}}"#, "HTTP 400: too long"),
            (422, r#"{"detail": "no such field"}"#, "HTTP 422: no such field"),
            (502, " Bad Gateway\n", "HTTP 502: Bad Gateway"),
            (401, "", "HTTP 401 (check the key, and --key-env)"),
            (200, "<html>", "HTTP 200, but no chat completion: <html>"),
            (200, r#"{"error": "busy"}"#, "HTTP 200, but an error: busy"),
            (200, r#"{"choices": [{}]}"#, "HTTP 200, but no chat completion"),
        ] {
            assert_eq!(interpret(&response(status, body)).unwrap_err().why, why);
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
