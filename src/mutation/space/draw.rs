//! Drawing values from a space.

use super::draw_number::{even_float, special_float, special_integer};
use super::value_space::{ClosedRange, ListShape, ValueShape, ValueSpace};
use crate::mutation::floats::to_digits;
use crate::random::Random;
use crate::value::Value;

/// Where a space has both choices and a shape, one draw in this many is a choice.
const CHOICE_ONE_IN: usize = 3;
/// One draw of an option in this many is absent.
const ABSENT_ONE_IN: usize = 4;
/// How many draws there may be for each item of a set or a map, since repeats are dropped.
const TRIES_PER_ITEM: usize = 20;
/// How many of a space's choices are among its corners.
const CORNER_CHOICES: usize = 4;

/// How far a draw leans towards special values: ends, zeros and small magnitudes.
#[derive(Clone, Copy)]
pub struct DrawBias<'a> {
    /// One value in this many is special.
    pub special_one_in: usize,
    /// Numbers from the reference, at and beside which its branches may lie. They are special too.
    pub constants: &'a [f64],
}

impl DrawBias<'_> {
    /// With a third, special values meet in combination. With a tenth, faults slipped through.
    pub const USUAL: DrawBias<'static> = DrawBias { special_one_in: 3, constants: &[] };
    /// No value is special.
    pub const NONE: DrawBias<'static> = DrawBias { special_one_in: usize::MAX, constants: &[] };
}

impl ValueSpace {
    pub fn draw(&self, random: &mut Random, bias: DrawBias) -> Value {
        let has_only_choices = matches!(self.shape, ValueShape::OnlyChoices);
        if !self.choices.is_empty() && (has_only_choices || random.one_in(CHOICE_ONE_IN)) {
            return random.pick(&self.choices).clone();
        }
        let is_special = random.one_in(bias.special_one_in);
        match &self.shape {
            ValueShape::OnlyChoices => Value::Null,
            ValueShape::Float(range) => draw_float(*range, is_special, bias.constants, random),
            ValueShape::Int(range) if is_special => {
                Value::Int(special_integer(*range, bias.constants, random))
            }
            ValueShape::Int(range) => Value::Int(random.between(range.low, range.high)),
            ValueShape::Text { alphabet, length } => {
                let length = draw_length(*length, is_special, random);
                Value::Str((0..length).map(|_| *random.pick(alphabet)).collect())
            }
            ValueShape::List(list) => {
                let length = draw_length(list.length, is_special, random);
                list.draw(length, random, bias)
            }
            ValueShape::Tuple(parts) => {
                Value::List(parts.iter().map(|part| part.draw(random, bias)).collect())
            }
            ValueShape::Option(_) if random.one_in(ABSENT_ONE_IN) => Value::Null,
            ValueShape::Option(inner) => inner.draw(random, bias),
            ValueShape::Json { examples, numbers } if examples.is_empty() => {
                draw_any_json(*numbers, is_special, random)
            }
            ValueShape::Json { examples, numbers } => {
                draw_json_like(random.pick(examples), *numbers, random)
            }
        }
    }

    /// Draws a list of this length. A space that has only choices gives one of those instead.
    pub fn draw_with_length(&self, length: usize, random: &mut Random, bias: DrawBias) -> Value {
        match &self.shape {
            ValueShape::List(list) => list.draw(length, random, bias),
            _ => self.draw(random, bias),
        }
    }

    /// The values that every set of fixtures should have: the ends, zero, and the first few choices.
    pub fn corners(&self, random: &mut Random) -> Vec<Value> {
        let mut corners: Vec<Value> = match &self.shape {
            &ValueShape::Float(ClosedRange { low, high }) => {
                [low, high, 0_f64.clamp(low, high)].map(Value::Float).into()
            }
            &ValueShape::Int(ClosedRange { low, high }) => {
                [low, high, 0.clamp(low, high), 1.clamp(low, high)].map(Value::Int).into()
            }
            ValueShape::List(list) => vec![
                list.draw(list.length.low, random, DrawBias::NONE),
                list.draw(list.length.high, random, DrawBias::NONE),
            ],
            ValueShape::Option(inner) => [vec![Value::Null], inner.corners(random)].concat(),
            ValueShape::OnlyChoices
            | ValueShape::Text { .. }
            | ValueShape::Tuple(_)
            | ValueShape::Json { .. } => Vec::new(),
        };
        corners.extend(self.choices.iter().take(CORNER_CHOICES).cloned());
        corners.sort_by_key(Value::to_string);
        corners.dedup();
        corners
    }
}

impl ListShape {
    fn draw(&self, length: usize, random: &mut Random, bias: DrawBias) -> Value {
        let mut items = Vec::new();
        // A set or a map stays shorter if its items have too few different values.
        for _ in 0..length * TRIES_PER_ITEM {
            if items.len() == length {
                break;
            }
            let item = self.draw_item(&items, random, bias);
            if self.collection.can_add(&items, &item) {
                items.push(item);
            }
        }
        if self.sorted {
            items.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        }
        self.collection.gather(items)
    }

    /// Draws the item that follows `earlier`. Now and then it repeats one of those.
    fn draw_item(&self, earlier: &[Value], random: &mut Random, bias: DrawBias) -> Value {
        let Some(first) = earlier.first() else {
            return self.item.draw(random, bias);
        };
        if self.rectangular {
            return self.item.draw_with_length(first.items().len(), random, bias);
        }
        if !self.sorted && random.one_in(bias.special_one_in.saturating_mul(3)) {
            return random.pick(earlier).clone();
        }
        self.item.draw(random, bias)
    }
}

fn draw_float(
    range: ClosedRange<f64>,
    is_special: bool,
    constants: &[f64],
    random: &mut Random,
) -> Value {
    if is_special {
        return Value::Float(special_float(range, constants, random));
    }
    Value::Float(even_float(range, random))
}

/// The special lengths are the shortest, the longest, and one more than the shortest.
fn draw_length(range: ClosedRange<usize>, is_special: bool, random: &mut Random) -> usize {
    let ClosedRange { low, high } = range;
    if is_special {
        return *random.pick(&[low, high, high.min(low + 1)]);
    }
    low + random.below(high - low + 1)
}

/// A small `json` value of any kind, for an argument that has no examples.
fn draw_any_json(numbers: ClosedRange<f64>, is_special: bool, random: &mut Random) -> Value {
    let length = random.below(4);
    let items = (0..length).map(|_| draw_float(numbers, is_special, &[], random));
    let list = Value::List(items.collect());
    let flag = Value::Bool(random.one_in(2));
    let map = Value::Map(vec![("a".into(), list.clone()), ("b".into(), flag.clone())]);
    random.pick(&[Value::Null, flag, Value::Str("a".into()), list, map]).clone()
}

/// A `json` or `python` value like the example, with other numbers in it.
///
/// Nothing is known of the value's meaning, so its shape and the signs of its numbers stay.
fn draw_json_like(example: &Value, numbers: ClosedRange<f64>, random: &mut Random) -> Value {
    match example {
        Value::Float(x) => Value::Float(to_digits(draw_near(*x, numbers, random), 4)),
        // A larger integer would lose digits as a float.
        Value::Int(n) if n.abs() < 1 << 50 => {
            Value::Int(draw_near(*n as f64, numbers, random).round() as i128)
        }
        // Other numbers could make two items of a set the same, or two keys of a dict.
        Value::Set(_) => example.clone(),
        Value::Dict(entries) => {
            let entries = entries.iter();
            Value::Dict(
                entries
                    .map(|(key, it)| (key.clone(), draw_json_like(it, numbers, random)))
                    .collect(),
            )
        }
        other => other.clone().map_children(&mut |child| draw_json_like(&child, numbers, random)),
    }
}

/// A number from half of `x` to one and a half times it, and no further outside the range than `x`.
fn draw_near(x: f64, range: ClosedRange<f64>, random: &mut Random) -> f64 {
    (x * (0.5 + random.unit())).clamp(range.low.min(x), range.high.max(x))
}
