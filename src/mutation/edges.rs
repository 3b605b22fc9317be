//! Inputs on either side of a threshold, such as the one between two labels.
//!
//! Random draws almost never land beside a narrow threshold, but two draws that fall on different
//! sides of it can be bisected until they do.

use std::collections::BTreeMap;

use super::Input;
use super::lab::{Fair, Lab};
use super::oracle::skeleton;
use super::space::{Shape, Taste, to_digits};
use crate::error::MachineError;
use crate::random::Random;
use crate::value::Value;

const TRIALS: usize = 4000;
const MAX_PAIRS: usize = 24;
/// Tries for each kind of edge, since a pair may turn out to be unfair.
const SPARES: usize = 3;
const DIGITS: usize = 3;

/// Two inputs that differ in one argument, and the discrete parts of their results.
struct Pair {
    arg: usize,
    inputs: [Input; 2],
    sides: [String; 2],
}

impl Pair {
    /// One pair of each kind is kept. Zeros count, since they often select another formula.
    fn kind(&self) -> (bool, Vec<usize>, usize, [String; 2]) {
        let is_zero = |i: &usize| *i != self.arg && self.inputs[0][*i].as_f64() == Some(0.0);
        let zeros: Vec<usize> = (0..self.inputs[0].len()).filter(is_zero).collect();
        let mut sides = self.sides.clone();
        sides.sort();
        (zeros.len() > 1, zeros, self.arg, sides)
    }

    fn middle(&self) -> Option<Input> {
        let [a, b] = [&self.inputs[0][self.arg], &self.inputs[1][self.arg]];
        let middle = match (a, b) {
            (Value::Int(a), Value::Int(b)) => Value::Int((a + b) / 2),
            // The geometric mean crosses many orders of magnitude in a few steps.
            (Value::Float(a), Value::Float(b)) if a * b > 0.0 => {
                Value::Float(to_digits((a * b).sqrt().copysign(*a), DIGITS))
            }
            _ => Value::Float(to_digits((a.as_f64()? + b.as_f64()?) / 2.0, DIGITS)),
        };
        let (x, low, high) =
            (middle.as_f64()?, a.as_f64()?.min(b.as_f64()?), a.as_f64()?.max(b.as_f64()?));
        let mut input = self.inputs[0].clone();
        input[self.arg] = middle;
        (low < x && x < high).then_some(input)
    }
}

pub fn edges(lab: &Lab, random: &mut Random) -> Result<Vec<Fair>, MachineError> {
    let spaces = &lab.inputs.args;
    let numeric: Vec<usize> = (0..spaces.len())
        .filter(|&i| matches!(spaces[i].shape, Shape::Float(..) | Shape::Int(..)))
        .collect();
    let sides = |inputs: &[Input]| -> Result<Vec<Option<String>>, MachineError> {
        Ok(lab
            .oracle
            .answers(inputs)?
            .iter()
            .map(|answer| Some(skeleton(answer.as_ref()?).to_string()))
            .collect())
    };
    let trial = |_| {
        let (arg, input) = (*random.pick(&numeric), lab.inputs.draw(random, Taste::USUAL));
        let value = spaces[arg].draw(random, Taste { special: 2, ..Taste::USUAL });
        (arg, [lab.inputs.with(&input, arg, value, random), input])
    };
    let worth_trying = !numeric.is_empty() && has_discrete_part(&lab.terms.signature.result_type());
    let runs: Vec<(usize, [Input; 2])> =
        (0..if worth_trying { TRIALS } else { 0 }).map(trial).collect();
    let seen = sides(&runs.iter().flat_map(|(_, inputs)| inputs.clone()).collect::<Vec<_>>())?;
    let straddling =
        runs.into_iter().zip(seen.as_chunks().0).filter_map(|((arg, inputs), [a, b])| {
            Some(Pair { arg, inputs, sides: [a.clone()?, b.clone()?] }).filter(|_| a != b)
        });
    let mut pairs: Vec<Pair> =
        by_kind(straddling, random, 4 * MAX_PAIRS).into_iter().flatten().collect();

    for _ in 0..24 {
        let open: Vec<(&mut Pair, Input)> =
            pairs.iter_mut().filter_map(|pair| pair.middle().map(|m| (pair, m))).collect();
        let seen = sides(&open.iter().map(|(_, middle)| middle.clone()).collect::<Vec<_>>())?;
        for ((pair, middle), side) in open.into_iter().zip(seen) {
            let side = side.unwrap_or_default();
            let end = usize::from(side != pair.sides[0]);
            (pair.inputs[end], pair.sides[end]) = (middle, side);
        }
    }
    let kinds = by_kind(pairs.into_iter(), random, MAX_PAIRS);
    let fair = lab.fair(kinds.iter().flatten().flat_map(|pair| pair.inputs.clone()).collect())?;
    let find = |input: &Input| fair.iter().find(|fixture| fixture.args == *input).cloned();
    let both = |pair: &Pair| Some([find(&pair.inputs[0])?, find(&pair.inputs[1])?]);
    Ok(kinds.iter().filter_map(|spares| spares.iter().find_map(both)).flatten().collect())
}

/// A few pairs of each of at most `most` kinds.
fn by_kind(pairs: impl Iterator<Item = Pair>, random: &mut Random, most: usize) -> Vec<Vec<Pair>> {
    let mut kinds: BTreeMap<_, Vec<Pair>> = BTreeMap::new();
    for pair in pairs {
        let spares = kinds.entry(pair.kind()).or_default();
        spares.extend((spares.len() < SPARES).then_some(pair));
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    random.shuffle(&mut kinds);
    kinds.sort_by_key(|((many_zeros, ..), _)| *many_zeros);
    kinds.into_iter().take(most).map(|(_, spares)| spares).collect()
}

fn has_discrete_part(ty: &crate::value::Type) -> bool {
    use crate::value::Type;
    match ty {
        Type::F64 => false,
        Type::Tuple(parts) => parts.iter().any(has_discrete_part),
        _ => true,
    }
}
