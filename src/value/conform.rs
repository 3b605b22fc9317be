//! Fitting a value to a type, so that equal values have one form.

use super::json::{non_finite_name, parse_non_finite};
use super::literal::{self, Literal};
use super::{Equality, Returns, Signature, Type, Value, whole};
use crate::text;

/// From this size on, not every integer is a float, so a float may be another integer rounded.
const FIRST_INEXACT_INTEGER: f64 = (1u64 << 53) as f64;

/// Where a value comes from, which decides what may be converted.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueSource {
    /// Written in a suite as JSON, where a non-finite float and a Python literal are strings.
    Suite,
    /// Returned through the C ABI, where a map is a list of pairs.
    CAbi,
    /// Returned by Python, which may return anything. What does not fit is put in Python's words.
    Python,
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
    /// tuple, so a list is always read as the tuple. A function that returned nothing gives null,
    /// whatever the type.
    pub fn conform_result(&self, mut value: Value, source: ValueSource) -> Value {
        let has_one_name = matches!(&self.returns, Returns::Named(fields) if fields.len() == 1);
        let is_nothing = value == Value::Null;
        if has_one_name && !matches!(value, Value::List(_) | Value::Tuple(_)) {
            value = Value::List(vec![value]);
        }
        let conformed = conform(&self.result_type(), value, source);
        if is_nothing && conformed.has_unfit_part() { Value::Null } else { conformed }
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

    /// Whether a conformed result is of this type in every part. A fraction for an integer is not.
    pub fn admits(&self, value: &Value) -> bool {
        match (self, value) {
            (Type::I64, Value::Float(_)) | (_, Value::Unfit(_)) => false,
            (Type::Json | Type::Python, _) => !value.has_unfit_part(),
            (_, Value::Null) => matches!(self, Type::Option(_)),
            (Type::Option(inner), _) => inner.admits(value),
            (Type::Map(parts), Value::Map(_)) => value.children().all(|it| parts[1].admits(it)),
            _ => self.parts().iter().cycle().zip(value.children()).all(|(ty, it)| ty.admits(it)),
        }
    }

    /// A value of this type as a Python function gets it, in which tuples are marked as such.
    pub fn in_python(&self, value: Value) -> Value {
        match (self, value) {
            (Type::Json, value) => value,
            (Type::Python, Value::Python(inner)) => *inner,
            (Type::Option(inner), value) => inner.in_python(value),
            (Type::Tuple(parts), Value::List(items)) => {
                Value::Tuple(parts.iter().zip(items).map(|(ty, it)| ty.in_python(it)).collect())
            }
            (Type::Map(parts), Value::Dict(entries)) => {
                let [key_type, value_type] = &**parts;
                let entries = entries.into_iter();
                Value::Dict(
                    entries
                        .map(|(k, v)| (key_type.in_python(k), value_type.in_python(v)))
                        .collect(),
                )
            }
            (_, value) => match self.parts().last() {
                Some(inner) => value.map_children(&mut |child| inner.in_python(child)),
                None => value,
            },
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
        Type::Bool => wrong_type(ty, &value, source),
        Type::String => conform_string(value, source),
        Type::Json => conform_json(value),
        Type::Python => conform_python(value, source),
        Type::Option(_) if value == Value::Null => value,
        Type::Option(inner) => conform(inner, value, source),
        Type::List(item_type) => {
            let (Value::List(items) | Value::Tuple(items)) = value else {
                return wrong_type(ty, &value, source);
            };
            Value::List(items.into_iter().map(|item| conform(item_type, item, source)).collect())
        }
        Type::Tuple(parts) => conform_tuple(ty, parts, value, source),
        Type::Set(item_type) => {
            let (Value::Set(items) | Value::List(items) | Value::Tuple(items)) = value else {
                return wrong_type(ty, &value, source);
            };
            let items: Vec<Value> =
                items.into_iter().map(|it| conform(item_type, it, source)).collect();
            match first_repeat(items.iter()) {
                Some(item) => {
                    Value::Unfit(format!("a list with {item} twice (a set has no repeats)"))
                }
                None => Value::Set(items),
            }
        }
        Type::Map(parts) => match entries_of(&parts[0], value, source) {
            Ok(entries) => conform_map(parts, entries, source),
            Err(other) => wrong_type(ty, &other, source),
        },
    }
}

fn conform_tuple(ty: &Type, parts: &[Type], value: Value, source: ValueSource) -> Value {
    match value {
        Value::List(items) | Value::Tuple(items) if items.len() == parts.len() => {
            let typed_items = parts.iter().zip(items);
            Value::List(typed_items.map(|(part, item)| conform(part, item, source)).collect())
        }
        other => wrong_type(ty, &other, source),
    }
}

/// The keys and values of something that `source` gave as a map. If it is no map, it is given back.
fn entries_of(
    key_type: &Type,
    value: Value,
    source: ValueSource,
) -> Result<Vec<(Value, Value)>, Value> {
    let is_a_list_of_pairs = match source {
        ValueSource::Suite => *key_type != Type::String,
        ValueSource::CAbi => true,
        ValueSource::Python => false,
    };
    if !is_a_list_of_pairs {
        return value.into_entries();
    }
    let Value::List(pairs) = &value else { return Err(value) };
    let mut entries = Vec::new();
    for pair in pairs {
        let [key, item] = pair.items() else { return Err(value) };
        entries.push((key.clone(), item.clone()));
    }
    Ok(entries)
}

fn conform_map(
    [key_type, value_type]: &[Type; 2],
    entries: Vec<(Value, Value)>,
    source: ValueSource,
) -> Value {
    let mut conformed = Vec::with_capacity(entries.len());
    for (key, value) in entries {
        let key = conform(key_type, key, source);
        if key.has_unfit_part() {
            return Value::Unfit(format!("a map with the key {}", briefly(&key)));
        }
        conformed.push((key, conform(value_type, value, source)));
    }
    if let Some(key) = first_repeat(conformed.iter().map(|(key, _)| key)) {
        return Value::Unfit(format!("a map with the key {key} twice"));
    }
    if *key_type == Type::String {
        Value::with_string_keys(conformed)
    } else {
        Value::Dict(conformed)
    }
}

/// The first of the values that is the same as an earlier one, as a message quotes it.
fn first_repeat<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Option<String> {
    let firsts = Equality::Plain.first_places(values.clone());
    for (place, (value, first)) in values.zip(firsts).enumerate() {
        if first != place && !value.has_unfit_part() {
            return Some(briefly(value));
        }
    }
    None
}

impl Value {
    /// The entries as a [`Value::Map`], if every key is a string.
    pub fn with_string_keys(entries: Vec<(Value, Value)>) -> Value {
        let mut named = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            let Value::Str(name) = key else {
                let key = briefly(&Literal(&key));
                return Value::Unfit(format!("a dict with the key {key}, where keys must be str"));
            };
            named.push((name, value));
        }
        Value::Map(named)
    }
}

fn conform_f64(value: Value, source: ValueSource) -> Value {
    match value {
        Value::Float(_) => value,
        Value::Int(n) if source == ValueSource::Suite => Value::Float(n as f64),
        Value::Int(_) | Value::BigInt(_) => as_exact_float(value),
        Value::Str(ref name) if source == ValueSource::Suite => match parse_non_finite(name) {
            Some(x) => Value::Float(x),
            None => wrong_type(&Type::F64, &value, source),
        },
        _ => wrong_type(&Type::F64, &value, source),
    }
}

/// An integer as the float that it is exactly. Any other stays as it is, since a solver's integer must
/// not pass for a float that is merely the nearest to it.
fn as_exact_float(integer: Value) -> Value {
    match integer.as_f64().map(Value::Float) {
        Some(nearest) if Equality::Plain.order(&nearest, &integer).is_eq() => nearest,
        _ => integer,
    }
}

fn conform_i64(value: Value, source: ValueSource) -> Value {
    match value {
        Value::Int(n) if i64::try_from(n).is_ok() => value,
        Value::Float(x) if whole(x).is_some() && x.abs() < FIRST_INEXACT_INTEGER => {
            Value::Int(x as i128)
        }
        // Any other float of a solver's stays one, and is compared with the expected integer as a number.
        Value::Float(x) if source != ValueSource::Suite && !is_nearly_whole(x) => value,
        Value::Int(_) | Value::BigInt(_) if source == ValueSource::Python => {
            Value::Unfit(format!("{} (too large for 64 bits)", briefly(&value)))
        }
        _ => wrong_type(&Type::I64, &value, source),
    }
}

fn conform_string(value: Value, source: ValueSource) -> Value {
    let Value::Str(text) = &value else {
        return wrong_type(&Type::String, &value, source);
    };
    if source == ValueSource::Suite && text.contains('\0') {
        let why = "a string with a NUL, which C cannot carry (use the type json)";
        return Value::Unfit(why.to_owned());
    }
    value
}

fn conform_python(value: Value, source: ValueSource) -> Value {
    if source != ValueSource::Suite {
        return Value::Python(Box::new(with_dicts_for_maps(value)));
    }
    let Value::Str(text) = &value else {
        let found = briefly(&value);
        return Value::Unfit(format!("{found} (not a string that holds a Python literal)"));
    };
    match literal::parse(text) {
        Ok(parsed) => Value::Python(Box::new(parsed)),
        Err(why) => Value::Unfit(format!("no Python literal: {why}")),
    }
}

/// The value with a [`Value::Dict`] for each of its maps, whatever their keys.
fn with_dicts_for_maps(value: Value) -> Value {
    match value.map_children(&mut with_dicts_for_maps).into_entries() {
        Ok(entries) => Value::Dict(entries),
        Err(other) => other,
    }
}

/// What stands in for a value that is not of the wanted type.
fn wrong_type(wanted: &Type, found: &Value, source: ValueSource) -> Value {
    if source == ValueSource::Python {
        return Value::Unfit(format!("{} (not {})", briefly(&Literal(found)), python_noun(wanted)));
    }
    let advice = match wanted {
        Type::Map(parts) if parts[0] == Type::String => ", which is an object",
        Type::Map(_) => ", which is an array of pairs",
        _ => "",
    };
    Value::Unfit(format!("{} (not of type {wanted}{advice})", briefly(found)))
}

/// What Python's users call a value of this type.
#[warn(clippy::wildcard_enum_match_arm)]
fn python_noun(ty: &Type) -> String {
    match ty {
        Type::F64 => "a float".to_owned(),
        Type::I64 => "an int".to_owned(),
        Type::Bool => "True or False".to_owned(),
        Type::String => "a str".to_owned(),
        Type::List(_) => "a list".to_owned(),
        Type::Tuple(parts) => format!("a tuple of {}", text::count(parts.len(), "value")),
        Type::Set(_) => "a set".to_owned(),
        Type::Map(_) => "a dict".to_owned(),
        Type::Option(inner) => python_noun(inner),
        Type::Json | Type::Python => "a plain value".to_owned(),
    }
}

fn briefly(value: &impl ToString) -> String {
    text::shorten(&value.to_string(), 60).into_owned()
}

/// Whether a float is no integer, but is so near one that rounding could let it pass for that.
fn is_nearly_whole(x: f64) -> bool {
    x.fract() != 0.0 && (x - x.round()).abs() < 1e-6
}

/// Gives a value as JSON has it. An infinity becomes its name, which is how a suite must spell it.
///
/// NaN stays a float, so that it equals nothing.
fn conform_json(value: Value) -> Value {
    match value {
        Value::Float(x) if x.is_infinite() => Value::Str(non_finite_name(x).to_owned()),
        Value::BigInt(_) => as_exact_float(value),
        Value::Tuple(items) => Value::List(items).map_children(&mut conform_json),
        Value::Dict(entries) => Value::with_string_keys(entries).map_children(&mut conform_json),
        Value::Set(_) | Value::Bytes(_) | Value::Complex(..) | Value::Python(_) => {
            Value::Unfit(format!("{} (which JSON cannot hold)", briefly(&Literal(&value))))
        }
        other => other.map_children(&mut conform_json),
    }
}

fn first_unfit_part(value: &Value) -> Option<UnfitPart<'_>> {
    if let Value::Unfit(description) = value {
        return Some(UnfitPart { path: String::new(), description });
    }
    for (index, child) in value.children().enumerate() {
        if let Some(mut part) = first_unfit_part(child) {
            part.path = match value {
                Value::Map(entries) => format!("[{:?}]{}", entries[index].0, part.path),
                Value::Dict(_) => format!("[{}][{}]{}", index / 2, index % 2, part.path),
                _ => format!("[{index}]{}", part.path),
            };
            return Some(part);
        }
    }
    None
}

#[cfg(test)]
mod tests;
