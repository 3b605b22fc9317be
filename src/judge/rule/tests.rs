use super::Likeness::{Different, Equal, NearMiss};
use super::*;
use crate::code::GivenFile;
use crate::judge::test_case::json;
use crate::value::{Field, Signature, ValueSource, literal};

fn compare(actual: Value, expected: Value) -> Likeness {
    let rule = Rule { compare: &Compare::default(), returns: &Returns::Single(Type::Json) };
    rule.compare(&rule.normalised(actual), &rule.normalised(expected))
}

fn differences(returns: &Returns, actual: &str, expected: &str) -> Vec<String> {
    let rule = Rule { compare: &Compare::default(), returns };
    rule.differences(&json(actual), &json(expected)).iter().map(ToString::to_string).collect()
}

/// A rule, and the type of the results that it compares. Results are given as Python's literals.
struct TypedRule {
    compare: Compare,
    signature: Signature,
}

impl TypedRule {
    fn new(ty: &str, precision: Precision, any_order: bool) -> TypedRule {
        let signature = Signature::new(Vec::new(), Returns::Single(ty.parse().unwrap()));
        TypedRule { compare: Compare { precision, any_order, checker: None }, signature }
    }

    fn rule(&self) -> Rule<'_> {
        Rule { compare: &self.compare, returns: &self.signature.returns }
    }

    fn returned(&self, written: &str) -> Value {
        self.signature.conform_result(literal::parse(written).unwrap(), ValueSource::Python)
    }

    fn result(&self, written: &str) -> Value {
        self.rule().normalised(self.returned(written))
    }

    #[track_caller]
    fn assert_likeness(&self, table: &[(&str, &str, Likeness)]) {
        for &(actual, expected, likeness) in table {
            assert_eq!(
                self.rule().compare(&self.result(actual), &self.result(expected)),
                likeness,
                "{actual} {expected}"
            );
        }
    }

    fn digest(&self, written: &str) -> u64 {
        self.rule().digest(&self.result(written))
    }

    fn first_difference(&self, actual: &str, expected: &str) -> String {
        self.rule().differences(&self.result(actual), &self.result(expected))[0].to_string()
    }
}

const SIX: Precision = Precision::Places(6);
const LOOSE: Precision = Precision::Tolerance { abs: 0.125, rel: 0.0 };

#[test]
fn values_are_compared_by_value() {
    for (actual, expected, likeness) in [
        ("-0.0", "0.0", Equal),
        ("[2, -4e-7]", "[2.0, 0]", Equal),
        (r#"{"a": 1, "b": 0.1234564}"#, r#"{"b": 0.123456, "a": 1}"#, Equal),
        ("9007199254740993", "9007199254740992.0", Different),
        ("true", "1", Different),
        (r#""a""#, r#""b""#, Different),
        ("[1]", "[1, 1]", Different),
        ("[1]", "1", Different),
        (r#"{"a": 1, "a": 1}"#, r#"{"a": 1, "b": 1}"#, Different),
        (r#"{"a": 1}"#, r#"{"a": 2}"#, Different),
        ("1.500001", "1.5", NearMiss),
        ("0.999999", "1", NearMiss),
        ("1.500002", "1.5", Different),
        ("[1.500001, 2.0]", "[1.5, 2.0]", NearMiss),
        ("[3.0, 1.500001]", "[2.0, 1.5]", Different),
    ] {
        assert_eq!(compare(json(actual), json(expected)), likeness, "{actual} {expected}");
    }
}

#[test]
fn infinity_equals_itself_but_nan_and_what_is_no_value_do_not() {
    for (value, likeness) in [
        (Value::Float(f64::INFINITY), Equal),
        (Value::Float(f64::NAN), Different),
        (Value::Unfit("an object".to_owned()), Different),
    ] {
        assert_eq!(compare(value.clone(), value), likeness);
    }
}

#[test]
fn a_difference_names_its_place() {
    let single = Returns::Single(Type::Json);
    assert_eq!(
        differences(&single, r#"[[1, 2], {"k": 3}, []]"#, r#"[[1, 5], {"k": 4}, [0]]"#),
        [
            "value[0][1] is 2, expected 5",
            "value[1][\"k\"] is 3, expected 4",
            "value[2] is a list of 0, expected a list of 1"
        ]
    );
    let fields = ["low", "high"].map(|name| Field { name: name.into(), ty: Type::I64 });
    let named = Returns::Named(fields.to_vec());
    assert_eq!(differences(&named, "[1, 2]", "[1, 3]"), ["high is 2, expected 3"]);
    assert_eq!(
        differences(&named, "[1]", "[1, 3]"),
        ["the result is a list of 1, expected a list of 2"]
    );
}

#[test]
fn differences_are_few_and_short() {
    let single = Returns::Single(Type::Json);
    let many = differences(&single, &format!("{:?}", [0; 20]), &format!("{:?}", [1; 20]));
    assert_eq!(many.len(), 16);
    let long = differences(&single, &format!("{:?}", "x".repeat(500)), "1");
    assert_eq!(long, [format!("value is \"{}…, expected 1", "x".repeat(118))]);
}

#[test]
fn a_tolerance_is_numpys_and_leaves_integers_exact() {
    TypedRule::new("json", Precision::Tolerance { abs: 0.25, rel: 0.5 }, false).assert_likeness(&[
        ("3.25", "2.0", Equal),
        ("3.26", "2.0", NearMiss),
        // The share is of the expected value alone.
        ("1.0", "2.5", Equal),
        ("2.5", "1.0", NearMiss),
        ("-3.25", "-2", Equal),
        ("14.5", "2.0", NearMiss),
        ("14.6", "2.0", Different),
        ("3", "2", Different),
    ]);
    TypedRule::new("f64", Precision::Tolerance { abs: 0.0, rel: 1e-9 }, false).assert_likeness(&[
        ("1.0000000001e-20", "1e-20", Equal),
        ("0.0", "1e-20", Different),
        ("inf", "inf", Equal),
        ("1e308", "inf", Different),
        ("-inf", "inf", Different),
        ("nan", "nan", Different),
    ]);
}

#[test]
fn places_round_both_sides() {
    TypedRule::new("json", Precision::Places(2), false).assert_likeness(&[
        ("0.334", "0.3251", Equal),
        ("0.34", "0.33", NearMiss),
        ("0.35", "0.33", Different),
    ]);
    let whole = TypedRule::new("list<i64>", Precision::Places(0), false);
    assert!(whole.rule().would_overlook_a_fraction(&whole.returned("[2.4]")));
    assert!(!whole.rule().would_overlook_a_fraction(&whole.returned("[2.0]")));
}

#[test]
fn any_order_is_of_the_outermost_lists_and_counts_repeats() {
    TypedRule::new("list<list<i64>>", SIX, true).assert_likeness(&[
        ("[[3], [1, 2], [3]]", "[[1, 2], [3], [3]]", Equal),
        ("[[2, 1]]", "[[1, 2]]", Different),
        ("[[1], [1], [2]]", "[[1], [2], [2]]", Different),
    ]);
    TypedRule::new("option<tuple<i64, i64, list<f64>>>", SIX, true).assert_likeness(&[
        ("(1, 2, [0.2, 0.1])", "(1, 2, [0.1000001, 0.2])", Equal),
        ("(2, 1, [])", "(1, 2, [])", Different),
    ]);
    TypedRule::new("tuple<i64, list<tuple<f64, f64>>>", LOOSE, true).assert_likeness(&[(
        "(1, [(1.0, 9.0), (1.0000001, 5.0)])",
        "(1, [(1.0, 5.0), (1.0000001, 9.0)])",
        Equal,
    )]);
    TypedRule::new("python", SIX, true).assert_likeness(&[
        ("[(True, 'b'), (1, 'a')]", "[(True, 'a'), (1, 'b')]", Equal),
        ("(2, 1)", "[1, 2]", Different),
        ("{2, 1}", "[1, 2]", Different),
    ]);
}

#[test]
fn under_a_tolerance_items_are_paired_off_however_they_sort() {
    for rule in [
        TypedRule::new("list<tuple<f64, f64>>", LOOSE, true),
        TypedRule::new("set<tuple<f64, f64>>", LOOSE, false),
    ] {
        rule.assert_likeness(&[
            ("[(1.01, 5), (0.99, 7)]", "[(1, 5), (1, 7)]", Equal),
            ("[(1.01, 5), (0.99, 5)]", "[(1, 5), (1, 7)]", Different),
        ]);
    }
    TypedRule::new("list<list<f64>>", LOOSE, true)
        .assert_likeness(&[("[[9, 1]]", "[[1, 9]]", Different)]);
}

#[test]
fn sets_and_maps_have_no_order() {
    TypedRule::new("map<i64, set<f64>>", SIX, false).assert_likeness(&[
        ("{2: {1, 0.5}, 1: []}", "{1: set(), 2: [0.5000001, 1]}", Equal),
        ("{1: {1}}", "{2: {1}}", Different),
        ("{1: {1}}", "{1: {1}, 2: {1}}", Different),
        ("{1: {1, 2}}", "{1: {1}}", Different),
        ("{1: {1.000001}}", "{1: {1}}", NearMiss),
    ]);
}

#[test]
fn a_python_value_compares_as_python_does() {
    let huge = "9".repeat(60);
    let rule = TypedRule::new("python", SIX, false);
    rule.assert_likeness(&[
        ("[True, 1.0, 2+0j, {1: 'a', 0: b'b'}]", "[1, True, 2, {False: b'b', 1.0: 'a'}]", Equal),
        ("(1, 2)", "[1, 2]", Different),
        ("{1, 2}", "[1, 2]", Different),
        ("{frozenset({2, 1}), 3}", "{3, frozenset({1, 2})}", Equal),
        ("b'a'", "'a'", Different),
        ("None", "0", Different),
        ("1.0000001+2j", "1+2j", Equal),
        ("1+2j", "1+3j", Different),
        ("[nan]", "[nan]", Different),
        (&huge, &huge, Equal),
        (&huge, "1e60", Different),
    ]);
    assert_eq!(
        rule.first_difference("{(1,): [True]}", "{(1,): [None]}"),
        "value[(1,)][0] is True, expected None"
    );
    assert_eq!(rule.digest("[True, {2, 1}]"), rule.digest("[1.0, {1, 2}]"));
    assert_ne!(rule.digest("[1]"), rule.digest("(1,)"));
}

#[test]
fn a_fingerprint_ignores_what_the_rule_ignores() {
    let rule = TypedRule::new("list<f64>", Precision::Tolerance { abs: 0.0, rel: 1e-9 }, true);
    assert_eq!(
        rule.digest("[0, 3.3e-20, 7.7]"),
        rule.digest("[7.700000000000002, 3.300000000000001e-20, 0]")
    );
    assert_ne!(rule.digest("[3.3e-20]"), rule.digest("[3.3000001e-20]"));
}

#[test]
fn the_checker_gets_only_other_results_of_the_right_type_and_unrounded() {
    let mut rule = TypedRule::new("tuple<i64, f64>", SIX, false);
    let expected = rule.returned("(1, 0.5)");
    assert!(!rule.rule().needs_the_checker(&rule.returned("(2, 0.5)"), &expected));
    rule.compare.checker = Some(GivenFile { path: "check.py".into(), text: String::new() });
    for (written, is_needed) in [
        ("(1, 0.50000001)", true),
        ("(1, 0.5)", false),
        ("(1.5, 0.5)", false),
        ("None", false),
        ("(1, 'a')", false),
    ] {
        assert_eq!(
            rule.rule().needs_the_checker(&rule.result(written), &expected),
            is_needed,
            "{written}"
        );
    }
}

#[test]
fn single_precision_accounts_only_for_a_small_share_of_the_largest_number() {
    let rule = TypedRule::new("list<f64>", SIX, false);
    for (written, is_within) in [("[1234.5677, 0.0001]", true), ("[1234.6, 0]", false)] {
        assert_eq!(
            rule.rule()
                .is_within_single_precision(&rule.result(written), &rule.result("[1234.5678, 0]")),
            is_within
        );
    }
}
