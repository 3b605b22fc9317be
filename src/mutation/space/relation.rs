//! What can tie arguments together, or the items of one: the preconditions that most functions have.
//!
//! A relation can be tested, be written as Python, and be made true (see `enforce.rs`). So it serves both
//! to keep to what the written fixtures have in common, and to work towards a contract's `requires`.

use super::graph;
use super::infer::numbers_in;
use super::value_space::{ValueShape, ValueSpace};
use crate::value::{Equality, Field, Value};

/// A count that an input has. Each holds the index of an argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Length(usize),
    /// The length of each of the argument's rows.
    RowLength(usize),
    /// The argument itself, which is an integer.
    Number(usize),
}

/// Each `usize` is the index of an argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// To make it true, the second is changed.
    SameSize(Size, Size),
    Rectangular(usize),
    /// The items are the numbers from `first` on, each once.
    Permutation {
        list: usize,
        first: i128,
    },
    /// Every integer in `arg` is from `first` up to the length of `list`, less `short_by`.
    Within {
        arg: usize,
        list: usize,
        first: i128,
        short_by: i128,
    },
    /// Every number in the argument is above zero, or may be zero too.
    Positive {
        arg: usize,
        or_zero: bool,
    },
    Unique(usize),
    Sorted {
        list: usize,
        descending: bool,
    },
    Below {
        low: usize,
        high: usize,
        or_equal: bool,
    },
    Member {
        arg: usize,
        list: usize,
    },
    /// The argument is a graph, as a map or a list of rows, and every neighbour in a row has a row too.
    Closed(usize),
}

impl Relation {
    /// Every relation that arguments with these spaces could have, in the order in which to enforce them.
    /// A relation comes before any weaker one that it implies.
    pub fn candidates(spaces: &[ValueSpace]) -> Vec<Relation> {
        let args = 0..spaces.len();
        let sized = args_that(spaces, |space| space.lengths().is_some());
        let sequences =
            args_that(spaces, |space| space.list().is_some_and(|it| it.collection.is_a_sequence()));
        let tables = args_that(spaces, |space| {
            space.list().is_some_and(|it| it.collection.is_a_sequence() && it.item.list().is_some())
        });
        let integers = args_that(spaces, is_integer);
        let integer_lists =
            args_that(spaces, |space| space.list().is_some_and(|it| is_integer(&it.item)));
        let numbers = args_that(spaces, |space| space.unwrapped().is_number());

        let mut sizes: Vec<Size> = sized.iter().map(|&arg| Size::Length(arg)).collect();
        sizes.extend(tables.iter().map(|&arg| Size::RowLength(arg)));
        let lengths = sizes.len();
        sizes.extend(integers.iter().map(|&arg| Size::Number(arg)));
        let mut all = Vec::new();
        for (place, &follower) in sizes.iter().enumerate() {
            all.extend(
                sizes[..place.min(lengths)]
                    .iter()
                    .map(|&leader| Relation::SameSize(leader, follower)),
            );
        }
        all.extend(tables.iter().map(|&arg| Relation::Rectangular(arg)));
        for &list in integer_lists.iter().filter(|list| sequences.contains(list)) {
            all.extend([0, 1].map(|first| Relation::Permutation { list, first }));
        }
        for &list in &sized {
            for &arg in integers.iter().chain(&integer_lists) {
                let bounds = [(0, 1), (1, 0), (0, 0)];
                all.extend(bounds.map(|(first, short_by)| Relation::Within {
                    arg,
                    list,
                    first,
                    short_by,
                }));
            }
        }
        for arg in args.clone() {
            all.extend([false, true].map(|or_zero| Relation::Positive { arg, or_zero }));
        }
        for &list in &sequences {
            all.push(Relation::Unique(list));
            all.extend([false, true].map(|descending| Relation::Sorted { list, descending }));
        }
        for &low in &numbers {
            for &high in numbers.iter().filter(|&&high| {
                high != low && is_integer(&spaces[high]) == is_integer(&spaces[low])
            }) {
                all.extend([false, true].map(|or_equal| Relation::Below { low, high, or_equal }));
            }
        }
        all.extend(
            args_that(spaces, |space| space.rows().is_some()).into_iter().map(Relation::Closed),
        );
        for list in args.clone().filter(|&list| spaces[list].list().is_some()) {
            all.extend(
                args.clone()
                    .filter(|&arg| spaces[arg].list().is_none())
                    .map(|arg| Relation::Member { arg, list }),
            );
        }
        all
    }

    pub fn holds(self, input: &[Value]) -> bool {
        match self {
            Relation::SameSize(one, other) => [one.all_of(input), other.all_of(input)]
                .concat()
                .windows(2)
                .all(|pair| pair[0] == pair[1]),
            Relation::Rectangular(arg) => {
                Relation::SameSize(Size::RowLength(arg), Size::RowLength(arg)).holds(input)
            }
            Relation::Permutation { list, first } => {
                let within = Relation::Within { arg: list, list, first, short_by: 1 - first };
                within.holds(input) && Relation::Unique(list).holds(input)
            }
            Relation::Within { arg, list, first, short_by } => {
                let last = length(&input[list]) as i128 - short_by;
                numbers_in(&input[arg]).iter().all(|&n| first as f64 <= n && n <= last as f64)
            }
            Relation::Positive { arg, or_zero } => {
                numbers_in(&input[arg]).iter().all(|&x| x > 0.0 || or_zero && x == 0.0)
            }
            Relation::Unique(list) => !Equality::Plain.has_repeats(input[list].unwrapped().items()),
            Relation::Sorted { list, descending } => {
                input[list].unwrapped().items().is_sorted_by(|a, b| {
                    let order = Equality::Plain.order(a, b);
                    if descending { order.is_ge() } else { order.is_le() }
                })
            }
            Relation::Below { low, high, or_equal } => {
                let order = Equality::Plain.order(input[low].unwrapped(), input[high].unwrapped());
                order.is_lt() || or_equal && order.is_eq()
            }
            Relation::Member { arg, list } => {
                members(&input[list]).contains(input[arg].unwrapped())
            }
            Relation::Closed(graph) => {
                let nodes = graph::nodes(&input[graph]);
                graph::neighbours(&input[graph]).iter().all(|it| nodes.contains(it))
            }
        }
    }

    /// Whether enough of these inputs bear the relation out, for it to be more than an accident of
    /// empty lists. It must hold of them all.
    pub fn is_borne_out(self, inputs: &[&Vec<Value>]) -> bool {
        match self {
            Relation::SameSize(_, Size::Number(_)) => inputs.len() > 1,
            Relation::SameSize(one, _) => {
                inputs.iter().any(|input| one.all_of(input).iter().any(|&size| size > 0))
            }
            Relation::Rectangular(list) | Relation::Unique(list) => {
                inputs.iter().any(|input| length(&input[list]) > 1)
            }
            Relation::Sorted { list, .. } | Relation::Permutation { list, .. } => {
                let pairs =
                    inputs.iter().flat_map(|input| input[list].unwrapped().items().windows(2));
                pairs.filter(|pair| pair[0] != pair[1]).count() > 1
            }
            Relation::Within { arg, .. } | Relation::Positive { arg, .. } => {
                inputs.iter().flat_map(|input| numbers_in(&input[arg])).count() > 1
            }
            Relation::Below { .. } | Relation::Member { .. } => inputs.len() > 1,
            Relation::Closed(graph) => {
                inputs.iter().map(|input| graph::neighbours(&input[graph]).len()).sum::<usize>() > 2
            }
        }
    }

    /// The relation as an item of `requires`.
    pub fn in_python(self, args: &[Field], spaces: &[ValueSpace]) -> String {
        let names: Vec<&str> = args.iter().map(|field| field.name.as_str()).collect();
        match self {
            Relation::SameSize(one, Size::RowLength(arg)) => {
                format!("all(len(row) == {} for row in {})", one.in_python(&names), names[arg])
            }
            Relation::SameSize(one @ Size::RowLength(_), other) => {
                Relation::SameSize(other, one).in_python(args, spaces)
            }
            Relation::SameSize(one, other) => {
                format!("{} == {}", one.in_python(&names), other.in_python(&names))
            }
            Relation::Rectangular(arg) => format!("len(set(map(len, {}))) <= 1", names[arg]),
            Relation::Permutation { list, first } => {
                format!("sorted({0}) == list(range({first}, {first} + len({0})))", names[list])
            }
            Relation::Within { arg, list, first, short_by } => {
                let below = if short_by == 0 { "<=" } else { "<" };
                let (own, list) = (names[arg], names[list]);
                if spaces[arg].list().is_some() {
                    return format!("all({first} <= item {below} len({list}) for item in {own})");
                }
                format!("{first} <= {own} {below} len({list})")
            }
            Relation::Positive { arg, or_zero } => {
                format!("{} {} 0", names[arg], if or_zero { ">=" } else { ">" })
            }
            Relation::Unique(list) => format!("len(set({0})) == len({0})", names[list]),
            Relation::Sorted { list, descending } => {
                let reverse = if descending { ", reverse=True" } else { "" };
                format!("list({0}) == sorted({0}{reverse})", names[list])
            }
            Relation::Below { low, high, or_equal } => {
                format!("{} {} {}", names[low], if or_equal { "<=" } else { "<" }, names[high])
            }
            Relation::Member { arg, list } => format!("{} in {}", names[arg], names[list]),
            Relation::Closed(graph) => graph::closure_in_python(names[graph], &spaces[graph]),
        }
    }
}

impl Size {
    /// The counts that this stands for: one, or one for each row.
    pub fn all_of(self, input: &[Value]) -> Vec<i128> {
        match self {
            Size::Length(arg) => vec![length(&input[arg]) as i128],
            Size::RowLength(arg) => {
                input[arg].unwrapped().items().iter().map(|row| length(row) as i128).collect()
            }
            Size::Number(arg) => numbers_in(&input[arg]).into_iter().map(|n| n as i128).collect(),
        }
    }

    fn in_python(self, names: &[&str]) -> String {
        match self {
            Size::Length(arg) => format!("len({})", names[arg]),
            Size::RowLength(arg) => format!("len({}[0])", names[arg]),
            Size::Number(arg) => names[arg].to_owned(),
        }
    }
}

/// What Python's `len` gives.
pub fn length(value: &Value) -> usize {
    match value.unwrapped() {
        Value::Str(text) => text.chars().count(),
        Value::Map(entries) => entries.len(),
        Value::Dict(entries) => entries.len(),
        other => other.items().len(),
    }
}

/// What Python's `in` finds: the keys of a map, or the items of anything else.
pub fn members(container: &Value) -> Vec<Value> {
    match container.unwrapped().clone().into_entries() {
        Ok(entries) => entries.into_iter().map(|(key, _)| key).collect(),
        Err(other) => other.items().to_vec(),
    }
}

fn is_integer(space: &ValueSpace) -> bool {
    matches!(space.unwrapped().shape, ValueShape::Int(_))
}

/// The indexes of the arguments whose spaces pass a test.
fn args_that(spaces: &[ValueSpace], passes: impl Fn(&ValueSpace) -> bool) -> Vec<usize> {
    (0..spaces.len()).filter(|&arg| passes(&spaces[arg])).collect()
}
