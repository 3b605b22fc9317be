//! pass@k, and an interval for a mean over units that are not independent.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

/// 1 − C(n−c, k) / C(n, k), which is undefined for n < k.
pub fn pass_at_k(n: usize, c: usize, k: usize) -> Option<f64> {
    // Summed as the chance that draw i is the first to pass, so that k = 1 gives c / n exactly.
    let draw = |(passed, unlucky): (f64, f64), i: usize| {
        let chance = c as f64 / (n - i) as f64;
        (passed + unlucky * chance, unlucky * (1.0 - chance))
    };
    (n >= k).then(|| if n - c < k { 1.0 } else { (0..k).fold((0.0, 1.0), draw).0 })
}

pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}

/// The 95% t-interval for the mean of the values, taking each group as one observation.
///
/// With groups of one size this is the plain interval over the groups' means. A bootstrap would be
/// too narrow: with four groups, its 95% interval covers only about 83%.
pub fn interval(values: &[(&str, f64)]) -> Option<[f64; 2]> {
    let centre = mean(values.iter().map(|(_, value)| *value))?;
    let mut residuals: BTreeMap<&str, f64> = BTreeMap::new();
    values.iter().for_each(|(group, value)| *residuals.entry(group).or_default() += value - centre);
    let freedom = residuals.len().checked_sub(1).filter(|&freedom| freedom > 0)?;
    let squares: f64 = residuals.values().map(|residual| residual * residual).sum();
    let error = (squares * residuals.len() as f64 / freedom as f64).sqrt() / values.len() as f64;
    let reach = t_95(freedom) * error;
    Some([centre - reach, centre + reach])
}

/// The t within which 95% of Student's distribution lies.
fn t_95(freedom: usize) -> f64 {
    // With t = √ν·tan θ, the share within t is a finite series in cos θ.
    let within = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        let first = freedom % 2;
        let next = |(sum, term): (f64, f64), power: usize| {
            (sum + term, term * cos * cos * (power + 1) as f64 / (power + 2) as f64)
        };
        let series = (first..freedom - 1).step_by(2).fold((0.0, cos.powi(first as i32)), next).0;
        if first == 1 { (angle + sin * series) / FRAC_PI_2 } else { sin * series }
    };
    let halve = |(low, high): (f64, f64), _| match (low + high) / 2.0 {
        middle if within(middle) < 0.95 => (middle, high),
        middle => (low, middle),
    };
    (freedom as f64).sqrt() * (0..60).fold((0.0, FRAC_PI_2), halve).0.tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pass_at_k_is_the_unbiased_estimate() {
        for (n, c, k, wanted) in
            [(6, 3, 1, 0.5), (200, 1, 100, 0.5), (5, 2, 2, 0.7), (10, 0, 10, 0.0), (3, 1, 3, 1.0)]
        {
            assert!((pass_at_k(n, c, k).unwrap() - wanted).abs() < 1e-12, "{n} {c} {k}");
        }
        assert_eq!(pass_at_k(20, 0, 100), None);
    }

    #[test]
    fn t_agrees_with_the_printed_tables() {
        for (freedom, wanted) in
            [(1, 12.706), (2, 4.303), (3, 3.182), (11, 2.201), (30, 2.042), (1000, 1.962)]
        {
            assert!((t_95(freedom) - wanted).abs() < 5e-4, "{freedom}");
        }
    }

    #[test]
    fn a_group_is_one_observation() {
        let apart = interval(&[("a", 0.2), ("b", 0.4), ("c", 0.6), ("d", 0.8)]).unwrap();
        assert!((apart[1] - 0.5 - 0.41085).abs() < 1e-4);
        let doubled = [
            ("a", 0.1),
            ("a", 0.3),
            ("b", 0.4),
            ("b", 0.4),
            ("c", 0.6),
            ("c", 0.6),
            ("d", 0.8),
            ("d", 0.8),
        ];
        assert!((interval(&doubled).unwrap()[1] - apart[1]).abs() < 1e-12);
        assert_eq!(interval(&[("a", 0.0), ("a", 1.0)]), None);
    }
}
