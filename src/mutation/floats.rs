//! The floats inside values: shortening them, and setting them aside.

use crate::value::Value;

/// `x` to so many significant digits.
pub fn to_digits(x: f64, digits: usize) -> f64 {
    format!("{x:.0$e}", digits - 1).parse().unwrap_or(x)
}

/// A value with its floats set to zero. What is left is the part that cannot change by a little.
pub fn discrete_part(value: &Value) -> Value {
    value.clone().map_floats(&mut |_| 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;

    #[test]
    fn floats_are_found_at_any_depth_and_integers_are_discrete() {
        let value = json(r#"[1.5, 2, {"a": [-0.25, "x"]}]"#);
        assert_eq!(value.floats(), [1.5, -0.25]);
        assert_eq!(discrete_part(&value), json(r#"[0.0, 2, {"a": [0.0, "x"]}]"#));
    }

    #[test]
    fn significant_digits_do_not_depend_on_the_magnitude() {
        assert_eq!([to_digits(12345.6, 2), to_digits(-0.00123456, 3)], [12000.0, -0.00123]);
    }
}
