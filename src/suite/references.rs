//! The known-good and known-bad files of a case.

use std::path::Path;

use super::fault::Faults;
use crate::code::{Code, Language};
use crate::files::Links;
use crate::text;

/// What a reference file is for, which its name says. References are sorted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// `fixed`: the repair.
    Fixed,
    /// `fixed-<name>`: another correct solver.
    OtherGood,
    /// `broken`: the code that is handed out for repair.
    Broken,
    /// `attempt`: an unsuccessful fix.
    Attempt,
    /// Any other name: another wrong solver.
    OtherBad,
}

impl Role {
    /// The role of the reference with this name, in any letter case and without its extension.
    pub fn of_name(name: &str) -> Role {
        match name.to_lowercase().as_str() {
            "fixed" => Role::Fixed,
            "broken" => Role::Broken,
            "attempt" => Role::Attempt,
            other if other.starts_with("fixed-") => Role::OtherGood,
            _ => Role::OtherBad,
        }
    }

    /// The name that gives a file this role. The two roles that many names give have none.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Role::Fixed => Some("fixed"),
            Role::Broken => Some("broken"),
            Role::Attempt => Some("attempt"),
            Role::OtherGood | Role::OtherBad => None,
        }
    }

    pub fn is_known_good(self) -> bool {
        matches!(self, Role::Fixed | Role::OtherGood)
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    /// The file's name without its extension.
    pub name: String,
    pub file: String,
    pub role: Role,
    pub code: Code,
}

/// Known-good files come first, then `broken`, then `attempt`: the order in which they are matched.
pub(super) fn read(folder: &Path, faults: &Faults) -> Vec<Reference> {
    let mut references = Vec::new();
    for path in super::list_if_there(folder, faults) {
        let Some(language) = Language::of_path(&path).filter(|_| !path.is_dir()) else { continue };
        let stem = text::of_name(path.file_stem().unwrap_or_default());
        let role = Role::of_name(&stem);
        let name = role.name().map_or(stem, str::to_owned);
        let file = text::file_name(&path);
        match Code::read(&path, language, Links::Follow) {
            Ok(code) => references.push(Reference { name, file, role, code }),
            Err(cause) => faults.add(&path, None, format!("cannot read it: {cause}")),
        }
    }
    references.sort_by_key(|r| (r.role, r.name.clone(), r.code.language));
    references
}
