//! How a run turned outcomes into scores, which its records do not say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::plan::{CaseInfo, Plan};
use crate::digest;

/// The rules by which a run was scored. The output folder's inventory stores them, so that a later
/// run can tell whether this run's scores would still be right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scoring {
    suite_sha256: String,
    /// The rule for each case, in words. It is empty for a run that left no inventory.
    cases: BTreeMap<String, String>,
}

impl Scoring {
    pub fn new(plan: &Plan, partial_credit: bool) -> Scoring {
        let mut scoring = Scoring::of_suite(plan.suite_sha256.clone());
        for case in &plan.cases {
            scoring.cases.insert(case.id.clone(), rule_in_words(case, partial_credit));
        }
        scoring
    }

    /// The scoring of a run of which only the suite's hash is known.
    pub fn of_suite(suite_sha256: String) -> Scoring {
        Scoring { suite_sha256, cases: BTreeMap::new() }
    }

    pub fn suite_sha256(&self) -> &str {
        &self.suite_sha256
    }

    /// Whether the two are known to give one score to the same outcomes on this case.
    pub fn agrees_on(&self, case: &str, other: &Scoring) -> bool {
        if self.suite_sha256 == other.suite_sha256 {
            return true;
        }
        let rule = self.cases.get(case);
        rule.is_some() && rule == other.cases.get(case)
    }
}

/// Partial credit is measured from the broken code, so that code's hash is a part of the rule.
fn rule_in_words(case: &CaseInfo, partial_credit: bool) -> String {
    if !partial_credit {
        return "all or nothing".to_owned();
    }
    let starters = case.starters.values().map(|starter| &starter.sha256);
    format!("partial credit from {}", digest::sha256_of_parts(starters))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;
    use crate::results::plan::StarterCode;
    use crate::results::testing::plan;

    fn scoring(suite: &str, starter: &str, partial_credit: bool) -> Scoring {
        let mut plan = Plan { suite_sha256: suite.to_owned(), ..plan(&["a"]) };
        let starter = StarterCode { source: String::new(), sha256: starter.to_owned() };
        plan.cases[0].starters.insert(Language::C, starter);
        Scoring::new(&plan, partial_credit)
    }

    #[test]
    fn a_scoring_is_stored_in_words() {
        let stored = serde_json::to_string(&scoring("s", "x", false)).unwrap();
        assert_eq!(stored, r#"{"suite_sha256":"s","cases":{"a":"all or nothing"}}"#);
    }

    #[test]
    fn the_broken_code_matters_only_to_partial_credit() {
        assert!(scoring("old", "x", false).agrees_on("a", &scoring("new", "y", false)));
        assert!(scoring("old", "x", true).agrees_on("a", &scoring("new", "x", true)));
        assert!(!scoring("old", "x", true).agrees_on("a", &scoring("new", "y", true)));
        assert!(!scoring("old", "x", true).agrees_on("a", &scoring("new", "x", false)));
    }

    #[test]
    fn unknown_rules_agree_only_under_one_suite() {
        let unknown = Scoring::of_suite("old".to_owned());
        assert!(unknown.agrees_on("a", &scoring("old", "x", true)));
        assert!(!unknown.agrees_on("a", &scoring("new", "x", true)));
        assert!(!unknown.agrees_on("a", &Scoring::of_suite("new".to_owned())));
    }
}
