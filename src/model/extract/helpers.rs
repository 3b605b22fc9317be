//! Giving an answer the imports, constants and helpers that are elsewhere.
//!
//! A helper that the reply goes on to repair is replaced. Then each name that the answer uses and
//! does not define is looked for in the reply's other blocks, and in the code that the model was given.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::offers::{Offer, Origin};
use super::question::Question;
use crate::code::Language;
use crate::language::{self, Piece, PieceKind};
use crate::text;

/// Python's own functions that libraries also have. Code that uses one lacks no import.
const PYTHON_BUILTINS: [&str; 8] = ["abs", "all", "any", "max", "min", "pow", "round", "sum"];
/// The most definitions of one name that are taken, such as overloads.
const MOST_OF_A_NAME: usize = 16;
/// How many characters of names a note lists.
const NAMES_SHOWN: usize = 120;

/// An answer, and where it is in the reply.
pub struct Answer<'a> {
    pub source: &'a str,
    pub language: Language,
    /// The index of its block. An edit of the broken code has none, so every block comes after it.
    pub block: Option<usize>,
}

/// The source of the answer with its helpers. What was done is added to `notes`.
pub fn with_helpers(
    answer: &Answer,
    offers: &[Offer],
    question: &Question,
    notes: &mut Vec<String>,
) -> String {
    if offers.is_empty() {
        return answer.source.to_owned();
    }
    let own = language::of(answer.language).pieces(answer.source);
    let mut pieces: Vec<&Piece> = own.iter().collect();
    let repaired = put_in_repairs(&mut pieces, answer, offers, question.entry());
    if !repaired.is_empty() {
        let names = listed(&repaired);
        notes.push(format!(
            "The reply repairs {names} in a block of its own, and that version was used."
        ));
    }
    let mut supplier = Supplier::new(&pieces, answer, offers, question);
    let source = supplier.supply(&pieces);
    for (place, names) in supplier.taken_by_place() {
        notes.push(format!("The answer was given {} from {place}.", listed(&names)));
    }
    if repaired.is_empty() && supplier.taken.is_empty() { answer.source.to_owned() } else { source }
}

/// Puts each repair that comes after the answer in the place of its definition, and gives their names.
fn put_in_repairs<'a>(
    pieces: &mut [&'a Piece<'a>],
    answer: &Answer,
    offers: &'a [Offer<'a>],
    entry: &str,
) -> BTreeSet<String> {
    let support = language::of(answer.language);
    // Overloads and `impl` blocks share a name, and are told apart by their heads.
    let mut by_head = HashMap::new();
    let mut by_name = HashMap::new();
    for (at, &piece) in pieces.iter().enumerate() {
        if piece.is_a_definition() && !support.defines(piece.text, entry) {
            by_head.insert(head(piece), at);
            if piece.kind != PieceKind::Methods {
                by_name.insert((piece.kind, &piece.names), at);
            }
        }
    }
    let mut repairs = HashMap::new();
    for offer in offers {
        let Offer { piece, origin: Origin::Block(block), .. } = offer else { continue };
        if offer.is_a_repair()
            && Some(*block) > answer.block
            && let Some(&at) = by_head.get(head(piece)).or(by_name.get(&(piece.kind, &piece.names)))
        {
            repairs.insert(at, piece);
        }
    }
    let mut names = BTreeSet::new();
    for (at, repair) in repairs {
        if support.essence(repair.text) != support.essence(pieces[at].text) {
            names.insert(repair.names.join(", "));
            pieces[at] = repair;
        }
    }
    names
}

fn head<'a>(piece: &'a Piece<'a>) -> &'a [&'a str] {
    piece.tokens.split(|&token| token == "{").next().unwrap_or_default()
}

/// Adds what an answer lacks.
struct Supplier<'a> {
    language: Language,
    offers: &'a [Offer<'a>],
    /// The offers that define each name that the answer does not, by their indices.
    by_name: HashMap<&'a str, Vec<usize>>,
    /// The names that are defined or imported so far.
    defined: HashSet<&'a str>,
    /// The answer's lines and the imports that it has gained, without white space.
    lines: HashSet<String>,
    has_imports: bool,
    taken: BTreeSet<usize>,
}

/// A step of the walk through what an offer needs.
enum Step {
    Take(usize),
    Write(usize),
}

impl<'a> Supplier<'a> {
    fn new(
        pieces: &[&'a Piece<'a>],
        answer: &Answer,
        offers: &'a [Offer<'a>],
        question: &Question,
    ) -> Supplier<'a> {
        let language = answer.language;
        let mut lines: HashSet<String> = answer.source.lines().map(squeezed).collect();
        // What a prelude has need not be taken from the code that the model was given.
        let mut in_preludes = HashSet::new();
        for prelude in language.preludes(question.preludes) {
            lines.extend(prelude.text.lines().map(squeezed));
            for piece in language::of(language).pieces(&prelude.text) {
                in_preludes.extend(piece.names);
            }
        }

        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, offer) in offers.iter().enumerate() {
            for &name in &offer.piece.names {
                let is_an_argument = question.signature.args.iter().any(|arg| arg.name == name);
                let is_built_in = language == Language::Python && PYTHON_BUILTINS.contains(&name);
                let is_needless = is_built_in || in_preludes.contains(name);
                let is_a_worked_value = is_an_argument && offer.piece.kind == PieceKind::Variable;
                let is_a_new_version = offer.is_new && offer.is_complete;
                if !is_a_worked_value && (is_a_new_version || !is_needless) {
                    by_name.entry(name).or_default().push(index);
                }
            }
        }
        let own = pieces.iter().filter(|piece| piece.kind != PieceKind::Methods);
        let defined = own.flat_map(|piece| piece.names.iter().copied()).collect();
        let has_imports = pieces.iter().any(|piece| piece.kind == PieceKind::Import);
        Supplier { language, offers, by_name, defined, lines, has_imports, taken: BTreeSet::new() }
    }

    /// The text of the pieces, with each thing that they lack before the first that uses it.
    fn supply(&mut self, pieces: &[&'a Piece<'a>]) -> String {
        let mut additions: Vec<String> = pieces.iter().map(|piece| self.needs_of(piece)).collect();
        let imports = self.imports_for_no_name();
        let first_code = pieces.iter().position(|piece| piece.kind != PieceKind::Import);
        if let Some(addition) = additions.get_mut(first_code.unwrap_or(0)) {
            addition.insert_str(0, &imports);
        }

        // Rust takes items in any order, and some of its attributes must come first.
        let goes_last = self.language == Language::Rust;
        let mut source = String::new();
        for (piece, addition) in pieces.iter().zip(&additions) {
            if !goes_last {
                add_lines(&mut source, addition);
            }
            add_lines(&mut source, piece.text);
        }
        if goes_last {
            add_lines(&mut source, &additions.concat());
        }
        source
    }

    /// The text of all that a piece needs and that is not yet there, each after its own needs.
    fn needs_of(&mut self, piece: &Piece<'a>) -> String {
        let mut text = String::new();
        let mut steps = Vec::new();
        self.plan_needs(piece, &mut steps);
        while let Some(step) = steps.pop() {
            match step {
                Step::Take(index) if self.take(index) => {
                    steps.push(Step::Write(index));
                    let offer = &self.offers[index];
                    for piece in offer.sequel.iter().chain([&offer.piece]) {
                        self.plan_needs(piece, &mut steps);
                    }
                }
                Step::Take(_) => {}
                Step::Write(index) => write_offer(&mut text, &self.offers[index]),
            }
        }
        text
    }

    /// Adds a step for each offer that defines a name which a piece lacks.
    fn plan_needs(&mut self, piece: &Piece<'a>, steps: &mut Vec<Step>) {
        if piece.kind == PieceKind::Import {
            return;
        }
        for name in piece.free_names().into_iter().rev() {
            if self.defined.contains(name) {
                continue;
            }
            if let Some(indices) = self.by_name.get_mut(name) {
                keep_the_best(indices, self.offers);
                steps.extend(indices.iter().rev().map(|&index| Step::Take(index)));
            }
        }
    }

    /// Marks an offer as taken, unless it is there already.
    fn take(&mut self, index: usize) -> bool {
        let piece = &self.offers[index].piece;
        if self.taken.contains(&index) {
            return false;
        }
        if piece.kind == PieceKind::Import {
            let clashes = self.language == Language::Rust
                && piece.names.iter().any(|name| self.defined.contains(name));
            if clashes || !self.lines.insert(piece.tokens.concat()) {
                for name in &piece.names {
                    self.by_name.remove(name);
                }
                return false;
            }
        }
        self.defined.extend(&piece.names);
        self.taken.insert(index)
    }

    /// The imports that no name can show the need of: each in a block of nothing but imports, and
    /// those such as `using namespace std` that an answer or a helper has been parted from.
    fn imports_for_no_name(&mut self) -> String {
        let drawn_on: HashSet<Origin> =
            self.taken.iter().map(|&at| self.offers[at].origin).collect();
        let mut text = String::new();
        for (index, offer) in self.offers.iter().enumerate() {
            let is_given = !matches!(offer.origin, Origin::Block(_));
            let is_parted = drawn_on.contains(&offer.origin) || (is_given && !self.has_imports);
            let is_wanted = (offer.piece.names.is_empty() && is_parted)
                || (offer.is_among_imports && offer.stance.is_meant() && !is_given);
            if offer.piece.kind == PieceKind::Import && is_wanted && self.take(index) {
                write_offer(&mut text, offer);
            }
        }
        text
    }

    /// What was taken, by the place that it came from.
    fn taken_by_place(&self) -> Vec<(&'static str, BTreeSet<String>)> {
        let mut places = ["another block of the reply", "the broken code", "the prompt"]
            .map(|place| (place, BTreeSet::new()));
        for &index in &self.taken {
            let Offer { piece, origin, .. } = &self.offers[index];
            let place = match origin {
                Origin::Block(_) => 0,
                Origin::Broken => 1,
                Origin::Prompt => 2,
            };
            places[place].1.insert(if piece.kind == PieceKind::Import {
                piece.text.trim().lines().last().unwrap_or_default().trim().to_owned()
            } else {
                piece.names.join(", ")
            });
        }
        places.into_iter().filter(|(_, names)| !names.is_empty()).collect()
    }
}

/// Keeps those of a name's offers that are in the best origin. There are several for a type with
/// methods, or for overloads.
fn keep_the_best(indices: &mut Vec<usize>, offers: &[Offer]) {
    let mut best = None;
    for &index in indices.iter() {
        let offer = &offers[index];
        let is_meant_and_new = offer.stance.is_meant() && offer.is_new;
        let is_a_definition = offer.piece.kind != PieceKind::Methods;
        best = best.max(Some((
            is_a_definition,
            offer.is_complete,
            is_meant_and_new,
            !offer.is_new,
            offer.origin,
        )));
    }
    indices.retain(|&index| best.is_some_and(|(.., origin)| origin == offers[index].origin));
    indices.drain(..indices.len().saturating_sub(MOST_OF_A_NAME));
}

fn write_offer(text: &mut String, offer: &Offer) {
    for piece in [&offer.piece].into_iter().chain(&offer.sequel) {
        add_lines(text, piece.text.trim_start_matches('\n'));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
}

/// Adds `lines` to a text, starting on a line of their own.
fn add_lines(text: &mut String, lines: &str) {
    if !lines.is_empty() && !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    *text += lines;
}

fn squeezed(line: &str) -> String {
    line.split_whitespace().collect()
}

fn listed(names: &BTreeSet<String>) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    text::shorten(&quoted.join(", "), NAMES_SHOWN).into_owned()
}
