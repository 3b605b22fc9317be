//! What the mutation operators need to know about each language.

use crate::code::Language;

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

impl Dialect {
    /// C's grammar reads enough of C++ for the plain functions that references are.
    pub fn of(language: Language) -> Option<Dialect> {
        let function = |name: &str, value: &str, more: &str| match more {
            "" => format!("{name}({value})"),
            _ => format!("{name}({value}, {more})"),
        };
        match language {
            Language::Rust => Some(Dialect {
                grammar: tree_sitter_rust::LANGUAGE.into(),
                truth: ["true", "false"],
                nothing: "",
                call: |name, value, more| format!("({value}).{name}({more})"),
                clamps: ["abs", "min", "max"],
                any_number: " as _",
            }),
            Language::C | Language::Cpp => Some(Dialect {
                grammar: tree_sitter_c::LANGUAGE.into(),
                truth: ["1", "0"],
                nothing: ";",
                call: function,
                clamps: ["__builtin_fabs", "__builtin_fmin", "__builtin_fmax"],
                any_number: "",
            }),
            Language::Python => Some(Dialect {
                grammar: tree_sitter_python::LANGUAGE.into(),
                truth: ["True", "False"],
                nothing: "pass",
                call: function,
                clamps: ["abs", "min", "max"],
                any_number: "",
            }),
            Language::Prebuilt => None,
        }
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
