//! Reading `contract.toml`, which says what a case's function must do.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::bug::Bug;
use super::compare::Compare;
use super::config::{self, Config};
use super::domain::Domain;
use super::fault::Faults;
use super::preconditions::Preconditions;
use super::references::{Reference, Role};
use super::toml_file::{self, Item};
use super::{given, names};
use crate::code::GivenFile;
use crate::language::forbid;
use crate::limits::Limits;
use crate::value::{DEFAULT_ENTRY, Field, Returns, Signature, Type};

const KEYS: [&str; 20] = [
    "format",
    "title",
    "statement",
    "aliases",
    "group",
    "entry",
    "prelude",
    "prompt",
    "args",
    "returns",
    "requires",
    "inputs",
    "raises",
    "forbid",
    "compare",
    "hints",
    "limits",
    "provenance",
    "weight",
    "bug",
];
const PROVENANCE_KEYS: [&str; 6] = ["source", "id", "family", "license", "sha256", "note"];

/// What a `contract.toml` says, with what it inherits from `grader.toml`.
#[derive(Clone, Debug)]
pub struct Contract {
    pub title: Option<String>,
    /// What the function must do, as plain text for submitters.
    pub statement: String,
    pub aliases: Vec<Alias>,
    pub group: Option<String>,
    pub signature: Signature,
    /// The code that solvers may use without defining it, in every language that has some.
    pub preludes: Vec<GivenFile>,
    /// The start of a source file, which a model is asked to complete and a bare body continues.
    pub prompt: Option<GivenFile>,
    /// The modules and functions that a solver may not use, as the contract spells them.
    pub forbid: Vec<String>,
    pub compare: Compare,
    /// The domain of each argument, in the signature's order.
    pub domains: Vec<Domain>,
    pub preconditions: Preconditions,
    /// What to tell a submitter who fails as a known-bad file does, by that file's name without its
    /// extension.
    pub hints: BTreeMap<String, String>,
    pub limits: Limits,
    /// The points that the case is worth.
    pub weight: f64,
    pub partial_credit: bool,
    /// Where the case came from: the entries of `[provenance]`.
    pub provenance: BTreeMap<String, String>,
    /// What is wrong with `broken`, if the case was derived.
    pub bug: Option<Bug>,
}

/// Another name for a case, beside its id.
#[derive(Clone, Debug)]
pub struct Alias {
    pub name: String,
    /// The contract's line that gives it, from 1.
    pub line: usize,
}

/// The entries of `args` or of `returns`.
struct FieldList {
    fields: Vec<Field>,
    /// One for each field.
    domains: Vec<Domain>,
}

impl Contract {
    /// The files of code that grading needs.
    pub fn given_files(&self) -> impl Iterator<Item = &GivenFile> {
        self.preludes.iter().chain(&self.compare.checker)
    }

    /// Every file that the contract names.
    pub fn named_files(&self) -> impl Iterator<Item = &GivenFile> {
        self.given_files().chain(&self.prompt).chain(&self.preconditions.inputs)
    }

    /// Reads the file, and notes its faults.
    ///
    /// A faulty file still gives a contract if its signature can be read, so that the case's
    /// fixtures are checked too.
    pub(super) fn read(
        path: &Path,
        config: &Config,
        references: &[Reference],
        faults: &Faults,
    ) -> Option<Contract> {
        let folder = path.parent()?;
        toml_file::read(path, faults, |top| Contract::from_table(top, folder, config, references))
    }

    fn from_table(
        top: Item,
        folder: &Path,
        config: &Config,
        references: &[Reference],
    ) -> Option<Contract> {
        top.table(&KEYS)?;
        let title = top.get("title").and_then(Item::text);
        let group = top.get("group").and_then(Item::text);
        let statement = top.require("statement", "\"what solve must do\"").and_then(Item::text);
        let aliases = top.get("aliases").and_then(|list| list.each(read_alias));
        let hints = read_texts(top, "hints", &hint_keys(references));
        let provenance = read_texts(top, "provenance", &PROVENANCE_KEYS);
        let bug = Bug::read(top);
        let limits = config::read_limits(top, config.limits);
        let weight = top.get("weight").and_then(Item::amount).unwrap_or(1.0);
        let args = top
            .require("args", r#"[{ name = "x", type = "f64" }]"#)
            .and_then(|list| read_fields(list, &Domain::KEYS));
        let returns = top.require("returns", "\"f64\"").and_then(read_returns);
        let entry = top.get("entry").and_then(read_entry).unwrap_or(DEFAULT_ENTRY.to_owned());
        let preludes = top.get("prelude").and_then(|list| given::read_preludes(list, folder));
        let prompt = top.get("prompt").and_then(|item| given::read_prompt(item, folder));
        let forbid = top.get("forbid").and_then(|list| list.each(read_forbidden_name));
        let compare = Compare::read(top, returns.as_ref().map(Returns::whole_type), folder);
        let preconditions = Preconditions::read(top, folder);

        // Every key has been checked by now, so giving up hides no fault.
        let args = args?;
        Some(Contract {
            title,
            statement: statement.unwrap_or_default(),
            aliases: aliases.unwrap_or_default(),
            group,
            signature: Signature { entry, ..Signature::new(args.fields, returns?) },
            preludes: preludes.unwrap_or_default(),
            prompt,
            forbid: forbid.unwrap_or_default(),
            compare,
            domains: args.domains,
            preconditions,
            hints,
            limits,
            provenance,
            bug,
            weight,
            partial_credit: config.partial_credit,
        })
    }
}

fn read_entry(item: Item) -> Option<String> {
    let name = item.text()?;
    if !names::is_identifier(&name) {
        return item.fault(format!(
            "`{name}` cannot name a function; give the name alone, in ASCII letters, digits and `_`"
        ));
    }
    Some(name)
}

fn read_forbidden_name(item: Item) -> Option<String> {
    let name = item.text()?;
    if name.ends_with(".h") || name.ends_with(".hpp") {
        return item.fault(format!(
            "`{name}` is a header, which `forbid` cannot name; list its functions, such as \"qsort\""
        ));
    }
    if !forbid::parts(&name).into_iter().all(names::is_identifier) {
        return item.fault(format!(
            "`{name}` cannot name a module or a function; give the name alone, such as \"sorted\", \
             \"numpy.linalg\" or \"std::sort\""
        ));
    }
    Some(name)
}

fn read_alias(item: Item) -> Option<Alias> {
    Some(Alias { name: item.text()?, line: item.line() })
}

/// The names that may have a hint. `broken` and `attempt` may even where the case lacks the file.
fn hint_keys(references: &[Reference]) -> Vec<&str> {
    let mut keys = vec![Role::Broken.default_name(), Role::Attempt.default_name()];
    for reference in references {
        keys.push(&reference.name);
    }
    keys
}

/// Reads the table under `key`, whose values are all text.
fn read_texts(top: Item, key: &str, valid_keys: &[&str]) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    if let Some(table) = top.subtable(key, valid_keys) {
        for entry in table.entries() {
            if let Some(text) = entry.text() {
                texts.insert(entry.key.to_owned(), text);
            }
        }
    }
    texts
}

/// Reads `returns`, which is one type or a list of named results.
fn read_returns(item: Item) -> Option<Returns> {
    if item.is_text() {
        return Some(Returns::Single(read_type(item)?));
    }
    let results = read_fields(item, &[])?.fields;
    if results.is_empty() {
        return item.fault("`returns` is empty; name at least one result");
    }
    Some(Returns::Named(results))
}

/// Reads an array of tables that each have a `name` and a `type`, and may have `domain_keys`.
fn read_fields(list: Item, domain_keys: &[&str]) -> Option<FieldList> {
    let valid_keys = [&["name", "type"], domain_keys].concat();
    let mut taken_names = HashSet::new();
    let entries = list.each(|item| {
        let field = read_field(item.table(&valid_keys)?, &mut taken_names)?;
        let domain = Domain::read(item, &field.ty);
        Some((field, domain))
    })?;
    let (fields, domains) = entries.into_iter().unzip();
    Some(FieldList { fields, domains })
}

/// Reads one table of `args` or `returns`. Its name joins `taken_names`, which must not have it yet.
fn read_field(table: Item, taken_names: &mut HashSet<String>) -> Option<Field> {
    let ty = table.require("type", "\"f64\"").and_then(read_type);
    let name = table.require("name", "\"x\"")?.text()?;
    if let Some(why) = names::unfit_for_a_field(&name) {
        table.note_fault(why);
    } else if !taken_names.insert(name.clone()) {
        table.note_fault(format!("`{name}` is in `{}` twice; rename one", table.key));
    }
    Some(Field { name, ty: ty? })
}

fn read_type(item: Item) -> Option<Type> {
    match item.text()?.parse() {
        Ok(ty) => Some(ty),
        Err(why) => item.fault(format!("bad type: {why}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALLEST: &str =
        "statement = 's'\nargs = [{ name = 'x', type = 'i64' }]\nreturns = 'f64'\n";

    fn contract(text: &str) -> Result<Contract, String> {
        let config =
            Config { limits: Limits { load_ms: 7, ..Limits::default() }, ..Config::default() };
        toml_file::parse_for_test(text, |top| {
            Contract::from_table(top, Path::new(""), &config, &[])
        })
    }

    #[test]
    fn the_smallest_contract_is_worth_one_point() {
        let contract = contract(SMALLEST).unwrap();
        assert_eq!(contract.signature.args, [Field { name: "x".into(), ty: Type::I64 }]);
        assert_eq!(contract.signature.returns, Returns::Single(Type::F64));
        assert_eq!(contract.domains, [Domain::default()]);
        assert_eq!(contract.weight, 1.0);
    }

    #[test]
    fn a_contract_inherits_the_limits_that_it_does_not_set() {
        let limits = contract(&format!("{SMALLEST}[limits]\ncpu_ms = 9")).unwrap().limits;
        assert_eq!(limits, Limits { cpu_ms: 9, load_ms: 7, ..Limits::default() });
    }

    #[test]
    fn all_faults_are_reported_at_once() {
        let text = "titel = 't'\n\
                    args = [\n\
                    { name = 'x', type = 'tuple' },\n\
                    { name = 'x', type = 'i64' },\n\
                    ]\n\
                    returns = []\n";
        assert_eq!(
            contract(text).unwrap_err(),
            "the suite has 5 faults:\n\
             f:1: unknown key `titel`; the nearest valid key is `title`\n\
             f:1: `statement` is missing; add `statement = \"what solve must do\"`\n\
             f:3: bad type: `tuple` takes its types, as in `tuple<f64, i64>`\n\
             f:4: `x` is in `args` twice; rename one\n\
             f:6: `returns` is empty; name at least one result"
        );
    }

    #[test]
    fn a_hint_is_for_broken_attempt_or_a_file_that_is_there() {
        let hints = contract(&format!("{SMALLEST}[hints]\nattempt = 'no'")).unwrap().hints;
        assert_eq!(hints["attempt"], "no");
        let report = contract(&format!("{SMALLEST}[hints]\nslow = 'no'")).unwrap_err();
        assert!(report.contains("unknown key `slow`"), "{report}");
    }
}
