//! Edits to the broken code: unified diffs, and search-and-replace blocks.
//!
//! Models get a diff's line numbers and counts wrong, and often its context and indentation too,
//! which the libraries for patches refuse. So an edit is placed by the text that it replaces.

mod apply;
mod read;

pub use apply::{Patched, apply};
pub use read::{Hunk, goes_on_with_a_diff, is_a_diff, is_replace_mark, is_search_mark, read};
