//! The values of a space that are one step simpler than a given one, for shrinking a counterexample.

use super::value_space::{ListShape, ValueKind, ValueShape, ValueSpace};
use crate::mutation::floats::to_digits;
use crate::value::Value;

/// How many of the first items of a list, or characters of a string, are each tried.
const PLACES_TRIED: usize = 12;

impl ValueSpace {
    /// Values of this space that may be a step simpler than `value`. The caller judges which are.
    pub fn simpler(&self, value: &Value) -> Vec<Value> {
        match (&self.shape, value) {
            (ValueShape::Float(range), &Value::Float(x)) => {
                let tries = [0.0, 1.0, -1.0, to_digits(x, 1), to_digits(x, 2)];
                tries.into_iter().filter(|&y| range.contains(y)).map(Value::Float).collect()
            }
            (ValueShape::Int(range), &Value::Int(n)) => {
                let tries = [0, 1, n / 2, n - n.signum()];
                tries.into_iter().filter(|&m| range.contains(m)).map(Value::Int).collect()
            }
            (ValueShape::Text(_), Value::Str(text)) => {
                shorter_texts(text).into_iter().filter(|shorter| self.has_scalar(shorter)).collect()
            }
            (ValueShape::Python(inner), _) => {
                inner.simpler(value.unwrapped()).into_iter().map(|it| self.wrap(it)).collect()
            }
            (ValueShape::List(list), _) => simpler_lists(list, &value.lowered_items()),
            (ValueShape::Tuple(collection, parts), _) => {
                let all = with_one_item_simpler(value.items(), parts.iter());
                all.into_iter().map(|items| collection.gather(items)).collect()
            }
            (ValueShape::Option(inner), _) => [vec![Value::Null], inner.simpler(value)].concat(),
            (ValueShape::Either(kinds), _) => {
                let own = kinds.iter().filter(|(kind, _)| Some(*kind) == ValueKind::of(value));
                own.flat_map(|(_, space)| space.simpler(value)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The text without each of its first characters in turn.
fn shorter_texts(text: &str) -> Vec<Value> {
    let mut all = Vec::new();
    for (offset, _) in text.char_indices().take(PLACES_TRIED) {
        let mut shorter = text.to_owned();
        shorter.remove(offset);
        all.push(Value::Str(shorter));
    }
    all
}

/// The list without each of its first items in turn, and then with each of those simpler.
fn simpler_lists(shape: &ListShape, items: &[Value]) -> Vec<Value> {
    let mut all = Vec::new();
    if items.len() > shape.length.low {
        for index in 0..items.len().min(PLACES_TRIED) {
            let mut shorter = items.to_vec();
            shorter.remove(index);
            all.push(shape.collection.gather(shorter));
        }
    }
    for changed in with_one_item_simpler(items, std::iter::repeat(&*shape.item)) {
        let list = shape.gather(changed);
        // The simpler item may repeat another, and so be dropped.
        if list.lowered_items().len() == items.len() {
            all.push(list);
        }
    }
    all
}

/// Every list that differs from `items` in one simpler item. `spaces` has the space of each item.
fn with_one_item_simpler<'a>(
    items: &[Value],
    spaces: impl Iterator<Item = &'a ValueSpace>,
) -> Vec<Vec<Value>> {
    let mut all = Vec::new();
    for (index, (item, space)) in items.iter().zip(spaces).take(PLACES_TRIED).enumerate() {
        for simpler in space.simpler(item) {
            let mut changed = items.to_vec();
            changed[index] = simpler;
            all.push(changed);
        }
    }
    all
}
