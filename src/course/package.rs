//! Packaging a suite: as a kit for students, or as an autograder.

use crate::suite::{Case, builtin};

/// A file's path in a package, and its bytes.
pub type File = (String, Vec<u8>);

/// What to tell whoever packages a built-in case. Its code gives it away under any name.
pub fn public_repairs(cases: &[&Case]) -> Option<String> {
    let files = builtin::files();
    let is_public = |case: &&&Case| {
        let folder = format!("reference/{}/", case.id);
        files.iter().any(|(path, bytes)| {
            path.starts_with(&folder) || case.references.iter().any(|r| r.code.bytes() == *bytes)
        })
    };
    let ids: Vec<&str> = cases.iter().filter(is_public).map(|case| case.id.as_str()).collect();
    (!ids.is_empty()).then(|| {
        format!(
            "anyone can get the repair of a built-in case from `mutagrade init`, and this packages \
             {}. For marks that count, use cases of your own",
            ids.join(", ")
        )
    })
}
