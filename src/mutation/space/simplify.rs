//! The values of a space that are one step simpler than a given one, for shrinking a counterexample.

use std::collections::BTreeSet;
use std::ops::Range;

use super::input_space::InputSpace;
use super::value_space::{ListShape, ValueKind, ValueShape, ValueSpace};
use crate::mutation::floats::to_digits;
use crate::mutation::input::Input;
use crate::random::Random;
use crate::value::Value;

/// How many of the first items of a list are each made simpler.
const PLACES_TRIED: usize = 12;
/// A list is long from this many values, at any depth.
const LONG_LIST: usize = 200;
/// The most pieces that a list or a string is cut into, to try it without each.
const MOST_PIECES: usize = 16;

impl InputSpace {
    /// Inputs that may be a step simpler than this one. The caller judges which are, and are allowed.
    pub fn simpler(&self, input: &Input, random: &mut Random) -> Vec<Input> {
        let mut simpler = Vec::new();
        for (arg, (space, value)) in self.args.iter().zip(input).enumerate() {
            for value in space.simpler(value) {
                simpler.push(self.with(input, arg, value, random));
            }
        }
        let mut lengths: Vec<usize> = input.iter().filter_map(list_length).collect();
        lengths.sort_unstable();
        lengths.dedup();
        for length in lengths {
            for piece in pieces(length) {
                simpler.extend(self.cut_alike(input, length, &piece));
            }
        }
        for old in repeated_numbers(input) {
            for new in [0, 1, 2].map(|n| {
                if let Value::Int(_) = old { Value::Int(n) } else { Value::Float(n as f64) }
            }) {
                let args = self.args.iter().zip(input);
                simpler.extend(
                    args.map(|(space, it)| space.replacing(it, &old, &new))
                        .collect::<Option<Input>>(),
                );
            }
        }
        simpler
    }

    /// The input with one piece cut from everything of this length, so that lists which go together
    /// still do. A square matrix loses those columns too, and a number that was the length follows it.
    fn cut_alike(&self, input: &Input, length: usize, piece: &Range<usize>) -> Option<Input> {
        let left = length - piece.len();
        let mut cut = Vec::new();
        for (space, value) in self.args.iter().zip(input) {
            if list_length(value) == Some(length) {
                if left < space.lengths()?.low {
                    return None;
                }
                cut.push(cut_list(value, length, piece));
            } else if *value == Value::Int(length as i128)
                && space.has_scalar(&Value::Int(left as i128))
            {
                cut.push(Value::Int(left as i128));
            } else {
                cut.push(value.clone());
            }
        }
        Some(cut)
    }
}

/// The first few numbers that an input has more than once. A failure may need them to stay equal.
fn repeated_numbers(input: &Input) -> Vec<Value> {
    let mut seen = Vec::new();
    let mut repeated = Vec::new();
    let mut pending: Vec<&Value> = input.iter().collect();
    while let Some(value) = pending.pop()
        && seen.len() < LONG_LIST
    {
        if !matches!(value, Value::Int(_) | Value::Float(_)) {
            pending.extend(value.children());
        } else if !seen.contains(&value) {
            seen.push(value);
        } else if !repeated.contains(value) && repeated.len() < PLACES_TRIED {
            repeated.push(value.clone());
        }
    }
    repeated
}

fn list_length(value: &Value) -> Option<usize> {
    if let Value::List(items) = value { Some(items.len()) } else { None }
}

fn cut_list(list: &Value, length: usize, piece: &Range<usize>) -> Value {
    let mut items = without(list.items(), piece);
    if list.items().iter().all(|row| list_length(row) == Some(length)) {
        items = items.iter().map(|row| Value::List(without(row.items(), piece))).collect();
    }
    Value::List(items)
}

impl ValueSpace {
    /// Values of this space that may be a step simpler than `value`. The caller judges which are.
    pub fn simpler(&self, value: &Value) -> Vec<Value> {
        let mut all: Vec<Value> = self.choices.iter().take(PLACES_TRIED).cloned().collect();
        all.extend(self.simpler_of_its_shape(value));
        all
    }

    /// The value with the number `new` wherever it has `old`. None if that is outside this space.
    fn replacing(&self, value: &Value, old: &Value, new: &Value) -> Option<Value> {
        if value == old {
            return if self.has_scalar(new) { Some(new.clone()) } else { None };
        }
        match &self.shape {
            ValueShape::Python(inner) => {
                Some(self.wrap(inner.replacing(value.unwrapped(), old, new)?))
            }
            ValueShape::List(list) => {
                let items = value.lowered_items();
                let replaced = items.iter().map(|item| list.item.replacing(item, old, new));
                let gathered = list.gather(replaced.collect::<Option<_>>()?);
                if gathered.lowered_items().len() == items.len() { Some(gathered) } else { None }
            }
            ValueShape::Tuple(collection, parts) => {
                let items = parts.iter().zip(value.items());
                let replaced = items.map(|(part, item)| part.replacing(item, old, new));
                Some(collection.gather(replaced.collect::<Option<_>>()?))
            }
            _ => Some(value.clone()),
        }
    }

    fn simpler_of_its_shape(&self, value: &Value) -> Vec<Value> {
        match (&self.shape, value) {
            (ValueShape::Float(range), &Value::Float(x)) => {
                let rounded = [to_digits(x, 1), to_digits(x, 2), to_digits(x / 10.0, 1)];
                let tries = [0.0, 1.0, -1.0, 2.0, 0.5, 0.1].into_iter().chain(rounded);
                tries.filter(|&y| range.contains(y)).map(Value::Float).collect()
            }
            (ValueShape::Int(range), &Value::Int(n)) => {
                let mut tries = BTreeSet::from_iter(smaller_integers(n));
                tries.insert(range.low);
                tries.into_iter().filter(|&m| m != n && range.contains(m)).map(Value::Int).collect()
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

/// The smallest integers, and `n` less a half of it, a quarter and so on. Those steps halve the way
/// to whatever size a failure starts at.
fn smaller_integers(n: i128) -> Vec<i128> {
    let mut smaller = vec![0, 1, 2, -1, n / 10, n / 1000];
    let mut step = n / 2;
    while step != 0 {
        smaller.push(n - step);
        step /= 2;
    }
    smaller
}

/// The pieces that are each left out of something of this length: all of it, each half, each quarter
/// and so on. The pieces of something short come down to single items.
fn pieces(length: usize) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut count = 1;
    while count <= MOST_PIECES {
        for number in 0..count {
            let piece = length * number / count..length * (number + 1) / count;
            if !piece.is_empty() && !all.contains(&piece) {
                all.push(piece);
            }
        }
        count *= 2;
    }
    all
}

fn without<T: Clone>(items: &[T], piece: &Range<usize>) -> Vec<T> {
    [&items[..piece.start], &items[piece.end..]].concat()
}

/// The text without each of its pieces in turn.
fn shorter_texts(text: &str) -> Vec<Value> {
    let characters: Vec<char> = text.chars().collect();
    let mut all = Vec::new();
    for piece in pieces(characters.len()) {
        all.push(Value::Str(String::from_iter(without(&characters, &piece))));
    }
    all
}

/// The list without each of its pieces in turn, and then with each of its first items simpler.
fn simpler_lists(shape: &ListShape, items: &[Value]) -> Vec<Value> {
    let mut all = Vec::new();
    for piece in pieces(items.len()) {
        if items.len() - piece.len() >= shape.length.low {
            all.push(shape.collection.gather(without(items, &piece)));
        }
    }
    // A long list is cut first, since a copy of it for each change of an item would cost much.
    let size: usize = items.iter().map(|item| item.measure().values).sum();
    if items.len().min(PLACES_TRIED) * size > PLACES_TRIED * LONG_LIST {
        return all;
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;
    use crate::mutation::space::value_space::{ClosedRange, Collection};

    #[test]
    fn pieces_go_from_the_whole_down_to_single_items() {
        assert_eq!(pieces(3), [0..3, 0..1, 1..3, 1..2, 2..3]);
        assert!(pieces(0).is_empty());
        assert_eq!(pieces(10_000).len(), 2 * MOST_PIECES - 1);
    }

    #[test]
    fn only_a_square_matrix_loses_columns_with_its_rows() {
        assert_eq!(cut_list(&json("[[1, 2], [3, 4]]"), 2, &(0..1)), json("[[4]]"));
        assert_eq!(cut_list(&json("[[1], [3, 4]]"), 2, &(0..1)), json("[[3, 4]]"));
    }

    #[test]
    fn a_large_matrix_is_only_cut() {
        let list_of = |item| ListShape {
            collection: Collection::List,
            item: Box::new(ValueSpace { choices: Vec::new(), shape: item }),
            length: ClosedRange { low: 0, high: 99 },
            sorted: false,
            unique: false,
        };
        let row = list_of(ValueShape::Int(ClosedRange { low: 0, high: 99 }));
        let rows = vec![Value::List(vec![Value::Int(50); 60]); 60];
        assert_eq!(simpler_lists(&list_of(ValueShape::List(row)), &rows).len(), pieces(60).len());
    }

    #[test]
    fn an_integer_comes_down_by_halving_steps_to_its_neighbour() {
        assert!(smaller_integers(-20).ends_with(&[-10, -15, -18, -19]));
    }
}
