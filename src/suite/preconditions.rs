//! What a contract says of the arguments together: `requires`, `inputs` and `raises`.
//!
//! None of it changes a verdict. It tells `harden` and `mutate` which inputs they may draw.

use std::path::Path;

use super::toml_file::Item;
use super::{given, names};
use crate::code::{GivenFile, Language};
use crate::language;

#[derive(Clone, Debug, Default)]
pub struct Preconditions {
    /// Python expressions over the arguments, which are all true of a valid input.
    pub requires: Vec<String>,
    /// Python that defines `valid`, `draw` or both.
    pub inputs: Option<GivenFile>,
    /// The classes of the errors that the contract calls for.
    pub raises: Vec<String>,
}

impl Preconditions {
    /// Reads the keys from the top of a contract. `folder` is the case's.
    pub(super) fn read(top: Item, folder: &Path) -> Preconditions {
        Preconditions {
            requires: read_list(top, "requires", Item::text),
            inputs: top.get("inputs").and_then(|item| read_inputs(item, folder)),
            raises: read_list(top, "raises", read_class),
        }
    }

    /// Whether `inputs` defines `valid`.
    pub fn has_valid(&self) -> bool {
        self.inputs.as_ref().is_some_and(|file| defines(file, "valid"))
    }

    /// Whether `inputs` defines `draw`.
    pub fn has_generator(&self) -> bool {
        self.inputs.as_ref().is_some_and(|file| defines(file, "draw"))
    }

    /// Whether the author has said which inputs are valid, so that nothing need be assumed.
    pub fn are_stated(&self) -> bool {
        !self.requires.is_empty() || self.has_valid()
    }
}

fn defines(file: &GivenFile, function: &str) -> bool {
    language::of(Language::Python).defines(&file.text, function)
}

/// Reads a list of texts, or one text alone.
fn read_list<'a>(top: Item<'a>, key: &str, read: fn(Item<'a>) -> Option<String>) -> Vec<String> {
    match top.get(key) {
        Some(one) if one.is_text() => Vec::from_iter(read(one)),
        Some(list) => list.each(read).unwrap_or_default(),
        None => Vec::new(),
    }
}

fn read_class(item: Item) -> Option<String> {
    let name = item.text()?;
    if !names::is_a_class(&name) {
        return item.fault(format!("`{name}` is not the name of a class, such as `ValueError`"));
    }
    Some(name)
}

fn read_inputs(item: Item, folder: &Path) -> Option<GivenFile> {
    let file = given::read(item, folder)?;
    if !Language::Python.reads(&file) {
        return item.fault("`inputs` is Python, whatever the solvers' language; name a .py file");
    }
    if !defines(&file, "valid") && !defines(&file, "draw") {
        let name = file.name();
        return item
            .fault(format!("{name} defines neither `valid` nor `draw`; add one, or drop the key"));
    }
    Some(file)
}
