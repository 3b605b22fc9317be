//! One fixture, and reading it from its line of JSON.

use std::ops::Deref;
use std::sync::Arc;

use super::names;
use crate::text;
use crate::value::{self, Field, Returns, Signature, Type, Value};

/// The most bytes in one line.
const MAX_LINE: usize = 16 << 20;
const KEYS: [&str; 4] = ["variant", "args", "expected", "generated"];

/// What a call must give.
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    Value(Value),
    /// An error. This is the name of Python's class for it; in other languages any error will do.
    Error(String),
}

impl Expected {
    pub fn value(&self) -> Option<&Value> {
        match self {
            Expected::Value(value) => Some(value),
            Expected::Error(_) => None,
        }
    }

    /// The class of the error, if one is expected.
    pub fn error(&self) -> Option<&str> {
        match self {
            Expected::Value(_) => None,
            Expected::Error(class) => Some(class),
        }
    }
}

/// One test of a case's function: its arguments, and what it must give for them.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    /// The number, from 1, of the set of fixtures that it is in.
    pub variant: u32,
    /// Its place in its variant, from 0.
    pub index: usize,
    /// Its line in its file, from 1.
    pub line: usize,
    pub args: Vec<Value>,
    pub expected: Expected,
    /// Whether `harden` drew it, and so may replace it.
    pub generated: bool,
}

impl Fixture {
    /// A fixture that is in no file yet, so its `index` and `line` are 0.
    pub fn new(variant: u32, args: Vec<Value>, expected: Expected) -> Fixture {
        Fixture { variant, index: 0, line: 0, args, expected, generated: false }
    }
}

/// The fixtures of one file. Cases whose files are the same, as derived ones are, share one copy.
#[derive(Clone, Debug, Default)]
pub struct Fixtures(Arc<Vec<Fixture>>);

impl From<Vec<Fixture>> for Fixtures {
    fn from(fixtures: Vec<Fixture>) -> Fixtures {
        Fixtures(Arc::new(fixtures))
    }
}

impl Deref for Fixtures {
    type Target = Vec<Fixture>;

    fn deref(&self) -> &Vec<Fixture> {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Fixtures {
    type Item = &'a Fixture;
    type IntoIter = std::slice::Iter<'a, Fixture>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

/// Reads a line, and gives its values the signature's types.
pub(super) fn parse(json: &str, signature: &Signature) -> Result<Fixture, String> {
    let untyped = parse_untyped(json)?;
    let takes = format!("{} takes", signature.entry);
    let args = conform_fields("args", &takes, untyped.args, &signature.args)?;
    let expected = match untyped.expected {
        Expected::Value(value) => {
            let value = conform_expected(value, signature)?;
            check_result_size(&value)?;
            Expected::Value(value)
        }
        error @ Expected::Error(_) => error,
    };
    if signature.uses(&Type::Json)
        && let Some(number) = oversized_integer(json)
    {
        let number = text::shorten(number, 40);
        return Err(format!("{number} is over the 64-bit limit on integers; write it as a string"));
    }
    Ok(Fixture { args, expected, ..untyped })
}

/// Reads a line, and checks all that can be checked without a signature.
pub(super) fn parse_untyped(json: &str) -> Result<Fixture, String> {
    let Value::Map(entries) = parse_json(json)? else {
        return Err(r#"a fixture is an object: {"args": [...], "expected": ...}"#.to_owned());
    };
    let mut variant = 1;
    let mut args = None;
    let mut expected = None;
    let mut raises = None;
    let mut generated = false;
    for (key, value) in entries {
        match (key.as_str(), value) {
            ("args", Value::List(values)) => args = Some(values),
            ("args", _) => return Err("`args` must be an array, even for one argument".to_owned()),
            ("expected", value) => expected = Some(value),
            ("raises", value) => raises = Some(read_class(value)?),
            ("variant", Value::Int(number @ 1..=0xffff_ffff)) => variant = number as u32,
            ("variant", _) => return Err("`variant` must be a whole number from 1".to_owned()),
            ("generated", Value::Bool(flag)) => generated = flag,
            ("generated", _) => return Err("`generated` must be true or false".to_owned()),
            (other, _) => check_other_key(other)?,
        }
    }
    let args = args.ok_or("`args` is missing; add the arguments as an array")?;
    let expected = match (expected, raises) {
        (Some(value), None) => Expected::Value(value),
        (None, Some(class)) => Expected::Error(class),
        (Some(_), Some(_)) => {
            return Err("it has both `expected` and `raises`; keep one".to_owned());
        }
        (None, None) => {
            let why = "`expected` is missing; add what the function must return, or else `raises`";
            return Err(why.to_owned());
        }
    };
    Ok(Fixture { generated, ..Fixture::new(variant, args, expected) })
}

/// Reads `raises`, which is the name of a class.
fn read_class(value: Value) -> Result<String, String> {
    match value {
        Value::Str(name) if names::is_a_class(&name) => Ok(name),
        _ => {
            Err(r#"`raises` must be the name of an exception's class, such as "ValueError""#
                .to_owned())
        }
    }
}

/// Parses a line as JSON, within the limits on its length and its nesting.
fn parse_json(json: &str) -> Result<Value, String> {
    if json.len() > MAX_LINE {
        return Err(format!("the line is over the length limit of {} MiB", MAX_LINE >> 20));
    }
    let value: Value = serde_json::from_str(json).map_err(|cause| describe_json_error(&cause))?;
    if value.depth() > value::MAX_DEPTH {
        return Err(too_deep());
    }
    Ok(value)
}

fn describe_json_error(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    // The parser was given one line, so the line that it names is not the file's.
    let why = message.split(" at line ").next().unwrap_or_default();
    if why.starts_with("recursion limit") {
        return too_deep();
    }
    format!("not valid JSON at column {}: {why}; write one object on each line", cause.column())
}

fn too_deep() -> String {
    format!("it is over the nesting limit of {} levels", value::MAX_DEPTH)
}

/// Refuses a key that looks like a misspelling. Authors may keep notes under any other key.
fn check_other_key(key: &str) -> Result<(), String> {
    let key = text::shorten(key, 40);
    for valid in KEYS {
        if strsim::damerau_levenshtein(&key.to_lowercase(), valid) <= valid.len() / 4 {
            return Err(format!("unknown key `{key}`; the nearest valid key is `{valid}`"));
        }
    }
    Ok(())
}

fn conform_expected(expected: Value, signature: &Signature) -> Result<Value, String> {
    match &signature.returns {
        Returns::Single(ty) => ty.read("expected", expected),
        Returns::Named(fields) => {
            let Value::List(values) = expected else {
                return Err(format!("expected must be an array: [{}]", names_of(fields)));
            };
            let returns = format!("{} returns", signature.entry);
            Ok(Value::List(conform_fields("expected", &returns, values, fields)?))
        }
    }
}

/// Gives each value its field's type. An error says that the fixture's `key` has the values, and
/// names the fields after `wanted`, such as "solve takes".
fn conform_fields(
    key: &str,
    wanted: &str,
    values: Vec<Value>,
    fields: &[Field],
) -> Result<Vec<Value>, String> {
    if values.len() != fields.len() {
        return Err(format!(
            "{key} has {}, but {wanted} {} ({})",
            text::count(values.len(), "value"),
            fields.len(),
            names_of(fields)
        ));
    }
    let mut conformed = Vec::with_capacity(values.len());
    for (field, value) in fields.iter().zip(values) {
        conformed
            .push(field.ty.read(&field.name, value).map_err(|why| format!("in {key}, {why}"))?);
    }
    Ok(conformed)
}

fn names_of(fields: &[Field]) -> String {
    let names: Vec<&str> = fields.iter().map(|field| field.name.as_str()).collect();
    names.join(", ")
}

/// Refuses an expected result that is too large for any solver to send back.
fn check_result_size(expected: &Value) -> Result<(), String> {
    /// The most that a value takes on the result channel, apart from its text.
    const BYTES_PER_VALUE: usize = 9;
    let size = expected.measure();
    let bytes = size.values * BYTES_PER_VALUE + size.text_bytes;
    if size.values > value::MAX_VALUES || bytes > value::MAX_BYTES {
        return Err(format!("expected is over the result limit of {} values", value::MAX_VALUES));
    }
    Ok(())
}

/// The first integer in a line of JSON that does not fit in 64 bits, if there is one.
///
/// The parser turns such an integer into the nearest float, which would fail a correct solver.
fn oversized_integer(json: &str) -> Option<&str> {
    let mut in_string = false;
    let mut escaped = false;
    let mut words_outside_strings = json.split(|c: char| {
        if escaped {
            escaped = false;
        } else if c == '"' {
            in_string = !in_string;
        } else if c == '\\' {
            escaped = in_string;
        }
        in_string || !(c.is_ascii_alphanumeric() || "+-.".contains(c))
    });
    words_outside_strings.find(|word| is_oversized_integer(word))
}

fn is_oversized_integer(word: &str) -> bool {
    word.len() > 18
        && word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
        && word.parse::<i64>().is_err()
        && word.parse::<u64>().is_err()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signature(returns: Type) -> Signature {
        let args = vec![Field { name: "x".into(), ty: Type::F64 }];
        Signature::new(args, Returns::Single(returns))
    }

    #[test]
    fn values_take_the_types_of_the_signature() {
        let fixture =
            parse(r#"{"args": [1], "expected": 2.0, "why": "a note"}"#, &signature(Type::I64));
        assert_eq!(
            fixture,
            Ok(Fixture::new(1, vec![Value::Float(1.0)], Expected::Value(Value::Int(2))))
        );
    }

    #[test]
    fn a_bad_line_is_told_what_to_change() {
        for (line, fault) in [
            ("[1]", "a fixture is an object"),
            ("{", "not valid JSON at column 1"),
            (r#"{"args": 1, "expected": 1}"#, "`args` must be an array"),
            (r#"{"args": [1]}"#, "`expected` is missing"),
            (r#"{"args": [1], "Expectd": 1}"#, "the nearest valid key is `expected`"),
            (r#"{"args": [1], "expected": 1, "variant": 0}"#, "a whole number from 1"),
            (r#"{"args": [1, 2], "expected": 1}"#, "args has 2 values, but solve takes 1 (x)"),
            (r#"{"args": ["a"], "expected": 1}"#, "in args, x is \"a\" (not of type f64)"),
            (r#"{"args": [1], "expected": 18446744073709551616}"#, "over the 64-bit limit"),
            (&"[".repeat(200), "over the nesting limit"),
        ] {
            let why = parse(line, &signature(Type::Json)).unwrap_err();
            assert!(why.contains(fault), "{line}: {why}");
        }
    }

    #[test]
    fn only_a_bare_integer_can_be_oversized() {
        assert_eq!(oversized_integer("[18446744073709551615, -9223372036854775808]"), None);
        assert_eq!(
            oversized_integer(r#"["\" 99999999999999999999", 99999999999999999999.0]"#),
            None
        );
        assert_eq!(
            oversized_integer(r#"["\\", -9223372036854775809]"#),
            Some("-9223372036854775809")
        );
    }
}
