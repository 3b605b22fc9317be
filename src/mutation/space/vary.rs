//! Changing a value a little. A valid input tends to stay valid, where a fresh draw seldom would be.

use super::draw::{DrawBias, draw_json_like};
use super::value_space::{ListShape, ValueKind, ValueShape, ValueSpace};
use crate::mutation::floats::to_digits;
use crate::random::Random;
use crate::value::Value;

impl ValueSpace {
    /// A value of this space that is like `value`. If the change leaves the space, it is a fresh draw.
    pub fn vary(&self, value: &Value, random: &mut Random, bias: DrawBias) -> Value {
        let varied = match (&self.shape, value) {
            (ValueShape::Python(inner), _) => {
                return self.wrap(inner.vary(value.unwrapped(), random, bias));
            }
            (ValueShape::List(list), _) if list.could_hold(value) => {
                return list.vary(value.lowered_items().into_owned(), random, bias);
            }
            (ValueShape::Tuple(collection, parts), _) if parts.len() == value.items().len() => {
                let mut items = value.items().to_vec();
                let place = random.below(items.len());
                items[place] = parts[place].vary(&items[place], random, bias);
                return collection.gather(items);
            }
            (ValueShape::Option(inner), _) if *value != Value::Null => {
                return inner.vary(value, random, bias);
            }
            (ValueShape::Either(kinds), _) => {
                let own = kinds.iter().find(|(kind, _)| Some(*kind) == ValueKind::of(value));
                return match own {
                    Some((_, space)) if !random.one_in(4) => space.vary(value, random, bias),
                    _ => self.draw(random, bias),
                };
            }
            (ValueShape::Json { numbers, .. }, _) => {
                return draw_json_like(value, *numbers, random);
            }
            (ValueShape::Text(shape), Value::Str(text)) => Value::Str(shape.vary(text, random)),
            (_, &Value::Int(n)) => {
                Value::Int(*random.pick(&[n - 1, n + 1, n - 2, n + 2, -n, n / 2, 2 * n]))
            }
            (_, &Value::Float(x)) => Value::Float(
                to_digits(*random.pick(&[x - 1.0, x + 1.0, -x, x / 2.0, 2.0 * x]), 12) + 0.0,
            ),
            _ => Value::Null,
        };
        if self.has_scalar(&varied) { varied } else { self.draw(random, bias) }
    }
}

impl ListShape {
    /// Whether a value is of this shape's kind. One from the author's `draw` may be of any.
    fn could_hold(&self, value: &Value) -> bool {
        self.is_a_map() == matches!(value, Value::Map(_) | Value::Dict(_))
    }

    /// These items with one of them dropped, repeated, moved or changed, or with a new one.
    fn vary(&self, mut items: Vec<Value>, random: &mut Random, bias: DrawBias) -> Value {
        if !items.is_empty() {
            let (place, other) = (random.below(items.len()), random.below(items.len()));
            match random.below(7) {
                0 => drop(items.remove(place)),
                1 => items.insert(place, items[other].clone()),
                2 => items.insert(place, self.item.draw(random, bias)),
                3 => items.swap(place, other),
                4 => items[place] = items[other].clone(),
                _ => items[place] = self.item.vary(&items[place], random, bias),
            }
        }
        let mut items = self.gather(items).lowered_items().into_owned();
        items.truncate(self.length.high);
        let length = items.len().max(self.length.low).max(self.length.high.min(1));
        self.gather(self.filled(items, length, random, bias))
    }
}
