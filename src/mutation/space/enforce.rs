//! Changing an input so that a relation holds of it.

use super::draw::DrawBias;
use super::graph;
use super::relation::{Relation, Size, length, members};
use super::value_space::{ValueShape, ValueSpace};
use crate::random::Random;
use crate::value::{Equality, Value};

impl Relation {
    /// Changes as little of the input as it can. Where the spaces do not allow it, the relation may
    /// still not hold afterwards.
    pub fn enforce(
        self,
        input: &mut [Value],
        spaces: &[ValueSpace],
        random: &mut Random,
        bias: DrawBias,
    ) {
        if self.holds(input) {
            return;
        }
        let mut editor = InputEditor { input, spaces, random, bias };
        match self {
            Relation::SameSize(leader, follower) => editor.copy_size(leader, follower),
            Relation::Rectangular(arg) => {
                editor.copy_size(Size::RowLength(arg), Size::RowLength(arg))
            }
            Relation::Permutation { list, first } => {
                let mut items: Vec<Value> =
                    (first..).take(length(&editor.input[list])).map(Value::Int).collect();
                editor.random.shuffle(&mut items);
                editor.set_items(list, items);
            }
            Relation::Within { arg, list, first, short_by } => {
                editor.keep_within(arg, first, length(&editor.input[list]) as i128 - short_by);
            }
            Relation::Positive { arg, or_zero } => {
                editor.input[arg] = positive(editor.input[arg].clone(), or_zero);
            }
            Relation::Unique(list) => {
                let items = editor.input[list].unwrapped().items();
                let firsts = Equality::Plain.first_places(items.iter());
                let kept = (0..items.len()).filter(|&place| firsts[place] == place);
                editor.set_items(list, kept.map(|place| items[place].clone()).collect());
            }
            Relation::Sorted { list, descending } => {
                let mut items = editor.input[list].unwrapped().items().to_vec();
                items.sort_by(|a, b| Equality::Plain.order(a, b));
                if descending {
                    items.reverse();
                }
                editor.set_items(list, items);
            }
            Relation::Below { low, high, .. } => {
                let (one, other) =
                    (editor.input[low].unwrapped().clone(), editor.input[high].unwrapped().clone());
                editor.set_scalar(low, other);
                editor.set_scalar(high, one);
            }
            Relation::Member { arg, list } => {
                let members = members(&editor.input[list]);
                if !members.is_empty() {
                    let member = editor.random.pick(&members).clone();
                    editor.set_scalar(arg, member);
                }
            }
            Relation::Closed(arg) => {
                editor.input[arg] = graph::closed(&editor.input[arg], &spaces[arg], editor.random);
            }
        }
    }
}

/// An input that is being changed. A change that would leave an argument's space is not made.
struct InputEditor<'a> {
    input: &'a mut [Value],
    spaces: &'a [ValueSpace],
    random: &'a mut Random,
    bias: DrawBias<'a>,
}

impl InputEditor<'_> {
    fn set_scalar(&mut self, arg: usize, value: Value) {
        if self.spaces[arg].unwrapped().has_scalar(&value) {
            self.input[arg] = self.spaces[arg].wrap(value);
        }
    }

    fn set_items(&mut self, arg: usize, items: Vec<Value>) {
        if let Some(list) = self.spaces[arg].list()
            && list.length.contains(items.len())
        {
            self.input[arg] = self.spaces[arg].wrap(list.gather(items));
        }
    }

    fn copy_size(&mut self, leader: Size, follower: Size) {
        let Some(&size) = leader.all_of(self.input).first() else { return };
        if let Size::RowLength(arg) = leader {
            self.resize_rows(arg, size as usize);
        }
        match follower {
            Size::Length(arg) => {
                self.input[arg] = self.spaces[arg].resized(
                    &self.input[arg],
                    size as usize,
                    self.random,
                    self.bias,
                );
            }
            Size::RowLength(arg) => self.resize_rows(arg, size as usize),
            Size::Number(arg) => self.set_scalar(arg, Value::Int(size)),
        }
    }

    fn resize_rows(&mut self, arg: usize, length: usize) {
        let Some(table) = self.spaces[arg].list() else { return };
        let rows = self.input[arg].unwrapped().items().iter();
        let rows =
            rows.map(|row| table.item.resized(row, length, self.random, self.bias)).collect();
        self.set_items(arg, rows);
    }

    /// Draws an integer again, or each of a list's, if it is not from `first` to `last`.
    fn keep_within(&mut self, arg: usize, first: i128, last: i128) {
        if first > last {
            return;
        }
        let Some(list) = self.spaces[arg].list() else {
            let n = self.random.between(first, last);
            return self.set_scalar(arg, Value::Int(n));
        };
        let mut items = self.input[arg].unwrapped().items().to_vec();
        for item in &mut items {
            let drawn = Value::Int(self.random.between(first, last));
            let is_within = matches!(*item, Value::Int(n) if (first..=last).contains(&n));
            if !is_within && list.item.has_scalar(&drawn) {
                *item = drawn;
            }
        }
        self.set_items(arg, items);
    }
}

impl ValueSpace {
    /// A list or a text, cut or filled up to a length. It stays as it is if the space has no such length.
    fn resized(&self, value: &Value, length: usize, random: &mut Random, bias: DrawBias) -> Value {
        if !self.lengths().is_some_and(|lengths| lengths.contains(length)) {
            return value.clone();
        }
        self.wrap(match (&self.unwrapped().shape, value.unwrapped()) {
            (ValueShape::Text(shape), Value::Str(text)) => Value::Str(
                shape.resized(text.chars().collect(), length, random).into_iter().collect(),
            ),
            (ValueShape::List(list), own) => {
                let items = own.lowered_items().iter().take(length).cloned().collect();
                list.gather(list.filled(items, length, random, bias))
            }
            (_, own) => own.clone(),
        })
    }
}

/// The value with each of its numbers made positive. Sets and keys stay, since two could become one.
fn positive(value: Value, or_zero: bool) -> Value {
    match value {
        Value::Int(0) if !or_zero => Value::Int(1),
        Value::Float(0.0) if !or_zero => Value::Float(1.0),
        Value::Int(n) => Value::Int(n.abs().min(i64::MAX.into())),
        Value::Float(x) => Value::Float(x.abs()),
        Value::Set(_) | Value::Dict(_) => value,
        other => other.map_children(&mut |child| positive(child, or_zero)),
    }
}
