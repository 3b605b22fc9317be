//! Fitting a value to a type, so that equal values have one form.

use super::json::non_finite_name;
use super::{Returns, Signature, Type, Value, whole};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Written in a suite, where a non-finite float is spelled as a string.
    Suite,
    Solver,
}

impl Signature {
    /// Gives a solver's result its one form. A lone named result may come bare, as well as in a
    /// tuple, unless a bare one could be taken for that tuple.
    pub fn conform_result(&self, value: Value) -> Value {
        let lone = matches!(&self.returns, Returns::Named(fields) if fields.len() == 1);
        let bare = lone && !matches!(value, Value::List(_));
        self.result_type()
            .conform(if bare { Value::List(vec![value]) } else { value }, Origin::Solver)
    }
}

impl Type {
    /// Gives `value` in this type's one form. Each part that does not fit becomes [`Value::Unfit`].
    fn conform(&self, value: Value, origin: Origin) -> Value {
        match (self, value) {
            (_, unfit @ Value::Unfit(_)) => unfit,
            (Type::F64, Value::Float(x)) => Value::Float(x),
            // A solver's integer must not pass for a float that is merely the nearest to it.
            (Type::F64, Value::Int(n)) if origin == Origin::Suite || whole(n as f64) == Some(n) => {
                Value::Float(n as f64)
            }
            (Type::F64, Value::Int(n)) => Value::Int(n),
            (Type::F64, Value::Str(name))
                if origin == Origin::Suite
                    && matches!(&*name, "NaN" | "Infinity" | "-Infinity") =>
            {
                Value::Float(name.parse().unwrap_or(f64::NAN))
            }
            (Type::I64, Value::Int(n)) if i64::try_from(n).is_ok() => Value::Int(n),
            (Type::I64, Value::Float(x)) if origin == Origin::Solver && !is_nearly_whole(x) => {
                Value::Float(x)
            }
            (Type::I64, Value::Float(x)) if whole(x).is_some() && x.abs() < 2f64.powi(53) => {
                Value::Int(x as i128)
            }
            (Type::Bool, flag @ Value::Bool(_)) => flag,
            (Type::String, Value::Str(text)) if origin == Origin::Suite && text.contains('\0') => {
                Value::Unfit("a string with a NUL, which C cannot carry (use the type json)".into())
            }
            (Type::String, text @ Value::Str(_)) => text,
            (Type::Json, value) => spell_infinities(value),
            (Type::Option(_), Value::Null) => Value::Null,
            (Type::Option(inner), value) => inner.conform(value, origin),
            (Type::List(item), Value::List(items)) => {
                Value::List(items.into_iter().map(|value| item.conform(value, origin)).collect())
            }
            (Type::Tuple(parts), Value::List(items)) if parts.len() == items.len() => Value::List(
                parts.iter().zip(items).map(|(part, value)| part.conform(value, origin)).collect(),
            ),
            (wanted, found) => {
                let found = found.to_string();
                Value::Unfit(format!("{} (not of type {wanted})", text::shorten(&found, 60)))
            }
        }
    }

    /// Conforms a value written in a suite, or says which part of `name` does not fit.
    pub fn read(&self, name: &str, value: Value) -> Result<Value, String> {
        let value = self.conform(value, Origin::Suite);
        match first_unfit(&value) {
            Some((path, what)) => Err(format!("{name}{path} is {what}")),
            None => Ok(value),
        }
    }
}

/// Whether a float is no integer, but is so near one that rounding could let it pass for that.
fn is_nearly_whole(x: f64) -> bool {
    x.fract() != 0.0 && (x - x.round()).abs() < 1e-6
}

/// Inside `json` an infinity can only be expected as its name. NaN stays, to equal nothing.
fn spell_infinities(value: Value) -> Value {
    match value {
        Value::Float(x) if x.is_infinite() => Value::Str(non_finite_name(x).to_owned()),
        Value::List(items) => Value::List(items.into_iter().map(spell_infinities).collect()),
        Value::Map(entries) => {
            Value::Map(entries.into_iter().map(|(key, v)| (key, spell_infinities(v))).collect())
        }
        other => other,
    }
}

fn first_unfit(value: &Value) -> Option<(String, &str)> {
    match value {
        Value::Unfit(what) => Some((String::new(), what)),
        _ => value.items().iter().enumerate().find_map(|(i, item)| {
            first_unfit(item).map(|(path, what)| (format!("[{i}]{path}"), what))
        }),
    }
}
