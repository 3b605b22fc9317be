//! `contract.toml`.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::domain::Domain;
use super::fault::Faults;
use super::toml_file::{self, Item};
use super::{Config, Reference, names};
use crate::limits::Limits;
use crate::value::{Field, Returns, Signature, Type};

const KEYS: [&str; 11] = [
    "format",
    "title",
    "statement",
    "aliases",
    "group",
    "args",
    "returns",
    "hints",
    "limits",
    "provenance",
    "weight",
];
const PROVENANCE: [&str; 6] = ["source", "id", "family", "license", "sha256", "note"];

#[derive(Clone, Debug)]
pub struct Contract {
    pub title: Option<String>,
    pub statement: String,
    /// Each alias, with the line that it is on.
    pub aliases: Vec<(String, usize)>,
    pub group: Option<String>,
    pub signature: Signature,
    /// Where each argument may be drawn from.
    pub domains: Vec<Domain>,
    /// By the name of a known-bad file, without its extension.
    pub hints: BTreeMap<String, String>,
    pub limits: Limits,
    /// The points that the case is worth.
    pub weight: f64,
    pub partial_credit: bool,
    pub provenance: BTreeMap<String, String>,
}

impl Contract {
    /// Gives a contract whenever its signature can be read, so that its fixtures are checked too.
    pub(super) fn read(
        path: &Path,
        config: &Config,
        references: &[Reference],
        faults: &Faults,
    ) -> Option<Contract> {
        toml_file::read(path, faults, |top| {
            top.table(&KEYS)?;
            let text = |key| top.get(key).and_then(Item::text);
            let (title, group) = (text("title"), text("group"));
            let statement = top.require("statement", "\"what solve must do\"").and_then(Item::text);
            let alias = |item: Item| Some((item.text()?, item.line()));
            let aliases = top.get("aliases").and_then(|list| list.each(alias));
            let mut hinted = vec!["broken", "attempt"];
            hinted.extend(references.iter().map(|reference| reference.name.as_str()));
            let hints = texts(top.get("hints"), &hinted);
            let provenance = texts(top.get("provenance"), &PROVENANCE);
            let limits = config.limits.overridden_in(top);
            let weight = top.get("weight").and_then(Item::amount).unwrap_or(1.0);

            let args = top.require("args", r#"[{ name = "x", type = "f64" }]"#);
            let args = args.and_then(|list| fields(list, &Domain::KEYS));
            let returns = top.require("returns", "\"f64\"").and_then(returns);
            let (args, domains) = args?.into_iter().unzip();
            Some(Contract {
                title,
                statement: statement.unwrap_or_default(),
                aliases: aliases.unwrap_or_default(),
                group,
                signature: Signature { args, returns: returns? },
                domains,
                hints,
                limits,
                provenance,
                weight,
                partial_credit: config.partial_credit,
            })
        })
    }
}

fn texts(table: Option<Item>, keys: &[&str]) -> BTreeMap<String, String> {
    let entries = table.and_then(|item| item.table(keys)).into_iter().flat_map(Item::entries);
    entries.filter_map(|item| Some((item.key.to_owned(), item.text()?))).collect()
}

fn returns(item: Item) -> Option<Returns> {
    if item.is_text() {
        return type_of(item).map(Returns::Single);
    }
    match fields(item, &[])? {
        none if none.is_empty() => item.fault("`returns` is empty; name at least one result"),
        named => Some(Returns::Named(named.into_iter().map(|(field, _)| field).collect())),
    }
}

fn fields(list: Item, domain_keys: &[&str]) -> Option<Vec<(Field, Domain)>> {
    let keys = [&["name", "type"], domain_keys].concat();
    let mut taken = HashSet::new();
    list.each(|item| {
        item.table(&keys)?;
        let ty = item.require("type", "\"f64\"").and_then(type_of);
        let name = item.require("name", "\"x\"").and_then(Item::text)?;
        if let Some(why) = names::unfit_for_a_field(&name) {
            item.fault::<()>(why);
        } else if !taken.insert(name.clone()) {
            item.fault::<()>(format!("`{name}` is in `{}` twice; rename one", list.key));
        }
        let ty = ty?;
        let domain = Domain::read(item, &ty);
        Some((Field { name, ty }, domain))
    })
}

fn type_of(item: Item) -> Option<Type> {
    item.text()?.parse().map_or_else(|why| item.fault(format!("bad type: {why}")), Some)
}
