//! What the user asks of `derive`.

use crate::code::Language;

#[derive(Clone, Copy)]
pub struct DeriveOptions {
    /// How many bugs are wanted.
    pub count: usize,
    /// How many mistakes make up each bug.
    pub edits: usize,
    pub seed: u64,
    /// The language of the reference to work from, if the user chose one.
    pub language: Option<Language>,
}
