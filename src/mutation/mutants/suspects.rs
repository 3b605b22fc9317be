//! From a wrong submission's source to the edits that may repair it, the likeliest first.

use std::collections::HashSet;

use tree_sitter::{Node, Tree};

use super::edit::Edit;
use super::generate::texts_of_kind;
use super::operators;
use super::repairs::{self, Ingredients};
use super::syntax::{self, NodeKind};
use crate::code::Code;
use crate::language::{self, words};
use crate::text;

/// A submission with more nodes than this in what its function runs is too long to search.
const MOST_NODES: usize = 3000;
/// An edit is ranked by the runs of this many tokens that it makes and breaks.
const RUN_LENGTH: usize = 3;
/// An edit may change this many lines in a row, as when two statements change places.
const MOST_LINES: usize = 4;
/// Lines that are longer than this in all are data, such as a table, and are left alone.
const MOST_BYTES: usize = 500;
/// How many edits are ranked. Those of the rarest kinds are left out first.
const MOST_RANKED: usize = 10_000;
/// The most characters that are quoted of the lines of an edit.
const LINE_SHOWN: usize = 160;

/// What is known of where a submission's mistake is.
pub struct Evidence<'a> {
    /// The case's function.
    pub entry: &'a str,
    /// The case's known-good code, in any language.
    pub references: &'a [&'a Code],
    /// The line on which the submission crashes, if it does.
    pub crash_line: Option<usize>,
}

/// A change to some whole lines of a source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct LineEdit {
    /// The first line that changes, from 1.
    pub line: usize,
    /// The lines as they are and as they become, without the last line end.
    pub before: String,
    pub after: String,
}

impl LineEdit {
    fn of(edit: &Edit, source: &str) -> LineEdit {
        let start = source[..edit.start()].rfind('\n').map_or(0, |at| at + 1);
        let last = edit.replacements[edit.replacements.len() - 1].range.end;
        let end = source[last..].find('\n').map_or(source.len(), |at| last + at);
        let mut after = source[start..end].to_owned();
        for replacement in edit.replacements.iter().rev() {
            let range = replacement.range.start - start..replacement.range.end - start;
            after.replace_range(range, &replacement.text);
        }
        LineEdit { line: edit.line(source), before: source[start..end].to_owned(), after }
    }

    /// The change in one line, as in "line 7: `a < b` could be `a <= b`".
    pub fn in_words(&self) -> String {
        let before = on_one_line(&self.before);
        let after = on_one_line(&self.after);
        let change = if after.is_empty() || after == "pass" {
            "could go".to_owned()
        } else if before != after {
            format!("could be `{after}`")
        } else if self.after.len() < self.before.len() {
            "could be indented less".to_owned()
        } else {
            "could be indented more".to_owned()
        };
        format!("line {}: `{before}` {change}", self.line)
    }

    /// The code with this change made. It keeps its helpers.
    pub fn apply(&self, code: &Code) -> Code {
        let source = code.source();
        let start: usize = source.split_inclusive('\n').take(self.line - 1).map(str::len).sum();
        let edited = [&source[..start], &self.after, &source[start + self.before.len()..]].concat();
        Code::new(code.language, edited.as_bytes()).with_helpers(&code.home, code.helpers.to_vec())
    }
}

fn on_one_line(lines: &str) -> String {
    let lines: Vec<&str> = lines.lines().map(str::trim).collect();
    text::shorten(&lines.join(" / "), LINE_SHOWN).into_owned()
}

/// The `most` edits that are likeliest to repair the code. A library has none.
pub fn likeliest_repairs(code: &Code, evidence: &Evidence, most: usize) -> Vec<LineEdit> {
    let mut known_runs = HashSet::new();
    for reference in evidence.references {
        known_runs.extend(reference.source().lines().flat_map(token_runs));
    }
    let mut ranked = Vec::new();
    let mut edits = all_edits(code, evidence);
    edits.sort_by_key(|edit| rarity(edit.operator));
    for edit in edits.iter().take(MOST_RANKED) {
        let lines = LineEdit::of(edit, code.source());
        let is_too_long =
            lines.before.len() > MOST_BYTES || lines.before.lines().count() > MOST_LINES;
        if lines.before == lines.after || is_too_long {
            continue;
        }
        let mut rank = rarity(edit.operator) - 2 * likeness_gained(&lines, &known_runs);
        if evidence.crash_line == Some(lines.line) {
            rank -= 2;
        }
        if odd_sums(&lines.after) > odd_sums(&lines.before) {
            rank += 6;
        }
        ranked.push((rank, lines));
    }
    ranked.sort_by_key(|(rank, lines)| (*rank, lines.line));
    let mut seen = HashSet::new();
    let edits = ranked.into_iter().map(|(_, lines)| lines);
    edits.filter(|lines| seen.insert(lines.clone())).take(most).collect()
}

fn all_edits(code: &Code, evidence: &Evidence) -> Vec<Edit> {
    let source = code.source();
    let Some(dialect) = language::of(code.language).dialect() else { return Vec::new() };
    let Some(tree) = language::parse(code.language, source) else { return Vec::new() };
    let nodes = nodes_in_use(&tree, source, evidence.entry);
    if nodes.len() > MOST_NODES {
        return Vec::new();
    }
    let mut ingredients = Ingredients::default();
    for reference in evidence.references.iter().filter(|it| it.language == code.language) {
        if let Some(tree) = language::parse(code.language, reference.source()) {
            let nodes = nodes_in_use(&tree, reference.source(), evidence.entry);
            ingredients.gather(&nodes, reference.source());
        }
    }
    ingredients.gather(&nodes, source);
    let strings = texts_of_kind(NodeKind::String, &nodes, source);
    let mut edits = operators::edits(&nodes, source, &dialect, &strings);
    edits.extend(repairs::edits(&nodes, source, code.language, &ingredients));
    edits
}

/// The nodes of the case's function, and of each definition that it names, however indirectly.
///
/// A file may also hold tests, a script, and the answers to other cases.
fn nodes_in_use<'t>(tree: &'t Tree, source: &str, entry: &str) -> Vec<Node<'t>> {
    let mut unused = outermost_definitions(tree.root_node(), source);
    let mut names: HashSet<&str> = HashSet::from([entry]);
    let mut nodes = Vec::new();
    while let Some(place) = unused.iter().position(|it| names.contains(it.name)) {
        let definition = unused.remove(place).node;
        names.extend(words(syntax::text(definition, source)));
        nodes.extend(syntax::live_nodes(definition, source));
    }
    // The function may come from a macro or a decorator, and then anything may be in use.
    if nodes.is_empty() { syntax::live_nodes(tree.root_node(), source) } else { nodes }
}

/// A function or a constant that is in no function.
struct Definition<'t, 's> {
    name: &'s str,
    node: Node<'t>,
}

fn outermost_definitions<'t, 's>(root: Node<'t>, source: &'s str) -> Vec<Definition<'t, 's>> {
    let mut definitions = Vec::new();
    let mut end_of_last = 0;
    for node in syntax::live_nodes(root, source) {
        if node.start_byte() >= end_of_last
            && let Some(name) = syntax::name_defined_by(node, source)
        {
            definitions.push(Definition { name, node });
            end_of_last = node.end_byte();
        }
    }
    definitions
}

/// How seldom an edit of this kind is the repair, from 0. The first rungs are for edits that are both
/// common repairs and few in number, so that many get their turn.
fn rarity(operator: &str) -> i32 {
    match operator {
        "added return" | "other indentation" | "other jump" | "wrong function" => 0,
        "wrong operator" | "off by one" | "added brackets" | "swapped statements" => 1,
        "wrong constant" | "dropped sign" | "swapped values" | "wrong variable" => 2,
        "dropped term" | "dropped call" | "dropped statement" | "other constant" => 3,
        "added one" | "other operator" | "other variable" | "swapped operands" => 4,
        "added sign" | "added negation" | "other function" | "added call" => 5,
        _ => 7,
    }
}

/// How much more like the references an edit makes its lines, from -1 to 2.
///
/// Where a submission already reads as a reference does, it is seldom wrong.
fn likeness_gained(edit: &LineEdit, known_runs: &HashSet<Vec<&str>>) -> i32 {
    (known_runs_in(&edit.after, known_runs) - known_runs_in(&edit.before, known_runs)).clamp(-1, 2)
}

fn known_runs_in(lines: &str, known_runs: &HashSet<Vec<&str>>) -> i32 {
    lines.lines().flat_map(token_runs).filter(|run| known_runs.contains(run)).count() as i32
}

/// How often some lines have a sum that nobody would write, such as `n - 0` or `1 - 1`.
fn odd_sums(lines: &str) -> usize {
    let mut count = 0;
    // The mark at the end gives the last token a run of its own.
    for run in token_runs(&format!("{lines};")) {
        let is_odd = match run[..] {
            ["+" | "-", "0", next] => next != ".",
            [left, "+" | "-", "1"] => left == "1",
            _ => false,
        };
        count += usize::from(is_odd);
    }
    count
}

/// Each run of tokens in a line. A token is a word, or any other character but a space.
fn token_runs(line: &str) -> Vec<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_length =
            rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens.windows(RUN_LENGTH).map(<[&str]>::to_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Language;

    fn repairs_of(language: Language, source: &str, reference: &str) -> Vec<LineEdit> {
        let reference = Code::new(language, reference.as_bytes());
        let evidence = Evidence { entry: "solve", references: &[&reference], crash_line: None };
        likeliest_repairs(&Code::new(language, source.as_bytes()), &evidence, usize::MAX)
    }

    /// Whether one of the edits turns the body of a Python function from `wrong` into `right`.
    fn can_mend(wrong: &str, right: &str) -> bool {
        let [wrong, right] = [wrong, right].map(|body| format!("def solve(a, b):\n{body}\n"));
        let code = Code::new(Language::Python, wrong.as_bytes());
        repairs_of(Language::Python, &wrong, &right)
            .iter()
            .any(|it| it.apply(&code).source() == right)
    }

    #[test]
    fn what_was_left_out_can_be_put_back() {
        for (wrong, right) in [
            (" return a + b / 2", " return (a + b) / 2"),
            (" return a / b", " return a // b"),
            (" return a[b]", " return a[b - 1]"),
            (" return a * b", " return a * math.radians(b)"),
            (" return a == b", " return a.lower() == b"),
            (" return a * 3.14", " return a * 3.14159"),
            (" print(a, b)", " return a, b"),
            (" b = a\n return b", " b += a\n return b"),
            (" for x in a:\n  b += x\n  return b", " for x in a:\n  b += x\n return b"),
            (
                " for x in a:\n  b += x\n b *= 2\n return b",
                " for x in a:\n  b += x\n  b *= 2\n return b",
            ),
        ] {
            assert!(can_mend(wrong, right), "{wrong}");
        }
    }

    #[test]
    fn an_edit_towards_the_reference_comes_first() {
        let wrong = "fn solve(x: f64, v: f64, dt: f64) -> f64 {\n    let w = v + 2.0 * dt;\n    x + v * dt\n}";
        let first = &repairs_of(Language::Rust, wrong, &wrong.replace("v * dt", "w * dt"))[0];
        assert_eq!((first.line, first.after.as_str()), (3, "    x + w * dt"));
    }

    #[test]
    fn a_term_is_dropped_before_it_is_made_zero() {
        let edits = repairs_of(Language::Python, "def solve(n):\n return n - 1", "");
        let places =
            [" return n", " return n - 0"].map(|it| edits.iter().position(|edit| edit.after == it));
        assert!(places[0].unwrap() < places[1].unwrap());
    }

    #[test]
    fn a_table_of_numbers_is_left_alone() {
        let table = format!("{:?}", Vec::from_iter(0..400));
        let source = format!("TABLE = {table}\ndef solve(n):\n return TABLE[n]");
        let edits = repairs_of(Language::Python, &source, "");
        assert!(!edits.is_empty() && edits.iter().all(|edit| edit.line == 3));
    }

    #[test]
    fn only_what_the_function_uses_is_edited() {
        let source = "G = 9.8\nH = 1\ndef other(): return 2\ndef fall(t): return G * t\n\
                      def solve(t): return fall(t)\nsolve(3)\n";
        let lines: HashSet<usize> =
            repairs_of(Language::Python, source, "").iter().map(|edit| edit.line).collect();
        assert_eq!(lines, HashSet::from([1, 4, 5]));
    }
}
