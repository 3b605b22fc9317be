//! A sample's `meta`, which is any JSON of the writer's, and goes back out with the sample's answer.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::value::RawValue;

/// Takes the `meta` out of a line, and leaves a null in its place.
///
/// It stays text, since a parser would round a large integer, sort an object's keys, and refuse the
/// whole line over a number such as `1e999`.
pub fn take(line: &mut String) -> Option<Arc<RawValue>> {
    let object = line.trim_start_matches('\u{feff}');
    let fields: HashMap<String, &RawValue> = serde_json::from_str(object).ok()?;
    let text = fields.get("meta")?.get();
    let start = text.as_ptr().addr() - line.as_ptr().addr();
    let place = start..start + text.len();
    // These can stand only between tokens, and an output line must have no control character.
    let meta = RawValue::from_string(text.replace(['\t', '\r'], " ")).ok()?;
    line.replace_range(place, "null");
    Some(meta.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lines_own_meta_is_taken() {
        let mut line = "\u{feff}{\"id\": {\"meta\": 1}, \"meta\": [2,\t\"é\"] }\r\n".to_owned();
        assert_eq!(take(&mut line).unwrap().get(), "[2, \"é\"]");
        assert_eq!(line, "\u{feff}{\"id\": {\"meta\": 1}, \"meta\": null }\r\n");
    }

    #[test]
    fn a_line_with_no_meta_is_left_alone() {
        for text in ["{\"id\": 1}", "[\"meta\"]", "{\"meta\": 1"] {
            let mut line = text.to_owned();
            assert!(take(&mut line).is_none());
            assert_eq!(line, text);
        }
    }
}
