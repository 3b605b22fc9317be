//! From a reference's source to its mutants.

use std::collections::HashSet;

use tree_sitter::{Node, Parser, Tree};

use super::edit::Edit;
use super::literals::{NumberLiteral, plain_string};
use super::operators;
use super::syntax::{self, NodeKind};
use crate::code::Code;
use crate::language::{self, dialect::Dialect};

/// The most mutants of one reference. A longer reference gets an even sample of its mutants.
const MAX_MUTANTS: usize = 2000;

/// A copy of a reference, with one mistake in it.
pub struct Mutant {
    pub code: Code,
    /// The kind of mistake.
    pub operator: &'static str,
    /// The first line that was changed, from 1.
    pub line: usize,
}

/// The mutants of a reference, and the constants that the reference mentions.
#[derive(Default)]
pub struct Mutations {
    /// They are in the order of the source, and no two are the same.
    pub mutants: Vec<Mutant>,
    pub numbers: Vec<f64>,
    pub strings: Vec<String>,
}

/// Makes the mutants of a reference. One that has no source, as a library has not, gets none.
pub fn mutate(reference: &Code) -> Mutations {
    let source = reference.source();
    let Some(dialect) = language::of(reference.language).dialect() else {
        return Mutations::default();
    };
    let Some(tree) = parse(source, &dialect) else {
        return Mutations::default();
    };
    let nodes = syntax::live_nodes(tree.root_node(), source);
    let strings = texts_of_kind(NodeKind::String, &nodes, source);
    let numbers = texts_of_kind(NodeKind::Number, &nodes, source);
    let edits = operators::edits(&nodes, source, &dialect, &strings);
    Mutations {
        mutants: apply_each(edits, reference),
        numbers: numbers.into_iter().filter_map(NumberLiteral::parse).map(|n| n.value).collect(),
        strings: strings.into_iter().filter_map(plain_string).map(str::to_owned).collect(),
    }
}

fn parse(source: &str, dialect: &Dialect) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&dialect.grammar).ok()?;
    parser.parse(source, None)
}

fn texts_of_kind<'s>(kind: NodeKind, nodes: &[Node], source: &'s str) -> Vec<&'s str> {
    let of_kind = nodes.iter().filter(|&&node| syntax::kind(node) == kind);
    of_kind.map(|&node| syntax::text(node, source)).collect()
}

/// A mutant for each edit, except where that is the same as the reference or as an earlier mutant.
fn apply_each(mut edits: Vec<Edit>, reference: &Code) -> Vec<Mutant> {
    let source = reference.source();
    edits.sort_by_key(Edit::start);
    let stride = edits.len().div_ceil(MAX_MUTANTS).max(1);
    if stride > 1 {
        tracing::debug!(possible = edits.len(), one_in = stride, "taking a sample of the mutants");
    }
    let mut seen = HashSet::from([reference.sha256.clone()]);
    let mut mutants = Vec::new();
    for edit in edits.iter().step_by(stride) {
        let code = Code::new(reference.language, edit.apply(source).as_bytes());
        if seen.insert(code.sha256.clone()) {
            mutants.push(Mutant { code, operator: edit.operator, line: edit.line(source) });
        }
    }
    mutants
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    /// The first changed line of each mutant that this operator makes.
    fn lines(language: Language, source: &str, operator: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for mutant in mutate(&Code::new(language, source.as_bytes())).mutants {
            if mutant.operator == operator {
                let line = mutant.code.source().lines().nth(mutant.line - 1).unwrap();
                lines.push(line.trim().to_owned());
            }
        }
        lines
    }

    #[test]
    fn each_operator_makes_its_mistakes() {
        let source = "def solve(a, b):\n    return math.floor(a - b)\n";
        for (operator, expected) in [
            ("wrong operator", vec!["math.floor(a + b)"]),
            ("dropped term", vec!["math.floor(a)", "math.floor(b)"]),
            ("wrong variable", vec!["math.floor(b - b)", "math.floor(a - a)"]),
            ("wrong function", vec!["round(a - b)", "math.ceil(a - b)", "math.trunc(a - b)"]),
            ("dropped call", vec!["(a - b)"]),
        ] {
            let expected: Vec<String> = expected.iter().map(|it| format!("return {it}")).collect();
            assert_eq!(lines(Language::Python, source, operator), expected);
        }
    }

    #[test]
    fn a_dropped_guard_keeps_the_brackets_that_the_language_needs() {
        let c = "int f(int x) {\nif (x > 2) return x;\n}";
        for language in [Language::C, Language::Cpp] {
            assert_eq!(
                lines(language, c, "dropped guard"),
                ["if (1) return x;", "if (0) return x;"]
            );
        }
        let rust = "fn f(x: i64) {\nif x > 2 {}\n}";
        assert_eq!(lines(Language::Rust, rust, "dropped guard"), ["if true {}", "if false {}"]);
    }

    #[test]
    fn what_solve_cannot_run_is_not_mutated() {
        for (language, source) in [
            (Language::Python, "'''Doc.'''\nassert 1 < 2\nif __name__ == '__main__':\n    f(1)\n"),
            (Language::Rust, "fn main() { f(1 + 2); }\n#[cfg(test)]\nmod t { const A: u8 = 1; }"),
            (Language::C, "#include <math.h>\nint main(void) { return 1 + 2; }"),
        ] {
            assert!(mutate(&Code::new(language, source.as_bytes())).mutants.is_empty(), "{source}");
        }
    }

    #[test]
    fn the_references_constants_are_collected() {
        let source = b"def solve(x):\n    return 'big' if x > 2.5 else 10\n";
        let mutations = mutate(&Code::new(Language::Python, source));
        assert_eq!(mutations.numbers, [2.5, 10.0]);
        assert_eq!(mutations.strings, ["big"]);
    }
}
