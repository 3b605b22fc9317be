//! Nudging an input: moving its floats a little, to see how the reference's result follows.

use super::input::Input;
use crate::value::Value;

/// A relative change of some hundreds of units in the last place, as rounding errors make.
const SLIGHT: f64 = 1e-13;
/// A relative change that a solver's own small tolerance could amount to.
pub const WIDE: f64 = 1e-6;
/// A relative change over which the slope of a result can be measured.
pub const COARSE: f64 = 1e-3;
/// Up to this many floats in an input are nudged one at a time. More are nudged only together.
const NUDGED_ALONE: usize = 12;
/// In how many directions floats are nudged together, where they are too many to nudge alone.
const JOINT_DIRECTIONS: usize = 8;

/// The reference's results for the six nudges of an input in one direction.
///
/// A result is absent where the reference failed. A nudge may leave the domain, so such a failure
/// says nothing about the input itself.
pub struct NudgedResults {
    pub slight: BothWays,
    pub wide: BothWays,
    pub coarse: BothWays,
}

/// The reference's results on either side of an input.
pub struct BothWays {
    pub above: Option<Value>,
    pub below: Option<Value>,
}

/// In how many directions an input is nudged.
#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    Full,
    /// All floats move together, in two directions. It is for a slow reference.
    Brief,
}

/// The nudged copies of an input: six for each direction, in the order of [`NudgedResults`].
pub fn nudged_inputs(input: &Input, thoroughness: Thoroughness) -> Vec<Input> {
    let float_count = input.iter().map(|value| value.floats().len()).sum();
    let mut nudged = Vec::new();
    for direction in directions(float_count, thoroughness) {
        for amount in [SLIGHT, -SLIGHT, WIDE, -WIDE, COARSE, -COARSE] {
            nudged.push(nudge(input, &direction, amount));
        }
    }
    nudged
}

impl NudgedResults {
    /// Groups the results for the [`nudged_inputs`] of one input by their direction.
    pub fn by_direction(results: impl Iterator<Item = Option<Value>>) -> Vec<NudgedResults> {
        let mut results = results.peekable();
        let mut all = Vec::new();
        while results.peek().is_some() {
            all.push(NudgedResults {
                slight: BothWays::take_from(&mut results),
                wide: BothWays::take_from(&mut results),
                coarse: BothWays::take_from(&mut results),
            });
        }
        all
    }
}

impl BothWays {
    fn take_from(results: &mut impl Iterator<Item = Option<Value>>) -> BothWays {
        BothWays { above: results.next().flatten(), below: results.next().flatten() }
    }
}

/// The directions in which to nudge an input. Each has a weight, from -1 to 1, for every float.
fn directions(float_count: usize, thoroughness: Thoroughness) -> Vec<Vec<f64>> {
    if thoroughness == Thoroughness::Brief && float_count > 1 {
        return (0..2).map(|number| joint_direction(number, float_count)).collect();
    }
    if float_count > NUDGED_ALONE {
        return (0..JOINT_DIRECTIONS).map(|number| joint_direction(number, float_count)).collect();
    }
    let mut directions = Vec::new();
    for moved in 0..float_count {
        let mut weights = vec![0.0; float_count];
        weights[moved] = 1.0;
        directions.push(weights);
    }
    if float_count > 1 {
        directions.push(joint_direction(0, float_count));
    }
    directions
}

/// One of the directions that move all floats. The weights are uneven, so that the nudges to two
/// floats never cancel in their sum or their ratio.
fn joint_direction(number: usize, float_count: usize) -> Vec<f64> {
    let mut weights = Vec::new();
    for i in 0..float_count {
        let scrambled = (i + 1) * (i + 3 + 2 * number) * 7919 + number * 104_729;
        weights.push(scrambled as f64 % 201.0 / 100.5 - 1.0);
    }
    weights
}

/// The input with each float changed by the share `amount` of itself, times its weight.
fn nudge(input: &Input, weights: &[f64], amount: f64) -> Input {
    let mut weights = weights.iter();
    let mut nudged = Vec::new();
    for value in input {
        nudged.push(
            value.clone().map_floats(&mut |x| x * (1.0 + amount * weights.next().unwrap_or(&0.0))),
        );
    }
    nudged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_floats_are_nudged_alone_and_together_and_many_only_together() {
        assert_eq!(
            [0, 1, 2, 12, 13].map(|count| directions(count, Thoroughness::Full).len()),
            [0, 1, 3, 13, 8]
        );
    }

    #[test]
    fn only_floats_are_nudged() {
        let nudged = nudged_inputs(&vec![Value::Int(7), Value::Float(2.0)], Thoroughness::Full);
        assert_eq!(nudged.len(), 6);
        assert_eq!(nudged[5], [Value::Int(7), Value::Float(1.998)]);
    }
}
