//! Records as JSON: one, an array of them, or one on each line.

use serde::Deserialize;
use serde_json::Value as Json;

use super::input::Found;
use super::record::{Implementation, Record, Row, Stage};
use crate::text;
use crate::value::Value;

const UNKNOWN: &str = "it is in no known shape; give a Failure Map record as JSON or JSON Lines, \
                       or its page saved as text";

pub fn records(content: &str) -> Vec<Found> {
    let invalid = |cause| format!("it is not valid JSON ({cause}); download it again");
    let cause = match parse(content) {
        Ok(all) if content.trim_start().starts_with('[') || all.len() <= 1 => {
            return all.iter().flat_map(one_or_many).collect();
        }
        Ok(all) if !content.lines().any(is_an_object) => return numbered(&all),
        Ok(_) => None,
        Err(cause) => Some(cause),
    };
    if let Some(cause) = cause.filter(|_| !content.lines().any(is_an_object)) {
        let is_json = content.trim_start().starts_with(['{', '[']);
        return vec![(String::new(), Err(if is_json { invalid(cause) } else { UNKNOWN.into() }))];
    }
    let line = |(number, line): (usize, &str)| -> Vec<Found> {
        let place = format!(":{number}");
        match parse(line.trim_end().trim_end_matches(',')) {
            Ok(all) => all.iter().map(|json| (place.clone(), record(json))).collect(),
            Err(cause) => vec![(place, Err(invalid(cause)))],
        }
    };
    (1..).zip(content.lines()).flat_map(line).collect()
}

fn is_an_object(line: &str) -> bool {
    line.trim_start().starts_with("{\"") && line.contains("\"id\"") && parse(line).is_ok()
}

fn one_or_many(json: &Json) -> Vec<Found> {
    json.as_array().map_or_else(|| vec![(String::new(), record(json))], |all| numbered(all))
}

fn numbered(all: &[Json]) -> Vec<Found> {
    all.iter().enumerate().map(|(i, json)| (format!("[{i}]"), record(json))).collect()
}

fn parse(json: &str) -> serde_json::Result<Vec<Json>> {
    let all = |json: &str| -> Result<_, _> {
        serde_json::Deserializer::from_str(json).into_iter().collect()
    };
    all(json).or_else(|cause| all(&quote_non_finite(json)).map_err(|_| cause))
}

/// One value, as Python's `json` module writes it.
pub fn value(json: &str) -> Option<Value> {
    serde_json::from_str(&quote_non_finite(json)).ok()
}

/// Python writes `NaN` and `Infinity` bare, which JSON does not allow.
fn quote_non_finite(json: &str) -> String {
    let (mut mended, mut rest) = (String::new(), json);
    let (mut quoted, mut escaped) = (false, false);
    while let Some(c) = rest.chars().next() {
        let bare = |word: &&str| !quoted && rest.starts_with(word);
        if let Some(word) = ["NaN", "Infinity", "-Infinity"].into_iter().find(bare) {
            mended += &format!("\"{word}\"");
            rest = &rest[word.len()..];
        } else {
            quoted ^= c == '"' && !escaped;
            escaped = quoted && c == '\\' && !escaped;
            mended.push(c);
            rest = &rest[c.len_utf8()..];
        }
    }
    mended
}

fn record(json: &Json) -> Result<Record, String> {
    let at = |pointer: &str| {
        let found = json.pointer(pointer)?.as_str()?.trim();
        (!found.is_empty()).then(|| found.to_owned())
    };
    let id = at("/id").ok_or(UNKNOWN)?;
    if !json["implementations"].is_object() {
        let id = text::inert_line(&text::shorten(&id, 64));
        return Err(format!("{id} has no `implementations` object, so {UNKNOWN}"));
    }
    let implementation = |stage: Stage| {
        let name = stage.name();
        let source = json["implementations"][name]["source"].as_str()?;
        let rows = json["verification"][name]["observations"].as_array();
        let rows = rows.into_iter().flatten().map(row).collect();
        let sha256 = at(&format!("/implementations/{name}/sha256"));
        Some(Implementation::new(stage, source, sha256, rows))
    };
    Ok(Record {
        id,
        title: at("/title"),
        category: at("/category"),
        contract: at("/contract").unwrap_or_default(),
        family: at("/family").or_else(|| at("/provenance/family")),
        group: at("/evaluation_group"),
        license: at("/provenance/license").or_else(|| at("/license")),
        sha256: at("/sha256"),
        root_cause: at("/root_cause"),
        repair: at("/repair").or_else(|| at("/verified_repair")),
        failed_approach: at("/failed_approach"),
        implementations: Stage::ALL.into_iter().filter_map(implementation).collect(),
    })
}

fn row(json: &Json) -> Row {
    let value = |key| Value::deserialize(json.get(key)?).ok();
    Row {
        actual: value("actual").unwrap_or(Value::Null),
        expected: value("expected"),
        passed: json["passed"].as_bool(),
    }
}
