//! The case that a record would become, whatever its source, and the text of that case's files.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::domain;
use crate::code::{GivenFile, Language};
use crate::limits::Limits;
use crate::suite::writer::{self, ContractWriter, Marking, Provenance, Quoting};
use crate::suite::{Compare, Domain, Fixture, Role, layout, normal};
use crate::text;
use crate::value::{Signature, Value};

/// A case that has been made from a record, and is not in a suite yet.
pub struct CaseDraft {
    /// The file that the record is in, and its place there. A source leaves this empty.
    pub origin: String,
    pub id: RecordId,
    /// Submitters see the title, so it must not name the fault.
    pub title: Option<String>,
    pub group: Option<String>,
    pub statement: String,
    pub signature: Signature,
    /// A signature to take instead, if the references do better under it.
    pub fallback_signature: Option<Signature>,
    /// The visible fixtures. Their values need not have the signature's types yet.
    pub fixtures: Vec<Fixture>,
    pub hidden: Vec<Fixture>,
    /// Whether the contract gets domains that span the visible fixtures.
    pub proposes_domains: bool,
    pub preludes: Vec<GivenFile>,
    pub prompt: Option<GivenFile>,
    /// Python that defines `valid`.
    pub inputs: Option<GivenFile>,
    pub compare: Compare,
    /// The case's own limits. Without them it has the suite's.
    pub limits: Option<Limits>,
    /// The language of the references.
    pub language: Language,
    /// The source text of each reference.
    pub references: BTreeMap<Role, String>,
    /// Why each other piece of the record's code cannot be a reference.
    pub unrunnable: BTreeMap<Role, String>,
    /// How to get a copy of the record whose code runs, such as "download the record as JSON".
    pub how_to_get_intact_code: &'static str,
    /// Whether some of the code is not known to be the text that was published.
    pub code_is_unverified: bool,
    /// What the record says that each reference gave, where it says so.
    pub recordings: BTreeMap<Role, Recording>,
    pub hints: BTreeMap<Role, String>,
    pub provenance: Provenance,
    /// A word that is the same for all records that make the same case, and differs otherwise. It
    /// tells a record's family where the provenance names none.
    pub fingerprint: String,
    /// What to tell the user about this record.
    pub warnings: Vec<String>,
}

/// A record's id, which is safe to show. A folder can be named after it.
#[derive(Clone)]
pub struct RecordId(String);

/// What a reference gave when its source ran it.
pub struct Recording {
    /// The variant whose fixtures were run.
    pub variant: u32,
    /// One for each of those fixtures, in order.
    pub outputs: Vec<RecordedOutput>,
}

/// What a record says about one run of a reference on one fixture.
#[derive(Debug, PartialEq)]
pub struct RecordedOutput {
    pub actual: Value,
    pub expected: Option<Value>,
    pub passed: Option<bool>,
}

impl RecordId {
    /// Checks an id. An error says why it cannot name a case.
    pub fn new(id: &str) -> Result<RecordId, String> {
        let is_fit = id.len() <= 64
            && id.starts_with(char::is_alphanumeric)
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if !is_fit {
            let id = text::inert_line(&text::shorten(id, 64));
            return Err(format!(
                "the id `{id}` cannot name a case; use up to 64 ASCII letters, digits and `-`"
            ));
        }
        Ok(RecordId(id.to_owned()))
    }

    /// Checks a benchmark's id, which may have a `/` between its parts, as `HumanEval/0` has.
    pub fn with_parts(id: &str) -> Result<RecordId, String> {
        RecordId::new(&id.replace('/', "-"))?;
        Ok(RecordId(id.to_owned()))
    }

    /// The id that its case gets, unless another case has that.
    pub fn case_id(&self) -> String {
        normal(&self.0).replace(['.', '/'], "-")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RecordId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl CaseDraft {
    /// A draft that has no fixtures, no code and none of the optional keys.
    pub fn new(
        id: RecordId,
        statement: String,
        signature: Signature,
        language: Language,
    ) -> CaseDraft {
        CaseDraft {
            origin: String::new(),
            id,
            title: None,
            group: None,
            statement,
            signature,
            fallback_signature: None,
            fixtures: Vec::new(),
            hidden: Vec::new(),
            proposes_domains: false,
            preludes: Vec::new(),
            prompt: None,
            inputs: None,
            compare: Compare::default(),
            limits: None,
            language,
            references: BTreeMap::new(),
            unrunnable: BTreeMap::new(),
            how_to_get_intact_code: "download it again",
            code_is_unverified: false,
            recordings: BTreeMap::new(),
            hints: BTreeMap::new(),
            provenance: Provenance::default(),
            fingerprint: String::new(),
            warnings: Vec::new(),
        }
    }

    /// A key that sorts the most complete drafts first, since a family's first draft makes its case.
    pub fn rank(&self) -> impl Ord + use<> {
        (
            Reverse(self.references.len()),
            self.code_is_unverified,
            self.provenance.family.is_none(),
            self.id.to_string(),
        )
    }

    /// Whether the record has code for this role, even if that code cannot run.
    pub(super) fn has_code_for(&self, role: Role) -> bool {
        self.references.contains_key(&role) || self.unrunnable.contains_key(&role)
    }

    /// The path in the suite, and the text, of each file of the case. The contract is last.
    pub(super) fn files(&self, case_id: &str) -> Vec<(String, String)> {
        let mut files = Vec::new();
        for (&role, code) in &self.references {
            files.push((self.reference_path(case_id, role), code.clone()));
        }
        files.push((layout::visible_fixtures(case_id), self.fixtures_text()));
        if !self.hidden.is_empty() {
            let lines = writer::fixture_lines(&self.hidden, Marking::Plain);
            files.push((layout::hidden_fixtures(case_id), lines));
        }
        let given = self.preludes.iter().chain(&self.prompt).chain(&self.inputs);
        for file in given.chain(&self.compare.checker) {
            files.push((layout::given_file(case_id, &file.path), file.text.clone()));
        }
        files.push((layout::contract(case_id), self.contract_text()));
        files
    }

    /// The path in the suite of the reference with this role.
    pub(super) fn reference_path(&self, case_id: &str, role: Role) -> String {
        layout::reference(case_id, &role.file_name(self.language))
    }

    pub(super) fn fixtures_text(&self) -> String {
        writer::fixture_lines(&self.fixtures, Marking::Plain)
    }

    fn contract_text(&self) -> String {
        let mut contract = ContractWriter::new(Quoting::OneLine);
        contract.set_aliases([self.id.as_str()]);
        if let Some(title) = &self.title {
            contract.set_title(title);
        }
        if let Some(group) = &self.group {
            contract.set_group(group);
        }
        contract.set_statement(&self.statement);
        let domains = if self.proposes_domains { self.domains() } else { Vec::new() };
        contract.set_signature(&self.signature, &domains);
        if !self.preludes.is_empty() {
            contract.set_preludes(&self.preludes);
        }
        if let Some(prompt) = &self.prompt {
            contract.set_prompt(prompt);
        }
        if let Some(inputs) = &self.inputs {
            contract.set_inputs(inputs);
        }
        if self.compare != Compare::default() {
            contract.set_compare(&self.compare);
        }
        if let Some(limits) = self.limits {
            contract.set_limits(limits);
        }
        contract.set_hints(&self.hints);
        contract.set_provenance(&self.provenance);
        contract.finish()
    }

    /// A domain for each argument, going by the values that the fixtures give it.
    fn domains(&self) -> Vec<Domain> {
        let mut domains = Vec::new();
        for (index, field) in self.signature.args.iter().enumerate() {
            let values: Vec<Value> = self
                .fixtures
                .iter()
                .filter_map(|fixture| field.ty.read("", fixture.args.get(index)?.clone()).ok())
                .collect();
            domains.push(domain::propose(&field.ty, values.iter().collect()));
        }
        domains
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_leave_its_folder() {
        assert!(RecordId::new("FA-1.b_2").is_ok());
        for id in ["", "..", "-a", "a/b", "é", &"a".repeat(65)] {
            assert!(RecordId::new(id).is_err(), "{id}");
        }
        assert_eq!(RecordId::with_parts("Human_Eval/../0").unwrap().case_id(), "human-eval----0");
        assert!(RecordId::with_parts("/etc").is_err());
    }
}
