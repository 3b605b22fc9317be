//! The answer in one file that the user has named, as for `mutagrade check`.

use std::collections::BTreeSet;
use std::path::Path;

use super::around::NearbyFiles;
use super::bundle::Bundle;
use super::entry::{Content, Entry};
use super::selected::{SelectedCases, function_of};
use super::source::{MAX_SOURCE, Source};
use super::take::take_answer;
use crate::language::words;
use crate::submission::Submission;
use crate::suite::Case;
use crate::text;

/// Code that has none of these refers to no other file.
const SIGNS_OF_HELPERS: [&str; 5] = ["mod ", "import ", "#include", "include!", "crate::"];
/// The files that may be a project's root, and have the function in one of their modules.
const PROJECT_ROOTS: [&str; 2] = ["lib.rs", "main.rs"];

/// The cases whose functions the file at `path` defines, of those that are known by their functions.
pub fn cases_defined_in<'a>(path: &Path, wanted: SelectedCases<'a>) -> Vec<&'a Case> {
    let file = Entry::new(text::file_name(path), Content::OnDisk(path.to_owned()));
    Source::read(&file).map(|source| wanted.cases_of(&source)).unwrap_or_default()
}

/// The answer in the file at `path`, with whatever helpers lie around it.
pub fn single(path: &Path, case: &Case) -> Submission {
    let folder = path.parent().unwrap_or(path);
    let file = Entry::new(text::file_name(path), Content::OnDisk(path.to_owned()));
    let code = Source::read(&file).map(|source| source.text().to_owned()).unwrap_or_default();
    // Most files mention nothing that could be a helper, and their folder may be a large one.
    if !SIGNS_OF_HELPERS.iter().any(|sign| code.contains(sign)) {
        return with_helpers(&file, &[], folder, case);
    }
    let mut code_words: BTreeSet<String> = words(&code).map(str::to_owned).collect();
    loop {
        let nearby = NearbyFiles::list(folder, &code_words);
        let submission = with_helpers(&file, &nearby.entries, folder, case);
        // A helper may name a folder that the answer does not.
        if let Some(code) = submission.code() {
            for helper in code.helpers.iter() {
                code_words.extend(words(&helper.text).map(str::to_owned));
            }
        }
        if !nearby.would_grow(&code_words) {
            return submission;
        }
    }
}

/// The answer in `file`, with the helpers that it needs from among the `nearby` files of `folder`.
fn with_helpers(file: &Entry, nearby: &[Entry], folder: &Path, case: &Case) -> Submission {
    let mut files = vec![file.clone()];
    files.extend(nearby.iter().filter(|other| other.name != file.name).cloned());
    let bundle = Bundle::new(text::file_name(folder), files);
    let mut sources = Source::read_all(&bundle.files, MAX_SOURCE, |entry| entry.name == file.name);
    // A neighbour that defines the function too may be someone else's answer.
    if !PROJECT_ROOTS.contains(&file.name.as_str()) {
        sources.retain(|source| {
            source.entry.name == file.name
                || source.limit().is_some()
                || !source.may_define(function_of(case))
        });
    }
    let mut decisions = Vec::new();
    let answer = take_answer(&sources[0], case, &bundle, &sources, &mut decisions);
    for decision in decisions {
        bundle.note(&bundle.files[decision.place].name, decision.handling, &decision.why).log();
    }
    answer.read()
}
