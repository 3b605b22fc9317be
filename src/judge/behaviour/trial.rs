//! The evidence that a description rests on.

use crate::judge::evaluation::Visibility;
use crate::judge::outcome::Outcome;
use crate::suite::Fixture;

/// A fixture that was run, and what came of it.
pub struct Trial<'a> {
    pub fixture: &'a Fixture,
    pub outcome: &'a Outcome,
    pub visibility: Visibility,
    /// The way in which it failed, such as "times out". None if it passed.
    pub way: Option<String>,
}
