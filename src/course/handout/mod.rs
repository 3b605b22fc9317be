//! The students' kit, which `mutagrade handout` writes.

pub mod kit;
mod markdown;
mod pages;
pub mod selftest;
pub mod starter;
