//! All that a comparison rule says about floats.

use super::likeness::Likeness;
use crate::suite::Precision;

/// A result that is within this many times the tolerance is a near miss.
const NEAR_MISS_TOLERANCES: f64 = 10.0;
const ORDINALS: [&str; 10] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];

impl Precision {
    /// A float as it is compared and shown. A tolerance leaves it as it is.
    pub fn round(self, x: f64) -> f64 {
        match self {
            Precision::Places(places) => round_to_places(x, places),
            Precision::Tolerance { .. } => x,
        }
    }

    /// Whether a float looks as if it had been rounded by this rule.
    pub fn is_rounded(self, x: f64) -> bool {
        matches!(self, Precision::Places(_)) && self.round(x) == x
    }

    /// A float with no more digits than the rule can tell apart, as a fingerprint takes it.
    pub(super) fn coarsen(self, x: f64) -> f64 {
        match self {
            Precision::Places(_) => self.round(x),
            Precision::Tolerance { .. } => {
                let unit = 10_f64.powf(self.width(x).log10().floor());
                let units = (x / unit).round();
                if units.is_finite() { units * unit } else { x }
            }
        }
    }

    /// The most that a result may be off from an expected float of this size, and still be right.
    pub fn width(self, size: f64) -> f64 {
        match self {
            Precision::Places(places) => 0.5 / scale(places),
            Precision::Tolerance { abs, rel } => abs + rel * size.abs(),
        }
    }

    /// How far a float of a correct result can move before the rule calls it another value.
    pub fn margin(self, x: f64) -> f64 {
        self.width(x) - (x - self.round(x)).abs()
    }

    /// The distance between two neighbouring rounded floats, with room for their own rounding errors.
    pub fn rounding_step(self) -> f64 {
        match self {
            Precision::Places(places) => 1.1 / scale(places),
            Precision::Tolerance { .. } => 0.0,
        }
    }

    /// The likeness of two unequal rounded numbers that are `gap` apart. `size` is the expected one's.
    pub(super) fn likeness_at(self, gap: f64, size: f64) -> Likeness {
        let width = self.width(size);
        match self {
            Precision::Places(_) if (width..3.0 * width).contains(&gap) => Likeness::NearMiss,
            Precision::Tolerance { .. } if gap <= width => Likeness::Equal,
            Precision::Tolerance { .. } if gap <= NEAR_MISS_TOLERANCES * width => {
                Likeness::NearMiss
            }
            Precision::Places(_) | Precision::Tolerance { .. } => Likeness::Different,
        }
    }

    /// The sentence that tells a submitter how floats are compared.
    pub fn sentence(self) -> String {
        let bound = match self {
            Precision::Places(places) => {
                let places = crate::text::count(places.into(), "decimal place");
                return format!("Floats are rounded to {places} before they are compared.");
            }
            Precision::Tolerance { abs: 0.0, rel: 0.0 } => {
                return "Floats must be exact.".to_owned();
            }
            Precision::Tolerance { abs, rel: 0.0 } => format!("{abs:?}"),
            Precision::Tolerance { abs: 0.0, rel } => {
                format!("{rel:?} times the size of the right value")
            }
            Precision::Tolerance { abs, rel } => {
                format!("{abs:?} plus {rel:?} times the size of the right value")
            }
        };
        format!("A float may be off by at most {bound}.")
    }

    /// The sentence that tells a submitter of a near miss. It has no full stop.
    pub fn near_miss_sentence(self) -> String {
        let bound = match self {
            Precision::Places(0) => "one".to_owned(),
            Precision::Places(places) => match ORDINALS.get(usize::from(places) - 1) {
                Some(ordinal) => format!("one in the {ordinal} decimal"),
                None => format!("one in the {places}th decimal"),
            },
            Precision::Tolerance { .. } => format!("{NEAR_MISS_TOLERANCES} times what is allowed"),
        };
        format!("A near miss: no value is off by more than {bound}")
    }
}

/// Ten to the power of `places`, exactly.
fn scale(places: u8) -> f64 {
    10_u128.pow(places.into()) as f64
}

/// CPython's `round(x, places)`.
///
/// Both print the exact binary value to that many places, ties to even, and read that back. Scaling
/// instead is wrong on a third of the values beside a tie.
fn round_to_places(x: f64, places: u8) -> f64 {
    // Below 1e12, scaling is off by under 1e-4. So well away from a tie it finds the same digits,
    // and far sooner. Dividing two exact integers then gives the float nearest to those digits.
    let scaled = x * scale(places);
    let nearest = scaled.round();
    if scaled.abs() < 1e12 && (scaled - nearest).abs() < 0.499 {
        return nearest / scale(places);
    }
    format!("{x:.places$}", places = usize::from(places)).parse().unwrap_or(x)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    const SIX: Precision = Precision::Places(6);

    fn float_of_bits(bits: &str) -> f64 {
        f64::from_bits(bits.parse().unwrap())
    }

    #[test]
    fn rounding_agrees_with_cpython_at_and_beside_ties() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/ties.py");
        let output = std::process::Command::new("python3").arg(script).output().unwrap();
        let mut checked = 0;
        let mut scaling_is_wrong = 0;
        for line in String::from_utf8(output.stdout).unwrap().lines() {
            let (x, cpython) = line.split_once(' ').unwrap();
            let x = float_of_bits(x);
            let cpython = float_of_bits(cpython);
            assert_eq!(SIX.round(x).to_bits(), cpython.to_bits(), "round({x:e})");
            scaling_is_wrong += usize::from((x * 1e6).round() / 1e6 != cpython);
            checked += 1;
        }
        assert!(checked > 100_000 && scaling_is_wrong > 10_000, "{checked} {scaling_is_wrong}");
    }

    #[test]
    fn rounding_agrees_with_printing_at_every_size() {
        let mut random = Random::new(0, "rounding");
        for _ in 0..5000 {
            let x = (random.unit() - 0.5) * 10_f64.powi(random.between(-8, 18) as i32);
            for places in [0, 2, 6, 13, 20] {
                let printed: f64 = format!("{x:.places$}").parse().unwrap();
                let rounded = Precision::Places(places as u8).round(x);
                assert_eq!(rounded.to_bits(), printed.to_bits(), "round({x:e}, {places})");
            }
        }
    }

    #[test]
    fn the_margin_is_the_distance_to_the_nearest_tie() {
        assert_eq!(SIX.margin(2.0), 0.5e-6);
        assert!((SIX.margin(2.0000004) - 0.1e-6).abs() < 1e-15);
        assert!((SIX.margin(-1.9999997) - 0.2e-6).abs() < 1e-15);
        assert!((SIX.rounding_step() - 1.1e-6).abs() < 1e-20);
        assert_eq!(Precision::Tolerance { abs: 0.5, rel: 0.25 }.margin(-2.0), 1.0);
    }

    #[test]
    fn each_precision_has_its_own_words() {
        for (precision, sentence, near_miss) in [
            (
                Precision::Places(1),
                "rounded to 1 decimal place before",
                "than one in the first decimal",
            ),
            (Precision::Places(12), "rounded to 12 decimal places", "than one in the 12th decimal"),
            (
                Precision::Tolerance { abs: 0.01, rel: 0.0 },
                "off by at most 0.01.",
                "than 10 times what is allowed",
            ),
            (
                Precision::Tolerance { abs: 0.0, rel: 1e-9 },
                "at most 1e-9 times the size",
                "allowed",
            ),
            (
                Precision::Tolerance { abs: 1e-12, rel: 1e-9 },
                "at most 1e-12 plus 1e-9 times",
                "allowed",
            ),
        ] {
            assert!(precision.sentence().contains(sentence), "{}", precision.sentence());
            assert!(precision.near_miss_sentence().ends_with(near_miss));
        }
    }

    #[test]
    fn only_a_rule_that_rounds_finds_a_float_rounded() {
        assert!(SIX.is_rounded(0.123456));
        assert!(!SIX.is_rounded(0.1234567));
        assert!(!Precision::Tolerance { abs: 0.5, rel: 0.0 }.is_rounded(1.0));
    }
}
