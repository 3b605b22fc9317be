//! Slips: those mistakes in a reference that read as if a person had made them.
//!
//! A mutant need only be wrong. A slip is handed out for repair, so nothing in its text may show where
//! it is. `operators.rs` proposes slips, and `traces.rs` finds what would give one away.

mod comments;
mod habits;
mod operators;
mod shapes;
mod traces;
mod unreached;
mod unused;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use tree_sitter::Tree;

use super::edit::Edit;
use super::syntax;
use crate::code::{Code, Language};
use crate::language;
use crate::random::Random;
pub use comments::without_comments;
use traces::Traces;
pub use unreached::{Pruning, without_unreached};

/// All the slips of one reference. Each is known by its index, and they are in the order of the source.
pub struct Slips {
    reference: Code,
    /// What looks odd in the reference already.
    own_traces: Traces,
    own_unused_names: usize,
    edits: Vec<Edit>,
}

/// The reference with some slips in it.
pub struct Variant {
    pub code: Code,
    /// Whether a variable, a function, an import or a `mut` has lost its last use.
    pub leaves_unused_name: bool,
}

impl Slips {
    /// `shown` is the code that submitters see beside the broken file: preludes, and a prompt.
    /// A definition that is there too gets no slip, since its repair could be read off.
    pub fn of(reference: &Code, shown: &[&str]) -> Slips {
        let mut slips = Slips {
            reference: reference.clone(),
            own_traces: Traces::default(),
            own_unused_names: 0,
            edits: Vec::new(),
        };
        let source = reference.source();
        let Some(tree) = language::parse(reference.language, source) else { return slips };
        slips.own_traces = Traces::of(tree.root_node(), source);
        slips.own_unused_names = unused::count(tree.root_node(), source);
        let given = given_definitions(&tree, reference, shown);
        let mut seen = HashSet::from([reference.sha256.clone()]);
        let mut edits = operators::edits(tree.root_node(), reference);
        edits.sort_by_key(Edit::start);
        for edit in edits {
            let text = edit.apply(source);
            if !given.iter().any(|range| range.contains(&edit.start()))
                && seen.insert(crate::digest::sha256(text.as_bytes()))
            {
                slips.edits.push(edit);
            }
        }
        slips
    }

    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Every slip's index, in a random order in which the operators take turns. So one that applies
    /// everywhere does not crowd out the others.
    pub fn shuffled(&self, random: &mut Random) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        random.shuffle(&mut order);
        let mut turns = vec![0; self.len()];
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for &slip in &order {
            let count = counts.entry(self.edits[slip].operator).or_default();
            // A slip may wait a few turns, or else every seed would start with the rare operators.
            turns[slip] = *count + random.below(4);
            *count += 1;
        }
        order.sort_by_key(|&slip| turns[slip]);
        order
    }

    pub fn operators(&self, slips: &[usize]) -> Vec<&'static str> {
        slips.iter().map(|&slip| self.edits[slip].operator).collect()
    }

    /// Whether two of the slips, which are in rising order, change the same stretch of the source.
    pub fn overlap(&self, slips: &[usize]) -> bool {
        slips.windows(2).any(|pair| {
            let ends = self.edits[pair[0]].replacements.iter().map(|it| it.range.end);
            ends.max() > Some(self.edits[pair[1]].start())
        })
    }

    /// The reference with these slips, which are in rising order and do not overlap. There is none if
    /// they would leave a trace.
    pub fn variant(&self, slips: &[usize]) -> Option<Variant> {
        let mut source = self.reference.source().to_owned();
        for &slip in slips.iter().rev() {
            source = self.edits[slip].apply(&source);
        }
        let tree = language::parse(self.reference.language, &source)?;
        if Traces::of(tree.root_node(), &source).exceed(&self.own_traces) {
            return None;
        }
        Some(Variant {
            leaves_unused_name: unused::count(tree.root_node(), &source) > self.own_unused_names,
            code: Code::new(self.reference.language, source.as_bytes()),
        })
    }
}

/// Where the reference has a definition that is in one of the `shown` texts too.
fn given_definitions(tree: &Tree, reference: &Code, shown: &[&str]) -> Vec<Range<usize>> {
    let shown: Vec<String> = shown.iter().map(|text| bare(text, reference.language)).collect();
    let mut ranges = Vec::new();
    for definition in syntax::parts(tree.root_node()) {
        let own = bare(syntax::text(definition, reference.source()), reference.language);
        if shown.iter().any(|text| text.contains(&own)) {
            ranges.push(definition.byte_range());
        }
    }
    ranges
}

/// Source without its comments and its white space.
fn bare(source: &str, language: Language) -> String {
    without_comments(source, language, "").split_whitespace().collect()
}
