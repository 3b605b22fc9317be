//! The parts of a reply that could be its answer, and the rule that ranks them.
//!
//! A reply often quotes the broken code first and ends with a usage example or a variant, so neither
//! the first, the longest nor the last block is safe. [`Rank`] has the whole rule. It goes by the
//! text alone: to try each candidate would give a model several attempts for one sample.

use std::collections::HashSet;

use super::blocks::{BlockKind, Fencing, ReplyBlock};
use super::body::Openings;
use super::offers::{Origin, offers};
use super::patch::{self, Hunk, Patched};
use super::question::Question;
use super::stance::Stance;
use crate::code::Language;
use crate::language;

/// One way to read a reply as an answer.
pub struct Candidate {
    pub language: Language,
    pub rank: Rank,
    /// The broken code with the reply's edits, if that is its form.
    pub patched: Option<Patched>,
    /// Its code without comments and layout, by which equal candidates are counted once.
    essence: String,
}

/// How likely a candidate is to be the answer. The greatest rank wins, and an earlier field
/// outweighs all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// It is not the broken code or the prompt, nor a part of either.
    is_new: bool,
    /// It is not an outline, or code that stops short.
    is_complete: bool,
    /// It is not a body in the midst of the reply, which may be a line shown for explanation.
    is_no_excerpt: bool,
    /// The reply does not present it as the code that was wrong.
    is_current: bool,
    /// The reply does not present it as an optional variant.
    is_no_aside: bool,
    pub form: Form,
    is_fenced: bool,
    /// The index of its block.
    pub block: usize,
}

/// What a candidate consists of, from the least likely to be the whole answer to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// The function's inside, somewhere in the reply.
    Body,
    /// The function's inside, with which the reply starts.
    Continuation,
    /// A new version of a helper of the broken code.
    RepairedHelper,
    /// Diffs or search-and-replace blocks.
    Patch,
    /// A definition of the function.
    Function,
}

/// All the candidates of a reply.
pub struct Candidates {
    pub all: Vec<Candidate>,
    /// The language of a block that defines the function, if another was asked for.
    pub other_language: Option<Language>,
    /// Why the reply's edits could not be applied.
    pub why_unpatched: Option<String>,
}

impl Candidates {
    /// `follows_prompt` says that the blocks come after an echo of the whole prompt.
    pub fn find(blocks: &[ReplyBlock], question: &Question, follows_prompt: bool) -> Candidates {
        let mut found = Candidates { all: Vec::new(), other_language: None, why_unpatched: None };
        found.add_functions_and_bodies(blocks, question, follows_prompt);
        found.add_patch(blocks, question);
        // Any other form outranks a repaired helper, and gets that helper anyway.
        if !found.all.iter().any(|other| other.rank.is_meant() && other.rank.form != Form::Body) {
            found.add_repaired_helper(blocks, question);
        }
        found
    }

    /// The candidate of the greatest rank. A quotation or a fragment does not stand in for edits
    /// that could not be applied.
    pub fn best(&self) -> Option<&Candidate> {
        let best = self.all.iter().max_by_key(|candidate| candidate.rank)?;
        tracing::debug!(rank = ?best.rank, among = self.all.len(), "chose the block of the greatest rank");
        let is_a_remnant = !best.rank.is_new || best.rank.form == Form::Body;
        if self.why_unpatched.is_some() && is_a_remnant { None } else { Some(best) }
    }

    /// A note of which candidate is `best`, if the reply has several different ones of its form.
    pub fn note_on_rivals(&self, best: &Candidate, entry: &str) -> Option<String> {
        let mut seen = HashSet::from([&best.essence]);
        let mut place = 1;
        let mut has_a_later_aside = false;
        for Candidate { rank, essence, .. } in &self.all {
            let is_a_rival = rank.is_new
                && rank.is_complete
                && (rank.form == Form::Function || rank.form == best.rank.form);
            if is_a_rival && seen.insert(essence) {
                place += usize::from(rank.block < best.rank.block);
                has_a_later_aside |= rank.block > best.rank.block && !rank.is_no_aside;
            }
        }
        let count = seen.len();
        let which = match place {
            _ if count == 1 => return None,
            _ if place == count => "the last".to_owned(),
            1 => "the first".to_owned(),
            _ => format!("number {place}"),
        };
        let why =
            if has_a_later_aside { ", since what follows is offered as an aside" } else { "" };
        Some(format!("The reply has {count} versions of {entry}, and {which} was graded{why}."))
    }

    fn add_functions_and_bodies(
        &mut self,
        blocks: &[ReplyBlock],
        question: &Question,
        follows_prompt: bool,
    ) {
        let entry = question.entry();
        let openings = Openings::of(question);
        let given = GivenCode::of(question);
        for (index, block) in blocks.iter().enumerate() {
            let text = &block.text;
            if block.kind == BlockKind::Patch && !patch::read(text).is_empty() {
                continue;
            }
            let (language, form) = if openings.is_continued_by(block, follows_prompt) {
                (openings.language_of(block), Form::Continuation)
            } else if let Some(found) = language::likeliest(text, entry, question.asked, block.tag)
            {
                (found, Form::Function)
            } else if openings.is_body(block) {
                (openings.language_of(block), Form::Body)
            } else {
                continue;
            };
            if !question.allows(language) {
                tracing::debug!(
                    index,
                    ?language,
                    "a block defines the function, but in another language"
                );
                self.other_language = Some(language);
                continue;
            }

            let support = language::of(language);
            let essence = support.essence(text);
            let mut rank = Rank::of(index, block, form);
            if form == Form::Function {
                rank.is_new = !given.has_function(language, &essence);
                rank.is_complete =
                    block.kind != BlockKind::Patch && is_whole(text, language, entry);
            } else if form == Form::Body {
                rank.is_new = !given.has_lines(language, &essence);
                rank.is_complete = !language::has_an_ellipsis_line(text);
            } else {
                rank.is_complete =
                    support.is_body(&block.as_written) || support.ends_in_its_result();
            }
            tracing::debug!(?language, ?rank, "a block defines the function");
            self.all.push(Candidate { language, rank, patched: None, essence });
        }
    }

    /// Adds the broken code with all the edits that the reply means, or else with its last ones.
    fn add_patch(&mut self, blocks: &[ReplyBlock], question: &Question) {
        let mut patches: Vec<(usize, Vec<Hunk>)> = Vec::new();
        for (index, block) in blocks.iter().enumerate() {
            if block.kind == BlockKind::Patch {
                patches.push((index, patch::read(&block.text)));
            }
        }
        patches.retain(|(_, hunks)| !hunks.is_empty());
        if patches.iter().any(|&(index, _)| blocks[index].stance != Stance::Aside) {
            patches.retain(|&(index, _)| blocks[index].stance != Stance::Aside);
        }
        let Some((last, last_hunks)) = patches.last() else { return };
        let all_hunks: Vec<&Hunk> = patches.iter().flat_map(|(_, hunks)| hunks).collect();

        let mut outcome = best_fit(&all_hunks, question);
        if outcome.is_err() && patches.len() > 1 && blocks[*last].stance.is_a_repair() {
            // The last block may be a second attempt at the same lines.
            outcome = best_fit(&last_hunks.iter().collect::<Vec<_>>(), question).or(outcome);
        }
        match outcome {
            Ok((language, patched)) => self.all.push(Candidate {
                language,
                rank: Rank { is_current: true, ..Rank::of(*last, &blocks[*last], Form::Patch) },
                essence: language::of(language).essence(&patched.text),
                patched: Some(patched),
            }),
            Err(why) => self.why_unpatched = Some(why),
        }
    }

    /// Adds the broken code, if some block has a new version of one of its definitions.
    fn add_repaired_helper(&mut self, blocks: &[ReplyBlock], question: &Question) {
        let mut best: Option<(bool, usize, Language)> = None;
        for (language, _) in question.editable_starters() {
            let offers = offers(blocks, None, language, question);
            let mut in_broken = HashSet::new();
            for offer in &offers {
                let key = (offer.piece.kind, &offer.piece.names);
                match offer.origin {
                    Origin::Broken => _ = in_broken.insert(key),
                    Origin::Block(index)
                        if offer.is_new && offer.is_a_repair() && in_broken.contains(&key) =>
                    {
                        // Rust and C have pieces of one shape, and only Rust's say `fn`.
                        let is_rust =
                            offer.piece.tokens.iter().any(|it| matches!(*it, "fn" | "const"));
                        let suits = blocks[index]
                            .tag
                            .map_or(is_rust == (language == Language::Rust), |tag| tag == language);
                        best = best.max(Some((suits, index, language)));
                    }
                    _ => {}
                }
            }
        }
        if let Some((_, index, language)) = best {
            let rank = Rank::of(index, &blocks[index], Form::RepairedHelper);
            self.all.push(Candidate { language, rank, patched: None, essence: String::new() });
        }
    }
}

impl Rank {
    /// The rank of a new and complete candidate in a block.
    fn of(index: usize, block: &ReplyBlock, form: Form) -> Rank {
        Rank {
            is_new: true,
            is_complete: true,
            is_no_excerpt: form != Form::Body,
            is_current: block.stance != Stance::Old,
            is_no_aside: block.stance != Stance::Aside,
            form,
            is_fenced: block.fencing != Fencing::Unfenced,
            block: index,
        }
    }

    fn is_meant(self) -> bool {
        self.is_new && self.is_complete && self.is_current && self.is_no_aside
    }
}

/// Whether a block has the whole function, whatever unfinished code comes after that.
fn is_whole(text: &str, language: Language, entry: &str) -> bool {
    let support = language::of(language);
    let mut end = text.len();
    if let Some(last) = support.pieces(text).last()
        && !last.is_finished
    {
        end -= last.text.len();
    }
    support.defines(&text[..end], entry) && !support.is_incomplete(&text[..end], entry)
}

/// The broken code with these hunks applied, in the language where they fit best.
fn best_fit(hunks: &[&Hunk], question: &Question) -> Result<(Language, Patched), String> {
    let mut best = Err("the case has no broken code".to_owned());
    for (language, starter) in question.editable_starters() {
        match (patch::apply(starter, hunks), &best) {
            (Ok(new), Ok((_, old @ Patched { .. }))) if old.loose_hunks <= new.loose_hunks => {}
            (Ok(new), _) => best = Ok((language, new)),
            (Err(why), Err(_)) => best = Err(why),
            (Err(_), Ok(_)) => {}
        }
    }
    best
}

/// The essence of the broken code and of the prompt, in each language that the question allows.
///
/// A model that quotes code may change its comments and its layout.
struct GivenCode {
    essences: Vec<(Language, String)>,
}

impl GivenCode {
    fn of(question: &Question) -> GivenCode {
        let mut essences = Vec::new();
        for language in Language::SOURCE {
            if !question.allows(language) {
                continue;
            }
            let texts = [question.starter_in(language), question.prompt_in(language)];
            for text in texts.into_iter().flatten() {
                essences.push((language, language::of(language).essence(text)));
            }
            // C that is quoted without a tag is taken for C, although the case has only C++.
            if language == Language::C
                && let Some(text) = question.starter_in(Language::Cpp)
            {
                essences.push((language, language::of(language).essence(text)));
            }
        }
        GivenCode { essences }
    }

    fn has_function(&self, language: Language, essence: &str) -> bool {
        self.essences.iter().any(|(own, given)| *own == language && given.contains(essence))
    }

    /// Whether it has these lines, however they are indented.
    fn has_lines(&self, language: Language, essence: &str) -> bool {
        let lines: String = essence.split_whitespace().collect();
        self.essences.iter().any(|(own, given)| {
            *own == language && given.split_whitespace().collect::<String>().contains(&lines)
        })
    }
}
