//! The space of a `json` or a `python` argument, whose shape only its examples can tell.

use super::infer::{Inference, booleans};
use super::value_space::{Collection, ValueShape, ValueSpace};
use crate::suite::Domain;
use crate::value::Value;

/// The kinds of value that have a space of their own.
#[derive(Clone, Copy, PartialEq)]
enum ValueKind {
    Bool,
    Int,
    Float,
    Text,
    Container(Collection),
}

impl Inference<'_> {
    /// The space of what a `python` value holds. With no example to go by, only `None` is drawn.
    pub(super) fn python_space(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        if examples.is_empty() {
            return ValueSpace::of_choices(vec![Value::Null]);
        }
        self.space_like(domain, examples)
    }

    /// The space of values that are of the examples' one kind. If those are of several kinds, or are
    /// records, only their numbers are changed.
    pub(super) fn space_like(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        let shape = match common_kind(examples) {
            Some(ValueKind::Bool) => return booleans(),
            Some(ValueKind::Text) => return self.text_space(domain, examples),
            Some(ValueKind::Float) => Some(ValueShape::Float(self.float_range(domain, examples))),
            Some(ValueKind::Int) => self.integer_range(domain, examples).ok().map(ValueShape::Int),
            Some(ValueKind::Container(collection)) => {
                self.container_shape(collection, domain, examples)
            }
            None => None,
        };
        ValueSpace::of_shape(shape.unwrap_or_else(|| ValueShape::Json {
            examples: examples.iter().copied().cloned().collect(),
            numbers: self.float_range(domain, examples),
        }))
    }

    fn container_shape(
        self,
        collection: Collection,
        domain: &Domain,
        examples: &[&Value],
    ) -> Option<ValueShape> {
        let items: Vec<Value> =
            examples.iter().flat_map(|it| it.lowered_items().into_owned()).collect();
        let items = Vec::from_iter(&items);
        if items.is_empty() {
            return None;
        }
        let inside = Domain { range: domain.range.clone(), ..Domain::default() };
        let item = match collection {
            Collection::Map | Collection::MapOfStrings if are_records(examples) => return None,
            Collection::Map | Collection::MapOfStrings => ValueSpace::of_shape(ValueShape::Tuple(
                Collection::List,
                self.columns(&inside, &items),
            )),
            Collection::List | Collection::Tuple if have_fixed_parts(examples, &items) => {
                return Some(ValueShape::Tuple(collection, self.columns(&inside, examples)));
            }
            Collection::List | Collection::Tuple | Collection::Set => {
                self.space_like(&inside, &items)
            }
        };
        Some(self.list_shape(collection, item, domain, examples))
    }

    /// The space of each place in some rows of one length.
    fn columns(self, domain: &Domain, rows: &[&Value]) -> Vec<ValueSpace> {
        let mut spaces = Vec::new();
        for index in 0..rows[0].items().len() {
            let column: Vec<&Value> = rows.iter().map(|row| &row.items()[index]).collect();
            spaces.push(self.space_like(domain, &column));
        }
        spaces
    }
}

fn common_kind(examples: &[&Value]) -> Option<ValueKind> {
    let kind = kind_of(examples.first()?)?;
    if examples.iter().all(|example| kind_of(example) == Some(kind)) { Some(kind) } else { None }
}

fn kind_of(value: &Value) -> Option<ValueKind> {
    Some(match value {
        Value::Bool(_) => ValueKind::Bool,
        Value::Int(n) if i64::try_from(*n).is_ok() => ValueKind::Int,
        Value::Float(_) => ValueKind::Float,
        Value::Str(_) => ValueKind::Text,
        Value::List(_) => ValueKind::Container(Collection::List),
        Value::Tuple(_) => ValueKind::Container(Collection::Tuple),
        Value::Set(_) => ValueKind::Container(Collection::Set),
        Value::Dict(_) => ValueKind::Container(Collection::Map),
        Value::Map(_) => ValueKind::Container(Collection::MapOfStrings),
        _ => return None,
    })
}

/// Whether lists or tuples have one length, and look as if each place had a meaning of its own.
fn have_fixed_parts(examples: &[&Value], items: &[&Value]) -> bool {
    let have_one_length = examples.iter().all(|it| it.items().len() == examples[0].items().len());
    have_one_length && (matches!(examples[0], Value::Tuple(_)) || common_kind(items).is_none())
}

/// Whether maps have a key in common, which is then likely to be the name of a field.
fn are_records(maps: &[&Value]) -> bool {
    let first = maps[0].lowered_items();
    first.iter().any(|pair| {
        maps.iter()
            .all(|map| map.lowered_items().iter().any(|other| other.items()[0] == pair.items()[0]))
    })
}
