//! Removing the parts of a reference that its function does not use.
//!
//! An author's tests hold expected results, and a second solution to check against holds the repair.
//! Neither may be handed out beside a bug.

use std::collections::HashSet;

use super::shapes::{all_nodes, whole_lines};
use crate::code::Language;
use crate::language::{self, Piece, PieceKind, words};
use crate::mutation::mutants::syntax::{self, NodeKind};
use crate::value::DEFAULT_ENTRY;

/// The class whose method may be the case's function.
const SOLUTION: &str = "Solution";
/// The names of functions that are called without being named.
const CALLED_UNNAMED: [&str; 4] = ["operator", "new", "default", SOLUTION];

/// How much of a reference may be removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Pruning {
    Everything,
    /// Types and variables stay, for a reference that uses one by a name which is not seen to be its own.
    FunctionsAndTests,
}

/// A reference's top-level pieces, and the names by which the case calls it.
struct Program<'a> {
    pieces: Vec<Piece<'a>>,
    entries: [&'a str; 3],
}

/// The source without its tests, and without each definition that `entry` does not reach. Whatever
/// is in `prompt` too stays, since that is the task's own code.
pub fn without_unreached(
    source: &str,
    language: Language,
    entry: &str,
    prompt: &str,
    pruning: Pruning,
) -> String {
    let mut text = source.to_owned();
    // A function that goes may be all that used a method, and the other way round.
    loop {
        let mut pruned = without_pieces(&text, language, entry, prompt, pruning);
        if pruning == Pruning::Everything {
            pruned = without_a_method(&pruned, language, entry, prompt);
        }
        if pruned.len() >= text.len() {
            return text;
        }
        text = pruned;
    }
}

fn without_pieces(
    source: &str,
    language: Language,
    entry: &str,
    prompt: &str,
    pruning: Pruning,
) -> String {
    let pieces = language::of(language).pieces(source);
    let program = Program { pieces, entries: [entry, DEFAULT_ENTRY, SOLUTION] };
    let kept = program.kept(prompt, pruning);
    if !kept.contains(&false) {
        return source.to_owned();
    }
    let mut text = String::new();
    for (piece, is_kept) in program.pieces.iter().zip(kept) {
        if is_kept {
            text += piece.text;
        } else {
            // What comes before a piece's code may be a legal notice.
            text += before_its_code(piece).trim_end_matches([' ', '\n']);
        }
    }
    format!("{}\n", text.trim_matches('\n'))
}

impl<'a> Program<'a> {
    /// Whether each piece stays.
    fn kept(&self, prompt: &str, pruning: Pruning) -> Vec<bool> {
        let mut used: HashSet<&str> = self.entries.into_iter().chain(CALLED_UNNAMED).collect();
        let mut kept = vec![false; self.pieces.len()];
        loop {
            let count_before = kept.iter().filter(|&&it| it).count();
            for (piece, is_kept) in self.pieces.iter().zip(&mut kept) {
                if !*is_kept
                    && (prompt.contains(piece.text.trim()) || self.stays(piece, &used, pruning))
                {
                    *is_kept = true;
                    used.extend(piece.mentions());
                }
            }
            if kept.iter().filter(|&&it| it).count() == count_before {
                return kept;
            }
        }
    }

    fn stays(&self, piece: &Piece<'a>, used: &HashSet<&str>, pruning: Pruning) -> bool {
        if piece.kind == PieceKind::Import || piece.names.iter().any(|it| self.entries.contains(it))
        {
            return true;
        }
        if self.is_a_test(piece) {
            // The function may use a variable that is made from the function, such as a cached copy.
            let is_a_used_variable = piece.kind == PieceKind::Variable
                && piece.names.iter().any(|name| used.contains(name));
            return is_a_used_variable && pruning == Pruning::FunctionsAndTests;
        }
        match piece.kind {
            PieceKind::Statement => self.is_a_preparation(piece, used),
            kind if kind != PieceKind::Function && pruning == Pruning::FunctionsAndTests => true,
            _ => piece.names.is_empty() || piece.names.iter().any(|name| used.contains(name)),
        }
    }

    /// Whether a piece is marked as a test, or runs the case's function as the file loads.
    fn is_a_test(&self, piece: &Piece<'a>) -> bool {
        if let ["#", "[", "test", ..] | ["#", "[", "cfg", "(", "test", ..] = piece.tokens[..] {
            return true;
        }
        if !matches!(piece.kind, PieceKind::Statement | PieceKind::Variable) {
            return false;
        }
        let reached = self.reach(piece);
        matches!(piece.tokens.first(), Some(&"assert" | &"print"))
            || reached.contains("__name__")
            || self.entries.iter().any(|entry| reached.contains(entry))
    }

    /// Whether a statement may fill in a variable that is in use, or has to do only with libraries.
    fn is_a_preparation(&self, statement: &Piece<'a>, used: &HashSet<&str>) -> bool {
        let reached = self.reach(statement);
        let mut touches_the_file = false;
        for definition in self.pieces.iter().filter(|piece| piece.is_a_definition()) {
            for name in definition.names.iter().filter(|name| reached.contains(**name)) {
                if definition.kind != PieceKind::Function && used.contains(name) {
                    return true;
                }
                touches_the_file = true;
            }
        }
        !touches_the_file
    }

    /// The names that a piece mentions, itself or through the functions and variables that it names.
    fn reach(&self, piece: &Piece<'a>) -> HashSet<&'a str> {
        let mut reached: HashSet<&str> = piece.mentions().into_iter().collect();
        let mut unreached: Vec<&Piece> = self.pieces.iter().collect();
        unreached.retain(|it| matches!(it.kind, PieceKind::Function | PieceKind::Variable));
        while let Some(place) =
            unreached.iter().position(|it| it.names.iter().any(|name| reached.contains(name)))
        {
            reached.extend(unreached.swap_remove(place).free_names());
        }
        reached
    }
}

/// The source without the first method of `Solution` that nothing else names, if there is one.
fn without_a_method(source: &str, language: Language, entry: &str, prompt: &str) -> String {
    let Some(tree) = language::parse(language, source) else { return source.to_owned() };
    for class in syntax::parts(tree.root_node()) {
        let heading = syntax::text(class, source).lines().next().unwrap_or_default();
        if !matches!(
            Vec::from_iter(words(heading))[..],
            ["class" | "struct" | "impl", SOLUTION, ..]
        ) {
            continue;
        }
        for method in
            all_nodes(class).into_iter().filter(|&it| syntax::kind(it) == NodeKind::Function)
        {
            let Some(name) = syntax::name_defined_by(method, source) else { continue };
            // A decorator goes with its function.
            let whole =
                method.parent().filter(|it| it.kind() == "decorated_definition").unwrap_or(method);
            let mut outside =
                words(&source[..whole.start_byte()]).chain(words(&source[whole.end_byte()..]));
            let is_used = name == entry
                || name.starts_with("__")
                || CALLED_UNNAMED.contains(&name)
                || words(prompt).any(|word| word == name)
                || outside.any(|word| word == name);
            if !is_used && let Some(lines) = whole_lines(whole.byte_range(), source) {
                return [&source[..lines.start], &source[lines.end..]]
                    .concat()
                    .trim_end()
                    .to_owned()
                    + "\n";
            }
        }
    }
    source.to_owned()
}

fn before_its_code<'a>(piece: &Piece<'a>) -> &'a str {
    let Some(first) = piece.tokens.first() else { return piece.text };
    &piece.text[..first.as_ptr().addr() - piece.text.as_ptr().addr()]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks that `needed` is all that is left of it, with each of `others` after it.
    fn check(language: Language, needed: &str, others: &[&str]) {
        for other in others {
            let source = format!("{needed}\n{other}\n");
            assert_eq!(
                without_unreached(&source, language, "solve", "", Pruning::Everything),
                needed
            );
        }
    }

    #[test]
    fn tests_and_a_second_solution_go_and_all_that_the_function_needs_stays() {
        let needed = "import sys\nsys.setrecursionlimit(99)\nTABLE = []\n\
                      def fill():\n    TABLE.append(1)\nfill()\n\
                      def solve(i):\n    got = TABLE[i]\n    return got\n";
        let others = [
            "def slow(i):\n    return TABLE[i]\nprint(slow(5))",
            "assert solve(1) == 1\nif __name__ == '__main__':\n    pass",
            "def test():\n    assert solve(7) == 8\ntest()",
            "def check(f):\n    return f(7) == 8\ndef main():\n    check(solve)\nmain()",
            "got = solve(7)\nif got != 8:\n    raise ValueError",
            "CASES = [(7, 8)]",
        ];
        check(Language::Python, needed, &others);
    }

    #[test]
    fn a_method_that_nothing_calls_goes() {
        let needed = "class Solution:\n    def step(self):\n        return 1\n\n    \
                      def solve(self, n):\n        return n + self.step()\n";
        let brute = "    @staticmethod\n    def brute(n):\n        return n + 1";
        let test = format!("{brute}\nprint(Solution().solve(7) == Solution.brute(7))");
        check(Language::Python, needed, &[brute, &test]);
    }

    #[test]
    fn a_main_and_marked_tests_go() {
        let needed = "struct P(i64);\nimpl P {\n    fn get(&self) -> i64 { self.0 }\n}\n\
                      fn solve(test: i64) -> i64 { P(test).get() }\n";
        let others = [
            "fn main() { solve(1); }",
            "#[cfg(test)]\nmod tests {\n    fn t() { solve(7); }\n}",
            "#[test]\nfn test() { solve(7); }",
        ];
        check(Language::Rust, needed, &others);
    }

    #[test]
    fn a_type_may_be_left_for_the_names_inside_it() {
        let needed = "enum kind { THREE = 3 };\nlong solve(long n) { return THREE * n; }\n";
        let source = format!("{needed}int main(void) {{ return solve(4) != 12; }}\n");
        let pruned =
            without_unreached(&source, Language::C, "solve", "", Pruning::FunctionsAndTests);
        assert_eq!(pruned, needed);
    }
}
