//! The declarations at the top level of C or C++ source, as far as its tokens show them.
//!
//! The source is not preprocessed, so this can be mistaken. It only proposes how to call a solver, and
//! the compiler checks each proposal.

use std::ops::Range;

use crate::language::lexer::{self, BlockComments};

/// The class whose methods count as functions, as on LeetCode.
pub const SOLUTION: &str = "Solution";

/// Words that come before a round bracket and name no function.
const NOT_FUNCTIONS: [&str; 9] = [
    "__attribute__",
    "__declspec",
    "__typeof__",
    "alignas",
    "decltype",
    "noexcept",
    "requires",
    "throw",
    "typeof",
];
const TYPE_KEYWORDS: [&str; 4] = ["struct", "class", "union", "enum"];
/// The most scopes that an item's name is qualified by.
const DEEPEST_SCOPE: usize = 16;

/// One file's declarations and macros, in order.
#[derive(Default)]
pub struct Items<'a> {
    pub items: Vec<Item<'a>>,
    pub macros: Vec<Macro<'a>>,
}

/// A declaration or a definition.
pub struct Item<'a> {
    pub tokens: Vec<&'a str>,
    /// The namespaces that it is in, and then `Solution` if it is in that class.
    pub scope: Vec<&'a str>,
    /// Where it is in the text, in bytes.
    pub span: Range<usize>,
}

/// A `#define`.
pub struct Macro<'a> {
    pub name: &'a str,
    /// The parameters with their brackets. It is empty if the macro takes none.
    pub parameters: Vec<&'a str>,
    pub body: Vec<&'a str>,
}

/// The head of a function's definition.
#[derive(Clone)]
pub struct Function<'a> {
    pub name: &'a str,
    /// The namespaces and the class that qualify its name.
    pub scope: Vec<&'a str>,
    /// All that comes before its name, such as `static double`.
    pub prefix: Vec<&'a str>,
    /// Each parameter, without its default value.
    pub parameters: Vec<Vec<&'a str>>,
}

impl<'a> Items<'a> {
    pub fn of(text: &'a str) -> Items<'a> {
        let mut found = Items::default();
        let code = found.take_directives(text);
        found.split(text, &code);
        found
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'a>> {
        self.items.iter().filter_map(Item::function)
    }

    /// Notes each macro, and gives the tokens that are neither in a directive nor under `#if 0`.
    fn take_directives(&mut self, text: &'a str) -> Vec<&'a str> {
        let tokens = lexer::tokens(text, BlockComments::Flat);
        let mut code = Vec::new();
        // How many conditionals are open, from an `#if 0` on.
        let mut skipped_depth = 0;
        let mut rest = &tokens[..];
        while let [first, after @ ..] = rest {
            if *first != "#" {
                if skipped_depth == 0 {
                    code.push(*first);
                }
                rest = after;
                continue;
            }
            let end = end_of_directive(text, offset(text, first));
            let length = after.iter().take_while(|token| offset(text, token) < end).count();
            let (directive, after) = after.split_at(length);
            match (directive, skipped_depth) {
                (["if", "0"], 0) => skipped_depth = 1,
                (["define", name, tail @ ..], 0) => self.macros.push(Macro::new(text, name, tail)),
                (["if" | "ifdef" | "ifndef", ..], 1..) => skipped_depth += 1,
                (["endif", ..], 1..) | (["else" | "elif", ..], 1) => skipped_depth -= 1,
                _ => {}
            }
            rest = after;
        }
        code
    }

    fn split(&mut self, text: &'a str, code: &[&'a str]) {
        let mut scopes: Vec<Vec<&str>> = Vec::new();
        let mut start = 0;
        let mut at = 0;
        // Whether the item has had a `{...}` and goes on, as a typedef of a struct does.
        let mut runs_to_semicolon = false;
        while at < code.len() {
            let head = &code[start..at];
            let mut is_whole = false;
            match code[at] {
                ";" => is_whole = true,
                "(" | "[" => at = closer(code, at),
                "{" if runs_to_semicolon => at = closer(code, at),
                "{" => {
                    if let Some(names) = opened_scope(head) {
                        scopes.push(names);
                        start = at + 1;
                    } else {
                        at = closer(code, at);
                        runs_to_semicolon = goes_on(head) || code.get(at + 1) == Some(&";");
                        runs_to_semicolon &= name_place(head).is_none();
                        is_whole = !runs_to_semicolon;
                    }
                }
                "}" => {
                    scopes.pop();
                    start = at + 1;
                }
                _ => {}
            }
            if is_whole {
                let span = offset(text, code[start])..offset(text, code[at]) + code[at].len();
                let scope = scopes.iter().take(DEEPEST_SCOPE).flatten().copied().collect();
                self.items.push(Item { tokens: code[start..=at].to_vec(), scope, span });
                start = at + 1;
                runs_to_semicolon = false;
            }
            at += 1;
        }
    }
}

impl<'a> Macro<'a> {
    fn new(text: &str, name: &'a str, tail: &[&'a str]) -> Macro<'a> {
        let mut body: Vec<&str> = tail.iter().copied().filter(|&token| token != "\\").collect();
        let mut parameters = Vec::new();
        if text[offset(text, name) + name.len()..].starts_with('(') && !body.is_empty() {
            parameters = body.drain(..=closer(&body, 0)).collect();
        }
        Macro { name, parameters, body }
    }
}

impl<'a> Item<'a> {
    /// The function that it defines, if it defines one.
    pub fn function(&self) -> Option<Function<'a>> {
        let body = outside_brackets(&self.tokens).find(|&at| self.tokens[at] == "{")?;
        let head = &self.tokens[..body];
        let name = name_place(head)?;
        let mut prefix = &head[..name];
        // A block of a model's reply may be in another language.
        if matches!(prefix, [.., "fn" | "def"]) {
            return None;
        }
        let mut scope = self.scope.clone();
        while let [before @ .., qualifier, ":", ":"] = prefix {
            scope.insert(self.scope.len(), qualifier);
            prefix = before;
        }
        let mut parameters = Vec::new();
        for parameter in split_at_commas(inside(head, name + 1)) {
            let declared = parameter.split(|&token| token == "=").next().unwrap_or_default();
            if declared != ["void"] {
                parameters.push(declared.to_vec());
            }
        }
        Some(Function { name: head[name], scope, prefix: prefix.to_vec(), parameters })
    }

    /// The names of the function, the types or the variables that it defines.
    pub fn defined_names(&self) -> Vec<&'a str> {
        if let Some(function) = self.function() {
            return vec![function.name];
        }
        if matches!(self.tokens[..], ["extern", ..] | ["using", "namespace", ..]) {
            return Vec::new();
        }
        let mut names = Vec::new();
        for declarator in split_at_commas(&self.tokens) {
            for at in outside_brackets(declarator).take_while(|&at| declarator[at] != "=") {
                let next = declarator.get(at + 1).copied().unwrap_or(";");
                let is_name = is_word(declarator[at]) && !TYPE_KEYWORDS.contains(&declarator[at]);
                if is_name && matches!(next, "=" | ";" | "[" | "{") {
                    names.push(declarator[at]);
                }
            }
        }
        names
    }
}

/// Where a token starts in the text that it was cut from.
fn offset(text: &str, token: &str) -> usize {
    token.as_ptr().addr() - text.as_ptr().addr()
}

/// The end of the line that has this byte, and of each line that a backslash joins to it.
fn end_of_directive(text: &str, start: usize) -> usize {
    let mut end = start;
    for line in text[start..].split_inclusive('\n') {
        end += line.len();
        if !line.trim_end().ends_with('\\') {
            break;
        }
    }
    end
}

/// The names that qualify what is inside the brace after `head`, if the brace opens a scope.
fn opened_scope<'a>(head: &[&'a str]) -> Option<Vec<&'a str>> {
    match head {
        ["namespace", names @ ..] | ["inline", "namespace", names @ ..] => {
            Some(names.iter().copied().filter(|name| is_word(name)).take(DEEPEST_SCOPE).collect())
        }
        ["extern", language] if language.starts_with('"') => Some(Vec::new()),
        ["class" | "struct", SOLUTION] | ["class" | "struct", SOLUTION, ":" | "final", ..] => {
            Some(vec![SOLUTION])
        }
        _ => None,
    }
}

/// Whether a declaration that starts so goes on after its braces.
fn goes_on(head: &[&str]) -> bool {
    !head.contains(&"operator")
        && outside_brackets(head).any(|at| head[at] == "=" || TYPE_KEYWORDS.contains(&head[at]))
}

/// The place of the function's name, if `head` is all that comes before a function's body.
fn name_place(head: &[&str]) -> Option<usize> {
    let mut name = None;
    for at in outside_brackets(head) {
        match head[at..] {
            ["=" | "operator", ..] => return None,
            [word, "(", ..] if is_word(word) && !NOT_FUNCTIONS.contains(&word) => name = Some(at),
            _ => {}
        }
    }
    name
}

/// Whether a token is a name or a keyword.
pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// The place of the bracket that closes the one at `opener`, or else of the last token.
fn closer(tokens: &[&str], opener: usize) -> usize {
    let mut depth = 0;
    for (at, &token) in tokens.iter().enumerate().skip(opener) {
        match token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return at;
        }
    }
    tokens.len() - 1
}

/// The tokens between the bracket at `opener` and the one that closes it.
pub fn inside<'t, 'a>(tokens: &'t [&'a str], opener: usize) -> &'t [&'a str] {
    tokens.get(opener + 1..closer(tokens, opener)).unwrap_or_default()
}

/// The places of the tokens that are in no brackets, a template's included. An opener is one of them.
pub fn outside_brackets(tokens: &[&str]) -> impl Iterator<Item = usize> + use<> {
    let mut places = Vec::new();
    let mut open_angles = 0;
    let mut at = 0;
    while at < tokens.len() {
        if open_angles == 0 {
            places.push(at);
        }
        let follows_a_name = at > 0 && is_word(tokens[at - 1]) && tokens[at - 1] != "operator";
        match tokens[at] {
            "(" | "[" | "{" => at = closer(tokens, at),
            "<" if follows_a_name && tokens.get(at + 1) != Some(&"<") => open_angles += 1,
            ">" if open_angles > 0 => open_angles -= 1,
            _ => {}
        }
        at += 1;
    }
    places.into_iter()
}

/// The parts of a list. An empty list has none.
pub fn split_at_commas<'t, 'a>(tokens: &'t [&'a str]) -> Vec<&'t [&'a str]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in outside_brackets(tokens).filter(|&at| tokens[at] == ",") {
        parts.push(&tokens[start..at]);
        start = at + 1;
    }
    if start < tokens.len() {
        parts.push(&tokens[start..]);
    }
    parts
}

/// Tokens as source text. Only words are parted by a space, since `::` is two tokens here.
pub fn spell(tokens: &[&str]) -> String {
    let mut text = String::new();
    for token in tokens {
        if text.ends_with(|c: char| c.is_alphanumeric() || c == '_') && is_word(token) {
            text.push(' ');
        }
        text += token;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn functions(text: &str) -> Vec<String> {
        let mut heads = Vec::new();
        for function in Items::of(text).functions() {
            let parameters: Vec<String> = function.parameters.iter().map(|p| spell(p)).collect();
            let name = [function.scope, vec![function.name]].concat().join("::");
            heads.push(format!("{name}({})", parameters.join("; ")));
        }
        heads
    }

    #[test]
    fn a_function_has_its_scope_and_its_parameters_without_defaults() {
        let text = "namespace hw { auto f(std::map<int, int> m, int k = 1 << 3) -> int { g(); } }
            struct P { int x; int hidden() { return x; } } origin;
            bool operator<(P a, P b) { return true; }
            class Solution { int a, b; public: int g(void) const noexcept(true) {} int h(int); };
            int Solution::h(int n) { return n; }";
        let wanted = ["hw::f(std::map<int,int>m; int k)", "Solution::g()", "Solution::h(int n)"];
        assert_eq!(functions(text), wanted);
    }

    #[test]
    fn directives_and_dead_code_hide_no_function() {
        let text = "#define OPEN \\\n {\n#if 0\n#if 1\n#endif\nint old(int a) {\n#else\n\
                    int f(int b) { }\n#endif";
        assert_eq!(functions(text), ["f(int b)"]);
    }

    #[test]
    fn types_and_variables_are_defined_and_prototypes_are_not() {
        let text = "typedef struct p { int x; } P; double g = 9.8, t[2] = {a, b}; int f(int n);";
        let names: Vec<&str> = Items::of(text).items.iter().flat_map(Item::defined_names).collect();
        assert_eq!(names, ["p", "P", "g", "t"]);
    }

    #[test]
    fn text_that_is_cut_short_anywhere_can_be_read() {
        let text = "#define f(x) g(x)\nclass Solution { int f(int a[], T<(1)> b = {}) { } }; }";
        for end in 0..text.len() {
            assert!(functions(&text[..end]).len() <= 1);
        }
    }
}
