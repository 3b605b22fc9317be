//! What a server's response means: a reply, or a fault and what to do about it.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, StatusCode};

use crate::model::samples::completion::{self, Completion, ServerFailure};

pub struct Fault {
    pub kind: Kind,
    pub why: String,
    /// How long the server asks to be left alone.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// This request may do better next time.
    Passing,
    /// The server is down or busy, whatever is asked of it.
    Outage,
    /// This request will never be served, though others may be.
    Refused,
    /// No request will be served.
    Fatal,
}

impl Fault {
    pub fn new(kind: Kind, why: impl Into<String>) -> Fault {
        Fault { kind, why: why.into(), retry_after: None }
    }
}

pub fn read(status: StatusCode, headers: &HeaderMap, body: &str) -> Result<Completion, Fault> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    if status.is_success() {
        let first = completion::choices(&json).and_then(|all| Completion::of_choice(&all[0]));
        return first.map_err(|ServerFailure(failure)| {
            let mut why = format!("HTTP {}, but {failure}", status.as_u16());
            // The body may say what went wrong, unless it is only half of a reply.
            if json["choices"][0].is_null() && json["error"].is_null() && !body.trim().is_empty() {
                why += &format!(": {}", explanation(&json, body));
            }
            Fault { kind: Kind::Passing, why, retry_after: retry_after(headers) }
        });
    }
    let (kind, advice) = match status.as_u16() {
        300..=399 => (Kind::Fatal, " (redirects are not followed; give --url the final address)"),
        401 | 403 => (Kind::Fatal, " (check the key, and --key-env)"),
        404 | 405 | 501 => (Kind::Fatal, " (check --url and --model)"),
        402 | 407 => (Kind::Fatal, ""),
        429 | 502 | 503 | 529 => (Kind::Outage, ""),
        408 | 409 | 425 | 500.. => (Kind::Passing, ""),
        _ => (Kind::Refused, ""),
    };
    let said = explanation(&json, body);
    let why = format!(
        "HTTP {}{advice}{}{said}",
        status.as_u16(),
        if said.is_empty() { "" } else { ": " }
    );
    Err(Fault { kind, why, retry_after: retry_after(headers) })
}

/// What the server says of a failure: its message, or else the whole body.
fn explanation<'a>(json: &'a Value, body: &'a str) -> &'a str {
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    places.into_iter().find_map(Value::as_str).unwrap_or(body).trim()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let date = |name| httpdate::parse_http_date(header(name)?).ok();
    if let Ok(seconds) = header("retry-after")?.parse::<f64>() {
        return Duration::try_from_secs_f64(seconds.min(u32::MAX.into())).ok();
    }
    // A date is by the server's clock, which may not agree with ours.
    date("retry-after")?.duration_since(date("date").unwrap_or_else(SystemTime::now)).ok()
}
