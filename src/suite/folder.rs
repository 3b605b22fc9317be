//! Listing a folder of a suite.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::fault::Faults;
use crate::{files, text};

/// The paths in a folder, sorted and without dot files. A folder that is not there holds nothing.
pub(super) fn list(folder: &Path, faults: &Faults) -> Vec<PathBuf> {
    match files::list(folder) {
        Ok(mut paths) => {
            paths.retain(|path| !text::file_name(path).starts_with('.'));
            paths
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
        Err(cause) => {
            faults.add(folder, None, format!("cannot list it: {cause}"));
            Vec::new()
        }
    }
}
