//! Rust solvers that are written as Rust's users write a function.
