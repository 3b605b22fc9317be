//! Fitting a value to a type, so that equal values have one form.

use super::json::{non_finite_name, parse_non_finite};
use super::{Returns, Signature, Type, Value, whole};
use crate::text;

/// From this size on, not every integer is a float, so a float may be another integer rounded.
const FIRST_INEXACT_INTEGER: f64 = (1u64 << 53) as f64;

/// Where a value comes from, which decides what may be converted.
#[derive(Clone, Copy, PartialEq)]
enum ValueSource {
    /// Written in a suite, where a non-finite float is spelled as a string.
    Suite,
    /// Returned by a solver.
    Solver,
}

/// A part of a value that does not fit its type.
struct UnfitPart<'a> {
    /// The indexes that lead to the part, such as `[2][0]`.
    path: String,
    description: &'a str,
}

impl Signature {
    /// Gives a solver's result its one form.
    ///
    /// A lone named result may come bare, as well as in a tuple. A bare list could be taken for that
    /// tuple, so a list is always read as the tuple.
    pub fn conform_result(&self, mut value: Value) -> Value {
        let has_one_name = matches!(&self.returns, Returns::Named(fields) if fields.len() == 1);
        if has_one_name && !matches!(value, Value::List(_)) {
            value = Value::List(vec![value]);
        }
        conform(&self.result_type(), value, ValueSource::Solver)
    }
}

impl Type {
    /// Conforms a value written in a suite, or says which part of `name` does not fit.
    pub fn read(&self, name: &str, value: Value) -> Result<Value, String> {
        let value = conform(self, value, ValueSource::Suite);
        match first_unfit_part(&value) {
            Some(part) => Err(format!("{name}{} is {}", part.path, part.description)),
            None => Ok(value),
        }
    }
}

/// Gives `value` in the one form of `ty`. Each part that does not fit becomes [`Value::Unfit`].
#[warn(clippy::wildcard_enum_match_arm)]
fn conform(ty: &Type, value: Value, source: ValueSource) -> Value {
    if matches!(value, Value::Unfit(_)) {
        return value;
    }
    match ty {
        Type::F64 => conform_f64(value, source),
        Type::I64 => conform_i64(value, source),
        Type::Bool if matches!(value, Value::Bool(_)) => value,
        Type::Bool => wrong_type(ty, &value),
        Type::String => conform_string(value, source),
        Type::Json => spell_infinities(value),
        Type::Option(_) if value == Value::Null => value,
        Type::Option(inner) => conform(inner, value, source),
        Type::List(item_type) => {
            let Value::List(items) = value else {
                return wrong_type(ty, &value);
            };
            Value::List(items.into_iter().map(|item| conform(item_type, item, source)).collect())
        }
        Type::Tuple(parts) => {
            let Value::List(items) = value else {
                return wrong_type(ty, &value);
            };
            if items.len() != parts.len() {
                return wrong_type(ty, &Value::List(items));
            }
            let typed_items = parts.iter().zip(items);
            Value::List(typed_items.map(|(part, item)| conform(part, item, source)).collect())
        }
    }
}

fn conform_f64(value: Value, source: ValueSource) -> Value {
    match value {
        Value::Float(_) => value,
        Value::Int(n) => {
            let nearest = n as f64;
            // A solver's integer must not pass for a float that is merely the nearest to it.
            if source == ValueSource::Solver && whole(nearest) != Some(n) {
                return value;
            }
            Value::Float(nearest)
        }
        Value::Str(ref name) if source == ValueSource::Suite => match parse_non_finite(name) {
            Some(x) => Value::Float(x),
            None => wrong_type(&Type::F64, &value),
        },
        _ => wrong_type(&Type::F64, &value),
    }
}

fn conform_i64(value: Value, source: ValueSource) -> Value {
    match value {
        Value::Int(n) if i64::try_from(n).is_ok() => value,
        // A solver's float stays one, and is compared with the expected integer as a number.
        Value::Float(x) if source == ValueSource::Solver && !is_nearly_whole(x) => value,
        Value::Float(x) if whole(x).is_some() && x.abs() < FIRST_INEXACT_INTEGER => {
            Value::Int(x as i128)
        }
        _ => wrong_type(&Type::I64, &value),
    }
}

fn conform_string(value: Value, source: ValueSource) -> Value {
    let Value::Str(text) = &value else {
        return wrong_type(&Type::String, &value);
    };
    if source == ValueSource::Suite && text.contains('\0') {
        let why = "a string with a NUL, which C cannot carry (use the type json)";
        return Value::Unfit(why.to_owned());
    }
    value
}

/// What stands in for a value that is not of the wanted type.
fn wrong_type(wanted: &Type, found: &Value) -> Value {
    let found = found.to_string();
    Value::Unfit(format!("{} (not of type {wanted})", text::shorten(&found, 60)))
}

/// Whether a float is no integer, but is so near one that rounding could let it pass for that.
fn is_nearly_whole(x: f64) -> bool {
    x.fract() != 0.0 && (x - x.round()).abs() < 1e-6
}

/// Replaces each infinity in a `json` value with its name, which is how a suite must spell it.
///
/// NaN stays a float, so that it equals nothing.
fn spell_infinities(value: Value) -> Value {
    match value {
        Value::Float(x) if x.is_infinite() => Value::Str(non_finite_name(x).to_owned()),
        Value::List(items) => Value::List(items.into_iter().map(spell_infinities).collect()),
        Value::Map(entries) => {
            let spelled = entries.into_iter().map(|(key, item)| (key, spell_infinities(item)));
            Value::Map(spelled.collect())
        }
        other => other,
    }
}

fn first_unfit_part(value: &Value) -> Option<UnfitPart<'_>> {
    if let Value::Unfit(description) = value {
        return Some(UnfitPart { path: String::new(), description });
    }
    for (index, item) in value.items().iter().enumerate() {
        if let Some(mut part) = first_unfit_part(item) {
            part.path = format!("[{index}]{}", part.path);
            return Some(part);
        }
    }
    None
}

#[cfg(test)]
mod tests {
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
        conform(&ty.parse().unwrap(), value, ValueSource::Solver)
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
        let signature = Signature { args: Vec::new(), returns };
        assert_eq!(signature.conform_result(json("1")), json("[1]"));
        assert_eq!(signature.conform_result(json("[1]")), json("[1]"));
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_value_of_the_type_is_left_as_it_is((ty, value) in typed_value()) {
            prop_assert_eq!(&conform(&ty, value.clone(), ValueSource::Solver), &value);
            prop_assert_eq!(ty.read("x", value.clone()), Ok(value));
        }
    }
}
