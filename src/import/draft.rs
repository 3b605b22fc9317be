//! The case that a record would become, and the text of its files.

use std::collections::BTreeMap;

use super::record::{Implementation, Record, Stage};
use super::script::{Call, Script};
use super::{domain, infer, reference};
use crate::digest;
use crate::value::{Field, Returns, Signature, Type, Value};

pub struct Draft {
    /// The file that the record is in, and its place there.
    pub origin: String,
    pub(super) record: Record,
    pub(super) script: Script,
    pub(super) signature: Signature,
    pub(super) references: BTreeMap<Stage, String>,
    /// Why each other script of the record is no reference.
    pub(super) unrunnable: BTreeMap<Stage, String>,
    pub warnings: Vec<String>,
}

impl Draft {
    pub(super) fn new(origin: &str, mut record: Record) -> Result<Draft, String> {
        record.fault().map_or(Ok(()), Err)?;
        record.implementations.sort_by_key(|found| (!found.matches_its_hash(), found.stage));
        let mut warnings: Vec<_> = record.implementations.iter().filter_map(hash_warning).collect();
        let script = script(&record, &mut warnings).map_err(|why| {
            format!("{}: {why}. Download it again, or write the case by hand", record.id)
        })?;
        let (mut references, mut unrunnable) = (BTreeMap::new(), BTreeMap::new());
        for Implementation { stage, source, .. } in &record.implementations {
            match reference::cut(source) {
                Ok(code) => references.insert(*stage, code),
                Err(why) => unrunnable.insert(*stage, why),
            };
        }
        let (origin, signature) = (origin.to_owned(), infer::signature(&script, &record.contract));
        Ok(Draft { origin, record, script, signature, references, unrunnable, warnings })
    }

    pub fn id(&self) -> &str {
        &self.record.id
    }

    /// The best record to found its family's case comes first.
    pub fn rank(&self) -> impl Ord + use<> {
        let altered = !self.record.implementations.iter().all(Implementation::matches_its_hash);
        let lacking = Stage::ALL.len() - self.references.len();
        (lacking, altered, self.record.family.is_none(), self.record.id.clone())
    }

    /// The same for the numbered records of a family, even on pages, which name no family.
    pub(super) fn model(&self) -> String {
        let contract = self.record.contract.split_whitespace().collect::<Vec<_>>().join(" ");
        let parts = [self.record.stem(), &contract, &lines(&self.script.calls)];
        digest::sha256_of_parts(parts)[..16].to_owned()
    }

    /// Each file of the case, by its path in the suite. The contract is last.
    pub(super) fn files(&self, case: &str) -> Vec<(String, String)> {
        let code = |(stage, code): (&Stage, &String)| {
            (format!("reference/{case}/{}", stage.file()), code.clone())
        };
        let mut files: Vec<_> = self.references.iter().map(code).collect();
        files.push((format!("contracts/{case}/fixtures.jsonl"), self.fixtures()));
        files.push((format!("contracts/{case}/contract.toml"), self.contract()));
        files
    }

    pub(super) fn fixtures(&self) -> String {
        lines(&self.script.calls)
    }

    fn contract(&self) -> String {
        let record = &self.record;
        // The record's own title tends to name the fault, so it is kept out of submitters' sight.
        let title = record.category.as_ref().map(|category| format!("{category} ({})", record.id));
        let mut toml = format!("format = 1\n{}", aliases_line([record.id.as_str()]));
        toml += &entries([
            ("title", title.as_deref()),
            ("group", record.group.as_deref()),
            ("statement", Some(&record.contract)),
        ]);
        toml += "args = [\n";
        for (at, field) in self.signature.args.iter().enumerate() {
            let values = infer::argument(&self.script.calls, at).into_iter();
            let values: Vec<_> = values.filter_map(|v| field.ty.read("", v.value()).ok()).collect();
            let domain = domain::propose(&field.ty, &values.iter().collect::<Vec<_>>());
            toml += &field_line(field, &domain);
        }
        toml += &match &self.signature.returns {
            Returns::Single(ty) => format!("]\nreturns = \"{ty}\"\n"),
            Returns::Named(fields) => {
                let lines: String = fields.iter().map(|field| field_line(field, &[])).collect();
                format!("]\nreturns = [\n{lines}]\n")
            }
        };
        let broken = [&record.root_cause, &record.repair].into_iter().flatten().cloned();
        let broken = broken.reduce(|cause, repair| format!("{cause} {repair}"));
        toml += "\n[hints]\n";
        toml += &entries([
            ("broken", broken.as_deref()),
            ("attempt", record.failed_approach.as_deref()),
        ]);
        toml += "\n[provenance]\n";
        toml + &entries([
            ("source", Some("Failure Map")),
            ("id", Some(&record.id)),
            ("family", record.family.as_deref()),
            ("license", record.license.as_deref()),
            ("sha256", record.sha256.as_deref()),
            ("note", record.title.as_deref()),
        ])
    }

    /// The signature with `json` for each argument whose lists became tuples, if any did.
    pub(super) fn keeping_lists(&self) -> Option<Signature> {
        let mut signature = self.signature.clone();
        for (at, Field { ty, .. }) in signature.args.iter_mut().enumerate() {
            if self.script.calls.iter().any(|call| infer::changes_a_list(ty, &call.args[at])) {
                *ty = Type::Json;
            }
        }
        (signature != self.signature).then_some(signature)
    }
}

fn hash_warning(found: &Implementation) -> Option<String> {
    let why = match &found.sha256 {
        _ if found.matches_its_hash() => return None,
        Some(_) => "does not match its SHA-256, so it is not the published text",
        None => "has no SHA-256 to be checked against",
    };
    Some(format!("the {} source {why}. Download the record as JSON", found.stage.name()))
}

/// Each script holds the fixtures. The first that can be read is believed.
fn script(record: &Record, warnings: &mut Vec<String>) -> Result<Script, String> {
    let read = |found: &Implementation| (found.stage.name(), Script::read(&found.source));
    let mut scripts: Vec<_> = record.implementations.iter().map(read).collect();
    let (believed, script) = scripts.remove(scripts.iter().position(|s| s.1.is_ok()).unwrap_or(0));
    let script = script?;
    let has_json_keys = |call: &Call| {
        call.args.iter().chain([&call.expected]).all(|value| value.has_only_string_keys())
    };
    if !script.calls.iter().all(has_json_keys) {
        return Err("a fixture has a dict with keys that are not strings, as JSON's are".into());
    }
    let fixtures = lines(&script.calls);
    for (stage, other) in scripts {
        if !other.is_ok_and(|other| lines(&other.calls) == fixtures) {
            warnings.push(format!(
                "the {stage} source has other fixtures than the {believed} source, whose fixtures \
                 were taken. Check them, or download the record again"
            ));
        }
    }
    Ok(script)
}

fn lines(calls: &[Call]) -> String {
    let line = |Call { variant, args, expected }: &Call| {
        let (args, expected) =
            (Value::List(args.iter().map(|a| a.value()).collect()), expected.value());
        format!("{{\"variant\": {variant}, \"args\": {args}, \"expected\": {expected}}}\n")
    };
    calls.iter().map(line).collect()
}

/// A TOML string on one line. TOML has JSON's escapes, but allows no bare DEL.
pub(super) fn quoted(text: &str) -> String {
    Value::Str(text.to_owned()).to_string().replace('\x7f', "\\u007f")
}

pub(super) fn aliases_line<'a>(ids: impl IntoIterator<Item = &'a str>) -> String {
    format!("aliases = [{}]\n", ids.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

fn entries<const N: usize>(all: [(&str, Option<&str>); N]) -> String {
    all.iter().filter_map(|&(key, text)| Some(format!("{key} = {}\n", quoted(text?)))).collect()
}

fn field_line(Field { name, ty }: &Field, domain: &[String]) -> String {
    let domain: String = domain.iter().map(|entry| format!(", {entry}")).collect();
    format!("  {{ name = \"{name}\", type = \"{ty}\"{domain} }},\n")
}
