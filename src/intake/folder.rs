//! Folders: one for each submitter, or one submitter's alone.

use std::path::Path;

use super::{Bundle, Entry, Wanted, case_named_by};
use crate::error::Error;
use crate::submission::Language;
use crate::{files, text};

const MAX_DEPTH: usize = 16;

pub fn bundles(
    path: &Path,
    wanted: Wanted,
    problems: &mut Vec<Error>,
) -> Result<Vec<Bundle>, Error> {
    let name_of = |path: &Path| text::of_name(path.file_name().unwrap_or_default());
    let whole = std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?;
    if !path.is_dir() {
        path.symlink_metadata().map_err(|cause| Error::unreadable(path, cause))?;
        let submitter = name_of(whole.parent().unwrap_or(&whole));
        return Ok(vec![Bundle {
            submitter,
            files: vec![Entry { name: name_of(path), path: whole }],
        }]);
    }
    let mut inside = files::list(path).map_err(|cause| Error::unreadable(path, cause))?;
    inside.retain(|path| !is_clutter(&name_of(path)));
    let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_dir());
    let (folders, loose): (Vec<_>, Vec<_>) = inside.into_iter().partition(|path| is_folder(path));
    let is_answer = |path: &Path| {
        Language::of_path(path).is_some()
            && (wanted.only.is_some() || case_named_by(&name_of(path), wanted.suite).is_some())
    };
    let mut bundle = |folder: &Path, submitter| {
        let mut files = Vec::new();
        walk(folder, "", &mut files, problems);
        Bundle { submitter, files }
    };
    if folders.is_empty() && loose.iter().any(|path| is_answer(path)) {
        return Ok(vec![bundle(path, name_of(&whole.canonicalize().unwrap_or(whole)))]);
    }
    let mut all: Vec<Bundle> =
        folders.iter().map(|folder| bundle(folder, name_of(folder))).collect();
    // A link in place of a submitter's folder is not followed, but its owner still gets a row.
    let links = loose.iter().filter(|path| path.is_symlink() && Language::of_path(path).is_none());
    all.extend(links.map(|link| Bundle {
        submitter: name_of(link),
        files: vec![Entry { name: format!("{} (a link)", name_of(link)), path: link.clone() }],
    }));
    if all.is_empty() {
        let layout = "<submitter>/<case>.<ext>";
        return Err(Error::Input(format!(
            "{}: holds no submissions; lay them out as {layout}",
            path.display()
        )));
    }
    Ok(all)
}

fn walk(folder: &Path, prefix: &str, found: &mut Vec<Entry>, problems: &mut Vec<Error>) {
    let paths =
        files::list(folder).map_err(|cause| problems.push(Error::unreadable(folder, cause)));
    for path in paths.unwrap_or_default() {
        let own = text::of_name(path.file_name().unwrap_or_default());
        let name = format!("{prefix}{own}");
        if is_clutter(&own) {
            continue;
        }
        match path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            true if name.matches('/').count() < MAX_DEPTH => {
                walk(&path, &format!("{name}/"), found, problems)
            }
            _ => found.push(Entry { name, path }),
        }
    }
}

fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || matches!(name, "__MACOSX" | "target" | "__pycache__")
}
