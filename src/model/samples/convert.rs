//! Samples that are not stored as JSON Lines, and the lines that they are read as.
//!
//! These are a file that is one JSON document, as MultiPL-E and bigcode-evaluation-harness write, a
//! folder of MultiPL-E's files, and EvalPlus's folder with a `0.py`, a `1.py` and so on for each task.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;
use serde_json::{Value as Json, json};

use super::bigcode;
use crate::code::{Language, MAX_SOURCE_FILE};
use crate::error::Error;
use crate::files::{self, GZIP_MAGIC, Links, MIB};
use crate::intake::{SelectedCases, naming};
use crate::lines::without_lone_surrogates;
use crate::text;

/// The most bytes in a file that is one JSON document, once it is decompressed.
const MAX_DOCUMENT: u64 = 1024 * MIB;

/// Samples that have been put in the form of JSON Lines.
#[derive(Default)]
pub struct Converted {
    pub lines: String,
    /// The parts that could not be read.
    pub problems: Vec<Error>,
    pub warnings: Vec<String>,
}

impl Converted {
    fn add(&mut self, line: Json) {
        self.lines += &line.to_string();
        self.lines.push('\n');
    }
}

/// Whether a folder holds one model's samples, rather than people's submissions.
pub fn is_sample_folder(path: &Path, wanted: SelectedCases) -> bool {
    let entries = listing(path);
    let mut folders = entries.iter().filter(|entry| entry.is_dir()).peekable();
    if !entries.iter().all(|entry| entry.is_dir() || is_json(entry)) {
        return false;
    }
    if folders.peek().is_none() {
        return entries.iter().any(|file| document(file).is_some_and(|it| is_multipl_e(&it)));
    }
    folders.clone().any(|folder| wanted.suite.find(&text::file_name(folder)).is_some())
        && folders.clone().any(|folder| !listing(folder).is_empty())
        && folders.all(|folder| numbered_files(folder).is_some())
}

/// The lines for a folder of samples or for a JSON document. There are none for any other file.
pub fn to_lines(path: &Path, wanted: SelectedCases) -> Result<Option<Converted>, Error> {
    let mut converted = Converted::default();
    if path.is_dir() {
        add_folder(path, &mut converted);
        return Ok(Some(converted));
    }
    match document(path) {
        Some(Json::Array(items)) if items.iter().all(Json::is_array) => {
            add_generations(path, &items, wanted, &mut converted)?;
        }
        Some(Json::Array(items)) => items.into_iter().for_each(|item| converted.add(item)),
        Some(mut problem) if is_multipl_e(&problem) => {
            // MultiPL-E names each file for its task, and their folder for the model.
            let name = problem["name"].as_str().unwrap_or_default();
            if text::file_name(path).starts_with(&format!("{name}.json"))
                && problem["model"].is_null()
            {
                let whole_path = std::path::absolute(path).unwrap_or_default();
                problem["model"] = json!(folder_name(whole_path.parent().unwrap_or(path)));
            }
            converted.add(problem);
        }
        Some(_) if is_multipl_e_results(path) => {
            return Err(Error::Input(format!(
                "{}: holds MultiPL-E's verdicts, and not its completions. Grade the folder",
                path.display()
            )));
        }
        _ => return Ok(None),
    }
    Ok(Some(converted))
}

/// A folder's own name, even if its path is `.`.
pub fn folder_name(folder: &Path) -> String {
    text::file_name(&folder.canonicalize().unwrap_or_else(|_| folder.to_owned()))
}

fn add_folder(folder: &Path, converted: &mut Converted) {
    let entries = listing(folder);
    let has_task_folders = entries.iter().any(|entry| entry.is_dir());
    for entry in entries {
        if entry.is_dir() {
            add_task_folder(&entry, converted);
        } else if has_task_folders || is_multipl_e_results(&entry) {
            tracing::debug!(?entry, "skipped another harness's results");
        } else if let Some(problem) = document(&entry).filter(is_multipl_e) {
            converted.add(problem);
        } else {
            converted.problems.push(Error::Input(format!(
                "{}: is not JSON with a `name` and `completions`, as its neighbours are. Mend or move it",
                entry.display()
            )));
        }
    }
}

fn add_task_folder(folder: &Path, converted: &mut Converted) {
    let task = text::file_name(folder);
    for (file, language) in numbered_files(folder).unwrap_or_default() {
        match files::read(&file, Links::Follow, MAX_SOURCE_FILE) {
            Ok(bytes) => converted.add(json!({
                "task_id": task,
                "id": format!("{task}/{}", text::file_name(&file)),
                "solution": language.decode(&bytes),
            })),
            Err(cause) => converted.problems.push(Error::unreadable(&file, cause)),
        }
    }
}

/// A line for each list of a bigcode file, so that the lines have the lists' numbers, from 1.
fn add_generations(
    path: &Path,
    items: &[Json],
    wanted: SelectedCases,
    converted: &mut Converted,
) -> Result<(), Error> {
    let path = path.display();
    let mut lists = Vec::new();
    for item in items {
        lists.push(item.as_array().into_iter().flatten().filter_map(Json::as_str).collect());
    }
    let assignment =
        bigcode::assign(&lists, wanted).map_err(|why| Error::Input(format!("{path}: {why}")))?;
    if let Some(guess) = assignment.guess {
        converted.warnings.push(format!("{path}: it names no cases, so {guess}"));
    }
    for (index, (name, item)) in assignment.names.iter().zip(items).enumerate() {
        if let Some(name) = name
            && !lists[index].is_empty()
        {
            converted.add(json!({"task_id": name, "completions": item}));
            continue;
        }
        converted.lines.push('\n');
        if !lists[index].is_empty() {
            converted.problems.push(Error::Input(format!(
                "{path}: list {index}, counting from 0, fits no one case of the suite. Import its task, or empty the list"
            )));
        }
    }
    Ok(())
}

/// The source files of a task's folder in the order of their numbers, if it has nothing else and
/// those start from 0. Students' ids do not.
fn numbered_files(folder: &Path) -> Option<Vec<(PathBuf, Language)>> {
    let mut numbered = Vec::new();
    for file in listing(folder) {
        let number: u64 = file.file_stem()?.to_str()?.parse().ok()?;
        let language = Language::of_path(&file).filter(|language| language.is_source())?;
        numbered.push((number, file, language));
    }
    numbered.sort();
    if numbered.first().is_some_and(|(number, ..)| *number != 0) {
        return None;
    }
    Some(numbered.into_iter().map(|(_, file, language)| (file, language)).collect())
}

/// What a folder holds, without what tools leave in it.
fn listing(folder: &Path) -> Vec<PathBuf> {
    let mut entries = files::list(folder).unwrap_or_default();
    entries.retain(|entry| {
        let name = text::file_name(entry);
        !name.starts_with('.') && !naming::is_clutter(&name, false)
    });
    entries
}

fn is_json(path: &Path) -> bool {
    let name = text::file_name(path).to_lowercase();
    [".json", ".json.gz", ".json.bak"].iter().any(|extension| name.ends_with(extension))
}

fn is_multipl_e(document: &Json) -> bool {
    document["name"].is_string() && document["completions"].is_array()
}

fn is_multipl_e_results(path: &Path) -> bool {
    text::file_name(path).contains(".results.json")
}

/// The content of a `.json` file that is one JSON document.
fn document(path: &Path) -> Option<Json> {
    if !is_json(path) {
        return None;
    }
    let mut bytes = files::read(path, Links::Follow, MAX_DOCUMENT).ok()?;
    if bytes.starts_with(&GZIP_MAGIC) {
        let mut plain = Vec::new();
        MultiGzDecoder::new(&bytes[..]).take(MAX_DOCUMENT).read_to_end(&mut plain).ok()?;
        bytes = plain;
    }
    serde_json::from_str(&without_lone_surrogates(&text::decode(&bytes))).ok()
}
