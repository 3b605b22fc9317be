//! Crates that a case's prelude names, and that the grader does not have.
//!
//! A benchmark's prompt may import crates that hardly any answer uses. A prelude lists those with
//! `extern crate`. Each import from one is then emptied, in the preludes and in the solver, so that code
//! which does not use the crate compiles.

use std::collections::BTreeSet;
use std::ops::Range;

use super::outline;
use crate::build::Built;
use crate::language::lexer::words;
use crate::language::support::SolverSource;

/// The crates that come with the compiler.
const STANDARD: [&str; 6] = ["std", "core", "alloc", "proc_macro", "test", "self"];
/// How rustc's errors start for a name that it cannot find.
const UNRESOLVED: [&str; 9] = [
    "error[E0405]",
    "error[E0412]",
    "error[E0422]",
    "error[E0423]",
    "error[E0425]",
    "error[E0432]",
    "error[E0433]",
    "error[E0463]",
    "error: cannot find",
];

/// The crates that a solver may import, but cannot use.
pub struct AbsentCrates<'a> {
    solver: SolverSource<'a>,
    pub names: BTreeSet<&'a str>,
}

/// A `use` or an `extern crate` of an absent crate.
struct Import<'a> {
    /// From the keyword to the semicolon, in bytes.
    span: Range<usize>,
    krate: &'a str,
}

impl<'a> AbsentCrates<'a> {
    pub fn of(solver: SolverSource<'a>) -> AbsentCrates<'a> {
        let mut names = BTreeSet::new();
        for prelude in solver.preludes() {
            for window in outline::tokens(&prelude.text).windows(3) {
                if let ["extern", "crate", name] = *window
                    && !STANDARD.contains(&name)
                {
                    names.insert(name);
                }
            }
        }
        AbsentCrates { solver, names }
    }

    /// The text with `use {};` in place of each import from these crates. No line moves.
    ///
    /// That is still an item, so an attribute or a `pub` before it passes to nothing else.
    pub fn without_imports(&self, text: &str) -> String {
        let mut kept = String::new();
        let mut end = 0;
        for Import { span, .. } in self.imports(text) {
            kept += &text[end..span.start];
            kept += "use {};";
            kept.extend(text[span.clone()].matches('\n'));
            end = span.end;
        }
        kept + &text[end..]
    }

    fn imports<'t>(&self, text: &'t str) -> Vec<Import<'t>> {
        let mut imports = Vec::new();
        if self.names.is_empty() {
            return imports;
        }
        let tokens = outline::tokens(text);
        // A module of the text's own may have a crate's name.
        let own: BTreeSet<&str> =
            tokens.windows(2).filter(|pair| pair[0] == "mod").map(|pair| pair[1]).collect();
        let mut open = None;
        for (at, &token) in tokens.iter().enumerate() {
            let offset = token.as_ptr().addr() - text.as_ptr().addr();
            match tokens[at..] {
                ["extern", "crate", krate, ..]
                | ["use", ":", ":", krate, ..]
                | ["use", krate, ..]
                    if self.names.contains(krate) && !own.contains(krate) =>
                {
                    open = Some((offset, krate));
                }
                [";", ..] => {
                    if let Some((start, krate)) = open.take() {
                        imports.push(Import { span: start..offset + 1, krate });
                    }
                }
                _ => {}
            }
        }
        imports
    }

    /// Says so, if a solver was refused for want of a crate.
    pub fn explain(&self, built: &mut Built) {
        if let Built::Refused(failure) = built
            && !self.names.is_empty()
            && let Some(name) = self.needed(&failure.message)
        {
            failure.blame_absent_library(&format!("the crate {name}"));
        }
    }

    /// The crate that would define a name which these errors say is unknown.
    fn needed(&self, errors: &str) -> Option<String> {
        let mut texts = vec![self.solver.code.source()];
        texts.extend(self.solver.preludes().iter().map(|prelude| prelude.text.as_str()));
        for line in errors.lines() {
            if !UNRESOLVED.iter().any(|start| line.starts_with(start)) {
                continue;
            }
            let Some(unknown) = line.split('`').nth(1) else { continue };
            // An import that fails at its first word is of a crate, though no prelude may name it.
            let is_a_crate = line.contains("unresolved import") || line.contains("find crate");
            if is_a_crate && !unknown.contains(':') && !unknown.starts_with(char::is_uppercase) {
                return Some(unknown.to_owned());
            }
            for text in &texts {
                for Import { span, krate } in self.imports(text) {
                    let import = &text[span];
                    if import.contains('*') || words(import).any(|word| word == unknown) {
                        return Some(krate.to_owned());
                    }
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::{Code, GivenFile, Language};
    use crate::value::{Returns, Signature, Type};

    const PRELUDE: &str =
        "extern crate alloc; extern crate rand; extern crate regex; use regex::Regex;";

    fn with_crates<T>(source: &str, ask: impl Fn(&AbsentCrates) -> T) -> T {
        ask(&AbsentCrates::of(SolverSource {
            code: &Code::new(Language::Rust, source.as_bytes()),
            signature: &Signature::new(Vec::new(), Returns::Single(Type::Bool)),
            all_preludes: &[GivenFile { path: "given.rs".into(), text: PRELUDE.into() }],
        }))
    }

    #[test]
    fn only_imports_of_the_named_crates_are_emptied() {
        let kept = "use alloc::vec; use other::X; f(\"use rand;\"); mod regex {} use regex::R;";
        let text = format!("pub use ::rand::{{\nRng}}; extern crate rand as r; {kept}");
        let emptied = with_crates("", |crates| crates.without_imports(&text));
        assert_eq!(emptied, format!("pub use {{}};\n use {{}}; {kept}"));
    }

    #[test]
    fn an_unknown_name_is_traced_to_its_crate() {
        for (source, error, krate) in [
            ("", "error[E0433]: failed to resolve: use of undeclared type `Regex`", Some("regex")),
            ("", "error[E0433]: cannot find module or crate `rand` in this scope", Some("rand")),
            ("use rand::*;", "error[E0425]: cannot find function `random`", Some("rand")),
            ("", "error[E0432]: unresolved import `itertools`", Some("itertools")),
            ("", "error[E0432]: unresolved import `std::nothing`", None),
            ("use rand::Rng;", "error[E0425]: cannot find value `x` in this scope", None),
        ] {
            assert_eq!(with_crates(source, |crates| crates.needed(error)).as_deref(), krate);
        }
    }
}
