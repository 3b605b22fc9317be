//! The answer of a comparison.

/// How close a result is to the expected one. The variants go from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Equal,
    /// The result is wrong, but only in numbers that the rule all but accepts.
    NearMiss,
    Different,
}
