//! The plan of a run: what is to be graded, and how. A shard stores it, so its fields are format 1.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use super::adjustments::{Adjustments, Decision};
use crate::code::Language;
use crate::intake::{FileNote, InputSummary, Shard};
use crate::language::Shape;
use crate::suite::{Case, Role, Suite, hash};

/// What the user asked to have graded, from which a [`Plan`] is made.
pub struct GradingRequest<'a> {
    pub suite: &'a Suite,
    /// The suite's cases that were selected.
    pub cases: &'a [&'a Case],
    pub intake: &'a InputSummary<'a>,
    pub visible_only: bool,
    pub shard: Option<Shard>,
    /// The values of k for pass@k, in any order.
    pub ks: &'a [NonZeroUsize],
}

/// What a run grades, and how.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The cases that are graded. A case's place in this list is called its column.
    pub cases: Vec<CaseInfo>,
    /// How many cases the suite has, whether or not they are graded.
    pub suite_cases: usize,
    /// A hash of all that a score depends on. Two scores can be compared only if it is the same.
    pub suite_sha256: String,
    /// A hash of the submissions, by which `merge` knows that shards belong together.
    pub inputs_sha256: String,
    /// The number of records in the whole run, over all of its shards.
    pub total: usize,
    pub shard: Option<Shard>,
    /// The values of k for pass@k, in rising order.
    pub ks: Vec<usize>,
    /// What became of each submitted file.
    pub files: Vec<FileNote>,
    /// The inputs, and lines of them, that could not be read.
    pub unreadable: Vec<String>,
    #[serde(default)]
    pub adjustments: Adjustments,
}

/// As much of a case as the reports need, so that `merge` can write them without the suite.
#[derive(Clone, Serialize, Deserialize)]
pub struct CaseInfo {
    pub id: String,
    pub title: Option<String>,
    pub group: String,
    pub weight: f64,
    pub sha256: String,
    /// The broken code, in each language that has it.
    pub starters: BTreeMap<Language, StarterCode>,
    /// The hashes of the shapes of the starters' obvious repairs.
    #[serde(default)]
    pub repairs: Vec<String>,
}

/// A case's broken code in one language. Format 1 stores it as the pair `[source, sha256]`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct StarterCode {
    pub source: String,
    pub sha256: String,
}

impl Plan {
    pub fn new(request: &GradingRequest) -> Plan {
        let GradingRequest { suite, cases, intake, visible_only, shard, ks } = *request;
        Plan {
            cases: cases.iter().map(|case| CaseInfo::of(case)).collect(),
            suite_cases: suite.cases.len(),
            suite_sha256: hash::of_suite(cases, visible_only, suite.config.partial_credit),
            inputs_sha256: intake.sha256.clone(),
            total: intake.total,
            shard,
            ks: rising_and_distinct(ks),
            files: intake.notes.clone(),
            unreadable: intake.problems.iter().map(ToString::to_string).collect(),
            adjustments: Adjustments::default(),
        }
    }

    /// Whether the run grades any case that a decision is about.
    pub fn grades_a_case_of(&self, decision: &Decision) -> bool {
        decision.case.as_deref().is_none_or(|case| self.column_of(case).is_some())
    }

    /// The case of a run that grades just one.
    pub fn only_case(&self) -> Option<&CaseInfo> {
        if self.cases.len() == 1 { self.cases.first() } else { None }
    }

    /// The points of a submitter who passes every case.
    pub fn max_points(&self) -> f64 {
        self.cases.iter().map(|case| case.weight).sum()
    }

    /// The place in `cases` of the case with this id.
    pub fn column_of(&self, case_id: &str) -> Option<usize> {
        self.cases.iter().position(|case| case.id == case_id)
    }
}

fn rising_and_distinct(ks: &[NonZeroUsize]) -> Vec<usize> {
    let mut ks: Vec<usize> = ks.iter().map(|k| k.get()).collect();
    ks.sort_unstable();
    ks.dedup();
    ks
}

/// The hashes of the shapes of a case's obvious repairs: each known-good reference whose starter is at
/// least half as long as it is. With a mere stub for a starter, no answer is obvious.
fn obvious_repairs(case: &Case) -> Vec<String> {
    let mut repairs = Vec::new();
    for reference in case.references.iter().filter(|reference| reference.role.is_known_good()) {
        let language = reference.code.language;
        if let Some(starter) = case.reference_for(Role::Broken, language) {
            let shape = Shape::of(language, [reference.code.source()]);
            let starter = Shape::of(language, [starter.code.source()]);
            if 2 * starter.token_count() >= shape.token_count() {
                repairs.push(shape.sha256());
            }
        }
    }
    repairs
}

impl CaseInfo {
    fn of(case: &Case) -> CaseInfo {
        let mut starters = BTreeMap::new();
        for code in case.starters() {
            let starter =
                StarterCode { source: code.source().to_owned(), sha256: code.sha256.clone() };
            starters.insert(code.language, starter);
        }
        CaseInfo {
            id: case.id.clone(),
            title: case.contract.title.clone(),
            group: case.group().to_owned(),
            weight: case.contract.weight,
            sha256: case.sha256.clone(),
            starters,
            repairs: obvious_repairs(case),
        }
    }

    /// The broken code that an answer in this language started from, which may be borrowed.
    pub fn starter_for(&self, language: Language) -> Option<&StarterCode> {
        if let Some(own) = self.starters.get(&language) {
            return Some(own);
        }
        self.starters.get(&language.borrows_from()?)
    }
}

impl From<(String, String)> for StarterCode {
    fn from((source, sha256): (String, String)) -> StarterCode {
        StarterCode { source, sha256 }
    }
}

impl From<StarterCode> for (String, String) {
    fn from(starter: StarterCode) -> (String, String) {
        (starter.source, starter.sha256)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::testing::plan;

    fn starter(source: &str) -> StarterCode {
        StarterCode { source: source.to_owned(), sha256: "hash".to_owned() }
    }

    #[test]
    fn the_ks_are_sorted_and_each_is_kept_once() {
        let ks = [10, 1, 10, 5].map(|k| NonZeroUsize::new(k).unwrap());
        assert_eq!(rising_and_distinct(&ks), [1, 5, 10]);
    }

    #[test]
    fn the_most_points_are_the_sum_of_the_weights() {
        let mut plan = plan(&["a", "b"]);
        plan.cases[1].weight = 2.5;
        assert_eq!(plan.max_points(), 3.5);
        assert_eq!([plan.column_of("b"), plan.column_of("c")], [Some(1), None]);
    }

    #[test]
    fn a_language_borrows_a_starter_only_if_it_has_none() {
        let mut case = plan(&["a"]).cases.remove(0);
        case.starters.insert(Language::C, starter("in C"));
        assert_eq!(case.starter_for(Language::Cpp).unwrap().source, "in C");
        assert!(case.starter_for(Language::Rust).is_none());
        case.starters.insert(Language::Cpp, starter("in C++"));
        assert_eq!(case.starter_for(Language::Cpp).unwrap().source, "in C++");
    }

    #[test]
    fn a_starter_is_stored_as_a_pair() {
        assert_eq!(serde_json::to_string(&starter("code")).unwrap(), r#"["code","hash"]"#);
        let read: StarterCode = serde_json::from_str(r#"["code","hash"]"#).unwrap();
        assert_eq!([read.source, read.sha256], ["code", "hash"]);
    }
}
