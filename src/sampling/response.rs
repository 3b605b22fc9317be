//! What a server's response means: a reply, or a fault and what to do about it.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::{HeaderMap, StatusCode};

pub struct Reply {
    pub completion: String,
    pub finish_reason: Option<String>,
}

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

pub fn read(status: StatusCode, headers: &HeaderMap, body: &str) -> Result<Reply, Fault> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    if let Some(reply) = reply(&json["choices"][0]).filter(|_| status.is_success()) {
        return Ok(reply);
    }
    let (kind, advice) = match status.as_u16() {
        200..=299 => (Kind::Passing, ", but no chat completion"),
        300..=399 => (Kind::Fatal, " (redirects are not followed; give --url the final address)"),
        401 | 403 => (Kind::Fatal, " (check the key, and --key-env)"),
        404 | 405 | 501 => (Kind::Fatal, " (check --url and --model)"),
        402 | 407 => (Kind::Fatal, ""),
        429 | 502 | 503 | 529 => (Kind::Outage, ""),
        408 | 409 | 425 | 500.. => (Kind::Passing, ""),
        _ => (Kind::Refused, ""),
    };
    let places = [&json["error"]["message"], &json["error"], &json["message"], &json["detail"]];
    let said = places.into_iter().find_map(Value::as_str).unwrap_or(body).trim();
    let why = format!(
        "HTTP {}{advice}{}{said}",
        status.as_u16(),
        if said.is_empty() { "" } else { ": " }
    );
    Err(Fault { kind, why, retry_after: retry_after(headers) })
}

/// Reasoning that comes in a field or a part of its own is left out.
fn reply(choice: &Value) -> Option<Reply> {
    let finish_reason = choice["finish_reason"].as_str();
    // Some servers report their own failure in this way, with half a reply.
    if matches!(finish_reason, Some("error" | "abort")) {
        return None;
    }
    let completion = match choice["message"].as_object()?.get("content").unwrap_or(&Value::Null) {
        Value::String(text) => text.clone(),
        Value::Array(parts) => {
            let spoken = parts.iter().filter(|part| part["type"] == "text");
            spoken.filter_map(|part| part["text"].as_str()).collect()
        }
        // The model spent its tokens on reasoning, or declined. To ask again would flatter it.
        Value::Null if finish_reason.is_some() => String::new(),
        _ => return None,
    };
    Some(Reply { completion, finish_reason: finish_reason.map(str::to_owned) })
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
