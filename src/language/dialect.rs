//! What the mutation operators need to know about a language.

/// How a language is parsed, and how it spells the few things that a mutant adds.
pub struct Dialect {
    pub grammar: tree_sitter::Language,
    /// The words for true and false.
    pub truth: [&'static str; 2],
    /// What stands where a statement was dropped.
    pub nothing: &'static str,
    /// How a call of `name` on a value, with any further arguments, is written.
    pub call: fn(name: &str, value: &str, more: &str) -> String,
    /// The names of `abs`, `min` and `max`.
    pub clamps: [&'static str; 3],
    /// What follows a whole number that is to suit either numeric type.
    pub any_number: &'static str,
}

/// Writes a call as `name(value, more)`, where `more` may be empty.
pub fn function_call(name: &str, value: &str, more: &str) -> String {
    if more.is_empty() { format!("{name}({value})") } else { format!("{name}({value}, {more})") }
}

// SHIM: all that follows belongs to mutation
impl Dialect {
    pub fn of(language: crate::code::Language) -> Option<Dialect> {
        super::of(language).dialect()
    }

    /// The functions that people mistake `name` for. One that the language lacks does not build.
    pub fn confusable(&self, name: &str) -> impl Iterator<Item = &'static str> {
        let families = FAMILIES.iter().filter(move |family| family.contains(&name));
        families.flat_map(|family| family.iter().copied()).filter(move |other| *other != name)
    }
}

const FAMILIES: &[&[&str]] = &[
    &["ceil", "floor", "round", "trunc"],
    &["min", "max"],
    &["fmin", "fmax"],
    &["sin", "cos", "tan"],
    &["asin", "acos", "atan"],
    &["sinh", "cosh"],
    &["to_radians", "to_degrees"],
    &["radians", "degrees"],
    &["sqrt", "cbrt"],
    &["exp", "exp2"],
    &["ln", "log10"],
    &["log", "log2"],
    &["rem_euclid", "div_euclid"],
    &["fmod", "remainder"],
    &["any", "all"],
    &["first", "last"],
    &["sum", "product"],
    &["lower", "upper"],
    &["to_lowercase", "to_uppercase"],
];

/// What each operator is mistaken for. Rust, C and Python spell nearly all of them alike.
pub fn other_operators(operator: &str) -> &'static [&'static str] {
    match operator {
        "+" => &["-", "*"],
        "-" => &["+"],
        "*" => &["/", "+"],
        "/" => &["*"],
        "//" => &["/", "%"],
        "%" => &["/"],
        "**" => &["*"],
        "<" => &["<=", ">", "!="],
        "<=" => &["<", ">", "=="],
        ">" => &[">=", "<", "!="],
        ">=" => &[">", "<", "=="],
        "==" => &["!=", "<=", ">="],
        "!=" => &["==", "<", ">"],
        "&&" => &["||"],
        "||" => &["&&"],
        "and" => &["or"],
        "or" => &["and"],
        "&" => &["|"],
        "|" | "^" => &["&"],
        "<<" => &[">>"],
        ">>" => &["<<"],
        "+=" => &["-=", "="],
        "-=" => &["+=", "="],
        "*=" => &["/=", "="],
        "/=" => &["*=", "="],
        "++" => &["--"],
        "--" => &["++"],
        ".." => &["..="],
        "..=" => &[".."],
        _ => &[],
    }
}
