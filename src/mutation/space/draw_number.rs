//! Drawing one number from a range.
//!
//! Every float is made from decimal text, so that it is short to read and the same on every machine.

use super::value_space::ClosedRange;
use crate::mutation::floats::to_digits;
use crate::random::Random;

/// How many special floats are tried for one that is in the range, before an even draw is made.
const SPECIAL_TRIES: usize = 8;
/// How many steps of a grid are near zero.
const NEAR_ZERO: i128 = 6;

/// An end of the range, a small integer, or one at or beside one of `constants`.
pub fn special_integer(range: ClosedRange<i128>, constants: &[f64], random: &mut Random) -> i128 {
    let ClosedRange { low, high } = range;
    let mut candidates = vec![low, low, high, high, low + 1, 0, 0, 1, -1, 2];
    for &constant in constants {
        let whole = i128::from(constant as i64);
        candidates.extend([whole - 1, whole, whole + 1]);
    }
    (*random.pick(&candidates)).clamp(low, high)
}

/// A float from anywhere in the range, on a decimal grid of some thousands of steps.
pub fn even_float(range: ClosedRange<f64>, random: &mut Random) -> f64 {
    let ClosedRange { low, high } = range;
    let share = random.unit();
    let x = low * (1.0 - share) + high * share;
    // Halving first keeps the width finite.
    let half_width = high / 2.0 - low / 2.0;
    let step_exponent = exponent_of(half_width).min(largest_exponent(range)) - 3;
    let steps = (x / decimal(1, step_exponent)).round() as i128;
    // Adding zero turns -0.0 into 0.0.
    decimal(steps, step_exponent).clamp(low, high) + 0.0
}

/// An end of the range, zero, a round number, a float of any magnitude, or one at or beside one
/// of `constants`.
pub fn special_float(range: ClosedRange<f64>, constants: &[f64], random: &mut Random) -> f64 {
    for _ in 0..SPECIAL_TRIES {
        let x = special_candidate(range, constants, random);
        if range.contains(x) {
            return x;
        }
    }
    even_float(range, random)
}

/// A multiple of `grid` in the range, which is near `x` or else near zero, where draws will often meet.
/// It is `x` if the range has no such multiple.
pub fn float_on_grid(x: f64, grid: f64, range: ClosedRange<f64>, random: &mut Random) -> f64 {
    let (lowest, highest) = ((range.low / grid).ceil(), (range.high / grid).floor());
    if lowest > highest || !(highest - lowest).is_finite() {
        return x;
    }
    let mut steps = (x / grid).round();
    if highest - lowest > 2.0 * NEAR_ZERO as f64 && !random.one_in(3) {
        steps = 0_f64.clamp(lowest, highest) + random.between(-NEAR_ZERO, NEAR_ZERO) as f64;
    }
    steps.clamp(lowest, highest) * grid + 0.0
}

/// A special float, which may lie outside the range.
fn special_candidate(range: ClosedRange<f64>, constants: &[f64], random: &mut Random) -> f64 {
    let sign = if range.low < 0.0 && random.one_in(2) { -1.0 } else { 1.0 };
    let kinds = if constants.is_empty() { 10 } else { 13 };
    match random.below(kinds) {
        0 => range.low,
        1 => range.high,
        2..=4 => 0.0,
        5 => sign * random.pick(&[0.5, 1.0, 1.0, 2.0]),
        6..=9 => sign * any_magnitude(range, random),
        _ => {
            let constant = sign * random.pick(constants);
            let factor = random.pick(&[0.9, 0.99, 1.0, 1.01, 1.1]);
            to_digits(constant * factor, 6)
        }
    }
}

/// A positive float of three digits, whose order of magnitude is drawn evenly.
fn any_magnitude(range: ClosedRange<f64>, random: &mut Random) -> f64 {
    let largest = largest_exponent(range);
    let smallest = if range.low > 0.0 { exponent_of(range.low) } else { largest.min(0) - 6 };
    let digits = random.between(100, 999);
    let exponent = random.between(smallest, largest.max(smallest + 1) - 1);
    decimal(digits, exponent - 2)
}

/// The float nearest to `digits` times ten to the power of `exponent`.
fn decimal(digits: i128, exponent: i128) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(0.0)
}

/// The power of ten that scientific notation gives `x`: 2 for 345.
fn exponent_of(x: f64) -> i128 {
    let scientific = format!("{x:e}");
    let Some((_, exponent)) = scientific.split_once('e') else { return 0 };
    exponent.parse().unwrap_or(0)
}

/// The exponent of the end that is further from zero.
fn largest_exponent(range: ClosedRange<f64>) -> i128 {
    exponent_of(range.low.abs().max(range.high.abs()))
}
