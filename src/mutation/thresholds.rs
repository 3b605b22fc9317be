//! Finding inputs on either side of a threshold, such as the one between two labels.
//!
//! Random draws almost never land beside a narrow threshold, but two draws that fall on different
//! sides of it can be bisected until they do. An input's side is the discrete part of its result.

use std::collections::BTreeMap;

use super::floats::{discrete_part, to_digits};
use super::harness::Harness;
use super::input::{self, AnsweredInput, Input};
use super::space::DrawBias;
use crate::error::MachineError;
use crate::random::Random;
use crate::value::{Type, Value};

/// How many pairs of inputs are drawn, in the hope that they fall on different sides.
const DRAWN_PAIRS: usize = 4000;
/// The most thresholds for which a pair is given. Four times as many are bisected.
const MOST_THRESHOLDS: usize = 24;
/// How many pairs are kept for each threshold, since a pair may turn out to be unfair.
const PAIRS_PER_THRESHOLD: usize = 3;
const BISECTIONS: usize = 24;
/// The significant digits of a float that bisection gives.
const DIGITS: usize = 3;

/// Two inputs that differ in one numeric argument, and that lie on different sides of a threshold.
struct Bracket {
    arg: usize,
    inputs: [Input; 2],
    /// The side of each input, as text.
    sides: [String; 2],
}

/// What tells one threshold from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Threshold {
    /// More than one of the other arguments is zero. Such thresholds are the last to be kept.
    has_many_zeros: bool,
    /// The other arguments that are zero. They count, since a zero often selects another formula.
    zeros: Vec<usize>,
    arg: usize,
    /// The two sides, sorted.
    sides: [String; 2],
}

/// Fair inputs in twos, of which one is just on each side of a threshold.
pub fn find(harness: &Harness, random: &mut Random) -> Result<Vec<AnsweredInput>, MachineError> {
    let spaces = &harness.sampler.space.args;
    let numeric_args: Vec<usize> = (0..spaces.len()).filter(|&i| spaces[i].is_number()).collect();
    let contract = &harness.case.contract;
    let has_sides = has_discrete_part(&contract.signature.result_type())
        || !contract.preconditions.raises.is_empty();
    if numeric_args.is_empty() || !has_sides || harness.sampler.only_generates {
        return Ok(Vec::new());
    }
    let drawn = draw_brackets(harness, &numeric_args, random)?;
    let mut brackets: Vec<Bracket> =
        group_by_threshold(drawn, 4 * MOST_THRESHOLDS / harness.effort.slowness, random)
            .into_iter()
            .flatten()
            .collect();
    for _ in 0..BISECTIONS {
        bisect(harness, &mut brackets)?;
    }
    // Bisection may have found other sides between the two that were drawn.
    let groups = group_by_threshold(brackets, MOST_THRESHOLDS, random);
    let inputs = groups.iter().flatten().flat_map(|bracket| bracket.inputs.clone());
    let fair = harness.keep_fair(inputs.collect())?;
    Ok(groups.iter().filter_map(|group| first_fair_pair(group, &fair)).flatten().collect())
}

/// Whether a result of this type is more than floats.
fn has_discrete_part(ty: &Type) -> bool {
    match ty {
        Type::F64 => false,
        Type::Tuple(parts) => parts.iter().any(has_discrete_part),
        Type::I64
        | Type::Bool
        | Type::String
        | Type::Json
        | Type::List(_)
        | Type::Option(_)
        | Type::Set(_)
        | Type::Map(_)
        | Type::Python => true,
    }
}

/// Draws pairs of inputs that differ in one of `numeric_args`, and keeps those on different sides.
fn draw_brackets(
    harness: &Harness,
    numeric_args: &[usize],
    random: &mut Random,
) -> Result<Vec<Bracket>, MachineError> {
    let space = &harness.sampler.space;
    let mut changed_args = Vec::new();
    let mut inputs = Vec::new();
    for _ in 0..harness.effort.draws(DRAWN_PAIRS) {
        let arg = *random.pick(numeric_args);
        let input = space.draw(random, DrawBias::USUAL);
        let value = space.args[arg].draw(random, DrawBias { special_one_in: 2, ..DrawBias::USUAL });
        changed_args.push(arg);
        inputs.extend([space.with(&input, arg, value, random), input]);
    }
    let sides = sides_of(harness, &inputs)?;
    let pairs = inputs.as_chunks::<2>().0.iter().zip(sides.as_chunks::<2>().0);
    let mut brackets = Vec::new();
    for (arg, (inputs, sides)) in changed_args.into_iter().zip(pairs) {
        if let [Some(one), Some(other)] = sides
            && one != other
        {
            let sides = [one.clone(), other.clone()];
            brackets.push(Bracket { arg, inputs: inputs.clone(), sides });
        }
    }
    Ok(brackets)
}

/// The side of each input. An input for which the reference gives no result has none.
fn sides_of(harness: &Harness, inputs: &[Input]) -> Result<Vec<Option<String>>, MachineError> {
    let mut sides = Vec::new();
    for answer in harness.answers(inputs)? {
        sides.push(answer.map(|answer| discrete_part(&answer).to_string()));
    }
    Ok(sides)
}

/// Halves each bracket that still has a number between its ends.
fn bisect(harness: &Harness, brackets: &mut [Bracket]) -> Result<(), MachineError> {
    let mut halved = Vec::new();
    let mut middles = Vec::new();
    for bracket in brackets {
        if let Some(middle) = bracket.middle() {
            halved.push(bracket);
            middles.push(middle);
        }
    }
    let sides = sides_of(harness, &middles)?;
    for ((bracket, middle), side) in halved.into_iter().zip(middles).zip(sides) {
        // Where the reference fails, that counts as a side of its own.
        let side = side.unwrap_or_default();
        let end = if side == bracket.sides[0] { 0 } else { 1 };
        bracket.inputs[end] = middle;
        bracket.sides[end] = side;
    }
    Ok(())
}

/// The first few brackets of each threshold, for at most `most` thresholds that are chosen at random.
fn group_by_threshold(
    brackets: Vec<Bracket>,
    most: usize,
    random: &mut Random,
) -> Vec<Vec<Bracket>> {
    let mut groups: BTreeMap<Threshold, Vec<Bracket>> = BTreeMap::new();
    for bracket in brackets {
        let group = groups.entry(bracket.threshold()).or_default();
        if group.len() < PAIRS_PER_THRESHOLD {
            group.push(bracket);
        }
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    random.shuffle(&mut groups);
    groups.sort_by_key(|(threshold, _)| threshold.has_many_zeros);
    groups.into_iter().take(most).map(|(_, group)| group).collect()
}

/// The inputs of the first of these brackets whose two inputs are both among the `fair` ones.
fn first_fair_pair(brackets: &[Bracket], fair: &[AnsweredInput]) -> Option<[AnsweredInput; 2]> {
    for Bracket { inputs: [one, other], .. } in brackets {
        if let Some(one) = input::find(fair, one)
            && let Some(other) = input::find(fair, other)
        {
            return Some([one.clone(), other.clone()]);
        }
    }
    None
}

impl Bracket {
    fn threshold(&self) -> Threshold {
        let mut zeros = Vec::new();
        for (arg, value) in self.inputs[0].iter().enumerate() {
            if arg != self.arg && value.as_f64() == Some(0.0) {
                zeros.push(arg);
            }
        }
        let mut sides = self.sides.clone();
        sides.sort();
        Threshold { has_many_zeros: zeros.len() > 1, zeros, arg: self.arg, sides }
    }

    /// The input halfway between the two, unless they are too close to have one between them.
    fn middle(&self) -> Option<Input> {
        let mut input = self.inputs[0].clone();
        input[self.arg] = number_between(&self.inputs[0][self.arg], &self.inputs[1][self.arg])?;
        Some(input)
    }
}

/// A short number that lies strictly between two numbers, at about their middle.
fn number_between(one: &Value, other: &Value) -> Option<Value> {
    let a = one.as_f64()?;
    let b = other.as_f64()?;
    let middle = match (one, other) {
        (Value::Int(one), Value::Int(other)) => Value::Int((one + other) / 2),
        // The geometric mean crosses many orders of magnitude in a few steps.
        (Value::Float(_), Value::Float(_)) if a * b > 0.0 => {
            Value::Float(to_digits((a * b).sqrt().copysign(a), DIGITS))
        }
        _ => Value::Float(to_digits((a + b) / 2.0, DIGITS)),
    };
    let x = middle.as_f64()?;
    if a.min(b) < x && x < a.max(b) { Some(middle) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::json;

    #[test]
    fn bisection_stops_at_neighbouring_integers_and_at_three_digits() {
        for (one, other, middle) in [
            ("10", "3", Some("6")),
            ("3", "4", None),
            ("-1e-6", "-100.0", Some("-0.01")),
            ("-1.0", "4.0", Some("1.5")),
            ("1.23", "1.24", None),
        ] {
            assert_eq!(number_between(&json(one), &json(other)), middle.map(json), "{one} {other}");
        }
    }
}
