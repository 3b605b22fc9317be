//! The change to a source text that makes one mutant.

use std::ops::Range;

/// New text for a range of the source's bytes.
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

/// One mistake, as changes to the source.
pub struct Edit {
    /// The kind of mistake, such as `wrong operator`.
    pub operator: &'static str,
    /// There is at least one. They do not overlap, and are in the order of the source.
    pub replacements: Vec<Replacement>,
}

impl Edit {
    /// The offset of the first byte that is changed.
    pub fn start(&self) -> usize {
        self.replacements[0].range.start
    }

    /// The first line that is changed, from 1.
    pub fn line(&self, source: &str) -> usize {
        1 + source[..self.start()].matches('\n').count()
    }

    pub fn apply(&self, source: &str) -> String {
        let mut text = source.to_owned();
        // Going backwards keeps the ranges that are still to come valid.
        for replacement in self.replacements.iter().rev() {
            text.replace_range(replacement.range.clone(), &replacement.text);
        }
        text
    }
}
