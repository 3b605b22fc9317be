//! The imports and definitions that an answer can draw on.

use std::collections::HashSet;

use super::blocks::{BlockKind, ReplyBlock};
use super::question::Question;
use super::stance::Stance;
use crate::code::Language;
use crate::language::{self, Piece, PieceKind};

/// Where an offer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Prompt,
    Broken,
    /// The reply's block with this index.
    Block(usize),
}

/// An import or a definition, in a block of the reply or in the code that the model was given.
pub struct Offer<'a> {
    pub piece: Piece<'a>,
    /// The statements after a variable that go on to fill it.
    pub sequel: Vec<Piece<'a>>,
    pub origin: Origin,
    pub stance: Stance,
    /// It is not in the code that the model was given.
    pub is_new: bool,
    /// It is not a mere outline.
    pub is_complete: bool,
    /// Its block also defines the case's function, or tries that out.
    pub is_beside_the_function: bool,
    /// Its block has only imports.
    pub is_among_imports: bool,
}

impl Offer<'_> {
    /// Whether the model gives it to take the place of a definition with the same name.
    pub fn is_a_repair(&self) -> bool {
        let is_presented = match self.piece.kind {
            // A worked example sets variables too.
            PieceKind::Variable => self.stance.is_a_repair(),
            PieceKind::Function | PieceKind::Type | PieceKind::Methods => self.stance.is_meant(),
            PieceKind::Import | PieceKind::Statement => false,
        };
        // A correction may go back to what the broken code has.
        let is_no_quotation = self.is_new || self.stance == Stance::Correction;
        is_presented && is_no_quotation && self.is_complete && !self.is_beside_the_function
    }
}

/// All that is on offer in a language: first what the model was given, and then the reply's blocks.
///
/// `own_block` is the index of the answer's block. It is left out, since the answer has all that is in it.
pub fn offers<'a>(
    blocks: &'a [ReplyBlock],
    own_block: Option<usize>,
    language: Language,
    question: &Question<'a>,
) -> Vec<Offer<'a>> {
    let mut reader =
        OfferReader { language, entry: question.entry(), given: HashSet::new(), offers: vec![] };
    let given = [
        (Origin::Prompt, question.prompt_in(language)),
        (Origin::Broken, question.starter_in(language)),
    ];
    for (origin, text) in given {
        reader.read(text.unwrap_or_default(), origin, Stance::Plain);
    }
    for (index, block) in blocks.iter().enumerate() {
        let is_in_the_language = block.tag.is_none_or(|tag| {
            tag == language
                || tag.borrows_from() == Some(language)
                || language.borrows_from() == Some(tag)
        });
        if block.kind == BlockKind::Code && is_in_the_language && own_block != Some(index) {
            reader.read(&block.text, Origin::Block(index), block.stance);
        }
    }
    reader.offers
}

struct OfferReader<'a> {
    language: Language,
    entry: &'a str,
    /// The essence of each piece of the code that the model was given.
    given: HashSet<String>,
    offers: Vec<Offer<'a>>,
}

impl<'a> OfferReader<'a> {
    fn read(&mut self, text: &'a str, origin: Origin, stance: Stance) {
        let support = language::of(self.language);
        let mut pieces = support.pieces(text);
        pieces.retain(|piece| !piece.tokens.is_empty());
        let is_beside_the_function = support.defines(text, self.entry)
            || pieces.iter().any(|piece| self.tries_the_function(piece));
        let is_among_imports = pieces.iter().all(|piece| piece.kind == PieceKind::Import);
        let has_code =
            pieces.iter().any(|it| matches!(it.kind, PieceKind::Function | PieceKind::Type));
        let has_statements = pieces.iter().any(|piece| piece.kind == PieceKind::Statement);

        let mut pieces = pieces.into_iter().peekable();
        while let Some(piece) = pieces.next() {
            let is_of_an_example = piece.kind == PieceKind::Variable
                && !piece.names.iter().all(|name| name.starts_with(char::is_uppercase))
                && (has_statements || self.language != Language::Python)
                && !has_code;
            if is_of_an_example || !self.can_be_moved(&piece) {
                continue;
            }
            let mut sequel = Vec::new();
            while let Some(next) = pieces.next_if(|next| self.fills(next, &piece)) {
                sequel.push(next);
            }
            let essence = format!("{:?} {}", piece.names, support.essence(piece.text));
            let is_new = match origin {
                Origin::Block(_) => !self.given.contains(&essence),
                Origin::Prompt | Origin::Broken => {
                    self.given.insert(essence);
                    false
                }
            };
            self.offers.push(Offer {
                is_complete: !is_an_outline(&piece),
                piece,
                sequel,
                origin,
                stance,
                is_new,
                is_beside_the_function,
                is_among_imports,
            });
        }
    }

    fn can_be_moved(&self, piece: &Piece) -> bool {
        piece.is_finished
            && piece.kind != PieceKind::Statement
            && !piece.tokens.contains(&"__future__")
            && !self.tries_the_function(piece)
            && !language::of(self.language).defines(piece.text, self.entry)
    }

    /// Whether a piece is a test or an example of the case's function. A helper may call it too.
    fn tries_the_function(&self, piece: &Piece) -> bool {
        match piece.kind {
            PieceKind::Function | PieceKind::Type | PieceKind::Methods => {
                piece.names.iter().any(|name| *name == "main" || name.starts_with("test"))
                    && piece.tokens.contains(&self.entry)
            }
            _ => piece.mentions().contains(&self.entry),
        }
    }

    /// Whether `next` is a statement that fills in the `variable` before it, as a loop fills a table.
    fn fills(&self, next: &Piece, variable: &Piece) -> bool {
        variable.kind == PieceKind::Variable
            && next.kind == PieceKind::Statement
            && next.is_finished
            && self.language == Language::Python
            && !matches!(next.tokens[0], "print" | "assert")
            && !self.tries_the_function(next)
            && variable.names.first().is_some_and(|name| next.tokens.contains(name))
    }
}

/// Whether a definition has `...` or the like in place of some of its code.
fn is_an_outline(piece: &Piece) -> bool {
    let ends_in_dots = piece.tokens.ends_with(&[".", ".", "."]);
    let is_a_stub = piece.kind == PieceKind::Function && piece.tokens.ends_with(&[":", "pass"]);
    ends_in_dots || is_a_stub || language::has_an_ellipsis_line(piece.text)
}
