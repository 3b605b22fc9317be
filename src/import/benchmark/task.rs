//! One task of a public benchmark.

use crate::code::{GivenFile, Language};
use crate::digest;
use crate::import::draft::{CaseDraft, RecordId};
use crate::limits::Limits;
use crate::suite::writer::Provenance;
use crate::value::Signature;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Benchmark {
    HumanEval,
    HumanEvalPlus,
    MbppPlus,
    HumanEvalPack,
}

/// A task as it is published.
pub struct Task {
    /// The file that the task is in, and its place there.
    pub origin: String,
    pub id: RecordId,
    pub benchmark: Benchmark,
    pub language: Language,
    /// The task's whole line of JSON.
    pub json: String,
    pub entry_point: String,
    /// What a model is given to complete.
    pub prompt: String,
    /// In HumanEvalPack: the code up to the function's body, with no description. Otherwise it is empty.
    pub declaration: String,
    /// In HumanEvalPack: the description alone. Otherwise it is empty.
    pub docstring: String,
    /// The function's body, or in MBPP+ a whole file.
    pub canonical_solution: String,
    /// In HumanEvalPack: a body that has a bug.
    pub buggy_solution: Option<String>,
    /// Code that calls the function, and asserts what it gives. MBPP+ has none.
    pub test: String,
}

impl Benchmark {
    /// Its name, where it is published, and its licence.
    fn credit(self) -> [&'static str; 3] {
        match self {
            Benchmark::HumanEval => ["HumanEval", "openai/human-eval", "MIT"],
            Benchmark::HumanEvalPlus => {
                ["HumanEval+", "evalplus/humanevalplus_release", "Apache-2.0"]
            }
            Benchmark::MbppPlus => ["MBPP+", "evalplus/mbppplus_release", "Apache-2.0"],
            Benchmark::HumanEvalPack => ["HumanEvalPack", "bigcode-project/octopack", "MIT"],
        }
    }

    /// Whether its tests are lists of inputs, as EvalPlus's are, and not code.
    pub fn lists_inputs(self) -> bool {
        matches!(self, Benchmark::HumanEvalPlus | Benchmark::MbppPlus)
    }
}

impl Task {
    /// A word that differs for any two tasks that differ.
    pub fn fingerprint(&self) -> String {
        self.sha256()[..16].to_owned()
    }

    fn sha256(&self) -> String {
        digest::sha256(self.json.as_bytes())
    }

    /// The number that ends its id, which is the same in HumanEval and in all that is made from it.
    pub fn number(&self) -> Option<u32> {
        self.id.as_str().rsplit('/').next()?.parse().ok()
    }

    /// A draft with the task's name, prompt, credit and limits, but with no fixtures and no code.
    pub fn draft(&self, statement: String, signature: Signature) -> CaseDraft {
        let [name, repository, license] = self.benchmark.credit();
        let path = format!("prompt.{}", self.language.extension());
        CaseDraft {
            origin: self.origin.clone(),
            title: Some(format!("{} ({})", signature.entry, self.id)),
            prompt: Some(GivenFile { path, text: self.prompt.clone() }),
            // HumanEval's harness gives a task's whole test 3 s.
            limits: Some(Limits { cpu_ms: 3000, ..Limits::default() }),
            provenance: Provenance {
                source: format!("{name} (github.com/{repository})"),
                id: self.id.to_string(),
                license: Some(license.to_owned()),
                sha256: Some(self.sha256()),
                ..Provenance::default()
            },
            fingerprint: self.fingerprint(),
            ..CaseDraft::new(self.id.clone(), statement, signature, self.language)
        }
    }
}
