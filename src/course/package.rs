//! What the two packages of a suite have in common: the students' kit and the autograder.

use crate::suite::{Case, builtin, layout};

/// A file of a package.
pub struct PackageFile {
    /// Its path inside the package.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl PackageFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> PackageFile {
        PackageFile { path: path.into(), bytes: bytes.into() }
    }
}

/// A warning for whoever packages these cases, if any is built in and so has a public repair.
pub fn public_repairs_warning(cases: &[&Case]) -> Option<String> {
    let mut ids = Vec::new();
    for case in cases {
        if is_built_in(case) {
            ids.push(case.id.as_str());
        }
    }
    if ids.is_empty() {
        return None;
    }
    Some(format!(
        "anyone can get the repair of a built-in case from `mutagrade init`, and this packages {}. \
         For marks that count, use cases of your own",
        ids.join(", ")
    ))
}

/// Whether a case has the id of a built-in one, or its code, which gives it away under any name.
fn is_built_in(case: &Case) -> bool {
    let folder = format!("{}/", layout::reference_folder(&case.id));
    builtin::files().into_iter().any(|(path, bytes)| {
        path.starts_with(&folder)
            || case.references.iter().any(|reference| reference.code.bytes() == bytes)
    })
}
