//! Cutting `solve`, and all that it needs, out of a script that also holds the answers.

use std::collections::HashSet;

use super::syntax::{Part, Syntax};

const HARNESS: [&str; 3] = ["fixtures", "check", "observations"];
/// Functions nested deeper than this are not told apart from the one around them.
const MAX_SCOPES: usize = 50;

type Names<'a> = HashSet<&'a str>;

/// The reference, or why the script cannot run.
pub fn cut(source: &str) -> Result<String, String> {
    let syntax = Syntax::new(source).ok_or("it cannot be parsed")?;
    let root = syntax.root();
    let all = root.all();
    // The grammar accepts a block with nothing in it, but Python does not.
    if all.iter().any(|part| part.kind() == "block" && part.children().is_empty()) {
        return Err("it has lost its indentation".to_owned());
    }
    if root.holds_a_fault() {
        let fault = all.iter().find(|part| part.is_faulty());
        let place = fault.map(|part| format!(" on line {}", part.line())).unwrap_or_default();
        return Err(format!("it has a syntax error{place}"));
    }
    let mut statements = Vec::new();
    for part in root.children() {
        let (gives, takes) = (affected(part), used(part, 0));
        // A class may have members of the same names as the harness.
        let uses = |name| !is_definition(part) && takes.contains(name);
        let of_harness = HARNESS.iter().any(|name| gives.contains(name) || uses(name));
        if gives.contains("solve") && takes.contains("fixtures") {
            return Err("its solve reads the fixtures, which are the answers".to_owned());
        }
        if gives.contains("solve") || !(of_harness || uses(&"solve")) {
            statements.push((part, gives, takes, part.kind() == "future_import_statement"));
        }
    }
    let mut needed = Names::from(["solve", "*"]);
    while let Some((_, _, takes, kept)) =
        statements.iter_mut().find(|(_, gives, _, kept)| !kept && !gives.is_disjoint(&needed))
    {
        *kept = true;
        needed.extend(takes.iter());
    }
    let (mut code, mut after_definition) = (String::new(), false);
    for (part, ..) in statements.into_iter().filter(|statement| statement.3) {
        if !code.is_empty() && (after_definition || is_definition(part)) {
            code += "\n\n";
        }
        code += &format!("{}\n", part.text().trim_end());
        after_definition = is_definition(part);
    }
    Ok(code)
}

fn is_definition(part: Part) -> bool {
    part.kind().ends_with("_definition")
}

fn is_function(part: Part) -> bool {
    matches!(part.kind(), "function_definition" | "lambda")
}

/// The names that a statement binds in its own scope.
fn bound(statement: Part<'_>) -> Names<'_> {
    let mut names = Names::new();
    for part in statement.walk(|part| is_function(part) || part.kind() == "class_definition") {
        let targets = match part.kind() {
            "function_definition" | "class_definition" | "named_expression" => part.field("name"),
            "assignment" | "augmented_assignment" | "for_statement" => part.field("left"),
            "import_statement" | "import_from_statement" => {
                let modules = usize::from(part.kind() == "import_from_statement");
                for name in part.children().into_iter().skip(modules) {
                    names.extend(name.field("alias").unwrap_or(name).text().split('.').next());
                }
                None
            }
            _ => None,
        };
        let inside = |part: Part| matches!(part.kind(), "attribute" | "subscript");
        let targets = targets.into_iter().flat_map(|target| target.walk(inside));
        names.extend(targets.filter(|part| part.kind() == "identifier").map(Part::text));
    }
    names
}

/// What a statement binds, and what it may change: `table[0] = 1`, `table.sort()`, `fill(table)`.
fn affected(statement: Part<'_>) -> Names<'_> {
    let mut names = bound(statement);
    for part in statement.walk(is_definition) {
        let changed = match part.kind() {
            "assignment" | "augmented_assignment" => part.field("left"),
            "expression_statement" => part.first().filter(|inner| inner.kind() == "call"),
            _ => None,
        };
        let changed = changed.filter(|part| part.call_of("print").is_none());
        names.extend(changed.into_iter().flat_map(|part| used(part, 0)).filter(|&n| n != "solve"));
    }
    // A function that sets a global is part of what gives it its value.
    names.extend(globals(statement));
    names
}

fn globals(part: Part<'_>) -> Names<'_> {
    let declarations = part.all().into_iter().filter(|part| part.kind() == "global_statement");
    declarations.flat_map(Part::children).map(Part::text).collect()
}

/// The names that code looks up outside its own functions.
fn used(code: Part<'_>, scopes: usize) -> Names<'_> {
    let (mut names, mut waiting) = (Names::new(), vec![code]);
    while let Some(part) = waiting.pop() {
        match part.kind() {
            "identifier" => names.extend([part.text()]),
            "attribute" => waiting.extend(part.field("object")),
            "keyword_argument" => waiting.extend(part.field("value")),
            "import_statement" | "import_from_statement" => {}
            _ if is_function(part) && scopes < MAX_SCOPES => {
                let Some(body) = part.field("body") else { continue };
                let mut local = &bound(body) - &globals(body);
                for parameter in part.field("parameters").into_iter().flat_map(Part::children) {
                    let name = parameter.all().into_iter().find(|p| p.kind() == "identifier");
                    local.extend(name.map(Part::text));
                    waiting.extend(["value", "type"].iter().filter_map(|key| parameter.field(key)));
                }
                waiting.extend(part.field("return_type"));
                names.extend(&used(body, scopes + 1) - &local);
            }
            _ => waiting.extend(part.children()),
        }
    }
    names
}
