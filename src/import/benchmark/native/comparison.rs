//! How a task's tests compare results, as a case's rule.

use std::sync::LazyLock;

use regex::Regex;

use super::declaration::Declaration;
use crate::code::GivenFile;
use crate::language;
use crate::suite::{Compare, Precision};
use crate::value::{Signature, Type, Value};

/// The most by which a 32-bit float differs from the decimal that it is written as, relatively.
///
/// A fixture has the decimal, so that an answer passes whether it works in 32 bits or in 64.
const SINGLE_ROUNDING: f64 = 6e-8;
/// The prompt's function that evaluates a polynomial, given its coefficients and a point.
const POLYNOMIAL: &str = "poly";
/// The checker of the same task in Python, and the tolerance as it is written there.
const ROOT_CHECKER: &str = include_str!("../python/templates/root.py");
const ROOT_CHECKERS_TOLERANCE: &str = "1e-4";

/// A fraction that ends an inequality, as in `< 1e-4)`.
static TOLERANCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[<>]=?\s*(0?\.\d+|\d+(?:\.\d*)?[eE]-\d+)\s*\)").expect("the pattern is valid")
});
/// What a result is compared with in `abs(f(x) - 8.18) <` or `abs(f(x) + 1) <`.
static STATED_RESULT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\)\s*([-+])\s*(\d+\.?\d*)\s*\)\s*<").expect("the pattern is valid")
});

/// The rule of the tests: their widest tolerance, or else equality.
pub fn rule(declaration: &Declaration, signature: &Signature, test: &str) -> Compare {
    if !signature.result_type().contains(&Type::F64) {
        return Compare::default();
    }
    let tolerances = TOLERANCE.captures_iter(test).filter_map(|found| found[1].parse().ok());
    let tolerance = tolerances.fold(0.0, f64::max);
    if tolerance > 0.0 && asks_for_a_root(declaration, test) {
        let text = ROOT_CHECKER.replace(ROOT_CHECKERS_TOLERANCE, &format!("{tolerance:?}"));
        let checker = GivenFile { path: "check.py".to_owned(), text };
        return Compare { checker: Some(checker), ..Compare::default() };
    }
    let is_single =
        language::words(&declaration.result).any(|word| matches!(word, "f32" | "float"));
    let rel = if is_single && tolerance == 0.0 { SINGLE_ROUNDING } else { 0.0 };
    Compare { precision: Precision::Tolerance { abs: tolerance, rel }, ..Compare::default() }
}

/// Whether the tests judge a result by the value that the prompt's polynomial has there.
fn asks_for_a_root(declaration: &Declaration, test: &str) -> bool {
    let support = language::of(declaration.language);
    support.defines(&declaration.given, POLYNOMIAL)
        && support.tokens(test).windows(2).any(|pair| pair == [POLYNOMIAL, "("])
}

/// The numbers that the tests compare results with, within a tolerance.
pub fn stated_results(test: &str) -> Vec<f64> {
    let mut numbers = Vec::new();
    for found in STATED_RESULT.captures_iter(test) {
        if let Ok(size) = found[2].parse::<f64>() {
            numbers.push(if &found[1] == "-" { size } else { -size });
        }
    }
    numbers
}

/// The stated number that a recorded result stands for, or else the result itself.
///
/// The tolerance must lie around the test's 8.18, and not around the canonical solution's 8.1815.
pub fn as_stated(result: Value, stated: &[f64], compare: &Compare) -> Value {
    let (&Value::Float(x), Precision::Tolerance { abs, .. }) = (&result, compare.precision) else {
        return result;
    };
    match stated.iter().min_by(|a, b| (*a - x).abs().total_cmp(&(*b - x).abs())) {
        Some(&nearest) if (nearest - x).abs() <= abs => Value::Float(nearest),
        _ => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    fn rule_of(result: &str, test: &str) -> Compare {
        let text = format!("{result} f(int n){{");
        let declaration = Declaration::read(Language::Cpp, &text, "}").unwrap();
        rule(&declaration, &declaration.signature().unwrap(), test)
    }

    #[test]
    fn floats_are_exact_unless_the_tests_have_a_tolerance() {
        for (result, test, abs, rel) in [
            ("double", "if (i < 100) assert(f(1) == 0.5);", 0.0, 0.0),
            ("float", "assert(f(1) == 0.1f);", 0.0, SINGLE_ROUNDING),
            ("vector<float>", "if (abs(a[i]-b[i])>1e-4) return false;", 1e-4, 0.0),
            ("float", "assert(abs(f(1)) < 1e-4); assert(abs(f(2)) <0.01 );", 0.01, 0.0),
        ] {
            assert_eq!(
                rule_of(result, test).precision,
                Precision::Tolerance { abs, rel },
                "{test}"
            );
        }
        assert_eq!(rule_of("int", "assert(f(1) < 0.5);"), Compare::default());
    }

    #[test]
    fn a_root_is_checked_within_the_tests_own_tolerance() {
        let text = "double poly(double x){ return x; }\ndouble f(int n){";
        let declaration = Declaration::read(Language::Cpp, text, "}").unwrap();
        let test = "assert(abs(poly(f(1))) < 1e-3);";
        let compare = rule(&declaration, &declaration.signature().unwrap(), test);
        assert!(compare.checker.unwrap().text.contains("<= 0.001"));
    }

    #[test]
    fn a_result_gives_way_to_the_number_that_the_test_states() {
        let test = "assert(abs(f(1) - 8.18) < 0.01); assert(abs(f(2) +1)<0.01);";
        let (stated, compare) = (stated_results(test), rule_of("float", test));
        for (recorded, expected) in [(8.1815, 8.18), (-1.001, -1.0), (8.2, 8.2)] {
            assert_eq!(
                as_stated(Value::Float(recorded), &stated, &compare),
                Value::Float(expected)
            );
        }
    }
}
