//! The known-good and known-bad files of a case.

use std::path::Path;

use super::fault::Faults;
use super::folder;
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

    /// The name that mutagrade gives a file of this role when it writes one.
    pub fn default_name(self) -> &'static str {
        match self.name() {
            Some(name) => name,
            None if self.is_known_good() => "fixed-other",
            None => "other",
        }
    }

    /// [`Role::default_name`] with the language's extension, such as `broken.py`.
    pub fn file_name(self, language: Language) -> String {
        format!("{}.{}", self.default_name(), language.extension())
    }

    /// Whether code of this role must pass every fixture. All other code must fail one.
    pub fn is_known_good(self) -> bool {
        matches!(self, Role::Fixed | Role::OtherGood)
    }
}

/// A file of `reference/<case>/`: code that is known to be right, or known to be wrong.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The file's name without its extension.
    pub name: String,
    /// The file's name as it is on disk.
    pub file: String,
    pub role: Role,
    pub code: Code,
}

/// Reads every file in `folder` that has a language's extension.
///
/// Known-good files come first, then `broken`, then `attempt`: the order in which a submission is
/// matched against them.
pub(super) fn read(folder: &Path, faults: &Faults) -> Vec<Reference> {
    let mut references = Vec::new();
    for path in folder::list(folder, faults) {
        let Some(language) = Language::of_path(&path) else {
            tracing::debug!(?path, "not a reference, since no language has its extension");
            continue;
        };
        if path.is_dir() {
            continue;
        }
        let stem = text::of_name(path.file_stem().unwrap_or_default());
        let role = Role::of_name(&stem);
        // `Broken.py` is named `broken`, as hints and results spell it.
        let name = role.name().unwrap_or(&stem).to_owned();
        let file = text::file_name(&path);
        match Code::read(&path, language, Links::Follow) {
            Ok(code) => references.push(Reference { name, file, role, code }),
            Err(cause) => faults.add(&path, None, format!("cannot read it: {cause}")),
        }
    }
    references
        .sort_by_key(|reference| (reference.role, reference.name.clone(), reference.code.language));
    references
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_a_role_in_any_letter_case() {
        assert_eq!(Role::of_name("Fixed"), Role::Fixed);
        assert_eq!(Role::of_name("FIXED-fast"), Role::OtherGood);
        assert_eq!(Role::of_name("broken"), Role::Broken);
        assert_eq!(Role::of_name("attempt"), Role::Attempt);
        assert_eq!(Role::of_name("fixed_fast"), Role::OtherBad);
        assert_eq!(Role::of_name("broken-2"), Role::OtherBad);
    }

    #[test]
    fn a_written_file_is_read_with_the_role_that_it_was_written_for() {
        for role in [Role::Fixed, Role::OtherGood, Role::Broken, Role::Attempt, Role::OtherBad] {
            assert_eq!(Role::of_name(role.default_name()), role);
        }
        assert_eq!(Role::Broken.file_name(Language::Cpp), "broken.cpp");
    }
}
