//! The counts that pass@k is computed from.

use crate::code::Language;
use crate::verdict::Verdict;

/// Names a unit: one case, in one language that was asked for. pass@k is averaged over units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitKey {
    /// The case's place in the plan.
    pub column: usize,
    pub language: Option<Language>,
}

/// The samples of one unit. Neither a missing answer nor the grader's error is a sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SampleCounts {
    pub samples: usize,
    pub passed: usize,
    /// How many would have passed, had there been no hidden fixtures.
    pub passed_visible: usize,
}

impl SampleCounts {
    /// Counts one sample. `hidden_only` says that it fails only hidden fixtures.
    pub fn add(&mut self, verdict: Verdict, hidden_only: bool) {
        let passed = verdict == Verdict::Pass;
        self.samples += 1;
        self.passed += usize::from(passed);
        self.passed_visible += usize::from(passed || hidden_only);
    }

    pub fn add_all(&mut self, other: &SampleCounts) {
        self.samples += other.samples;
        self.passed += other.passed;
        self.passed_visible += other.passed_visible;
    }
}
