//! From a reference's source to its mutants.

use std::collections::HashSet;

use tree_sitter::Node;

use super::edit::Edit;
use super::literals::{NumberLiteral, plain_string};
use super::syntax::{self, NodeKind};
use super::{exactness, operators};
use crate::code::Code;
use crate::language;
use crate::mutation::space::Clues;

/// A copy of a reference, with one mistake in it.
pub struct Mutant {
    pub code: Code,
    /// The kind of mistake.
    pub operator: &'static str,
    /// The first line that was changed, from 1.
    pub line: usize,
}

/// What a reference's source shows of the inputs that are worth drawing.
pub fn clues(reference: &Code) -> Clues {
    let source = reference.source();
    let Some(tree) = language::parse(reference.language, source) else {
        return Clues::default();
    };
    let nodes = syntax::live_nodes(tree.root_node(), source);
    let strings = texts_of_kind(NodeKind::String, &nodes, source);
    let numbers = texts_of_kind(NodeKind::Number, &nodes, source);
    Clues {
        numbers: numbers.into_iter().filter_map(NumberLiteral::parse).map(|n| n.value).collect(),
        strings: strings.into_iter().filter_map(plain_string).map(str::to_owned).collect(),
        has_exact_arithmetic: exactness::decides_exactly(&nodes, source),
    }
}

/// The mutants of a reference.
#[derive(Default)]
pub struct Mutations {
    /// They are in the order of the source, and no two are the same.
    pub mutants: Vec<Mutant>,
    /// About how many there would be without a limit, if they are only a sample.
    pub sampled_from: Option<usize>,
}

/// Makes the mutants of a reference, or an even sample of at `most` so many. A reference that has no
/// source, as a library has not, gets none.
pub fn mutate(reference: &Code, most: usize) -> Mutations {
    let source = reference.source();
    let Some(dialect) = language::of(reference.language).dialect() else {
        return Mutations::default();
    };
    let Some(tree) = language::parse(reference.language, source) else {
        return Mutations::default();
    };
    let nodes = syntax::live_nodes(tree.root_node(), source);
    let strings = texts_of_kind(NodeKind::String, &nodes, source);
    let edits = operators::edits(&nodes, source, &dialect, &strings);
    let stride = edits.len().div_ceil(most).max(1);
    let sampled_from = if stride > 1 { Some(edits.len()) } else { None };
    Mutations { mutants: apply_each(edits, stride, reference), sampled_from }
}

pub(super) fn texts_of_kind<'s>(kind: NodeKind, nodes: &[Node], source: &'s str) -> Vec<&'s str> {
    let of_kind = nodes.iter().filter(|&&node| syntax::kind(node) == kind);
    of_kind.map(|&node| syntax::text(node, source)).collect()
}

/// A mutant for one edit in every `stride`, unless it is the same as the reference or an earlier mutant.
fn apply_each(mut edits: Vec<Edit>, stride: usize, reference: &Code) -> Vec<Mutant> {
    let source = reference.source();
    edits.sort_by_key(Edit::start);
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

    #[test]
    fn words_for_people_are_not_mutated() {
        for (language, source) in [
            (
                Language::Python,
                "def f():\n    'Adds 1.'\n    print('a', 1 + 2)\n    logging.info(f'{3}')\n    print(4)\n",
            ),
            (Language::C, "void f() { printf(\"%d\", 1 + 2); puts(\"a\"); }"),
            (Language::Cpp, "void f() { std::cout << \"a\" << 1 + 2; cerr << 3; }"),
            (
                Language::Rust,
                "fn f() -> R { println!(\"a\"); eprintln!(\"b\"); Err(\"at most 1\".into()) }",
            ),
        ] {
            let mutants = mutate(&Code::new(language, source.as_bytes()), usize::MAX).mutants;
            assert_eq!(mutants.first().map(|mutant| mutant.code.source()), None);
        }
    }

    /// The first changed line of each mutant that this operator makes.
    fn lines(language: Language, source: &str, operator: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for mutant in mutate(&Code::new(language, source.as_bytes()), usize::MAX).mutants {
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
            assert!(
                mutate(&Code::new(language, source.as_bytes()), usize::MAX).mutants.is_empty(),
                "{source}"
            );
        }
    }

    #[test]
    fn the_references_constants_are_collected() {
        let source = b"def solve(x):\n    return 'big' if x > 2.5 else 10\n";
        let mutations = clues(&Code::new(Language::Python, source));
        assert_eq!(mutations.numbers, [2.5, 10.0]);
        assert_eq!(mutations.strings, ["big"]);
    }
}
