//! Walks a TOML file, noting each fault with its line and carrying on.

use std::collections::HashSet;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::fault::Faults;
use crate::files::{self, Links, MIB};
use crate::text;
use crate::value::Value;

/// The version of the suite's files that this release reads.
const FORMAT: i128 = 1;

struct File<'a> {
    path: &'a Path,
    /// The offset of each `\n`, in order.
    line_ends: Vec<usize>,
    faults: &'a Faults,
}

/// A value in the file, with the key that it was found under.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    file: &'a File<'a>,
    pub key: &'a str,
    offset: usize,
    value: &'a DeValue<'a>,
}

/// Parses `path` and gives its top table to `visit`, unless it cannot be parsed at all.
pub fn read<T>(path: &Path, faults: &Faults, visit: impl FnOnce(Item) -> Option<T>) -> Option<T> {
    let text = files::read(path, Links::Follow, 4 * MIB)
        .map_err(|cause| faults.add(path, None, format!("cannot read it: {cause}")));
    let text = text::decode(&text.ok()?);
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let file = File { path, line_ends, faults };
    let (top, errors) = DeTable::parse_recoverable(&text);
    let mut faulty_lines = HashSet::new();
    for error in &errors {
        let line = file.line_at(error.span().map_or(0, |span| span.start));
        if faulty_lines.insert(line) {
            faults.add(path, Some(line), format!("not valid TOML: {}", error.message()));
        }
    }
    let value = DeValue::Table(top.into_inner());
    let top = Item { file: &file, key: "the file", offset: 0, value: &value };
    if !errors.is_empty() {
        return None;
    }
    if let Some(format) = top.get("format").filter(|item| item.value() != Value::Int(FORMAT)) {
        let found = format.quoted();
        return format.fault(format!(
            "this release reads `format = {FORMAT}`, not {found}; upgrade mutagrade or correct it"
        ));
    }
    visit(top)
}

impl File<'_> {
    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}

impl<'a> Item<'a> {
    pub fn line(self) -> usize {
        self.file.line_at(self.offset)
    }

    /// Notes a fault at this item. Always `None`, so that a reader can return it.
    pub fn fault<T>(self, what: impl Into<String>) -> Option<T> {
        self.file.faults.add(self.file.path, Some(self.line()), what);
        None
    }

    /// The value as a message quotes it.
    pub fn quoted(self) -> String {
        text::shorten(&self.value().to_string(), 40).into_owned()
    }

    fn mistyped<T>(self, wanted: &str) -> Option<T> {
        let key = text::shorten(self.key, 60);
        self.fault(format!("`{key}` must be {wanted}, not {}", self.quoted()))
    }

    fn child(self, key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Item<'a> {
        Item { file: self.file, key, offset: value.span().start, value: value.get_ref() }
    }

    pub fn entries(self) -> impl Iterator<Item = Item<'a>> {
        let entries = self.value.as_table().into_iter().flatten();
        entries.map(move |(key, value)| self.child(key.get_ref(), value))
    }

    /// Checks that this is a table, and that it has no key but these.
    pub fn table(self, keys: &[&str]) -> Option<Item<'a>> {
        if !self.value.is_table() {
            return self.mistyped(&format!("a table with the keys {}", keys.join(", ")));
        }
        let mut unknown: Vec<Item> =
            self.entries().filter(|item| !keys.contains(&item.key)).collect();
        // In the file's order, only the few that are shown need a search for the nearest key.
        unknown.sort_by_key(|item| item.offset);
        for item in unknown {
            self.file.faults.add_with(self.file.path, Some(item.line()), || {
                let nearest = text::nearest(item.key, keys.iter().copied()).unwrap_or_default();
                let key = text::shorten(item.key, 60);
                format!("unknown key `{key}`; the nearest valid key is `{nearest}`")
            });
        }
        Some(self)
    }

    pub fn get(self, key: &str) -> Option<Item<'a>> {
        self.entries().find(|item| item.key == key)
    }

    pub fn require(self, key: &str, example: &str) -> Option<Item<'a>> {
        self.get(key).or_else(|| self.fault(format!("`{key}` is missing; add `{key} = {example}`")))
    }

    pub fn is_text(self) -> bool {
        self.value.is_str()
    }

    pub fn text(self) -> Option<String> {
        self.value.as_str().map(str::to_owned).or_else(|| self.mistyped("text in quotes"))
    }

    pub fn integer(self, low: u64, high: u64) -> Option<u64> {
        match self.value() {
            Value::Int(n) if (low.into()..=high.into()).contains(&n) => Some(n as u64),
            _ => self.mistyped(&format!("a whole number from {low} to {high}")),
        }
    }

    pub fn amount(self) -> Option<f64> {
        self.value()
            .as_f64()
            .filter(|x| (0.0..1e9).contains(x))
            .or_else(|| self.mistyped("a number from 0"))
    }

    pub fn flag(self) -> Option<bool> {
        self.value.as_bool().or_else(|| self.mistyped("true or false"))
    }

    pub fn array(self) -> Option<Vec<Item<'a>>> {
        let Some(items) = self.value.as_array() else { return self.mistyped("an array") };
        Some(items.iter().map(|value| self.child(self.key, value)).collect())
    }

    /// Reads every item of an array, so that each is checked even after one has failed.
    pub fn each<T>(self, read: impl FnMut(Item<'a>) -> Option<T>) -> Option<Vec<T>> {
        let all: Vec<Option<T>> = self.array()?.into_iter().map(read).collect();
        all.into_iter().collect()
    }

    pub fn value(self) -> Value {
        let unfit = || Value::Unfit("a number that is out of range".to_owned());
        match self.value {
            DeValue::String(text) => Value::Str(text.to_string()),
            DeValue::Integer(n) => {
                i128::from_str_radix(n.as_str(), n.radix()).map_or_else(|_| unfit(), Value::Int)
            }
            DeValue::Float(x) => x.as_str().parse().map_or_else(|_| unfit(), Value::Float),
            DeValue::Boolean(flag) => Value::Bool(*flag),
            DeValue::Datetime(_) => Value::Unfit("a date".to_owned()),
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| self.child(self.key, item).value()).collect())
            }
            DeValue::Table(_) => {
                Value::Map(self.entries().map(|item| (item.key.to_owned(), item.value())).collect())
            }
        }
    }
}
