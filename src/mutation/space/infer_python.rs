//! The space of a `json` or a `python` argument, whose shape only its examples can tell.

use super::infer::{Inference, Reach, booleans};
use super::value_space::{Collection, ValueKind, ValueShape, ValueSpace};
use crate::suite::Domain;
use crate::value::Value;

impl Inference<'_> {
    /// The space of what a `python` value holds. With no example to go by, only `None` is drawn.
    pub(super) fn python_space(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        if examples.is_empty() {
            return ValueSpace::of_choices(vec![Value::Null]);
        }
        self.space_like(domain, examples)
    }

    /// The space of values that are of the examples' kinds.
    pub(super) fn space_like(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
        let mut kinds = self.spaces_by_kind(domain, examples);
        let mut others: Vec<Value> =
            examples.iter().filter(|it| ValueKind::of(it).is_none()).copied().cloned().collect();
        others.dedup();
        // Where the examples show that any kind of value may come, so may these.
        if kinds.len() > 2 && matches!(self.reach, Reach::Small | Reach::Far) {
            others.extend([Value::Bool(true), Value::Bool(false), Value::Null]);
        }
        match kinds.len() {
            0 => self.space_of_one_kind(domain, examples),
            1 if others.is_empty() => kinds.remove(0).1,
            _ => ValueSpace { choices: others, shape: ValueShape::Either(kinds) },
        }
    }

    /// A space for each kind that the examples have. There are none unless it may go beyond them.
    fn spaces_by_kind(self, domain: &Domain, examples: &[&Value]) -> Vec<(ValueKind, ValueSpace)> {
        let mut spaces: Vec<(ValueKind, ValueSpace)> = Vec::new();
        if !self.goes_beyond() {
            return spaces;
        }
        for kind in examples.iter().filter_map(|example| ValueKind::of(example)) {
            if spaces.iter().all(|(known, _)| *known != kind) {
                let mut of_kind = examples.to_vec();
                of_kind.retain(|example| ValueKind::of(example) == Some(kind));
                spaces.push((kind, self.space_of_one_kind(domain, &of_kind)));
            }
        }
        if self.mixes_numbers && matches!(self.reach, Reach::Small | Reach::Far) {
            let other = match spaces[..] {
                [(ValueKind::Int, _)] => {
                    Some((ValueKind::Float, ValueShape::Float(self.float_range(domain, examples))))
                }
                [(ValueKind::Float, _)] => {
                    let range = self.integer_range(domain, examples).ok();
                    range.map(|range| (ValueKind::Int, ValueShape::Int(range)))
                }
                _ => None,
            };
            spaces.extend(other.map(|(kind, shape)| (kind, ValueSpace::of_shape(shape))));
        }
        spaces
    }

    /// The space of values that are of the examples' one kind. If those are of several kinds, or are
    /// records, only their numbers are changed.
    fn space_of_one_kind(self, domain: &Domain, examples: &[&Value]) -> ValueSpace {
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
                self.of_items().columns(&inside, &items),
            )),
            Collection::List | Collection::Tuple if have_fixed_parts(examples, &items) => {
                return Some(ValueShape::Tuple(collection, self.columns(&inside, examples)));
            }
            Collection::List | Collection::Tuple | Collection::Set => {
                self.of_items().space_like(&inside, &items)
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
    let kind = ValueKind::of(examples.first()?)?;
    if examples.iter().all(|example| ValueKind::of(example) == Some(kind)) {
        Some(kind)
    } else {
        None
    }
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
