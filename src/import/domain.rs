//! Where each argument's inputs may be drawn from, going by the fixtures.

use std::collections::BTreeSet;

use super::draft::quoted;
use crate::value::{Type, Value};

/// More strings than this are free text rather than choices.
const MAX_CHOICES: usize = 12;
/// The most that a contract's `length` may be.
const MAX_LENGTH: usize = 100_000;

/// Entries of a TOML table, such as `range = [0, 20]`. The values must conform to `ty`.
pub fn propose(ty: &Type, values: &[&Value]) -> Vec<String> {
    let values: Vec<&Value> = values.iter().copied().filter(|v| **v != Value::Null).collect();
    let entries = match ty {
        Type::F64 | Type::I64 => vec![range(&values)],
        Type::String => vec![strings(&values)],
        Type::Bool | Type::Json => Vec::new(),
        Type::Option(inner) => return propose(inner, &values),
        Type::List(item) => {
            let all: Vec<&Value> = values.iter().flat_map(|value| value.items()).collect();
            let inner = propose(item, &all);
            // `range` reaches every number in the argument, so numbers need no table of their own.
            let inner = match **item {
                Type::F64 | Type::I64 => inner.into_iter().next(),
                _ => items(&[inner]),
            };
            vec![length(values.iter().map(|value| value.items().len())), inner]
        }
        Type::Tuple(parts) => {
            let part = |(at, ty)| {
                propose(ty, &values.iter().filter_map(|v| v.items().get(at)).collect::<Vec<_>>())
            };
            vec![items(&parts.iter().enumerate().map(part).collect::<Vec<_>>())]
        }
    };
    entries.into_iter().flatten().collect()
}

fn range(values: &[&Value]) -> Option<String> {
    let finite = || values.iter().filter_map(|v| Some((v.as_f64().filter(|x| x.is_finite())?, v)));
    let (_, low) = finite().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (_, high) = finite().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("range = [{low}, {high}]"))
}

fn length(lengths: impl Iterator<Item = usize>) -> Option<String> {
    let lengths: BTreeSet<usize> = lengths.map(|length| length.min(MAX_LENGTH)).collect();
    Some(format!("length = [{}, {}]", lengths.first()?, lengths.last()?))
}

fn strings(values: &[&Value]) -> Option<String> {
    let texts = values.iter().filter_map(|value| match value {
        Value::Str(text) => Some(text.as_str()),
        _ => None,
    });
    let texts: BTreeSet<&str> = texts.collect();
    if texts.is_empty() || texts.len() > MAX_CHOICES.min(values.len() / 2) {
        return length(texts.iter().map(|text| text.chars().count()));
    }
    Some(format!("choices = [{}]", texts.into_iter().map(quoted).collect::<Vec<_>>().join(", ")))
}

fn items(parts: &[Vec<String>]) -> Option<String> {
    let table = |entries: &Vec<String>| match entries.is_empty() {
        true => "{}".to_owned(),
        false => format!("{{ {} }}", entries.join(", ")),
    };
    let tables: Vec<String> = parts.iter().map(table).collect();
    parts.iter().any(|part| !part.is_empty()).then(|| format!("items = [{}]", tables.join(", ")))
}
