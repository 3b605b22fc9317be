//! pass@k, means, and a confidence interval for a mean over values that are not independent.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

/// A 95% confidence interval. In JSON it is the pair `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "[f64; 2]")]
pub struct ConfidenceInterval {
    pub low: f64,
    pub high: f64,
}

/// A value, and the group of related cases that it was measured on.
pub struct GroupedValue<'a> {
    pub group: &'a str,
    pub value: f64,
}

impl ConfidenceInterval {
    /// Cuts the interval down to the values that are possible at all.
    pub fn clamp(self, least: f64, most: f64) -> ConfidenceInterval {
        ConfidenceInterval { low: self.low.clamp(least, most), high: self.high.clamp(least, most) }
    }
}

impl From<ConfidenceInterval> for [f64; 2] {
    fn from(interval: ConfidenceInterval) -> [f64; 2] {
        [interval.low, interval.high]
    }
}

/// The chance that at least one passes, of `k` samples that are drawn without replacement.
///
/// That is 1 − C(samples − passed, k) / C(samples, k), which is undefined for fewer than k samples.
pub fn pass_at_k(samples: usize, passed: usize, k: usize) -> Option<f64> {
    if samples < k {
        return None;
    }
    if samples - passed < k {
        return Some(1.0);
    }
    // This sums the chance that each draw is the first to pass, so that pass@1 is exactly
    // passed / samples.
    let mut some_passed = 0.0;
    let mut all_failed = 1.0;
    for drawn in 0..k {
        let next_passes = passed as f64 / (samples - drawn) as f64;
        some_passed += all_failed * next_passes;
        all_failed *= 1.0 - next_passes;
    }
    Some(some_passed)
}

/// The arithmetic mean. No values have none.
pub fn mean(values: &[f64]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    Some(values.iter().sum::<f64>() / values.len() as f64)
}

/// The middle value, or the mean of the two middle values. No values have none.
pub fn median(values: &[f64]) -> Option<f64> {
    if values.is_empty() {
        return None;
    }
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    mean(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2])
}

/// The mean of the values, whatever their groups.
pub fn grouped_mean(values: &[GroupedValue]) -> Option<f64> {
    mean(&values.iter().map(|grouped| grouped.value).collect::<Vec<_>>())
}

/// How many different groups the values are in.
pub fn group_count(values: &[GroupedValue]) -> usize {
    values.iter().map(|grouped| grouped.group).collect::<BTreeSet<_>>().len()
}

/// The 95% t-interval for the mean of the values, taking each group as one observation. It takes at
/// least two groups.
///
/// With groups of one size this is the plain interval over the groups' means. A bootstrap would be
/// too narrow: with four groups, its 95% interval covers only about 83%.
pub fn interval(values: &[GroupedValue]) -> Option<ConfidenceInterval> {
    let centre = grouped_mean(values)?;
    let mut residuals: BTreeMap<&str, f64> = BTreeMap::new();
    for GroupedValue { group, value } in values {
        *residuals.entry(group).or_default() += value - centre;
    }
    let groups = residuals.len();
    if groups < 2 {
        return None;
    }
    let freedom = groups - 1;
    let squares: f64 = residuals.values().map(|residual| residual * residual).sum();
    let standard_error = (squares * groups as f64 / freedom as f64).sqrt() / values.len() as f64;
    let margin = t_95(freedom) * standard_error;
    Some(ConfidenceInterval { low: centre - margin, high: centre + margin })
}

/// The t such that 95% of Student's distribution, with these degrees of freedom, lies within ±t.
///
/// It is found by bisection on the angle θ, where t = √freedom · tan θ.
fn t_95(freedom: usize) -> f64 {
    let mut low = 0.0;
    let mut high = FRAC_PI_2;
    for _ in 0..60 {
        let middle = (low + high) / 2.0;
        if share_within(middle, freedom) < 0.95 {
            low = middle;
        } else {
            high = middle;
        }
    }
    (freedom as f64).sqrt() * low.tan()
}

/// The share of Student's distribution that lies within ±√freedom · tan(angle).
///
/// It is a finite series in the cosine: of odd powers for odd degrees of freedom, and of even powers
/// for even ones.
fn share_within(angle: f64, freedom: usize) -> f64 {
    let (sin, cos) = angle.sin_cos();
    let first_power = freedom % 2;
    let mut series = 0.0;
    let mut term = cos.powi(first_power as i32);
    for power in (first_power..freedom - 1).step_by(2) {
        series += term;
        term = term * cos * cos * (power + 1) as f64 / (power + 2) as f64;
    }
    if first_power == 1 { (angle + sin * series) / FRAC_PI_2 } else { sin * series }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::assert_close;

    fn grouped<'a>(pairs: &[(&'a str, f64)]) -> Vec<GroupedValue<'a>> {
        pairs.iter().map(|&(group, value)| GroupedValue { group, value }).collect()
    }

    /// pass@k by trying every subset of the samples. The low bits are the samples that pass.
    fn share_of_subsets_with_a_pass(samples: usize, passed: usize, k: usize) -> f64 {
        let subsets: Vec<u32> =
            (0..1u32 << samples).filter(|subset| subset.count_ones() as usize == k).collect();
        let passing = subsets.iter().filter(|&subset| subset & ((1 << passed) - 1) != 0);
        passing.count() as f64 / subsets.len() as f64
    }

    #[test]
    fn pass_at_k_is_the_unbiased_estimate() {
        assert_close(pass_at_k(200, 1, 100).unwrap(), 0.5);
        assert_close(pass_at_k(5, 2, 2).unwrap(), 0.7);
        assert_eq!(pass_at_k(10, 0, 10), Some(0.0));
        assert_eq!(pass_at_k(3, 1, 3), Some(1.0));
        for passed in 1..=30 {
            assert_eq!(pass_at_k(30, passed, 30), Some(1.0), "a certain pass is exact");
        }
        assert_eq!(pass_at_k(10, 3, 1), Some(0.3));
        assert_eq!(pass_at_k(20, 20, 21), None);
    }

    #[test]
    fn pass_at_k_agrees_with_counting_subsets() {
        for samples in 1..=9 {
            for passed in 0..=samples {
                for k in 1..=samples {
                    let counted = share_of_subsets_with_a_pass(samples, passed, k);
                    let computed = pass_at_k(samples, passed, k).unwrap();
                    assert!((computed - counted).abs() < 1e-12, "{samples} {passed} {k}");
                }
            }
        }
    }

    #[test]
    fn means_and_medians() {
        assert_eq!(mean(&[1.0, 2.0, 6.0]), Some(3.0));
        assert_eq!(median(&[6.0, 1.0, 2.0]), Some(2.0));
        assert_eq!(median(&[9.0, 1.0, 2.0, 5.0]), Some(3.5));
        assert_eq!(median(&[7.0]), Some(7.0));
        assert_eq!(mean(&[]), None);
        assert_eq!(median(&[]), None);
    }

    #[test]
    fn t_agrees_with_the_printed_tables() {
        let printed =
            [(1, 12.706), (2, 4.303), (3, 3.182), (11, 2.201), (30, 2.042), (1000, 1.962)];
        for (freedom, wanted) in printed {
            assert!((t_95(freedom) - wanted).abs() < 5e-4, "{freedom}");
        }
    }

    #[test]
    fn a_group_is_one_observation() {
        let single = grouped(&[("a", 0.2), ("b", 0.4), ("c", 0.6), ("d", 0.8)]);
        let mut doubled = grouped(&[("a", 0.1), ("a", 0.3), ("b", 0.4), ("b", 0.4)]);
        doubled.extend(grouped(&[("c", 0.6), ("c", 0.6), ("d", 0.8), ("d", 0.8)]));
        for values in [single, doubled] {
            let ConfidenceInterval { low, high } = interval(&values).unwrap();
            assert_close(low, 0.08915);
            assert_close(high, 0.91085);
            assert_eq!(group_count(&values), 4);
        }
    }

    #[test]
    fn an_interval_takes_two_groups() {
        assert_eq!(interval(&[]), None);
        assert_eq!(interval(&grouped(&[("a", 0.0), ("a", 1.0)])), None);
        assert_close(interval(&grouped(&[("a", 0.0), ("b", 1.0)])).unwrap().high, 6.8531);
    }

    #[test]
    fn an_interval_is_clamped_and_written_as_a_pair() {
        let clamped = ConfidenceInterval { low: -3.0, high: 0.5 }.clamp(-1.0, 1.0);
        assert_eq!(serde_json::to_string(&clamped).unwrap(), "[-1.0,0.5]");
    }
}
