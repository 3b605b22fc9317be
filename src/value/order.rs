//! A total order of values, by which sets are sorted and their repeats are found.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::Value;

/// Which values count as the same. Under both, `1` is `1.0`.
#[derive(Clone, Copy, PartialEq)]
pub enum Equality {
    /// `true` is no number.
    Plain,
    /// As Python's `==` has it, inside a value of the type `python`: `True` is `1`, and so is `1+0j`.
    Python,
}

impl Equality {
    /// Orders two values, so that those which are the same come together. Numbers are in rising order.
    ///
    /// Any sets and dicts inside them must be [`sorted`](Equality::sorted) already.
    pub fn order(self, a: &Value, b: &Value) -> Ordering {
        if let Some(a) = self.plain_number(a) {
            return self.order(&a, b);
        }
        if let Some(b) = self.plain_number(b) {
            return self.order(a, &b);
        }
        match (a, b) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Int(a), Value::Int(b)) => a.cmp(b),
            (Value::Float(a), Value::Float(b)) => order_floats(*a, *b),
            (Value::Str(a), Value::Str(b)) => a.cmp(b),
            (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
            (Value::Complex(a, i), Value::Complex(b, j)) => {
                order_floats(*a, *b).then(order_floats(*i, *j))
            }
            (Value::Python(a), Value::Python(b)) => Equality::Python.order(a, b),
            (Value::Map(a), Value::Map(b)) => self.order_objects(a, b),
            _ if rank(a) != rank(b) => rank(a).cmp(&rank(b)),
            _ if rank(a) == NUMBER => order_numbers(a, b),
            _ => self.order_sequences(a.children(), b.children()),
        }
    }

    /// The integer or the float that a bool or a complex number is, if this equality says that it is one.
    pub fn plain_number(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Equality::Python, Value::Bool(flag)) => Some(Value::Int(i128::from(*flag))),
            (Equality::Python, Value::Complex(real, 0.0)) => Some(Value::Float(*real)),
            _ => None,
        }
    }

    /// The value with each of its sets in order, and each of its dicts in the order of its keys.
    pub fn sorted(self, value: Value) -> Value {
        let inside = if matches!(value, Value::Python(_)) { Equality::Python } else { self };
        let mut value = value.map_children(&mut |child| inside.sorted(child));
        match &mut value {
            Value::Set(items) => items.sort_by(|a, b| self.order(a, b)),
            Value::Dict(entries) => entries.sort_by(|(a, v), (b, w)| {
                // Rounding can make two keys the same.
                self.order(a, b).then_with(|| self.order(v, w))
            }),
            _ => {}
        }
        value
    }

    /// For each value, the index of the first that is the same as it. That is its own, unless it repeats.
    pub fn first_places<'a>(self, values: impl Iterator<Item = &'a Value>) -> Vec<usize> {
        let values: Vec<Value> = values.map(|value| self.sorted(value.clone())).collect();
        let mut places: Vec<usize> = (0..values.len()).collect();
        places.sort_by(|&a, &b| self.order(&values[a], &values[b]));
        let mut firsts = vec![0; values.len()];
        for same in places.chunk_by(|&a, &b| self.order(&values[a], &values[b]).is_eq()) {
            for &place in same {
                firsts[place] = same[0];
            }
        }
        firsts
    }

    /// Whether any two of the values are the same.
    pub fn has_repeats(self, values: &[Value]) -> bool {
        self.first_places(values.iter())
            .into_iter()
            .enumerate()
            .any(|(place, first)| first != place)
    }

    fn order_sequences<'a>(
        self,
        mut a: impl Iterator<Item = &'a Value>,
        mut b: impl Iterator<Item = &'a Value>,
    ) -> Ordering {
        loop {
            match (a.next(), b.next()) {
                (Some(a), Some(b)) => match self.order(a, b) {
                    Ordering::Equal => {}
                    unequal => return unequal,
                },
                (a, b) => return a.is_some().cmp(&b.is_some()),
            }
        }
    }

    fn order_objects(self, a: &[(String, Value)], b: &[(String, Value)]) -> Ordering {
        let (a, b) = (sorted_by_key(a), sorted_by_key(b));
        let by_keys = a.iter().map(|(key, _)| key).cmp(b.iter().map(|(key, _)| key));
        by_keys
            .then_with(|| self.order_sequences(a.iter().map(|it| &it.1), b.iter().map(|it| &it.1)))
    }
}

/// The entries of a [`Value::Map`], in the order of their keys.
pub fn sorted_by_key(entries: &[(String, Value)]) -> Vec<&(String, Value)> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|(key, _)| key);
    sorted
}

/// The [`rank`] of integers and floats.
const NUMBER: u8 = 2;

/// Where a kind of value comes among the other kinds.
fn rank(value: &Value) -> u8 {
    match value {
        Value::Null => 0,
        Value::Bool(_) => 1,
        Value::Int(_) | Value::Float(_) | Value::BigInt(_) => NUMBER,
        Value::Complex(..) => 3,
        Value::Str(_) => 4,
        Value::Bytes(_) => 5,
        Value::List(_) => 6,
        Value::Tuple(_) => 7,
        Value::Set(_) => 8,
        Value::Map(_) => 9,
        Value::Dict(_) => 10,
        Value::Python(_) => 11,
        Value::Unfit(_) => 12,
    }
}

/// Orders floats with the two zeros the same, and every NaN last.
fn order_floats(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

/// Orders two numbers by their exact values. At most one of them is a float.
fn order_numbers(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Float(x), _) if !x.is_finite() => order_floats(*x, 0.0),
        (Value::Float(x), Value::Int(n)) if x.abs() < 1e38 => {
            (x.floor() as i128).cmp(n).then(order_floats(*x, x.floor()))
        }
        (_, Value::Float(_)) => order_numbers(b, a).reverse(),
        _ => exact_integer(a).cmp(&exact_integer(b)),
    }
}

/// The integer that a number is. A float's fraction is dropped.
fn exact_integer(number: &Value) -> Option<BigInt> {
    match number {
        Value::Int(n) => Some(BigInt::from(*n)),
        Value::BigInt(n) => Some((**n).clone()),
        Value::Float(x) => BigInt::from_f64(*x),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::arbitrary::{python_value, seeded};
    use crate::value::literal::parse;

    #[test]
    fn numbers_are_in_the_order_of_their_exact_values() {
        let big = 10_u128.pow(38).to_string() + "0";
        let rising = format!(
            "[-inf, -{big}, -2, -1.5, False, 0.5, 1+0j, 9007199254740992.0, 9007199254740993, 1e39, {big}, 1e300, inf, nan]"
        );
        let rising = parse(&rising).unwrap();
        for (i, a) in rising.items().iter().enumerate() {
            for (j, b) in rising.items().iter().enumerate() {
                assert_eq!(Equality::Python.order(a, b), i.cmp(&j), "{a} {b}");
            }
        }
    }

    #[test]
    fn true_repeats_one_only_in_python() {
        let values = parse("[1, True, 1.0, {2, 3}, {3, 2}, (1,), [1]]").unwrap();
        assert_eq!(Equality::Plain.first_places(values.items().iter()), [0, 1, 0, 3, 3, 5, 6]);
        assert_eq!(Equality::Python.first_places(values.items().iter()), [0, 0, 0, 3, 3, 5, 6]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_order_is_total(values in prop::collection::vec(python_value(), 0..12)) {
            let sorted = Equality::Python.sorted(Value::Set(values));
            for (i, a) in sorted.items().iter().enumerate() {
                for b in &sorted.items()[i..] {
                    prop_assert!(Equality::Python.order(a, b).is_le());
                    prop_assert!(Equality::Python.order(b, a).is_ge());
                }
            }
        }
    }
}
