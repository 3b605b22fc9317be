//! Drawing values from a space.

use std::collections::HashSet;

use super::draw_number::{even_float, float_on_grid, special_float, special_integer};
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
    /// A power of two that every float is to be a multiple of, so that arithmetic on them is exact.
    pub grid: Option<f64>,
}

impl DrawBias<'_> {
    /// With a third, special values meet in combination. With a tenth, faults slipped through.
    pub const USUAL: DrawBias<'static> = DrawBias { special_one_in: 3, constants: &[], grid: None };
    /// No value is special.
    pub const NONE: DrawBias<'static> =
        DrawBias { special_one_in: usize::MAX, constants: &[], grid: None };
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
            ValueShape::Float(range) => {
                let x = draw_float(*range, is_special, bias.constants, random);
                Value::Float(bias.grid.map_or(x, |grid| float_on_grid(x, grid, *range, random)))
            }
            ValueShape::Int(range) if is_special => {
                Value::Int(special_integer(*range, bias.constants, random))
            }
            ValueShape::Int(range) => Value::Int(random.between(range.low, range.high)),
            ValueShape::Text(text) => {
                Value::Str(text.draw(draw_length(text.length, is_special, random), random))
            }
            ValueShape::List(list) => {
                let length = draw_length(list.length, is_special, random);
                list.draw(length, random, bias)
            }
            ValueShape::Python(inner) => self.wrap(inner.draw(random, bias)),
            ValueShape::Tuple(collection, parts) => {
                collection.gather(parts.iter().map(|part| part.draw(random, bias)).collect())
            }
            ValueShape::Either(kinds) => random.pick(kinds).1.draw(random, bias),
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
            ValueShape::Python(inner) => {
                inner.corners(random).into_iter().map(|it| self.wrap(it)).collect()
            }
            ValueShape::Either(kinds) => {
                kinds.iter().flat_map(|(_, it)| it.corners(random)).collect()
            }
            ValueShape::Text(text) => vec![Value::Str(text.draw(text.length.low, random))],
            ValueShape::OnlyChoices | ValueShape::Tuple(..) | ValueShape::Json { .. } => Vec::new(),
        };
        corners.extend(self.choices.iter().take(CORNER_CHOICES).cloned());
        corners.sort_by_key(Value::to_string);
        corners.dedup();
        corners
    }
}

impl ListShape {
    fn draw(&self, length: usize, random: &mut Random, bias: DrawBias) -> Value {
        let mut items = self.filled(Vec::new(), length, random, bias);
        let can_be_arranged = self.collection.is_a_sequence() && !self.unique && items.len() > 1;
        if can_be_arranged && random.one_in(bias.special_one_in.saturating_mul(3)) {
            // All items are the first, or the list is a palindrome.
            let are_all_equal = random.one_in(2);
            for index in 1..length {
                let mirror = if are_all_equal { 0 } else { index.min(length - 1 - index) };
                items[index] = items[mirror].clone();
            }
        }
        self.gather(items)
    }

    /// These items, with more drawn after them up to a length. A set or a map stays shorter if its items
    /// have too few different values.
    pub fn filled(
        &self,
        mut items: Vec<Value>,
        length: usize,
        random: &mut Random,
        bias: DrawBias,
    ) -> Vec<Value> {
        let mut taken: HashSet<String> =
            items.iter().filter_map(|it| self.identity(it)).map(Value::to_string).collect();
        for _ in 0..length * TRIES_PER_ITEM {
            if items.len() >= length {
                break;
            }
            let repeats = !items.is_empty() && random.one_in(bias.special_one_in.saturating_mul(3));
            let item =
                if repeats { random.pick(&items).clone() } else { self.item.draw(random, bias) };
            if self.identity(&item).is_none_or(|identity| taken.insert(identity.to_string())) {
                items.push(item);
            }
        }
        items
    }
}

fn draw_float(
    range: ClosedRange<f64>,
    is_special: bool,
    constants: &[f64],
    random: &mut Random,
) -> f64 {
    if is_special { special_float(range, constants, random) } else { even_float(range, random) }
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
    let items = (0..length).map(|_| Value::Float(draw_float(numbers, is_special, &[], random)));
    let list = Value::List(items.collect());
    let flag = Value::Bool(random.one_in(2));
    let map = Value::Map(vec![("a".into(), list.clone()), ("b".into(), flag.clone())]);
    random.pick(&[Value::Null, flag, Value::Str("a".into()), list, map]).clone()
}

/// A `json` or `python` value like the example, with other numbers in it.
///
/// Nothing is known of the value's meaning, so its shape and the signs of its numbers stay.
pub(super) fn draw_json_like(
    example: &Value,
    numbers: ClosedRange<f64>,
    random: &mut Random,
) -> Value {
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
