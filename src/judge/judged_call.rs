//! One call of a solver, with all that is needed to judge it.

use super::observation::{Observation, Ruling};
use super::rule::{Likeness, Rule};
use crate::suite::Expected;
use crate::value::Value;

/// What a call was given, what it should have given back, and what it did give.
pub struct JudgedCall<'a> {
    pub args: &'a [Value],
    pub expected: &'a Expected,
    pub seen: Observation,
    /// What the case's checker said. It is absent if the checker need not be asked, or has yet to be.
    pub ruling: Option<Ruling>,
}

impl<'a> JudgedCall<'a> {
    pub fn new(args: &'a [Value], expected: &'a Expected, seen: Observation) -> JudgedCall<'a> {
        JudgedCall { args, expected, seen, ruling: None }
    }

    /// The actual and the expected result, if the checker must be asked about them.
    pub fn question(&self, rule: Rule) -> Option<[&Value; 2]> {
        match (&self.seen, self.expected) {
            (Observation::Returned(actual), Expected::Value(expected))
                if rule.needs_the_checker(actual, expected) =>
            {
                Some([actual, expected])
            }
            _ => None,
        }
    }

    /// How close the call came to what was expected of it. This is the one place that decides a pass.
    pub fn likeness(&self, rule: Rule) -> Likeness {
        let passed = match (&self.seen, self.expected) {
            _ if self.ruling.is_some() => self.ruling == Some(Ruling::Accepted),
            (seen, Expected::Error(class)) => seen.is_error(class),
            // This is the usual pass, and it needs no copies.
            (Observation::Returned(actual), Expected::Value(expected)) if actual == expected => {
                true
            }
            (Observation::Returned(actual), _) if rule.would_overlook_a_fraction(actual) => false,
            (Observation::Returned(actual), Expected::Value(expected)) => {
                return rule
                    .compare(&rule.normalised(actual.clone()), &rule.normalised(expected.clone()));
            }
            (_, Expected::Value(_)) => false,
        };
        if passed { Likeness::Equal } else { Likeness::Different }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::test_case::{TestCase, observation};

    #[test]
    fn a_checkers_ruling_decides_the_pass() {
        let case = TestCase::doubling().load();
        let fixture = &case.visible[0];
        for (ruling, likeness) in [
            (Ruling::Accepted, Likeness::Equal),
            (Ruling::CheckerFailed("no".to_owned()), Likeness::Different),
        ] {
            let mut call = JudgedCall::new(&fixture.args, &fixture.expected, observation("7"));
            call.ruling = Some(ruling);
            assert_eq!(call.likeness(Rule::of(&case)), likeness);
        }
    }
}
