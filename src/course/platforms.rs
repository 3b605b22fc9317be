//! The table of course platforms.

use super::blackboard::Blackboard;
use super::canvas::Canvas;
use super::gradescope::Gradescope;
use super::moodle::Moodle;
use super::platform::Platform;
use crate::intake::download::Download;

/// Every platform, in the order in which a download is tried against them.
///
/// Canvas is last, since other platforms' names can fit its loose pattern.
pub const ALL: &[&dyn Platform] = &[&Gradescope, &Moodle, &Blackboard, &Canvas];

/// What a user is told of a sheet that no platform takes for its gradebook.
pub const UNKNOWN_GRADEBOOK: &str = "it is neither a Canvas gradebook nor a Moodle grading \
    worksheet. Give the CSV file as it was downloaded";

/// The table as intake needs it.
pub fn downloads() -> Vec<&'static dyn Download> {
    ALL.iter().map(|&platform| platform as &dyn Download).collect()
}

/// The platform with this [`Download::platform_name`].
pub fn named(name: &str) -> Option<&'static dyn Platform> {
    ALL.iter().copied().find(|platform| platform.platform_name() == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_platforms_have_one_name() {
        let mut names: Vec<&str> = ALL.iter().map(|platform| platform.platform_name()).collect();
        names.sort_unstable();
        names.dedup();
        assert_eq!(names.len(), ALL.len());
    }
}
