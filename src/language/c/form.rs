//! Which form a solver is written in, and so how the grader must call it.

use super::items::{self, Function, Item, Items, SOLUTION};
use super::variant::Variant;
use crate::value::DEFAULT_ENTRY;

/// How many aliases may lie between the entry's name and a function.
const LONGEST_ALIAS_CHAIN: usize = 4;

pub enum Form<'a> {
    /// The code exports the C ABI's `solve` itself.
    Exported,
    /// The function has the C ABI's parameters, and another name. This is how to name it.
    RenamedAbi(&'a str),
    /// The function takes the case's arguments. It is the first of these that can be called so.
    Natural(Vec<Callee<'a>>),
    /// No such function is to be seen, though a macro may yet define `solve`.
    Unseen,
}

/// A function, a method or an alias that has the entry's name.
pub struct Callee<'a> {
    pub name: &'a str,
    pub scope: Vec<&'a str>,
    /// The definitions that the name may stand for. A lambda has none.
    pub definitions: Vec<Function<'a>>,
}

impl Callee<'_> {
    pub fn is_method(&self) -> bool {
        self.scope.last() == Some(&SOLUTION)
    }
}

/// The form of a solver, given its file and the files that it includes.
pub fn of<'a>(files: &[Items<'a>], entry: &'a str, variant: Variant) -> Form<'a> {
    let functions: Vec<Function> = files.iter().flat_map(Items::functions).collect();
    let mut solves = functions.iter().filter(|function| function.name == DEFAULT_ENTRY);
    if solves.clone().any(takes_the_abis_structs) {
        return Form::Exported;
    }
    for name in [DEFAULT_ENTRY, entry] {
        for callee in callees(files, &functions, name) {
            if callee.scope.is_empty() && callee.definitions.iter().any(takes_the_abis_structs) {
                return Form::RenamedAbi(callee.name);
            }
        }
    }
    let callees = callees(files, &functions, entry);
    let is_a_helper = entry != DEFAULT_ENTRY && !callees.is_empty();
    if variant == Variant::C && !is_a_helper && solves.any(takes_two_pointers) {
        return Form::Exported;
    }
    if callees.is_empty() { Form::Unseen } else { Form::Natural(callees) }
}

/// Whether a file has the entry under an alias, or has the C ABI's `solve` in its place.
pub fn has_a_stand_in(text: &str, entry: &str) -> bool {
    let files = [Items::of(text)];
    !matches!(of(&files, entry, Variant::Cpp), Form::Unseen)
}

fn takes_the_abis_structs(function: &Function) -> bool {
    matches!(&function.parameters[..], [args, _] if args.contains(&"solve_args"))
}

/// Whether a function could be the C ABI's, with structs under other names. Two strings are not those.
fn takes_two_pointers(function: &Function) -> bool {
    let [first, second] = &function.parameters[..] else { return false };
    let stars = first.iter().filter(|&&token| token == "*").count();
    let is_a_string = first.contains(&"char") && stars == 1;
    stars > 0 && second.contains(&"*") && !is_a_string
}

/// All that has this name. Methods come last.
fn callees<'a>(files: &[Items<'a>], functions: &[Function<'a>], name: &'a str) -> Vec<Callee<'a>> {
    let mut callees: Vec<Callee> = Vec::new();
    for function in functions.iter().filter(|function| function.name == name) {
        match callees.last_mut() {
            Some(last) if last.scope == function.scope => last.definitions.push(function.clone()),
            _ => callees.push(Callee {
                name,
                scope: function.scope.clone(),
                definitions: vec![function.clone()],
            }),
        }
    }
    if let Some(alias) = alias(files, name) {
        let definitions = definitions_behind(files, functions, alias.target);
        if !definitions.is_empty() || alias.is_surely_callable {
            callees.insert(0, Callee { name: alias.called_as, scope: Vec::new(), definitions });
        }
    }
    callees.sort_by_key(Callee::is_method);
    callees
}

/// The definitions of `name`, or else of what it is an alias of.
fn definitions_behind<'a>(
    files: &[Items<'a>],
    functions: &[Function<'a>],
    mut name: &'a str,
) -> Vec<Function<'a>> {
    for _ in 0..LONGEST_ALIAS_CHAIN {
        let found: Vec<Function> =
            functions.iter().filter(|function| function.name == name).cloned().collect();
        match alias(files, name) {
            Some(next) if found.is_empty() => name = next.target,
            _ => return found,
        }
    }
    Vec::new()
}

/// A name that stands for a function.
struct Alias<'a> {
    /// The last word of what it stands for.
    target: &'a str,
    /// The name by which that function can be called, and its address taken.
    called_as: &'a str,
    /// Whether it is a function even if `target` is none of the file's, as with a lambda.
    is_surely_callable: bool,
}

fn alias<'a>(files: &[Items<'a>], name: &'a str) -> Option<Alias<'a>> {
    let macros = files.iter().flat_map(|file| &file.macros);
    if let Some(found) = macros.rev().find(|found| found.name == name) {
        if found.parameters.is_empty() {
            let target = *found.body.last()?;
            return Some(Alias { target, called_as: name, is_surely_callable: false });
        }
        // A macro with parameters is an alias only if it passes them on as they are.
        let passed = words(&found.body);
        let (&target, arguments) = passed.split_first()?;
        let only_calls = found.body.iter().all(|t| items::is_word(t) || "(),.".contains(t));
        if only_calls && (arguments == words(&found.parameters) || arguments == ["__VA_ARGS__"]) {
            return Some(Alias { target, called_as: target, is_surely_callable: false });
        }
        return None;
    }
    files.iter().flat_map(|file| &file.items).find_map(|item| variable_alias(item, name))
}

fn words<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    tokens.iter().copied().filter(|token| items::is_word(token)).collect()
}

/// The alias that an item is, if it gives a variable called `name` a function or a lambda.
fn variable_alias<'a>(item: &Item<'a>, name: &'a str) -> Option<Alias<'a>> {
    if !item.scope.is_empty() || !item.tokens.contains(&name) {
        return None;
    }
    let equals = items::outside_brackets(&item.tokens).find(|&at| item.tokens[at] == "=")?;
    let (declared, value) = (&item.tokens[..equals], &item.tokens[equals + 1..]);
    let is_pointer = declared.windows(3).any(|three| three == [name, ")", "("]);
    if !is_pointer && (declared.len() < 2 || declared.last() != Some(&name)) {
        return None;
    }
    let is_lambda = matches!(value, ["[", ..] | ["+", "[", ..]) && value.contains(&"{");
    let target = if is_lambda { "" } else { *words(value).last()? };
    Some(Alias { target, called_as: name, is_surely_callable: is_pointer || is_lambda })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn form(text: &str, entry: &str) -> String {
        match of(&[Items::of(text)], entry, Variant::C) {
            Form::Exported => "exported".to_owned(),
            Form::RenamedAbi(name) => format!("abi {name}"),
            Form::Natural(callees) => format!("natural {}", callees[0].name),
            Form::Unseen => "unseen".to_owned(),
        }
    }

    #[test]
    fn the_c_abi_is_told_from_a_natural_function_of_two_pointers() {
        let abi = "(const solve_args *a, solve_result *o) {}";
        assert_eq!(form(&format!("int f(int n) {{}} int solve{abi}"), "f"), "exported");
        assert_eq!(form(&format!("int f{abi}"), "f"), "abi f");
        assert_eq!(form("int solve(struct in *a, struct out *b) {}", "solve"), "exported");
        assert_eq!(form("int solve(char *a, char *b) {}", "solve"), "natural solve");
        assert_eq!(form("void solve(int *a, int *b) {} int f(int n) {}", "f"), "natural f");
        assert_eq!(form("int solve(int n) {}", "f"), "unseen");
    }

    #[test]
    fn an_alias_counts_only_if_it_stands_for_a_function() {
        for (alias, wanted) in [
            ("#define f mine", "natural f"),
            ("#define f(a, b) mine((a), (b))", "natural mine"),
            ("#define f(a, b) mine(b, a)", "unseen"),
            ("#define f(a, b) mine(a, -b)", "unseen"),
            ("#define f 3", "unseen"),
            ("int (*const f)(int, int) = &mine;", "natural f"),
            ("auto &f = mine;", "natural f"),
            ("auto f = [](int a) { return a; };", "natural f"),
            ("int f = LIMIT;", "unseen"),
        ] {
            assert_eq!(form(&format!("int mine(int a, int b) {{}}\n{alias}"), "f"), wanted);
        }
    }
}
