//! Records as JSON: one, an array of them, or one on each line.

use serde::Deserialize;
use serde_json::Value as Json;

use super::record::{FailureRecord, Implementation};
use crate::import::draft::RecordedOutput;
use crate::import::located::Located;
use crate::import::python::json::quote_non_finite;
use crate::suite::Role;
use crate::text;
use crate::value::Value;

const UNKNOWN_SHAPE: &str = "it is in no known shape; give a Failure Map record as JSON or JSON \
                             Lines, or its page saved as text";
/// The key of each script in `implementations` and in `verification`, with the script's role.
const SCRIPT_KEYS: [(&str, Role); 3] =
    [("fixed", Role::Fixed), ("broken", Role::Broken), ("attempt", Role::Attempt)];

/// The records in the text of a file. Text that is not JSON gives one refusal.
pub fn records(content: &str) -> Vec<Located<FailureRecord>> {
    let start = content.trim_start();
    match parse_values(content) {
        Ok(values) if start.starts_with('[') || values.len() <= 1 => {
            values.iter().flat_map(record_or_array).collect()
        }
        // Each line is read alone, so that a damaged one costs no other record.
        _ if content.lines().any(is_record_line) => records_by_line(content),
        Ok(values) => records_by_index(&values),
        Err(cause) if start.starts_with(['{', '[']) => vec![whole_file(Err(invalid_json(&cause)))],
        Err(_) => vec![whole_file(Err(UNKNOWN_SHAPE.to_owned()))],
    }
}

/// Whether a line is a whole record, as in JSON Lines.
fn is_record_line(line: &str) -> bool {
    line.trim_start().starts_with("{\"") && line.contains("\"id\"") && parse_values(line).is_ok()
}

fn whole_file(parsed: Result<FailureRecord, String>) -> Located<FailureRecord> {
    Located { place: String::new(), parsed }
}

fn record_or_array(json: &Json) -> Vec<Located<FailureRecord>> {
    match json.as_array() {
        Some(values) => records_by_index(values),
        None => vec![whole_file(read_record(json))],
    }
}

fn records_by_index(values: &[Json]) -> Vec<Located<FailureRecord>> {
    let mut records = Vec::new();
    for (index, json) in values.iter().enumerate() {
        records.push(Located { place: format!("[{index}]"), parsed: read_record(json) });
    }
    records
}

fn records_by_line(content: &str) -> Vec<Located<FailureRecord>> {
    let mut records = Vec::new();
    for (index, line) in content.lines().enumerate() {
        let place = format!(":{}", index + 1);
        match parse_values(line.trim_end().trim_end_matches(',')) {
            Ok(values) => {
                for json in &values {
                    records.push(Located { place: place.clone(), parsed: read_record(json) });
                }
            }
            Err(cause) => records.push(Located { place, parsed: Err(invalid_json(&cause)) }),
        }
    }
    records
}

fn invalid_json(cause: &serde_json::Error) -> String {
    format!("it is not valid JSON ({cause}); download it again")
}

/// Parses values that follow one another, and accepts Python's bare `NaN` and `Infinity`.
fn parse_values(json: &str) -> serde_json::Result<Vec<Json>> {
    match parse_strictly(json) {
        Ok(values) => Ok(values),
        // The first error is the one whose line and column are those of the user's text.
        Err(first_error) => parse_strictly(&quote_non_finite(json)).map_err(|_| first_error),
    }
}

fn parse_strictly(json: &str) -> serde_json::Result<Vec<Json>> {
    serde_json::Deserializer::from_str(json).into_iter().collect()
}

fn read_record(json: &Json) -> Result<FailureRecord, String> {
    let id = text_at(json, "/id").ok_or(UNKNOWN_SHAPE)?;
    if !json["implementations"].is_object() {
        let id = text::inert_line(&text::shorten(&id, 64));
        return Err(format!("{id} has no `implementations` object, so {UNKNOWN_SHAPE}"));
    }
    Ok(FailureRecord {
        id,
        title: text_at(json, "/title"),
        category: text_at(json, "/category"),
        statement: text_at(json, "/contract").unwrap_or_default(),
        family: text_at(json, "/family").or_else(|| text_at(json, "/provenance/family")),
        group: text_at(json, "/evaluation_group"),
        license: text_at(json, "/provenance/license").or_else(|| text_at(json, "/license")),
        sha256: text_at(json, "/sha256"),
        root_cause: text_at(json, "/root_cause"),
        repair: text_at(json, "/repair").or_else(|| text_at(json, "/verified_repair")),
        failed_approach: text_at(json, "/failed_approach"),
        implementations: read_implementations(json),
    })
}

/// The string at a JSON pointer, trimmed, unless it is missing or blank.
fn text_at(json: &Json, pointer: &str) -> Option<String> {
    let text = json.pointer(pointer)?.as_str()?.trim();
    if text.is_empty() { None } else { Some(text.to_owned()) }
}

fn read_implementations(record: &Json) -> Vec<Implementation> {
    let mut implementations = Vec::new();
    for (key, role) in SCRIPT_KEYS {
        let script = &record["implementations"][key];
        let Some(source) = script["source"].as_str() else { continue };
        let outputs = match record["verification"][key]["observations"].as_array() {
            Some(observations) => observations.iter().map(read_output).collect(),
            None => Vec::new(),
        };
        implementations.push(Implementation::new(
            role,
            source,
            text_at(script, "/sha256"),
            outputs,
        ));
    }
    implementations
}

fn read_output(observation: &Json) -> RecordedOutput {
    RecordedOutput {
        actual: value_at(observation, "actual").unwrap_or(Value::Null),
        expected: value_at(observation, "expected"),
        passed: observation["passed"].as_bool(),
    }
}

fn value_at(json: &Json, key: &str) -> Option<Value> {
    Value::deserialize(json.get(key)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORD: &str = r#"{"id": "FA-1", "implementations": {}, "score": NaN}"#;

    /// The place of each record, followed by `!` if it was refused.
    fn places(content: &str) -> Vec<String> {
        let mut places = Vec::new();
        for Located { place, parsed } in records(content) {
            places.push(if parsed.is_ok() { place } else { place + "!" });
        }
        places
    }

    #[test]
    fn a_record_is_placed_by_its_index_or_its_line() {
        assert_eq!(places(RECORD), [""]);
        assert_eq!(places(&format!("[{RECORD}, 1]")), ["[0]", "[1]!"]);
        assert_eq!(places(&format!("{RECORD}\n\n{{\"id\n{RECORD},")), [":1", ":3!", ":4"]);
        assert_eq!(places("prose"), ["!"]);
        assert!(places(" \n").is_empty());
    }
}
