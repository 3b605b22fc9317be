//! The numbers and strings that are written in a reference.

use crate::mutation::floats::to_digits;

/// Rust's suffixes for the types that references use. C's are single letters.
const TYPE_SUFFIXES: [&str; 6] = ["f64", "f32", "i64", "i32", "u64", "usize"];
/// What a float constant is multiplied by, to make a wrong one.
const WRONG_FACTORS: [f64; 7] = [0.0, 0.1, 0.5, 0.8, 1.2, 2.0, 10.0];
const NEAR_FACTORS: [f64; 4] = [0.1, 0.5, 2.0, 10.0];

/// A decimal number in source code, such as `1_000i64` or `2.5`.
pub struct NumberLiteral {
    pub value: f64,
    /// The value, if it is written as an integer.
    integer: Option<i64>,
    /// The type that follows the digits, or nothing.
    suffix: String,
}

impl NumberLiteral {
    /// Gives none for a number that is not decimal, such as `0xff`.
    pub fn parse(written: &str) -> Option<NumberLiteral> {
        let written = written.replace('_', "");
        let digits = TYPE_SUFFIXES
            .iter()
            .find_map(|suffix| written.strip_suffix(suffix))
            .unwrap_or(written.trim_end_matches(['u', 'U', 'l', 'L']));
        Some(NumberLiteral {
            value: digits.parse().ok()?,
            integer: digits.parse().ok(),
            suffix: written[digits.len()..].to_owned(),
        })
    }

    /// Wrong numbers to write in its place. `is_compared` says that it is one side of a comparison.
    pub fn wrong_spellings(&self, is_compared: bool) -> Vec<String> {
        let mut spellings = Vec::new();
        for digits in self.wrong_digits(is_compared) {
            let number = format!("{digits}{}", self.suffix);
            spellings.push(if number.starts_with('-') { format!("({number})") } else { number });
        }
        spellings
    }

    /// The numbers that a person might write in its place: one more or less, or a float that has a
    /// factor too many or its point misplaced.
    pub fn near_spellings(&self) -> Vec<String> {
        let digits = match self.integer {
            Some(n) => vec![n.saturating_add(1).to_string(), n.saturating_sub(1).to_string()],
            None if self.value == 0.0 => vec!["1.0".to_owned()],
            None => NEAR_FACTORS.map(|by| format!("{:?}", to_digits(self.value * by, 12))).into(),
        };
        digits.iter().map(|digits| format!("{digits}{}", self.suffix)).collect()
    }

    fn wrong_digits(&self, is_compared: bool) -> Vec<String> {
        if let Some(n) = self.integer {
            return [n.saturating_add(1), n.saturating_sub(1), 0].map(|n| n.to_string()).into();
        }
        if self.value != 0.0 {
            return WRONG_FACTORS.map(|by| format!("{:?}", to_digits(self.value * by, 12))).into();
        }
        let mut digits = vec!["1.0".to_owned()];
        if is_compared {
            // The mistake is a tolerance where there should be none.
            digits.push("1e-9".to_owned());
        }
        digits
    }
}

/// The text of a string literal, if the literal has no prefix and no escapes.
pub fn plain_string(literal: &str) -> Option<&str> {
    if !literal.starts_with(['"', '\'']) || literal.contains('\\') {
        return None;
    }
    Some(literal.trim_matches(['"', '\'']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrong(written: &str, is_compared: bool) -> String {
        NumberLiteral::parse(written).unwrap().wrong_spellings(is_compared).join(" ")
    }

    #[test]
    fn a_wrong_number_keeps_its_type() {
        assert_eq!(wrong("1_000i64", false), "1001i64 999i64 0i64");
        assert_eq!(wrong("0UL", false), "1UL (-1UL) 0UL");
        assert_eq!(wrong("0.1", false), "0.0 0.01 0.05 0.08 0.12 0.2 1.0");
        assert!(NumberLiteral::parse("0xff").is_none());
    }

    #[test]
    fn a_zero_that_is_compared_gets_a_tolerance() {
        assert_eq!(wrong("0.0", false), "1.0");
        assert_eq!(wrong("0.0", true), "1.0 1e-9");
    }

    #[test]
    fn only_plain_strings_are_read() {
        let literals = ["'ab'", "\"ab\"", "f'ab'", "'a\\n'"];
        assert_eq!(literals.map(plain_string), [Some("ab"), Some("ab"), None, None]);
    }
}
