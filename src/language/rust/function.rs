//! Finding a case's function among a solver's tokens, and reading its signature.

use super::outline;
use crate::language::support::SolverSource;

/// Where a solver has the function that its case calls.
#[derive(Debug, PartialEq)]
pub enum Entry<'a> {
    /// A `fn` at the top level.
    Free(Function<'a>),
    /// A `fn` of `impl Solution`, and the way to make a `Solution` if it takes `self`.
    OfSolution(Function<'a>, Constructor),
    /// An alias, an import or the work of a macro, whose signature is not in sight. Or there is none.
    Unseen,
}

/// A way to make a `Solution`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constructor {
    New,
    Default,
    NoFields,
}

/// A function's signature. Each type is its tokens.
#[derive(Debug, PartialEq)]
pub struct Function<'a> {
    /// The token of its name, which is a part of the source text.
    pub name: &'a str,
    pub type_parameters: Vec<&'a str>,
    pub receiver: Option<Receiver>,
    /// The types of its parameters, without `self`.
    pub parameters: Vec<&'a [&'a str]>,
    /// It is empty if the function returns nothing.
    pub result: &'a [&'a str],
}

/// How a method takes `self`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Receiver {
    ByValue,
    ByReference,
}

impl<'a> Entry<'a> {
    /// Finds the function `name`. Anything of that name at the top level comes before a method.
    pub fn find(tokens: &'a [&'a str], name: &str) -> Entry<'a> {
        let mut method = None;
        let mut new = None;
        let mut has_a_default = false;
        for item in top_level_items(tokens) {
            let head = head_of(item);
            if is_an_impl_of_solution(head) {
                has_a_default |= head.contains(&"Default");
                for member in top_level_items(&item[head.len() + 1..]) {
                    method = method.or_else(|| Function::read(member, name));
                    new = new.or_else(|| Function::read(member, "new"));
                }
            } else if head.windows(2).any(|pair| pair == ["struct", "Solution"]) {
                has_a_default |= head.contains(&"Default");
            } else if let Some(function) = Function::read(item, name) {
                return Entry::Free(function);
            } else if is_an_alias(item, name) {
                return Entry::Unseen;
            }
        }
        let Some(method) = method else { return Entry::Unseen };
        let constructor = if new.is_some_and(|new| new.is_a_plain_constructor()) {
            Constructor::New
        } else if has_a_default {
            Constructor::Default
        } else {
            Constructor::NoFields
        };
        Entry::OfSolution(method, constructor)
    }

    pub fn function(&self) -> Option<&Function<'a>> {
        match self {
            Entry::Free(function) | Entry::OfSolution(function, _) => Some(function),
            Entry::Unseen => None,
        }
    }
}

impl<'a> Function<'a> {
    /// Reads an item's signature, if the item is the function `name`.
    fn read(item: &'a [&'a str], name: &str) -> Option<Function<'a>> {
        let head = head_of(item);
        let start = head.windows(2).position(|pair| pair == ["fn", name])?;
        let mut rest = &head[start + 2..];
        let mut type_parameters = Vec::new();
        if rest.first() == Some(&"<") {
            let list = read_list(rest)?;
            for parameter in list.elements {
                if !matches!(parameter[0], "'" | "const") {
                    type_parameters.push(parameter[0]);
                }
            }
            rest = list.after;
        }
        let list = read_list(rest)?;
        let mut receiver = None;
        let mut parameters = Vec::new();
        for parameter in list.elements {
            if !parameter.contains(&"self") {
                let colon = parameter.iter().position(|&token| token == ":")?;
                parameters.push(&parameter[colon + 1..]);
            } else if parameter.contains(&"&") {
                receiver = Some(Receiver::ByReference);
            } else {
                receiver = Some(Receiver::ByValue);
            }
        }
        let after_arrow = list.after.strip_prefix(&["-", ">"]).unwrap_or_default();
        let result = after_arrow.split(|&token| token == "where").next().unwrap_or_default();
        Some(Function { name: head[start + 1], type_parameters, receiver, parameters, result })
    }

    fn is_a_plain_constructor(&self) -> bool {
        self.receiver.is_none()
            && self.parameters.is_empty()
            && matches!(self.result, ["Self" | "Solution", ..])
    }
}

/// Whether the solver has an `impl Solution`, though none of its files or preludes declares that type.
///
/// LeetCode declares it for its users, so their answers do not.
pub fn lacks_struct_solution(solver: SolverSource, tokens: &[&str]) -> bool {
    if !tokens.contains(&"Solution") {
        return false;
    }
    let items = top_level_items(tokens);
    if !items.iter().any(|item| is_an_impl_of_solution(head_of(item)))
        || items.iter().any(|item| is_an_alias(item, "Solution"))
    {
        return false;
    }
    let mut texts = vec![solver.code.source()];
    texts.extend(solver.code.helpers.iter().map(|helper| helper.text.as_str()));
    texts.extend(solver.preludes().iter().map(|prelude| prelude.text.as_str()));
    !texts.into_iter().any(declares_solution)
}

fn declares_solution(text: &str) -> bool {
    let tokens = super::sharing::without_tests(&outline::tokens(text));
    tokens.windows(2).any(|pair| matches!(pair, ["struct" | "enum" | "union" | "type", "Solution"]))
}

/// Cuts tokens after each `;` or `}` that is inside no bracket. Each piece is an item, with its attributes.
pub fn top_level_items<'a>(tokens: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && matches!(token, ";" | "}") {
            items.push(&tokens[start..=at]);
            start = at + 1;
        }
    }
    items
}

/// All of an item that comes before its first brace.
fn head_of<'a>(item: &'a [&'a str]) -> &'a [&'a str] {
    item.split(|&token| token == "{").next().unwrap_or_default()
}

fn is_an_impl_of_solution(head: &[&str]) -> bool {
    !head.contains(&"fn")
        && !head.ends_with(&[";"])
        && head.contains(&"impl")
        && head.windows(2).any(|pair| matches!(pair, ["impl" | "for" | ">", "Solution"]))
}

/// Whether an item brings in `name` as a constant or by a `use`.
fn is_an_alias(item: &[&str], name: &str) -> bool {
    let head = head_of(item);
    if head.contains(&"use") && !head.contains(&"fn") {
        return item.windows(2).any(|pair| pair[0] == name && matches!(pair[1], ";" | "," | "}"));
    }
    head.windows(3).any(|three| matches!(three, ["const" | "static", found, ":"] if *found == name))
}

/// What is between a pair of brackets, cut at its commas.
struct List<'a> {
    /// None of them is empty.
    elements: Vec<&'a [&'a str]>,
    /// The tokens after the closing bracket.
    after: &'a [&'a str],
}

/// Reads the list of parameters, in `<>` or `()`, that these tokens start with.
fn read_list<'a>(tokens: &'a [&'a str]) -> Option<List<'a>> {
    if !matches!(tokens.first(), Some(&("<" | "("))) {
        return None;
    }
    let mut elements = Vec::new();
    let mut start = 1;
    let mut depth = 1;
    for at in 1..tokens.len() {
        match tokens[at] {
            "<" | "(" | "[" => depth += 1,
            ">" if tokens[at - 1] == "-" => {}
            ">" | ")" | "]" => depth -= 1,
            _ => {}
        }
        if depth == 0 || (depth == 1 && tokens[at] == ",") {
            if start < at {
                elements.push(&tokens[start..at]);
            }
            start = at + 1;
        }
        if depth == 0 {
            return Some(List { elements, after: &tokens[start..] });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_is_cut_into_its_types() {
        let tokens = outline::tokens(
            "fn f<'a, T: Fn(u8) -> u8, const N: usize>(mut m: Map<K, V>, (a, b): (u8, [u8; N]),) \
             -> &'a T where T: Copy {}",
        );
        let Entry::Free(function) = Entry::find(&tokens, "f") else { panic!() };
        let parameters: Vec<String> = function.parameters.iter().map(|ty| ty.concat()).collect();
        assert_eq!(parameters, ["Map<K,V>", "(u8,[u8;N])"]);
        assert_eq!(function.type_parameters, ["T"]);
        assert_eq!(function.result.concat(), "&'aT");
    }

    fn method(text: &str) -> Option<(Option<Receiver>, Constructor)> {
        match Entry::find(&outline::tokens(text), "f") {
            Entry::OfSolution(function, constructor) => Some((function.receiver, constructor)),
            Entry::Free(_) | Entry::Unseen => None,
        }
    }

    #[test]
    fn a_method_comes_with_a_way_to_make_its_object() {
        assert_eq!(method("impl Solution { fn f() {} }"), Some((None, Constructor::NoFields)));
        assert_eq!(
            method("impl Solution { fn f(&mut self) {} fn new() -> Self {} }"),
            Some((Some(Receiver::ByReference), Constructor::New))
        );
        assert_eq!(
            method(
                "#[derive(Default)] struct Solution { n: u8 } \
                 impl Solution { fn new(n: u8) -> Self {} fn f(self) {} }"
            ),
            Some((Some(Receiver::ByValue), Constructor::Default))
        );
    }

    #[test]
    fn the_top_level_comes_before_a_method() {
        for other in ["fn f() {}", "use g as f;", "use m::{f, g};", "const f: fn() = g;"] {
            assert_eq!(
                method(&format!("impl Solution {{ fn f() {{}} }} {other}")),
                None,
                "{other}"
            );
        }
        assert_eq!(method("impl Other { fn f() {} } impl Solution { fn g() { fn f() {} } }"), None);
    }
}
