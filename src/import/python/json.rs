//! JSON as Python's `json` module writes it, with `NaN` and `Infinity` bare.

use crate::value::Value;

const NON_FINITE: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// Reads one value. A non-finite number becomes its name, as a fixture spells it.
pub fn parse_value(json: &str) -> Option<Value> {
    serde_json::from_str(&quote_non_finite(json)).ok()
}

/// Makes the text valid JSON, by putting each bare non-finite number in quotes.
pub fn quote_non_finite(json: &str) -> String {
    let mut valid = String::new();
    let mut rest = json;
    let mut in_string = false;
    let mut escaped = false;
    while let Some(c) = rest.chars().next() {
        if !in_string && let Some(word) = NON_FINITE.iter().find(|word| rest.starts_with(**word)) {
            valid += &format!("\"{word}\"");
            rest = &rest[word.len()..];
            continue;
        }
        if escaped {
            escaped = false;
        } else if c == '"' {
            in_string = !in_string;
        } else if c == '\\' {
            escaped = in_string;
        }
        valid.push(c);
        rest = &rest[c.len_utf8()..];
    }
    valid
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_word_outside_a_string_is_quoted() {
        assert_eq!(
            quote_non_finite(r#"[NaN, "a \" NaN \\", -Infinity]"#),
            r#"["NaN", "a \" NaN \\", "-Infinity"]"#
        );
    }
}
