//! Removing the parts of a reference that its function does not use.
//!
//! An author's tests hold expected results, and a second solution to check against holds the repair.
//! Neither may be handed out beside a bug.

use std::collections::HashSet;

use crate::code::Language;
use crate::language::{self, Piece, PieceKind};
use crate::value::DEFAULT_ENTRY;

/// Names that are in use whether or not any code mentions them.
const ALWAYS_USED: [&str; 3] = [DEFAULT_ENTRY, "Solution", "operator"];

/// The source without its tests, and without each definition that `entry` does not reach. Whatever
/// is in `prompt` too stays, since that is the task's own code.
pub fn without_unreached(source: &str, language: Language, entry: &str, prompt: &str) -> String {
    let pieces = language::of(language).pieces(source);
    let mut used: HashSet<&str> = HashSet::from(ALWAYS_USED);
    used.insert(entry);
    let mut kept = vec![false; pieces.len()];
    while let Some(place) =
        (0..pieces.len()).find(|&at| !kept[at] && stays(&pieces[at], &used, entry, prompt))
    {
        kept[place] = true;
        used.extend(pieces[place].mentions());
    }
    if !kept.contains(&false) {
        return source.to_owned();
    }
    let mut text = String::new();
    for (piece, is_kept) in pieces.iter().zip(kept) {
        // What comes before a piece's code may be a legal notice.
        text +=
            if is_kept { piece.text } else { before_its_code(piece).trim_end_matches([' ', '\n']) };
    }
    format!("{}\n", text.trim_matches('\n'))
}

fn stays(piece: &Piece, used: &HashSet<&str>, entry: &str, prompt: &str) -> bool {
    if prompt.contains(piece.text.trim()) {
        return true;
    }
    match piece.kind {
        PieceKind::Import => true,
        // Any other statement may fill in a table that the function reads.
        PieceKind::Statement => !is_a_test(piece, entry),
        _ => piece.names.is_empty() || piece.names.iter().any(|name| used.contains(name)),
    }
}

fn is_a_test(statement: &Piece, entry: &str) -> bool {
    let mentions = statement.mentions();
    mentions.contains(&entry)
        || mentions.contains(&"__name__")
        || mentions.first() == Some(&"assert")
}

fn before_its_code<'a>(piece: &Piece<'a>) -> &'a str {
    let Some(first) = piece.tokens.first() else { return piece.text };
    &piece.text[..first.as_ptr().addr() - piece.text.as_ptr().addr()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_a_second_solution_go_and_all_that_the_function_needs_stays() {
        let needed = "import math\nTABLE = []\nfor i in range(3):\n    TABLE.append(i)\n\n\
                      def look(i):\n    return TABLE[i]\n\ndef solve(i):\n    return look(i)\n";
        let rest = "\ndef simple(i):\n    return i\n\nassert solve(1) == 1\n\
                    if __name__ == '__main__':\n    print(simple(2))\n";
        let source = format!("{needed}{rest}");
        assert_eq!(without_unreached(&source, Language::Python, "solve", ""), needed);
    }

    #[test]
    fn a_main_and_a_module_of_tests_go() {
        let needed = "struct P(i64);\nimpl P {\n    fn get(&self) -> i64 { self.0 }\n}\n\
                      fn solve(n: i64) -> i64 { P(n).get() }\n";
        let rest =
            "fn main() { solve(1); }\n#[cfg(test)]\nmod tests {\n    fn t() { solve(7); }\n}\n";
        assert_eq!(
            without_unreached(&format!("{needed}{rest}"), Language::Rust, "solve", ""),
            needed
        );
        let needed = "#include <stdio.h>\nlong twice(long n) { return 2 * n; }\n";
        let source = format!("{needed}\nint main(void) {{ return twice(4) != 8; }}\n");
        assert_eq!(without_unreached(&source, Language::C, "twice", ""), needed);
    }
}
