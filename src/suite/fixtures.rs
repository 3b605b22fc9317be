//! `fixtures.jsonl` and `hidden.jsonl`.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::Path;

use super::FixturePolicy;
use super::fault::Faults;
use crate::error::Error;
use crate::files::{self, Links, MIB, ReadError};
use crate::value::{self, Field, Returns, Signature, Type, Value};
use crate::{digest, text};

const MAX_FIXTURES: usize = 100_000;
const MAX_LINE: usize = 16 << 20;
const MAX_FILE: u64 = 256 * MIB;
const KEYS: [&str; 4] = ["variant", "args", "expected", "generated"];

#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    pub variant: u32,
    /// Its place in its variant, from 0.
    pub index: usize,
    /// Its line in its file, from 1.
    pub line: usize,
    pub args: Vec<Value>,
    pub expected: Value,
    pub generated: bool,
}

#[derive(Default)]
pub(super) struct FixtureFile {
    pub all: Vec<Fixture>,
    pub sha256: String,
    pub stale: bool,
}

/// Without a signature, lines are checked only as far as they can be, and none is kept.
pub(super) fn read(
    path: &Path,
    signature: Option<&Signature>,
    need: FixturePolicy,
    faults: &Faults,
) -> FixtureFile {
    let text = match files::read(path, Links::Follow, MAX_FILE) {
        Ok(bytes) => text::decode(&bytes),
        Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => String::new(),
        Err(cause) => {
            faults.add(path, None, format!("cannot read it: {cause}"));
            return FixtureFile::default();
        }
    };
    // Files that were joined with `cat` may have a BOM on any line.
    let lines = text.lines().map(|line| line.trim_start_matches('\u{feff}').trim());
    let lines: Vec<(usize, &str)> = (1..).zip(lines).filter(|(_, line)| !line.is_empty()).collect();
    if lines.is_empty() && need == FixturePolicy::Required {
        let example = r#"{"args": [...], "expected": ...}"#;
        faults.add(path, None, format!("the case has no fixtures; add lines such as {example}"));
    }
    if let Some((line, _)) = lines.get(MAX_FIXTURES) {
        faults.add(
            path,
            Some(*line),
            format!("over the limit of {MAX_FIXTURES} fixtures in a file"),
        );
        return FixtureFile::default();
    }
    let (mut all, mut stale) = (Vec::new(), false);
    let mut counts: HashMap<u32, usize> = HashMap::new();
    for &(line, json) in &lines {
        match parse(json).and_then(|raw| signature.map(|s| typed(raw, json, s)).transpose()) {
            Ok(Some(fixture)) => {
                let count = counts.entry(fixture.variant).or_default();
                all.push(Fixture { index: *count, line, ..fixture });
                *count += 1;
            }
            Ok(None) => {}
            Err(_) if need == FixturePolicy::Redrawn && is_generated(json) => stale = true,
            Err(why) => faults.add(path, Some(line), why),
        }
    }
    FixtureFile { all, stale, sha256: digest::sha256_of_parts(lines.iter().map(|(_, json)| json)) }
}

fn is_generated(line: &str) -> bool {
    parse(line.trim_start_matches('\u{feff}').trim()).is_ok_and(|fixture| fixture.generated)
}

/// Replaces a file's generated lines with these fixtures. Lines that a person wrote stay as they are.
pub fn replace_generated(path: &Path, fixtures: &[Fixture]) -> Result<(), Error> {
    let old = match files::read(path, Links::Follow, MAX_FILE) {
        Ok(bytes) => text::decode(&bytes),
        Err(ReadError::Io(cause)) if cause.kind() == ErrorKind::NotFound => String::new(),
        Err(cause) => return Err(Error::unreadable(path, cause)),
    };
    let kept = old.lines().filter(|line| !line.trim().is_empty() && !is_generated(line));
    let new = fixtures.iter().map(|Fixture { variant, args, expected, .. }| {
        let args = Value::List(args.clone());
        format!(
            r#"{{"variant": {variant}, "args": {args}, "expected": {expected}, "generated": true}}"#
        )
    });
    let lines: String = kept.map(str::to_owned).chain(new).map(|line| line + "\n").collect();
    files::replace(path, lines.as_bytes())
}

fn parse(json: &str) -> Result<Fixture, String> {
    if json.len() > MAX_LINE {
        return Err(format!("the line is over the length limit of {} MiB", MAX_LINE >> 20));
    }
    let too_deep = || format!("it is over the nesting limit of {} levels", value::MAX_DEPTH);
    let object: Value = serde_json::from_str(json).map_err(|cause| {
        let why = cause.to_string();
        let why = why.split(" at line ").next().unwrap_or_default();
        match why.starts_with("recursion limit") {
            true => too_deep(),
            false => format!(
                "not valid JSON at column {}: {why}; write one object on each line",
                cause.column()
            ),
        }
    })?;
    if object.depth() > value::MAX_DEPTH {
        return Err(too_deep());
    }
    let Value::Map(entries) = object else {
        return Err(r#"a fixture is an object: {"args": [...], "expected": ...}"#.to_owned());
    };
    let (mut variant, mut args, mut expected, mut generated) = (1, None, None, false);
    for (key, value) in entries {
        match (key.as_str(), value) {
            ("args", Value::List(values)) => args = Some(values),
            ("args", _) => return Err("`args` must be an array, even for one argument".to_owned()),
            ("expected", value) => expected = Some(value),
            ("variant", Value::Int(n @ 1..=0xffff_ffff)) => variant = n as u32,
            ("variant", _) => return Err("`variant` must be a whole number from 1".to_owned()),
            ("generated", Value::Bool(flag)) => generated = flag,
            ("generated", _) => return Err("`generated` must be true or false".to_owned()),
            // Authors may keep notes under keys of their own, but a misspelt key is no note.
            (other, _) => {
                let other = text::shorten(other, 40);
                let edits = |key| strsim::damerau_levenshtein(&other.to_lowercase(), key);
                if let Some(key) = KEYS.iter().find(|key| edits(key) <= key.len() / 4) {
                    return Err(format!("unknown key `{other}`; the nearest valid key is `{key}`"));
                }
            }
        }
    }
    let args = args.ok_or("`args` is missing; add the arguments as an array")?;
    let expected = expected.ok_or("`expected` is missing; add what solve must return")?;
    Ok(Fixture { variant, index: 0, line: 0, args, expected, generated })
}

fn typed(raw: Fixture, json: &str, signature: &Signature) -> Result<Fixture, String> {
    let args = each_field("args", "takes", raw.args, &signature.args)?;
    let expected = match (&signature.returns, raw.expected) {
        (Returns::Single(ty), value) => ty.read("expected", value)?,
        (Returns::Named(fields), Value::List(values)) => {
            Value::List(each_field("expected", "returns", values, fields)?)
        }
        (Returns::Named(fields), _) => {
            return Err(format!("expected must be an array: [{}]", names_of(fields)));
        }
    };
    let (values, text) = expected.size();
    if values > value::MAX_VALUES || values * 9 + text > value::MAX_BYTES {
        return Err(format!("expected is over the result limit of {} values", value::MAX_VALUES));
    }
    let untyped = signature.args_type().contains(&Type::Json)
        || signature.result_type().contains(&Type::Json);
    if let Some(number) = untyped.then(|| oversized_integer(json)).flatten() {
        let number = text::shorten(number, 40);
        return Err(format!("{number} is over the 64-bit limit on integers; write it as a string"));
    }
    Ok(Fixture { args, expected, ..raw })
}

fn each_field(
    key: &str,
    verb: &str,
    values: Vec<Value>,
    fields: &[Field],
) -> Result<Vec<Value>, String> {
    if values.len() != fields.len() {
        let (found, wanted) = (text::count(values.len(), "value"), fields.len());
        return Err(format!("{key} has {found}, but solve {verb} {wanted} ({})", names_of(fields)));
    }
    let read = |(field, value): (&Field, Value)| {
        field.ty.read(&field.name, value).map_err(|why| format!("in {key}, {why}"))
    };
    fields.iter().zip(values).map(read).collect()
}

fn names_of(fields: &[Field]) -> String {
    fields.iter().map(|field| field.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// The parser turns such an integer into the nearest float, which would fail a correct solver.
fn oversized_integer(json: &str) -> Option<&str> {
    let (mut quoted, mut escaped) = (false, false);
    let mut words = json.split(|c: char| {
        quoted ^= c == '"' && !escaped;
        escaped = quoted && c == '\\' && !escaped;
        quoted || !(c.is_ascii_alphanumeric() || "+-.".contains(c))
    });
    words.find(|word| {
        word.len() > 18
            && word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
            && word.parse::<i64>().is_err()
            && word.parse::<u64>().is_err()
    })
}
