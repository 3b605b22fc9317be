//! Reading Python without running it, for any source whose records are Python.

pub mod infer;
pub mod json;
pub mod literal;
pub mod naming;
pub mod scopes;
pub mod syntax;
