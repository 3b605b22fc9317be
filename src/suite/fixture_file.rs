//! The two files of fixtures, `fixtures.jsonl` and `hidden.jsonl`, which have one on each line.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Mutex;

use super::fault::Faults;
use super::fixture::{self, Fixture, Fixtures};
use super::writer::{self, Marking};
use crate::error::Error;
use crate::files::{self, Links, MIB, ReadError};
use crate::value::Signature;
use crate::{digest, text};

const MAX_FIXTURES: usize = 100_000;
const MAX_FILE: u64 = 256 * MIB;

/// What a command needs of each case's fixtures.
#[derive(Clone, Copy, PartialEq)]
pub enum FixturePolicy {
    /// A case without visible fixtures is a fault.
    Required,
    /// A case may have no fixtures. Commands that grade nothing can do without them.
    Optional,
    /// As `Optional`, and generated lines that no longer fit the contract are left out.
    Redrawn,
}

impl FixturePolicy {
    /// The policy for hidden fixtures, which no command requires.
    pub(super) fn for_hidden(self) -> FixturePolicy {
        if self == FixturePolicy::Required { FixturePolicy::Optional } else { self }
    }
}

/// What a file of fixtures holds.
#[derive(Clone, Default)]
pub(super) struct FixtureFile {
    pub fixtures: Fixtures,
    /// A hash of the lines, which blank lines and the space around a line do not change.
    pub sha256: String,
    /// Whether a line was left out under [`FixturePolicy::Redrawn`].
    pub stale: bool,
}

/// A line that is not blank, without the space around it.
struct JsonLine<'a> {
    /// From 1.
    number: usize,
    json: &'a str,
}

/// Reads a suite's files of fixtures. A text that several cases have is parsed and kept only once.
#[derive(Default)]
pub(super) struct FixtureReader {
    /// Each file that had no fault, by a hash of its text and its signature.
    parsed: Mutex<HashMap<String, FixtureFile>>,
}

impl FixtureReader {
    /// Reads a file of fixtures, and notes its faults.
    ///
    /// Without a signature, the lines are checked only as far as they can be, and none is kept.
    pub fn read(
        &self,
        path: &Path,
        signature: Option<&Signature>,
        policy: FixturePolicy,
        faults: &Faults,
    ) -> FixtureFile {
        let text = match read_text(path) {
            Ok(text) => text,
            Err(cause) => {
                faults.add(path, None, format!("cannot read it: {cause}"));
                return FixtureFile::default();
            }
        };
        let key = digest::sha256_of_parts([&text, &format!("{signature:?}")]);
        if let Ok(parsed) = self.parsed.lock()
            && let Some(file) = parsed.get(&key)
        {
            return file.clone();
        }
        let lines = json_lines(&text);
        let file = parse(path, &lines, signature, policy, faults);
        if !lines.is_empty()
            && file.fixtures.len() == lines.len()
            && let Ok(mut parsed) = self.parsed.lock()
        {
            parsed.insert(key, file.clone());
        }
        file
    }
}

/// Parses the lines of the file at `path`, and notes their faults.
fn parse(
    path: &Path,
    lines: &[JsonLine],
    signature: Option<&Signature>,
    policy: FixturePolicy,
    faults: &Faults,
) -> FixtureFile {
    if lines.is_empty() && policy == FixturePolicy::Required {
        let example = r#"{"args": [...], "expected": ...}"#;
        faults.add(path, None, format!("the case has no fixtures; add lines such as {example}"));
    }
    if let Some(line) = lines.get(MAX_FIXTURES) {
        let message = format!("over the limit of {MAX_FIXTURES} fixtures in a file");
        faults.add(path, Some(line.number), message);
        return FixtureFile::default();
    }

    let sha256 = digest::sha256_of_parts(lines.iter().map(|line| line.json));
    let mut file = FixtureFile { sha256, ..FixtureFile::default() };
    let mut fixtures = Vec::new();
    for line in lines {
        let parsed = match signature {
            Some(signature) => fixture::parse(line.json, signature),
            None => fixture::parse_untyped(line.json),
        };
        match parsed {
            Ok(_) if signature.is_none() => {}
            Ok(fixture) => fixtures.push(Fixture { line: line.number, ..fixture }),
            Err(_) if policy == FixturePolicy::Redrawn && is_generated(line.json) => {
                file.stale = true;
            }
            Err(why) => faults.add(path, Some(line.number), why),
        }
    }
    if file.stale {
        tracing::debug!(?path, "left out generated fixtures that no longer fit the contract");
    }
    number_within_variants(&mut fixtures);
    FixtureFile { fixtures: fixtures.into(), ..file }
}

/// Replaces a file's generated lines with these fixtures. Lines that a person wrote stay as they are.
pub fn replace_generated(path: &Path, fixtures: &[Fixture]) -> Result<(), Error> {
    let old = read_text(path).map_err(|cause| Error::unreadable(path, cause))?;
    let mut new = String::new();
    for line in old.lines() {
        if !line.trim().is_empty() && !is_generated(line) {
            new += line;
            new += "\n";
        }
    }
    new += &writer::fixture_lines(fixtures, Marking::Generated);
    files::replace(path, new.as_bytes())
}

/// The text of a file of fixtures. A file that is not there is empty.
fn read_text(path: &Path) -> Result<String, ReadError> {
    match files::read(path, Links::Follow, MAX_FILE) {
        Ok(bytes) => Ok(text::decode(&bytes)),
        Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(cause),
    }
}

fn json_lines(text: &str) -> Vec<JsonLine<'_>> {
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let json = trim_line(line);
        if !json.is_empty() {
            lines.push(JsonLine { number, json });
        }
    }
    lines
}

/// A line without the space around it, and without a BOM. Files that were joined with `cat` may
/// have one on any line.
fn trim_line(line: &str) -> &str {
    line.trim_start_matches('\u{feff}').trim()
}

fn is_generated(line: &str) -> bool {
    fixture::parse_untyped(trim_line(line)).is_ok_and(|fixture| fixture.generated)
}

/// Sets each fixture's `index` to its place among the fixtures of its variant.
fn number_within_variants(fixtures: &mut [Fixture]) {
    let mut counts: HashMap<u32, usize> = HashMap::new();
    for fixture in fixtures {
        let count = counts.entry(fixture.variant).or_default();
        fixture.index = *count;
        *count += 1;
    }
}
