use proptest::prelude::*;

use super::*;
use crate::value::Field;
use crate::value::arbitrary::{seeded, typed_value};

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn from_suite(ty: &str, text: &str) -> Result<Value, String> {
    ty.parse::<Type>().unwrap().read("x", json(text))
}

fn from_solver(ty: &str, value: Value) -> Value {
    conform(&ty.parse().unwrap(), value, ValueSource::CAbi)
}

fn unfit(description: &str) -> Value {
    Value::Unfit(description.to_owned())
}

#[test]
fn a_suite_may_spell_a_number_either_way() {
    assert_eq!(from_suite("f64", "2"), Ok(Value::Float(2.0)));
    assert_eq!(from_suite("i64", "2.0"), Ok(Value::Int(2)));
    assert_eq!(from_suite("f64", r#""-Infinity""#), Ok(Value::Float(f64::NEG_INFINITY)));
}

#[test]
fn a_suite_is_told_which_part_does_not_fit() {
    for (ty, text, error) in [
        ("list<list<i64>>", "[[1], [2, 2.5]]", "x[1][1] is 2.5 (not of type i64)"),
        ("i64", "9007199254740992.0", "x is 9007199254740992.0 (not of type i64)"),
        ("i64", "9223372036854775808", "x is 9223372036854775808 (not of type i64)"),
        ("f64", r#""inf""#, r#"x is "inf" (not of type f64)"#),
        ("option<bool>", "1", "x is 1 (not of type bool)"),
        ("tuple<i64, i64>", "[1]", "x is [1] (not of type tuple<i64, i64>)"),
        ("list<i64>", "null", "x is null (not of type list<i64>)"),
    ] {
        assert_eq!(from_suite(ty, text), Err(error.to_owned()));
    }
    assert!(from_suite("string", r#""a\u0000""#).unwrap_err().contains("with a NUL"));
}

#[test]
fn a_solvers_integer_becomes_a_float_only_if_that_is_exact() {
    assert_eq!(from_solver("f64", Value::Int(3)), Value::Float(3.0));
    assert_eq!(from_solver("f64", Value::Int((1 << 53) + 1)), Value::Int((1 << 53) + 1));
}

#[test]
fn a_solver_cannot_pass_with_something_that_only_looks_right() {
    assert_eq!(from_solver("i64", json("2.0000001")), unfit("2.0000001 (not of type i64)"));
    assert_eq!(from_solver("i64", json("2.5")), Value::Float(2.5));
    assert_eq!(from_solver("f64", json(r#""NaN""#)), unfit(r#""NaN" (not of type f64)"#));
}

#[test]
fn an_infinity_inside_json_becomes_its_name() {
    let value = Value::Map(vec![("k".into(), Value::List(vec![Value::Float(f64::INFINITY)]))]);
    assert_eq!(from_solver("json", value), json(r#"{"k": ["Infinity"]}"#));
}

#[test]
fn a_lone_named_result_may_come_bare() {
    let returns = Returns::Named(vec![Field { name: "n".into(), ty: Type::I64 }]);
    let signature = Signature::new(Vec::new(), returns);
    assert_eq!(signature.conform_result(json("1"), ValueSource::Python), json("[1]"));
    assert_eq!(signature.conform_result(json("[1]"), ValueSource::Python), json("[1]"));
}

fn from_python(ty: &str, written: &str) -> Value {
    conform(&ty.parse().unwrap(), literal::parse(written).unwrap(), ValueSource::Python)
}

#[test]
fn what_python_returns_becomes_the_types_one_form_or_is_put_in_its_words() {
    for (ty, written, shown) in [
        ("set<tuple<i64, f64>>", "{(1, 2)}", "[[1, 2.0]]"),
        ("set<i64>", "[2, 1]", "[2, 1]"),
        ("set<i64>", "[2, 1, 2.0]", "a list with 2 twice (a set has no repeats)"),
        ("list<i64>", "{1}", "{1} (not a list)"),
        ("map<string, i64>", "{'a': 1}", r#"{"a": 1}"#),
        ("map<string, i64>", "[('a', 1)]", "[('a', 1)] (not a dict)"),
        ("map<string, i64>", "{1: 1}", "a map with the key 1 (not a str)"),
        ("map<i64, bool>", "{1: 1}", "[[1, 1 (not True or False)]]"),
        ("tuple<f64, i64>", "None", "None (not a tuple of 2 values)"),
        ("i64", "9223372036854775808", "9223372036854775808 (too large for 64 bits)"),
        ("f64", "0x100000000000000000000000000000000", "3.402823669209385e+38"),
        ("f64", "0x100000000000000000000000000000001", "340282366920938463463374607431768211457"),
        ("json", "{'a': (1, {2})}", r#"{"a": [1, {2} (which JSON cannot hold)]}"#),
        ("json", "{2: 2}", "a dict with the key 2, where keys must be str"),
        ("python", "(1, {2: b'x'}, 3j)", "(1, {2: b'x'}, 3j)"),
    ] {
        assert_eq!(from_python(ty, written).to_string(), shown);
    }
}

#[test]
fn a_suite_writes_a_map_as_an_object_or_as_pairs() {
    for (ty, text, error) in [
        ("map<string, i64>", "[]", "x is [] (not of type map<string, i64>, which is an object)"),
        ("map<i64, i64>", "{}", "x is {} (not of type map<i64, i64>, which is an array of pairs)"),
        ("map<i64, i64>", "[[1, 2], [1, 3]]", "x is a map with the key 1 twice"),
        ("map<i64, i64>", "[[1, 2], [2, null]]", "x[1][1] is null (not of type i64)"),
        ("map<string, i64>", r#"{"k": 0.5}"#, r#"x["k"] is 0.5 (not of type i64)"#),
        ("python", "[1]", "x is [1] (not a string that holds a Python literal)"),
        ("python", r#""(1""#, "x is no Python literal: it ends where `,` should be"),
    ] {
        assert_eq!(from_suite(ty, text), Err(error.to_owned()));
    }
    assert_eq!(from_solver("map<string, i64>", json(r#"[["a", 1]]"#)), json(r#"{"a": 1}"#));
}

#[test]
fn a_fraction_is_kept_for_an_integer_but_is_not_of_its_type() {
    let ty = "map<i64, tuple<f64, option<i64>>>";
    for (written, is_admitted) in [
        ("{1: (0.5, 2.0)}", true),
        ("{1: (0.5, 2.5)}", false),
        ("{1.5: (0.5, None)}", false),
        ("{1: ('a', 1)}", false),
    ] {
        assert_eq!(
            ty.parse::<Type>().unwrap().admits(&from_python(ty, written)),
            is_admitted,
            "{written}"
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_value_comes_back_from_a_fixture_and_from_python((ty, value) in typed_value()) {
        prop_assert_eq!(&conform(&ty, ty.in_python(value.clone()), ValueSource::Python), &value);
        prop_assert_eq!(ty.read("x", json(&format!("{value:#}"))), Ok(value));
    }
}
