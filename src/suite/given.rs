//! Reading the files of code that a contract names: its preludes, its prompt and its checker.

use std::path::{Component, Path};

use super::toml_file::Item;
use crate::code::{GivenFile, Language, MAX_SOURCE_FILE};
use crate::files::{self, Links};
use crate::text;

/// Reads `prelude`, which is a list of files or just one. `folder` is the case's.
pub(super) fn read_preludes(list: Item, folder: &Path) -> Option<Vec<GivenFile>> {
    let items = if list.is_text() { vec![list] } else { list.array()? };
    let mut preludes: Vec<GivenFile> = Vec::new();
    for item in items {
        let Some(file) = read(item, folder) else { continue };
        let name = file.name();
        if !Language::all().any(|language| language.reads(&file)) {
            item.note_fault(format!(
                "the prelude `{name}` is in no language; name it .py, .rs, .h, .c, .hpp or .cpp"
            ));
        } else if preludes.iter().any(|earlier| earlier.name() == name) {
            item.note_fault(format!("two preludes are called `{name}`; rename or drop one"));
        }
        preludes.push(file);
    }
    Some(preludes)
}

/// Reads `prompt`, which is one source file.
pub(super) fn read_prompt(item: Item, folder: &Path) -> Option<GivenFile> {
    let file = read(item, folder)?;
    if !file.language().is_some_and(Language::is_source) {
        let name = file.name();
        return item
            .fault(format!("the prompt `{name}` is in no language; name it .py, .rs, .c or .cpp"));
    }
    Some(file)
}

/// Reads the file that an item names, relative to the case's `folder`.
pub(super) fn read(item: Item, folder: &Path) -> Option<GivenFile> {
    let path = item.text()?;
    if !stays_in_contracts(&path) {
        return item.fault(format!(
            "`{path}` is outside contracts/; put the file beside the contract, and give its name"
        ));
    }
    let on_disk = folder.join(&path);
    match files::read(&on_disk, Links::Follow, MAX_SOURCE_FILE) {
        Ok(bytes) => Some(GivenFile { path, text: text::decode(&bytes) }),
        Err(cause) => item.fault(format!(
            "cannot read {}: {cause}. Its name is relative to the contract's folder",
            on_disk.display()
        )),
    }
}

/// Whether a path from a case's folder stays in `contracts/`. Cases may share a file through one `..`.
fn stays_in_contracts(path: &str) -> bool {
    let path = Path::new(path);
    let below = path.strip_prefix("..").unwrap_or(path);
    below.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_may_be_anywhere_in_contracts() {
        for path in ["given.py", "./lib/given.py", "../shared.py", "../other/given.h"] {
            assert!(stays_in_contracts(path), "{path}");
        }
        for path in ["/etc/given.py", "../../reference/a/fixed.py", "lib/../../../x.py"] {
            assert!(!stays_in_contracts(path), "{path}");
        }
    }
}
