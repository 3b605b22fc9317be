//! The known-good and known-bad files of a case.

use std::path::Path;

use super::fault::Faults;
use crate::files::Links;
use crate::submission::{Code, Language};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    KnownGood,
    KnownBad,
}

#[derive(Clone, Debug)]
pub struct Reference {
    /// The file's name without its extension.
    pub name: String,
    pub file: String,
    pub standing: Standing,
    pub code: Code,
}

/// Known-good files come first, then `broken`, then `attempt`: the order in which they are matched.
pub(super) fn read(folder: &Path, faults: &Faults) -> Vec<Reference> {
    let mut references = Vec::new();
    for path in super::list_if_there(folder, faults) {
        let Some(language) = Language::of_path(&path).filter(|_| !path.is_dir()) else { continue };
        let mut name = text::of_name(path.file_stem().unwrap_or_default());
        let lower = name.to_lowercase();
        let standing = match lower == "fixed" || lower.starts_with("fixed-") {
            true => Standing::KnownGood,
            false => Standing::KnownBad,
        };
        if matches!(&*lower, "fixed" | "broken" | "attempt") {
            name = lower;
        }
        let file = text::file_name(&path);
        match Code::read(&path, language, Links::Follow) {
            Ok(code) => references.push(Reference { name, file, standing, code }),
            Err(cause) => faults.add(&path, None, format!("cannot read it: {cause}")),
        }
    }
    references.sort_by_key(|r| {
        let rank = ["fixed", "broken", "attempt"].iter().position(|&name| name == r.name);
        (r.standing, rank.unwrap_or(usize::MAX), r.name.clone(), r.code.language)
    });
    references
}
