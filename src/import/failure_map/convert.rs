//! Turning a Failure Map record into the draft of a case.

use std::collections::BTreeMap;

use super::record::{FailureRecord, Implementation};
use super::reference;
use super::script::Script;
use crate::code::Language;
use crate::digest;
use crate::import::draft::{CaseDraft, RecordId, Recording};
use crate::import::python::infer::{self, Call};
use crate::import::python::literal::Literal;
use crate::suite::Role;
use crate::suite::writer::{self, Marking, Provenance};

/// The draft of the record's case. An error says why no case can be made of it.
pub fn to_draft(mut record: FailureRecord) -> Result<CaseDraft, String> {
    let id = RecordId::new(&record.id)?;
    if record.statement.trim().is_empty() {
        return Err(format!("{id} has no contract; download the whole record again"));
    }
    if record.implementations.is_empty() {
        return Err(format!("{id} has no code; download the whole record again"));
    }
    // The most trusted script comes first.
    record.implementations.sort_by_key(|script| (!script.matches_its_hash(), script.role));
    let mut warnings: Vec<String> =
        record.implementations.iter().filter_map(hash_warning).collect();
    let code_is_unverified = !warnings.is_empty();
    let script = trusted_script(&record.implementations, &mut warnings)
        .map_err(|why| format!("{id}: {why}. Download it again, or write the case by hand"))?;

    let signature = infer::signature(&script.usage, &record.statement);
    let mut draft = CaseDraft {
        // The record's own title tends to name the fault, so it is kept out of submitters' sight.
        title: record.category.as_ref().map(|category| format!("{category} ({id})")),
        group: record.group.clone(),
        fallback_signature: infer::signature_keeping_lists(&script.usage, &signature),
        fixtures: script.usage.fixtures(),
        proposes_domains: true,
        how_to_get_intact_code: "download the record as JSON",
        code_is_unverified,
        hints: hints(&record),
        provenance: provenance(&record),
        fingerprint: fingerprint(&record, &script),
        warnings,
        ..CaseDraft::new(id, record.statement.clone(), signature, Language::Python)
    };
    for Implementation { role, source, outputs, .. } in record.implementations {
        match reference::extract(&source) {
            Ok(code) => draft.references.insert(role, code),
            Err(why) => draft.unrunnable.insert(role, why),
        };
        draft.recordings.insert(role, Recording { variant: script.variant, outputs });
    }
    Ok(draft)
}

/// A warning, if the script is not known to be the text that was published.
fn hash_warning(implementation: &Implementation) -> Option<String> {
    if implementation.matches_its_hash() {
        return None;
    }
    let why = match implementation.sha256 {
        Some(_) => "does not match its SHA-256, so it is not the published text",
        None => "has no SHA-256 to be checked against",
    };
    let name = implementation.role.default_name();
    Some(format!("the {name} source {why}. Download the record as JSON"))
}

/// The first script that can be read, or else why the very first cannot.
///
/// Every script holds the fixtures, so each one that has other fixtures adds a warning.
fn trusted_script(
    implementations: &[Implementation],
    warnings: &mut Vec<String>,
) -> Result<Script, String> {
    let mut scripts: Vec<(Role, Result<Script, String>)> = Vec::new();
    for implementation in implementations {
        scripts.push((implementation.role, Script::read(&implementation.source)));
    }
    let first_readable = scripts.iter().position(|(_, script)| script.is_ok());
    let (trusted_role, trusted) = scripts.remove(first_readable.unwrap_or(0));
    let trusted = trusted?;
    if !trusted.usage.calls.iter().all(has_only_string_keys) {
        return Err("a fixture has a dict with keys that are not strings, as JSON's are".into());
    }
    let trusted_fixtures = fixtures_text(&trusted);
    for (role, script) in scripts {
        if !script.is_ok_and(|script| fixtures_text(&script) == trusted_fixtures) {
            warnings.push(format!(
                "the {} source has other fixtures than the {} source, whose fixtures were taken. \
                 Check them, or download the record again",
                role.default_name(),
                trusted_role.default_name()
            ));
        }
    }
    Ok(trusted)
}

fn has_only_string_keys(call: &Call) -> bool {
    call.args.iter().all(Literal::has_only_string_keys) && call.expected.has_only_string_keys()
}

fn fixtures_text(script: &Script) -> String {
    writer::fixture_lines(&script.usage.fixtures(), Marking::Plain)
}

/// A hash that is the same for the numbered records of a family, even on pages, which name no
/// family. Seals hold it, so it must never change.
fn fingerprint(record: &FailureRecord, script: &Script) -> String {
    let statement = record.statement.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = [record.family_title(), &statement, &fixtures_text(script)];
    digest::sha256_of_parts(parts)[..16].to_owned()
}

fn hints(record: &FailureRecord) -> BTreeMap<Role, String> {
    let mut hints = BTreeMap::new();
    let cause_and_repair: Vec<&str> =
        [record.root_cause.as_deref(), record.repair.as_deref()].into_iter().flatten().collect();
    if !cause_and_repair.is_empty() {
        hints.insert(Role::Broken, cause_and_repair.join(" "));
    }
    if let Some(failed_approach) = &record.failed_approach {
        hints.insert(Role::Attempt, failed_approach.clone());
    }
    hints
}

fn provenance(record: &FailureRecord) -> Provenance {
    Provenance {
        source: "Failure Map".to_owned(),
        id: record.id.clone(),
        family: record.family.clone(),
        license: record.license.clone(),
        sha256: record.sha256.clone(),
        note: record.title.clone(),
    }
}
