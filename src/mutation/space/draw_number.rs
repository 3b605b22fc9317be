//! Drawing one number from an interval.
//!
//! Every float is made from decimal text, so that it is short to read and the same on every machine.

use super::value_space::Interval;
use crate::mutation::floats::to_digits;
use crate::random::Random;

/// How many special floats are tried for one that is in the interval, before an even draw is made.
const SPECIAL_TRIES: usize = 8;

/// An end of the interval, a small integer, or one at or beside one of `constants`.
pub fn special_integer(interval: Interval<i128>, constants: &[f64], random: &mut Random) -> i128 {
    let Interval { low, high } = interval;
    let mut candidates = vec![low, low, high, high, low + 1, 0, 0, 1, -1, 2];
    for &constant in constants {
        let whole = i128::from(constant as i64);
        candidates.extend([whole - 1, whole, whole + 1]);
    }
    (*random.pick(&candidates)).clamp(low, high)
}

/// A float from anywhere in the interval, on a decimal grid of some thousands of steps.
pub fn even_float(interval: Interval<f64>, random: &mut Random) -> f64 {
    let Interval { low, high } = interval;
    let share = random.unit();
    let x = low * (1.0 - share) + high * share;
    // Halving first keeps the width finite.
    let half_width = high / 2.0 - low / 2.0;
    let step_exponent = exponent_of(half_width).min(largest_exponent(interval)) - 3;
    let steps = (x / decimal(1, step_exponent)).round() as i128;
    // Adding zero turns -0.0 into 0.0.
    decimal(steps, step_exponent).clamp(low, high) + 0.0
}

/// An end of the interval, zero, a round number, a float of any magnitude, or one at or beside one
/// of `constants`.
pub fn special_float(interval: Interval<f64>, constants: &[f64], random: &mut Random) -> f64 {
    for _ in 0..SPECIAL_TRIES {
        let x = special_candidate(interval, constants, random);
        if interval.contains(x) {
            return x;
        }
    }
    even_float(interval, random)
}

/// A special float, which may lie outside the interval.
fn special_candidate(interval: Interval<f64>, constants: &[f64], random: &mut Random) -> f64 {
    let sign = if interval.low < 0.0 && random.one_in(2) { -1.0 } else { 1.0 };
    let kinds = if constants.is_empty() { 10 } else { 13 };
    match random.below(kinds) {
        0 => interval.low,
        1 => interval.high,
        2..=4 => 0.0,
        5 => sign * random.pick(&[0.5, 1.0, 1.0, 2.0]),
        6..=9 => sign * any_magnitude(interval, random),
        _ => {
            let constant = sign * random.pick(constants);
            let factor = random.pick(&[0.9, 0.99, 1.0, 1.01, 1.1]);
            to_digits(constant * factor, 6)
        }
    }
}

/// A positive float of three digits, whose order of magnitude is drawn evenly.
fn any_magnitude(interval: Interval<f64>, random: &mut Random) -> f64 {
    let largest = largest_exponent(interval);
    let smallest = if interval.low > 0.0 { exponent_of(interval.low) } else { largest.min(0) - 6 };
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
fn largest_exponent(interval: Interval<f64>) -> i128 {
    exponent_of(interval.low.abs().max(interval.high.abs()))
}
