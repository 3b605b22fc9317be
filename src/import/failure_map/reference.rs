//! Cutting `solve`, and all that it needs, out of a script that also holds the answers.

use crate::import::python::scopes::{self, NameSet};
use crate::import::python::syntax::{PythonNode, PythonTree};

/// The names of the script's own test harness.
const HARNESS: [&str; 3] = ["fixtures", "check", "observations"];

/// A statement at the top level of a script.
struct TopStatement<'a> {
    node: PythonNode<'a>,
    /// The module's names that the statement binds or may change.
    writes: NameSet<'a>,
    reads: NameSet<'a>,
    /// Whether the statement goes into the reference.
    is_kept: bool,
}

impl<'a> TopStatement<'a> {
    fn new(node: PythonNode<'a>) -> TopStatement<'a> {
        let mut writes = scopes::names_mutated(node);
        // A call of `solve` does not change it.
        writes.remove("solve");
        writes.extend(scopes::names_bound(node));
        // A function that sets a global is part of what gives the global its value.
        writes.extend(scopes::names_declared_global(node));
        let is_kept = node.kind() == "future_import_statement";
        TopStatement { node, writes, reads: scopes::names_read(node), is_kept }
    }

    /// Whether the statement tests `solve`, rather than helps to define it.
    fn is_harness(&self) -> bool {
        if self.writes.contains("solve") {
            return false;
        }
        if HARNESS.iter().any(|name| self.writes.contains(name)) {
            return true;
        }
        // A class may have members of the same names as the harness.
        if self.node.is_definition() {
            return false;
        }
        self.reads.contains("solve") || HARNESS.iter().any(|name| self.reads.contains(name))
    }
}

/// The source of the reference that a script holds. An error says why the script cannot run.
pub fn extract(script: &str) -> Result<String, String> {
    let tree = PythonTree::parse(script).ok_or("it cannot be parsed")?;
    check_syntax(tree.root())?;
    let mut statements = Vec::new();
    for node in tree.root().children() {
        let statement = TopStatement::new(node);
        if statement.writes.contains("solve") && statement.reads.contains("fixtures") {
            return Err("its solve reads the fixtures, which are the answers".to_owned());
        }
        if !statement.is_harness() {
            statements.push(statement);
        }
    }
    keep_what_solve_needs(&mut statements);
    Ok(source_of_kept(&statements))
}

fn check_syntax(module: PythonNode) -> Result<(), String> {
    let nodes = module.subtree();
    // The grammar accepts a block with nothing in it, but Python does not.
    if nodes.iter().any(|node| node.kind() == "block" && node.children().is_empty()) {
        return Err("it has lost its indentation".to_owned());
    }
    if !module.contains_error() {
        return Ok(());
    }
    match nodes.iter().find(|node| node.is_error()) {
        Some(error) => Err(format!("it has a syntax error on line {}", error.line())),
        None => Err("it has a syntax error".to_owned()),
    }
}

/// Keeps each statement that writes `solve`, or a name that a kept statement reads.
fn keep_what_solve_needs(statements: &mut [TopStatement]) {
    // `from m import *` may give any name, so it is always needed.
    let mut needed = NameSet::from(["solve", "*"]);
    while let Some(statement) = statements
        .iter_mut()
        .find(|statement| !statement.is_kept && !statement.writes.is_disjoint(&needed))
    {
        statement.is_kept = true;
        needed.extend(&statement.reads);
    }
}

/// The kept statements in their order, with two blank lines around each definition.
fn source_of_kept(statements: &[TopStatement]) -> String {
    let mut source = String::new();
    let mut follows_definition = false;
    for statement in statements.iter().filter(|statement| statement.is_kept) {
        let is_definition = statement.node.is_definition();
        if !source.is_empty() && (follows_definition || is_definition) {
            source += "\n\n";
        }
        source += statement.node.text().trim_end();
        source += "\n";
        follows_definition = is_definition;
    }
    source
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_solve_needs_is_kept() {
        let script = "import json\nimport os.path as p\nx = 5\ntable = [2, 1]\ntable.sort()\n\
                      print(table)\ndef solve(x, base=p):\n    return table[x].json\n\
                      fixtures = [(0, 1)]\ntable.append(solve(0))\n";
        assert_eq!(
            extract(script).unwrap(),
            "import os.path as p\ntable = [2, 1]\ntable.sort()\n\n\n\
             def solve(x, base=p):\n    return table[x].json\n"
        );
    }

    #[test]
    fn a_script_that_cannot_be_a_reference_is_told_why() {
        for (script, why) in [
            ("def solve(x):\nreturn x\n", "it has lost its indentation"),
            ("x = 1\ny = = 2\n", "it has a syntax error on line 2"),
            (
                "def solve(x):\n    return fixtures[x]\n",
                "its solve reads the fixtures, which are the answers",
            ),
        ] {
            assert_eq!(extract(script).unwrap_err(), why);
        }
    }
}
