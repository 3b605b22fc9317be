//! What a file's name says: its language, its case, or that it is clutter.
//!
//! A path here is an entry's, with `/` between its parts.

use crate::code::{Language, MAX_SOURCE_FILE};
use crate::files::MIB;
use crate::suite::{Case, Suite, normal};

/// A case with a longer id is found only by a name that is all of the id.
const MAX_WORDS_IN_AN_ID: usize = 16;

/// The largest notebook that is read. Most of such a file is outputs and images.
pub const MAX_NOTEBOOK: u64 = 256 * MIB;

/// Whether a file or a folder with this name was left by a tool.
///
/// `is_inside_work` is false at the top of a listing, where `target` could be a submitter's name.
pub fn is_clutter(name: &str, is_inside_work: bool) -> bool {
    const ANYWHERE: [&str; 4] = ["__macosx", "__pycache__", "thumbs.db", "desktop.ini"];
    const INSIDE: [&str; 7] =
        ["target", "node_modules", "venv", "site-packages", "cmakefiles", "cargo.lock", "a.out"];
    const ENDINGS: [&str; 8] = ["~", ".bak", ".orig", ".swp", ".swo", ".tmp", ".pyc", ".o"];
    let name = name.to_lowercase();
    let is_autosave = name.starts_with('#') && name.ends_with('#');
    if name.starts_with('.') || is_autosave || ANYWHERE.contains(&name.as_str()) {
        return true;
    }
    is_inside_work
        && (INSIDE.contains(&name.as_str()) || ENDINGS.iter().any(|ending| name.ends_with(ending)))
}

/// Whether the file is one that a project or the students' kit has besides its answers.
pub fn is_project_file(path: &str) -> bool {
    const NAMES: [&str; 6] =
        ["solve.h", "makefile", "cmakelists.txt", "build.rs", "license", "statement.md"];
    let name = base(path).to_lowercase();
    NAMES.contains(&name.as_str())
        || name.starts_with("readme")
        || name.ends_with(".toml")
        || name.ends_with(".jsonl")
}

/// Whether a file's stem is one that anybody might give to an answer, such as `solution_v2`.
pub fn is_named_as_an_answer(stem: &str) -> bool {
    has_a_word(
        stem,
        "answer answers assignment final homework hw lab main solution solve solver submission",
    )
}

/// Whether a file's stem is one that anybody might give to a file beside an answer.
pub fn is_named_as_an_aside(stem: &str) -> bool {
    has_a_word(
        stem,
        "analysis build common demo draft driver helper helpers init lib mod notebook notes plot \
         plots run scratch setup test tests untitled util utils",
    )
}

/// Whether any run of letters in a name is one of these words, in any letter case.
fn has_a_word(name: &str, words: &str) -> bool {
    let mut runs = name.split(|c: char| !c.is_alphabetic());
    runs.any(|run| words.split_whitespace().any(|word| word.eq_ignore_ascii_case(run)))
}

/// Whether a part of a name is all digits, as a platform's ids are.
pub fn is_digits(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// The last part of a path.
pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder part of a path, with its closing `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - base(path).len()]
}

/// A name without its last extension. Unlike [`stem`], this takes off only one.
pub fn without_extension(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, _)) => stem,
        None => name,
    }
}

/// The two parts of a file's name, seen through a `.txt` that an editor added.
///
/// A compressed tar archive has the extension `tar`.
struct FileName<'a> {
    stem: &'a str,
    /// In lower case, and empty if the name has none.
    extension: String,
}

impl FileName<'_> {
    fn of(path: &str) -> FileName<'_> {
        let name = base(path).trim_end();
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        if extension.eq_ignore_ascii_case("txt")
            && let Some((stem, inner_extension)) = without_copy_mark(stem).rsplit_once('.')
        {
            return FileName { stem, extension: inner_extension.to_lowercase() };
        }
        let extension = extension.to_lowercase();
        if matches!(extension.as_str(), "gz" | "bz2" | "xz")
            && let Some((stem, inner_extension)) = without_copy_mark(stem).rsplit_once('.')
            && inner_extension.eq_ignore_ascii_case("tar")
        {
            return FileName { stem, extension: "tar".to_owned() };
        }
        FileName { stem, extension }
    }
}

/// A file's name without its folder or its extension: `solve` for `src/solve.c.txt`.
pub fn stem(path: &str) -> &str {
    FileName::of(path).stem
}

/// Takes off the `-1` or ` (1)` that a platform or a browser adds to a name that is used again.
pub fn without_copy_mark(stem: &str) -> &str {
    let without_number = stem.trim_end_matches(')').trim_end_matches(|c: char| c.is_ascii_digit());
    if without_number.len() < stem.len()
        && let Some(original) = without_number.strip_suffix(['-', '('])
    {
        return original.trim_end();
    }
    stem
}

/// What code calls the file, folder or archive at this path, when it imports or includes it.
pub fn module_name(path: &str) -> &str {
    let name = match stem(path) {
        "mod" | "__init__" => base(folder(path).trim_end_matches('/')),
        stem => stem,
    };
    without_copy_mark(name)
}

/// The language that a file's extension gives. A header has none, and a notebook has Python.
pub fn language_of(path: &str) -> Option<Language> {
    if is_notebook(path) {
        return Some(Language::Python);
    }
    Language::of_extension(&FileName::of(path).extension)
}

pub fn is_header(path: &str) -> bool {
    matches!(FileName::of(path).extension.as_str(), "h" | "hpp" | "hh" | "hxx" | "inc")
}

pub fn is_notebook(path: &str) -> bool {
    FileName::of(path).extension == "ipynb"
}

/// Whether the file is an archive of a kind that is opened.
pub fn is_archive(path: &str) -> bool {
    FileName::of(path).extension == "zip" || is_tar(path)
}

pub fn is_tar(path: &str) -> bool {
    matches!(FileName::of(path).extension.as_str(), "tar" | "tgz" | "tbz" | "tbz2" | "txz")
}

/// Whether the file is an archive of a kind that is not opened.
pub fn is_foreign_archive(path: &str) -> bool {
    matches!(FileName::of(path).extension.as_str(), "7z" | "rar" | "zipx")
        || path.ends_with(".tar.zst")
}

/// How much of such a file is read, if the file is of any use in grading.
///
/// Platforms keep their lists of submitters and their receipts in `.yml` and `.txt` files.
pub fn size_limit(path: &str) -> Option<u64> {
    match FileName::of(path).extension.as_str() {
        "yml" => Some(256 * MIB),
        "txt" => Some(MIB),
        "ipynb" => Some(MAX_NOTEBOOK),
        _ if is_header(path) => Some(MAX_SOURCE_FILE),
        _ => language_of(path).map(Language::size_limit),
    }
}

/// The case that a file's name gives, or else the nearest of its folders that gives one.
pub fn case_named_by<'a>(path: &str, suite: &'a Suite) -> Option<&'a Case> {
    if let Some(case) = case_in_name(stem(path), suite) {
        return Some(case);
    }
    for folder in path.rsplit('/').skip(1) {
        let name = if is_archive(folder) { stem(folder) } else { folder };
        if let Some(case) = case_in_name(name, suite) {
            return Some(case);
        }
    }
    None
}

/// The case that one part of a path names or mentions.
fn case_in_name<'a>(name: &str, suite: &'a Suite) -> Option<&'a Case> {
    suite
        .find(name)
        .or_else(|| suite.find(without_copy_mark(name)))
        .or_else(|| mentioned_case(name, suite))
}

/// The one case that a name such as `lab2_BackwardEuler_final` mentions.
///
/// The longest run of words that is a case's name wins. If two cases tie, the name gives neither.
fn mentioned_case<'a>(name: &str, suite: &'a Suite) -> Option<&'a Case> {
    let name = normal(name);
    let words: Vec<&str> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    for length in (1..=words.len().min(MAX_WORDS_IN_AN_ID)).rev() {
        let mut cases =
            words.windows(length).filter_map(|run| suite.find_run_together(&run.concat()));
        let Some(first) = cases.next() else { continue };
        if cases.any(|other| other.id != first.id) {
            return None;
        }
        return Some(first);
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::intake::testing;

    #[test]
    fn a_tools_folder_is_clutter_only_where_it_cannot_be_a_submitter() {
        for name in [".git", "__MACOSX", "#solve.c#", "Thumbs.db"] {
            assert!(is_clutter(name, false), "{name}");
        }
        for name in ["target", "solve.c~", "solve.o", "Cargo.lock"] {
            assert!(is_clutter(name, true) && !is_clutter(name, false), "{name}");
        }
        assert!(!is_clutter("solve.c", true));
    }

    #[test]
    fn an_extension_is_seen_through_what_an_editor_or_a_browser_added() {
        for path in ["a.b/solve.py", "solve.PY ", "solve.py.txt", "solve.py (2).TXT"] {
            assert_eq!(stem(path), "solve", "{path}");
            assert_eq!(language_of(path).map(Language::extension), Some("py"), "{path}");
        }
        assert_eq!(language_of("solve.txt"), None);
        assert_eq!(language_of("solve.py.pdf"), None);
    }

    #[test]
    fn a_compressed_tar_archive_loses_both_extensions() {
        for path in ["v1.0.tar", "v1.0.TAR.GZ", "v1.0.tar-1.gz", "v1.0.tar (2).xz", "v1.0.tgz"] {
            assert!(is_archive(path) && stem(path) == "v1.0", "{path}");
        }
        assert!(!is_archive("data.csv.gz"));
    }

    #[test]
    fn a_number_that_is_part_of_a_name_is_no_copy_mark() {
        for stem in ["rk4", "lab_2", "solve-", "2"] {
            assert_eq!(without_copy_mark(stem), stem);
        }
    }

    #[test]
    fn a_modules_own_file_takes_the_name_of_its_folder() {
        assert_eq!(module_name("src/grid/mod.rs"), "grid");
        assert_eq!(module_name("grid/__init__.py"), "grid");
        assert_eq!(module_name("src/grid-1.rs"), "grid");
    }

    #[test]
    fn the_nearest_name_and_the_longest_mention_give_the_case() {
        let suite = testing::suite(&["euler", "backward-euler", "simpson"]);
        for (path, id) in [
            ("Backward_Euler (1).c", Some("backward-euler")),
            ("lab2_backward_euler_final.c", Some("backward-euler")),
            ("lab2_BackwardEuler.c", Some("backward-euler")),
            ("simpson/euler.c", Some("euler")),
            ("euler/simpson.zip/src/main.c", Some("simpson")),
            ("euler_and_simpson.c", None),
            ("eulers.c", None),
        ] {
            assert_eq!(case_named_by(path, &suite).map(|case| case.id.as_str()), id, "{path}");
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]

        #[test]
        fn a_copy_mark_comes_off_whole(stem in "[a-z][a-z0-9_-]{0,8}", copy in 1..200) {
            for marked in [format!("{stem}-{copy}"), format!("{stem} ({copy})")] {
                prop_assert_eq!(without_copy_mark(&marked), &stem);
            }
        }
    }
}
