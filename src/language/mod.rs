//! All that differs between languages.

pub mod dialect;
