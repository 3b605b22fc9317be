//! The contract's type for a type of Rust's or of C++'s. No name means one thing in Rust and another in
//! C++, so one reader serves both.

use crate::value::Type;

#[rustfmt::skip]
const INTEGER_WORDS: [&str; 18] = [
    "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize",
    "int", "long", "short", "signed", "unsigned", "size_t", "int32_t", "int64_t",
];

/// The type that these tokens spell, if a contract has one for it.
pub fn read(tokens: &[&str]) -> Option<Type> {
    match tokens {
        ["&" | "mut", rest @ ..] | ["'", _, rest @ ..] | [_, ":", ":", rest @ ..] => read(rest),
        ["bool"] => Some(Type::Bool),
        ["f32" | "f64" | "float" | "double"] => Some(Type::F64),
        ["String" | "str" | "string" | "char"] => Some(Type::String),
        ["Vec" | "vector", "<", item @ .., ">"] | ["[", item @ .., "]"] => {
            Some(Type::List(Box::new(read(item)?)))
        }
        ["Option", "<", value @ .., ">"] => Some(Type::Option(Box::new(read(value)?))),
        ["(", parts @ .., ")"] => {
            let parts = read_each(parts)?;
            if matches!(parts.len(), 2 | 3) { Some(Type::Tuple(parts)) } else { None }
        }
        ["HashMap" | "map", "<", parts @ .., ">"] => {
            let parts: [Type; 2] = read_each(parts)?.try_into().ok()?;
            if parts[0] == Type::String { Some(Type::Map(Box::new(parts))) } else { None }
        }
        [_, ..] if tokens.iter().all(|word| INTEGER_WORDS.contains(word)) => Some(Type::I64),
        _ => None,
    }
}

/// Reads types that have commas between them.
fn read_each(tokens: &[&str]) -> Option<Vec<Type>> {
    let mut types = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "<" | "(" | "[" => depth += 1,
            ">" | ")" | "]" => depth -= 1,
            "," if depth == 0 => {
                types.push(read(&tokens[start..at])?);
                start = at + 1;
            }
            _ => {}
        }
    }
    types.push(read(&tokens[start..])?);
    Some(types)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    fn contract_type(written: &str) -> Option<Type> {
        read(&crate::language::of(Language::Rust).tokens(written))
    }

    #[test]
    fn each_native_type_has_the_contracts() {
        for (written, ty) in [
            ("unsigned long long", "i64"),
            ("&'a mut [Vec<&str>]", "list<list<string>>"),
            ("std::vector<std::vector<float>>", "list<list<f64>>"),
            ("HashMap<char, (i32, Option<bool>)>", "map<string, tuple<i64, option<bool>>>"),
        ] {
            assert_eq!(contract_type(written), Some(ty.parse().unwrap()), "{written}");
        }
        for written in ["Vec<Box<dyn Any>>", "boost::any", "()", "void", "map<int, int>", ""] {
            assert_eq!(contract_type(written), None, "{written}");
        }
    }
}
