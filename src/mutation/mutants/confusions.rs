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
    let families = FAMILIES.iter().filter(|family| family.contains(&name));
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
