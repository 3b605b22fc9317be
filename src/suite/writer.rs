//! The text of the files that mutagrade writes into a suite: config, contracts and fixtures.
//!
//! What is written here must never change by a byte. An imported case is sealed by a hash of its
//! files, and a case's own hash covers the text of its fixtures.

use toml_edit::{Array, DocumentMut, InlineTable, Table, TomlError, Value as TomlValue};

use super::bug::Bug;
use super::compare::{Compare, Precision};
use super::domain::Domain;
use super::fixture::{Expected, Fixture};
use super::references::Role;
use super::toml_file::FORMAT;
use crate::code::GivenFile;
use crate::limits::Limits;
use crate::value::{DEFAULT_ENTRY, Field, Returns, Signature, Value};

/// Whether lines of fixtures say that `harden` drew them.
#[derive(Clone, Copy)]
pub enum Marking {
    Plain,
    /// Each line has `"generated": true`, so `harden` may replace it.
    Generated,
}

/// The lines of `fixtures.jsonl` or `hidden.jsonl` for these fixtures.
pub fn fixture_lines(fixtures: &[Fixture], marking: Marking) -> String {
    let mark = match marking {
        Marking::Plain => "",
        Marking::Generated => r#", "generated": true"#,
    };
    let mut lines = String::new();
    for Fixture { variant, args, expected, .. } in fixtures {
        let args = Value::List(args.clone());
        let expected = match expected {
            Expected::Value(value) => format!(r#""expected": {value:#}"#),
            Expected::Error(class) => format!(r#""raises": "{class}""#),
        };
        lines += &format!(r#"{{"variant": {variant}, "args": {args:#}, {expected}{mark}}}"#);
        lines += "\n";
    }
    lines
}

/// A `grader.toml` that sets these limits and nothing else.
pub fn config(limits: Limits) -> String {
    let mut document = new_document();
    document["limits"] = limits_table(limits).into();
    document.to_string()
}

/// How a contract's text is put in quotes.
#[derive(Clone, Copy, Debug)]
pub enum Quoting {
    /// With as few escapes as TOML allows, and on several lines where the text has several.
    Readable,
    /// On one line, with JSON's escapes.
    OneLine,
}

/// Where a case came from: the `[provenance]` of its contract.
#[derive(Default)]
pub struct Provenance {
    /// The name of the collection.
    pub source: String,
    /// The id that the case has there.
    pub id: String,
    /// The name that its variations share there.
    pub family: Option<String>,
    pub license: Option<String>,
    pub sha256: Option<String>,
    pub note: Option<String>,
}

/// A `contract.toml` that is being written. Its keys come in the order in which they are first set.
pub struct ContractWriter {
    document: DocumentMut,
    quoting: Quoting,
}

impl ContractWriter {
    /// Starts a contract that has only its `format`.
    pub fn new(quoting: Quoting) -> ContractWriter {
        ContractWriter { document: new_document(), quoting }
    }

    /// Starts from the text of a contract. Whatever is not set again keeps its bytes.
    pub fn edit(contract: &str, quoting: Quoting) -> Result<ContractWriter, TomlError> {
        Ok(ContractWriter { document: contract.parse()?, quoting })
    }

    pub fn set_title(&mut self, title: &str) {
        self.document["title"] = self.quoted(title).into();
    }

    pub fn set_group(&mut self, group: &str) {
        self.document["group"] = self.quoted(group).into();
    }

    pub fn set_statement(&mut self, statement: &str) {
        self.document["statement"] = self.quoted(statement).into();
    }

    pub fn set_aliases<'a>(&mut self, aliases: impl IntoIterator<Item = &'a str>) {
        let aliases: Array = aliases.into_iter().map(|alias| self.quoted(alias)).collect();
        self.document["aliases"] = toml_edit::value(aliases);
    }

    /// Sets `prelude`, for files that will lie beside the contract.
    pub fn set_preludes(&mut self, preludes: &[GivenFile]) {
        let names: Array = preludes.iter().map(|file| self.quoted(file.name())).collect();
        self.document["prelude"] = toml_edit::value(names);
    }

    pub fn set_forbid(&mut self, names: &[String]) {
        let names: Array = names.iter().map(|name| self.quoted(name)).collect();
        self.document["forbid"] = toml_edit::value(names);
    }

    /// Sets `prompt`, for a file that will lie beside the contract.
    pub fn set_prompt(&mut self, prompt: &GivenFile) {
        self.document["prompt"] = self.quoted(prompt.name()).into();
    }

    /// Sets `inputs`, for a file that will lie beside the contract.
    pub fn set_inputs(&mut self, inputs: &GivenFile) {
        self.document["inputs"] = self.quoted(inputs.name()).into();
    }

    /// Sets `[compare]`. Its checker will lie beside the contract.
    pub fn set_compare(&mut self, compare: &Compare) {
        let mut table = Table::new();
        match compare.precision {
            precision if precision.is_default() => {}
            Precision::Places(places) => table["places"] = toml_edit::value(i64::from(places)),
            Precision::Tolerance { abs, rel } => {
                table["abs"] = spelled_as_json(&Value::Float(abs)).into();
                table["rel"] = spelled_as_json(&Value::Float(rel)).into();
            }
        }
        if compare.any_order {
            table["order"] = toml_edit::value("any");
        }
        if let Some(checker) = &compare.checker {
            table["checker"] = self.quoted(checker.name()).into();
        }
        self.document["compare"] = table.into();
    }

    /// Sets `entry`, `args` and `returns`. `domains` has one for each argument, or is empty.
    pub fn set_signature(&mut self, signature: &Signature, domains: &[Domain]) {
        if signature.entry != DEFAULT_ENTRY {
            self.document["entry"] = self.quoted(&signature.entry).into();
        }
        self.document["args"] = toml_edit::value(field_array(&signature.args, domains));
        self.document["returns"] = match &signature.returns {
            Returns::Single(ty) => toml_edit::value(ty.to_string()),
            Returns::Named(fields) => toml_edit::value(field_array(fields, &[])),
        };
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.document["limits"] = limits_table(limits).into();
    }

    /// Sets `[hints]`, from the hint for each known-bad role.
    pub fn set_hints<'a>(&mut self, hints: impl IntoIterator<Item = (&'a Role, &'a String)>) {
        let mut table = Table::new();
        for (role, hint) in hints {
            table[role.default_name()] = self.quoted(hint).into();
        }
        self.document["hints"] = table.into();
    }

    pub fn set_provenance(&mut self, provenance: &Provenance) {
        let mut table = Table::new();
        for (key, text) in [
            ("source", Some(&provenance.source)),
            ("id", Some(&provenance.id)),
            ("family", provenance.family.as_ref()),
            ("license", provenance.license.as_ref()),
            ("sha256", provenance.sha256.as_ref()),
            ("note", provenance.note.as_ref()),
        ] {
            if let Some(text) = text {
                table[key] = self.quoted(text).into();
            }
        }
        self.document["provenance"] = table.into();
    }

    /// Sets `[bug]`. Six places tell one fixture in the largest case from none.
    pub fn set_bug(&mut self, bug: &Bug) {
        let mut table = Table::new();
        table["operator"] = self.quoted(&bug.operator).into();
        table["share"] = toml_edit::value((bug.share * 1e6).round() / 1e6);
        self.document["bug"] = table.into();
    }

    pub fn remove(&mut self, key: &str) {
        self.document.remove(key);
    }

    /// Removes the comments that follow the last key.
    pub fn remove_closing_comments(&mut self) {
        self.document.set_trailing("");
    }

    /// The text of the file.
    pub fn finish(self) -> String {
        self.document.to_string()
    }

    fn quoted(&self, text: &str) -> TomlValue {
        match self.quoting {
            Quoting::Readable => text.into(),
            Quoting::OneLine => spelled_as_json(&Value::Str(text.to_owned())),
        }
    }
}

fn new_document() -> DocumentMut {
    let mut document = DocumentMut::new();
    document["format"] = toml_edit::value(FORMAT);
    document
}

fn limits_table(limits: Limits) -> Table {
    let mut table = Table::new();
    for (key, limit) in [
        ("cpu_ms", limits.cpu_ms),
        ("memory_mb", limits.memory_mb),
        ("load_ms", limits.load_ms),
        ("compile_ms", limits.compile_ms),
    ] {
        table[key] = toml_edit::value(limit as i64);
    }
    table
}

/// The array of `args` or `returns`, with each field on a line of its own.
fn field_array(fields: &[Field], domains: &[Domain]) -> Array {
    let mut array = Array::new();
    for (index, field) in fields.iter().enumerate() {
        let table = field_table(field, domains.get(index).unwrap_or(&Domain::default()));
        array.push_formatted(TomlValue::from(table).decorated("\n  ", ""));
    }
    array.set_trailing_comma(true);
    array.set_trailing("\n");
    array
}

/// One item of `args`, as a contract would have it.
pub fn argument_line(field: &Field, domain: &Domain) -> String {
    field_table(field, domain).to_string()
}

/// The key `requires`, as a contract would have it.
pub fn requires_line(conditions: &[String]) -> String {
    format!("requires = {}", Array::from_iter(conditions))
}

fn field_table(field: &Field, domain: &Domain) -> InlineTable {
    let mut table = InlineTable::new();
    table.insert("name", field.name.as_str().into());
    table.insert("type", field.ty.to_string().into());
    insert_domain(&mut table, domain);
    table
}

/// Adds a key to `table` for each thing that the domain says.
fn insert_domain(table: &mut InlineTable, domain: &Domain) {
    if let Some((fewest, most)) = domain.length {
        table.insert("length", TomlValue::from_iter([fewest as i64, most as i64]));
    }
    if let Some((low, high)) = &domain.range {
        table.insert("range", TomlValue::from_iter([spelled_as_json(low), spelled_as_json(high)]));
    }
    if !domain.choices.is_empty() {
        let choices = domain.choices.iter().map(|(_, choice)| spelled_as_json(choice));
        table.insert("choices", choices.collect());
    }
    for (key, is_set) in [("sorted", domain.sorted), ("unique", domain.unique)] {
        if is_set {
            table.insert(key, true.into());
        }
    }
    if let Some(pattern) = &domain.pattern {
        table.insert("pattern", pattern.text.as_str().into());
    }
    if !domain.items.is_empty() {
        let mut items = Array::new();
        for item in &domain.items {
            let mut item_table = InlineTable::new();
            insert_domain(&mut item_table, item);
            items.push(item_table);
        }
        table.insert("items", items.into());
    }
}

/// A TOML value that is spelled as a fixture would spell `value`.
///
/// TOML has JSON's numbers, strings and arrays. It has no null and spells objects in another way, so
/// a value with one of those is written as text.
fn spelled_as_json(value: &Value) -> TomlValue {
    // TOML has JSON's escapes, but allows no bare DEL.
    let json = format!("{value:#}").replace('\x7f', "\\u007f");
    match json.parse() {
        Ok(spelled) => spelled,
        Err(_) => json.into(),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::value::Type;

    fn field(name: &str, ty: &str) -> Field {
        Field { name: name.into(), ty: ty.parse().unwrap() }
    }

    #[test]
    fn only_a_generated_line_is_marked() {
        let fixtures =
            [Fixture::new(2, vec![Value::Float(1.0), Value::Null], Expected::Value(Value::Int(3)))];
        assert_eq!(
            fixture_lines(&fixtures, Marking::Plain),
            "{\"variant\": 2, \"args\": [1.0, null], \"expected\": 3}\n"
        );
        assert_eq!(
            fixture_lines(&fixtures, Marking::Generated),
            "{\"variant\": 2, \"args\": [1.0, null], \"expected\": 3, \"generated\": true}\n"
        );
    }

    #[test]
    fn a_config_has_every_limit() {
        assert_eq!(
            config(Limits { cpu_ms: 1, memory_mb: 2, load_ms: 3, compile_ms: 4 }),
            "format = 1\n\n[limits]\ncpu_ms = 1\nmemory_mb = 2\nload_ms = 3\ncompile_ms = 4\n"
        );
    }

    #[test]
    fn an_imported_contract_has_the_bytes_that_its_seal_covers() {
        let signature = Signature {
            entry: DEFAULT_ENTRY.to_owned(),
            may_fail: false,
            args: vec![field("xs", "list<f64>"), field("pair", "tuple<bool, string>")],
            returns: Returns::Named(vec![field("n", "i64")]),
        };
        let range = Some((Value::Float(1e-7), Value::Float(2.0)));
        let choices = vec![(Type::String, Value::Str("a\"b".into()))];
        let items = vec![Domain::default(), Domain { choices, ..Domain::default() }];
        let domains = [
            Domain { length: Some((0, 3)), range, ..Domain::default() },
            Domain { items, ..Domain::default() },
        ];
        let mut contract = ContractWriter::new(Quoting::OneLine);
        contract.set_aliases(["FA-1"]);
        contract.set_statement("Say \"hi\".\n\x7f");
        contract.set_signature(&signature, &domains);
        contract.set_hints(&BTreeMap::new());
        contract.set_provenance(&Provenance {
            source: "S".into(),
            id: "FA-1".into(),
            ..Provenance::default()
        });
        let written = contract.finish();
        assert_eq!(
            written,
            r#"format = 1
aliases = ["FA-1"]
statement = "Say \"hi\".\n\u007f"
args = [
  { name = "xs", type = "list<f64>", length = [0, 3], range = [1e-7, 2.0] },
  { name = "pair", type = "tuple<bool, string>", items = [{}, { choices = ["a\"b"] }] },
]
returns = [
  { name = "n", type = "i64" },
]

[hints]

[provenance]
source = "S"
id = "FA-1"
"#
        );

        let mut edited = ContractWriter::edit(&written, Quoting::OneLine).unwrap();
        edited.set_aliases(["FA-1", "FA-2"]);
        assert_eq!(edited.finish(), written.replace(r#"["FA-1"]"#, r#"["FA-1", "FA-2"]"#));
    }

    #[test]
    fn a_readable_statement_keeps_its_lines() {
        let mut contract = ContractWriter::new(Quoting::Readable);
        contract.set_statement("One.\nTwo.\n");
        contract.set_signature(&Signature::new(vec![], Returns::Single(Type::I64)), &[]);
        assert_eq!(
            contract.finish(),
            "format = 1\nstatement = \"\"\"\nOne.\nTwo.\n\"\"\"\nargs = [\n]\nreturns = \"i64\"\n"
        );
    }
}
