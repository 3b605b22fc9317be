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
pub(super) const FORMAT: i64 = 1;
const OUT_OF_RANGE: &str = "a number that is out of range";

/// The file that is being read, and where its faults go.
struct TomlFile<'a> {
    path: &'a Path,
    /// The offset of each `\n`, in order.
    line_ends: Vec<usize>,
    faults: &'a Faults,
}

/// A value in the file, with the key that it was found under.
///
/// A method that reads the value as some type notes a fault, and gives `None`, if it is not one.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    file: &'a TomlFile<'a>,
    pub key: &'a str,
    /// Where the value starts in the file, in bytes.
    offset: usize,
    value: &'a DeValue<'a>,
}

/// Reads the file at `path`, and then does as [`parse`] does.
pub fn read<T>(path: &Path, faults: &Faults, visit: impl FnOnce(Item) -> Option<T>) -> Option<T> {
    match files::read(path, Links::Follow, 4 * MIB) {
        Ok(bytes) => parse(path, &text::decode(&bytes), faults, visit),
        Err(cause) => {
            faults.add(path, None, format!("cannot read it: {cause}"));
            None
        }
    }
}

/// Gives the top table of `text` to `visit`, unless the text is not TOML or has another `format`.
fn parse<T>(
    path: &Path,
    text: &str,
    faults: &Faults,
    visit: impl FnOnce(Item) -> Option<T>,
) -> Option<T> {
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let file = TomlFile { path, line_ends, faults };
    let (top, errors) = DeTable::parse_recoverable(text);
    let mut faulty_lines = HashSet::new();
    for error in &errors {
        let line = file.line_at(error.span().map_or(0, |span| span.start));
        if faulty_lines.insert(line) {
            faults.add(path, Some(line), format!("not valid TOML: {}", error.message()));
        }
    }
    if !errors.is_empty() {
        return None;
    }
    let value = DeValue::Table(top.into_inner());
    let top = Item { file: &file, key: "the file", offset: 0, value: &value };
    if let Some(format) = top.get("format")
        && format.value() != Value::Int(FORMAT.into())
    {
        let found = format.quoted();
        return format.fault(format!(
            "this release reads `format = {FORMAT}`, not {found}; upgrade mutagrade or correct it"
        ));
    }
    visit(top)
}

/// Gives the top table of `text` to `visit`. An error is the report of the faults, in a file `f`.
#[cfg(test)]
pub fn parse_for_test<T>(text: &str, visit: impl FnOnce(Item) -> Option<T>) -> Result<T, String> {
    let faults = Faults::default();
    let parsed = parse(Path::new("f"), text, &faults, visit);
    faults.into_result().map_err(|report| report.to_string())?;
    Ok(parsed.expect("a reader that gives nothing notes a fault"))
}

impl TomlFile<'_> {
    /// The line, from 1, that holds the byte at `offset`.
    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }
}

impl<'a> Item<'a> {
    /// The line that the value starts on, from 1.
    pub fn line(self) -> usize {
        self.file.line_at(self.offset)
    }

    /// Notes a fault at this item.
    pub fn note_fault(self, what: impl Into<String>) {
        self.file.faults.add(self.file.path, Some(self.line()), what);
    }

    /// Notes a fault at this item and gives `None`, for a reader that cannot go on to return.
    pub fn fault<T>(self, what: impl Into<String>) -> Option<T> {
        self.note_fault(what);
        None
    }

    /// The value as a message quotes it.
    pub fn quoted(self) -> String {
        text::shorten(&self.value().to_string(), 40).into_owned()
    }

    /// As [`Item::fault`], for a value that is not what `wanted` describes.
    fn mistyped<T>(self, wanted: &str) -> Option<T> {
        let key = text::shorten(self.key, 60);
        self.fault(format!("`{key}` must be {wanted}, not {}", self.quoted()))
    }

    fn child(self, key: &'a str, value: &'a Spanned<DeValue<'a>>) -> Item<'a> {
        Item { file: self.file, key, offset: value.span().start, value: value.get_ref() }
    }

    /// The entries of a table. Any other value has none.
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

    /// The table's entry under `key`. A missing entry is no fault.
    pub fn get(self, key: &str) -> Option<Item<'a>> {
        self.entries().find(|item| item.key == key)
    }

    /// The table under `key`, checked by [`Item::table`]. A missing table is no fault.
    pub fn subtable(self, key: &str, keys: &[&str]) -> Option<Item<'a>> {
        self.get(key)?.table(keys)
    }

    /// The table's entry under `key`. If it is missing, the fault offers `example` as its value.
    pub fn require(self, key: &str, example: &str) -> Option<Item<'a>> {
        self.get(key).or_else(|| self.fault(format!("`{key}` is missing; add `{key} = {example}`")))
    }

    pub fn is_text(self) -> bool {
        self.value.is_str()
    }

    pub fn text(self) -> Option<String> {
        self.value.as_str().map(str::to_owned).or_else(|| self.mistyped("text in quotes"))
    }

    /// A whole number from `low` to `high`, both included.
    pub fn integer(self, low: u64, high: u64) -> Option<u64> {
        match self.value() {
            Value::Int(n) if (low.into()..=high.into()).contains(&n) => Some(n as u64),
            _ => self.mistyped(&format!("a whole number from {low} to {high}")),
        }
    }

    /// A number that is at least 0 and below a billion.
    pub fn amount(self) -> Option<f64> {
        match self.value().as_f64() {
            Some(amount) if (0.0..1e9).contains(&amount) => Some(amount),
            _ => self.mistyped("a number from 0"),
        }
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

    /// The value as a fixture would hold it. What no fixture can hold is [`Value::Unfit`].
    pub fn value(self) -> Value {
        match self.value {
            DeValue::String(text) => Value::Str(text.to_string()),
            DeValue::Integer(digits) => match i128::from_str_radix(digits.as_str(), digits.radix())
            {
                Ok(integer) => Value::Int(integer),
                Err(_) => Value::Unfit(OUT_OF_RANGE.to_owned()),
            },
            DeValue::Float(digits) => match digits.as_str().parse() {
                Ok(float) => Value::Float(float),
                Err(_) => Value::Unfit(OUT_OF_RANGE.to_owned()),
            },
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
