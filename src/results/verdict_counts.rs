//! How many records have each verdict.

use serde::{Serialize, Serializer};

use crate::verdict::Verdict;

/// The number of records with each verdict. A run has one of these for each submitter and case, so it
/// is small. As JSON it is an object, without the verdicts that no record has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VerdictCounts([u32; Verdict::ALL.len()]);

impl Serialize for VerdictCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl VerdictCounts {
    /// Adds up several counts.
    pub fn sum<'a>(parts: impl IntoIterator<Item = &'a VerdictCounts>) -> VerdictCounts {
        let mut sum = VerdictCounts::default();
        for part in parts {
            for (total, count) in sum.0.iter_mut().zip(part.0) {
                *total += count;
            }
        }
        sum
    }

    /// Counts one more record.
    pub fn add(&mut self, verdict: Verdict) {
        self.0[verdict as usize] += 1;
    }

    /// Forgets the records that have this verdict.
    pub fn remove(&mut self, verdict: Verdict) {
        self.0[verdict as usize] = 0;
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.0[verdict as usize] as usize
    }

    /// The number of records, whatever their verdicts.
    pub fn total(&self) -> usize {
        self.0.iter().sum::<u32>() as usize
    }

    /// The number of records that did not pass by the submitter's doing, and not the grader's.
    pub fn failures(&self) -> usize {
        self.total() - self.count(Verdict::Pass) - self.count(Verdict::Error)
    }

    /// The verdict that most records have. Of several such it is the last, and of none `missing`.
    pub fn commonest(&self) -> Verdict {
        match self.iter().max_by_key(|&(_, count)| count) {
            Some((verdict, _)) => verdict,
            None => Verdict::Missing,
        }
    }

    /// Each verdict that some record has, with its count, in the order of [`Verdict`].
    pub fn iter(&self) -> impl Iterator<Item = (Verdict, usize)> {
        let counts = Verdict::ALL.into_iter().map(|verdict| (verdict, self.count(verdict)));
        counts.filter(|&(_, count)| count > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::Verdict::{Crash, Error, Missing, Pass, Wrong};

    fn counts(verdicts: &[Verdict]) -> VerdictCounts {
        let mut counts = VerdictCounts::default();
        for &verdict in verdicts {
            counts.add(verdict);
        }
        counts
    }

    #[test]
    fn counts_add_up() {
        let parts = [counts(&[Wrong, Pass, Pass, Error]), counts(&[Pass, Missing, Wrong, Crash])];
        let mut sum = VerdictCounts::sum(&parts);
        assert_eq!(sum.total(), 8);
        assert_eq!(sum.failures(), 4);
        sum.remove(Missing);
        assert_eq!(sum.count(Missing), 0);
        let json = serde_json::to_string(&sum).unwrap();
        assert_eq!(json, r#"{"pass":3,"wrong":2,"crash":1,"error":1}"#);
    }

    #[test]
    fn a_tie_for_the_commonest_goes_against_pass() {
        assert_eq!(counts(&[Pass, Wrong, Pass]).commonest(), Pass);
        assert_eq!(counts(&[Wrong, Pass]).commonest(), Wrong);
        assert_eq!(counts(&[]).commonest(), Missing);
    }
}
