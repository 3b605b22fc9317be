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
