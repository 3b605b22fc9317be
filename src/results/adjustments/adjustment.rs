//! How one record's points differ from what its score would earn.

use serde::{Deserialize, Serialize};

/// A record's `adjustment`. Users read these fields, and `docs/adjusting.md` describes each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    /// The share of the case's points that is given in the end. None after the grader's error,
    /// unless the instructor gave a score.
    pub score: Option<f64>,
    /// The score that the instructor gave, before any penalty.
    pub given: Option<f64>,
    /// The mistake that `given` is for, if the instructor's row named one.
    pub mistake: Option<String>,
    /// The days that count as late.
    pub days_late: u32,
    /// The days that the course platform reports. The instructor may have decided otherwise.
    pub days_reported: u32,
    /// The share of the points that each day takes.
    pub late_penalty: f64,
    pub comments: Vec<String>,
}

impl Adjustment {
    /// Whether lateness costs points, or the instructor has decided how late the work is.
    pub fn concerns_lateness(&self) -> bool {
        self.days_late != self.days_reported || (self.days_late > 0 && self.late_penalty > 0.0)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.given.is_none() && self.comments.is_empty() && !self.concerns_lateness()
    }

    /// The share of the earned points that the penalty leaves.
    pub(super) fn share_kept(&self) -> f64 {
        let share = (1.0 - self.late_penalty * f64::from(self.days_late)).max(0.0);
        // Rounding makes three days at 0.1 leave 0.7, and not the float beside it.
        (share * 1e12).round() / 1e12
    }
}
