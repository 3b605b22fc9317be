//! The operators and functions that people mistake for one another.
//!
//! The languages spell nearly all of them alike, so one table serves for all.

/// Sets of functions, of which any may be written in place of another.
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

/// The functions that people mistake `name` for. One that the language lacks does not build.
pub fn other_functions(name: &str) -> Vec<&'static str> {
    others_in(FAMILIES, name)
}

/// More sets, which are for `derive` alone: a change to `FAMILIES` would change every mutation score.
const SIMILAR: &[&[&str]] = &[
    &["startswith", "endswith"],
    &["starts_with", "ends_with"],
    &["strip", "lstrip", "rstrip"],
    &["trim", "trim_start", "trim_end"],
    &["isupper", "islower"],
    &["is_uppercase", "is_lowercase"],
    &["is_ascii_uppercase", "is_ascii_lowercase"],
    &["isalpha", "isalnum", "isdigit"],
    &["is_alphabetic", "is_alphanumeric"],
    &["tolower", "toupper"],
    &["to_ascii_lowercase", "to_ascii_uppercase"],
    &["find", "rfind"],
    &["index", "count"],
    &["keys", "values"],
    &["append", "extend"],
    &["sort", "reverse"],
    &["sorted", "list"],
    &["sum", "len"],
    &["int", "round"],
    &["min_by", "max_by"],
    &["front", "back"],
    &["lower_bound", "upper_bound"],
];

/// The further functions that people mistake `name` for.
pub fn similar_functions(name: &str) -> Vec<&'static str> {
    others_in(SIMILAR, name)
}

fn others_in(families: &[&[&'static str]], name: &str) -> Vec<&'static str> {
    let families = families.iter().filter(|family| family.contains(&name));
    families.flat_map(|family| family.iter().copied()).filter(|other| *other != name).collect()
}

/// The operators that people mistake `operator` for.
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
