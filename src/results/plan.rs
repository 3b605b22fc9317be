//! The plan of a run: what is to be graded, and how. A shard stores it, so its fields are format 1.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::code::Language;
use crate::intake::{FileNote, Intake, Shard};
use crate::suite::{Case, Suite, hash};

/// What the user asked to have graded, from which a [`Plan`] is made.
pub struct GradingRequest<'a> {
    pub suite: &'a Suite,
    /// The suite's cases that were selected.
    pub cases: &'a [&'a Case],
    pub intake: &'a Intake<'a>,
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
}

/// A case's broken code in one language. Format 1 stores it as the pair `[source, sha256]`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "[String; 2]", into = "[String; 2]")]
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
            inputs_sha256: intake.sha256(),
            total: intake.len(),
            shard,
            ks: rising_and_distinct(ks),
            files: intake.notes.clone(),
            unreadable: intake.problems.iter().map(ToString::to_string).collect(),
        }
    }

    // SHIM: use Plan::new
    pub fn cases(cases: &[&Case]) -> Vec<CaseInfo> {
        cases.iter().map(|case| CaseInfo::of(case)).collect()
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

impl From<[String; 2]> for StarterCode {
    fn from([source, sha256]: [String; 2]) -> StarterCode {
        StarterCode { source, sha256 }
    }
}

impl From<StarterCode> for [String; 2] {
    fn from(starter: StarterCode) -> [String; 2] {
        [starter.source, starter.sha256]
    }
}
