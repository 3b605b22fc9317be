//! Libraries that a case's prelude calls optional, and that the machine may not have.
//!
//! A benchmark's prompt may include a library that an answer does not use. A prelude lists those by the
//! folders of their headers, as in `#pragma mutagrade optional boost openssl`. Each header there then has
//! an empty stand-in, which the compiler finds only if the real one is absent.

use super::{includes, outline};
use crate::build::Built;
use crate::language::support::SolverSource;

const PRAGMA: &str = "#pragma mutagrade optional ";
/// The folder of the workspace that holds the stand-ins.
pub const STAND_INS: &str = "mutagrade-stand-ins/";
/// The longest path of a header that gets a stand-in, and the most that do.
const LONGEST_PATH: usize = 200;
const MOST_STAND_INS: usize = 100;
/// How compilers and linkers word a name that nothing declares or defines.
const UNKNOWN_NAME: [&str; 7] = [
    "not been declared",
    "not declared",
    "undeclared",
    "does not name a type",
    "unknown type name",
    "not a namespace",
    "undefined reference",
];

fn libraries<'a>(solver: SolverSource<'a>) -> Vec<&'a str> {
    let lines = solver.preludes().into_iter().flat_map(|prelude| prelude.text.lines());
    lines.filter_map(|line| line.strip_prefix(PRAGMA)).flat_map(str::split_whitespace).collect()
}

/// The headers of optional libraries that the solver or a prelude includes.
pub fn headers(solver: SolverSource) -> Vec<String> {
    let libraries = libraries(solver);
    let mut headers = Vec::new();
    if libraries.is_empty() {
        return headers;
    }
    let mut texts = vec![solver.code.source()];
    texts.extend(solver.preludes().iter().map(|prelude| prelude.text.as_str()));
    for text in texts {
        let tokens = outline::tokens(text);
        for at in 0..tokens.len() {
            let path = match &tokens[at..] {
                ["#", "include", "<", rest @ ..] => includes::header_name(rest),
                ["#", "include", quoted, ..] => quoted.trim_matches('"').to_owned(),
                _ => continue,
            };
            if is_a_header_of(&libraries, &path) {
                headers.push(path);
            }
        }
    }
    headers.truncate(MOST_STAND_INS);
    headers
}

/// Whether a path is of a header in one of these folders. A file is written there, so it must be plain:
/// only its last part has a dot, which keeps it from going up, and from being another's folder.
fn is_a_header_of(libraries: &[&str], path: &str) -> bool {
    let Some((stem, "h" | "hpp")) = path.split_once('.') else { return false };
    path.len() <= LONGEST_PATH
        && stem.chars().all(|c| c.is_ascii_alphanumeric() || "/_-".contains(c))
        && stem.split_once('/').is_some_and(|(folder, _)| libraries.contains(&folder))
}

/// Says so, if a solver was refused for want of a library, in a case that has optional ones.
pub fn explain(solver: SolverSource, built: &mut Built) {
    let libraries = libraries(solver);
    if let Built::Refused(failure) = built
        && !libraries.is_empty()
        && let Some(library) = needed(&failure.message, &libraries, &headers(solver))
    {
        failure.blame_absent_library(&library);
    }
}

/// The header or the library whose absence explains these errors.
fn needed(errors: &str, libraries: &[&str], included: &[String]) -> Option<String> {
    // The source that a diagnostic quotes is indented.
    for line in errors.lines().filter(|line| !line.starts_with(' ')) {
        if let Some((_, what)) = line.split_once("fatal error: ")
            && let Some(end) = what.find(": No such file").or(what.find(" file not found"))
        {
            return Some(format!("the header {}", what[..end].trim_matches('\'')));
        }
        if !UNKNOWN_NAME.iter().any(|words| line.contains(words)) {
            continue;
        }
        for name in libraries {
            // The names of a library in C do not say whose they are.
            let has_a_c_header =
                included.iter().any(|path| path.starts_with(name) && path.ends_with(".h"));
            if has_a_c_header || line.contains(name) {
                return Some(format!("the library {name}"));
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_is_traced_to_what_is_absent() {
        for (error, included, wanted) in [
            ("error: 'boost' has not been declared", "", Some("the library boost")),
            ("undefined reference to `MD5'", "openssl/md5.h", Some("the library openssl")),
            ("fatal error: a/b.h: No such file or directory", "", Some("the header a/b.h")),
            ("fatal error: 'a/b.h' file not found", "", Some("the header a/b.h")),
            ("error: 'x' was not declared in this scope", "boost/any.hpp", None),
            ("error: expected ';'", "openssl/md5.h", None),
        ] {
            let found = needed(error, &["boost", "openssl"], &[included.to_owned()]);
            assert_eq!(found.as_deref(), wanted, "{error}");
        }
    }

    #[test]
    fn a_stand_in_stays_in_its_librarys_folder() {
        assert!(is_a_header_of(&["boost"], "boost/multiprecision/cpp_int.hpp"));
        for path in ["boost/../../a.h", "/boost/a.h", "boost/a.h/b.h", "boost/a", "other/a.h"] {
            assert!(!is_a_header_of(&["boost"], path), "{path}");
        }
    }
}
