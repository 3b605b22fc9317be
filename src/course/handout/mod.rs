//! The students' kit, which `mutagrade handout` writes.

pub mod kit;
mod markdown;
mod pages;
pub mod starter;
