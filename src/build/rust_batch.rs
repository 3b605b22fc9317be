//! Many of one submitter's Rust solvers in one compiler run, each as a module.
//!
//! Starting `rustc` is most of the cost of a small solver. An error stands only if it is of a kind
//! that owes nothing to the rest of the crate, and names no other module. Otherwise the code is built
//! alone, so that no message can tell of a neighbour.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::workshop::Workshop;
use super::{BuildError, rust, rust_abi};
use crate::code::{Code, Language};
use crate::error::MachineError;
use crate::value::Signature;

/// An unknown name, a wrong count or type of arguments, a move, and a missing `mut`. None of these
/// keeps `rustc` from finding the errors in other modules, as some other kinds do.
const LOCAL_ERRORS: [&str; 5] = ["E0425", "E0061", "E0308", "E0382", "E0384"];

/// A line of `--error-format=json`.
#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    code: Option<serde_json::Value>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    is_primary: bool,
    line_end: usize,
    expansion: Option<Box<Expansion>>,
}

/// Where the macro was called that a span is in.
#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Span {
    /// The member whose file it is in, or whose macro call it comes of, and the line there.
    fn origin(&self) -> Option<(usize, usize)> {
        let number =
            || self.file_name.strip_prefix("your-submission-")?.strip_suffix(".rs")?.parse().ok();
        number().map(|i| (i, self.line_end)).or_else(|| self.expansion.as_ref()?.span.origin())
    }
}

/// What became of each member of a batch.
pub enum Member {
    Built {
        symbol: String,
        file: String,
    },
    /// The compiler complained of it. Its words are given if they are what it would say of it alone.
    Refused(Option<String>),
    /// The batch failed as a whole, which says nothing about it.
    Unknown,
}

/// The members that the compiler complained of, each with its words if all its errors are local.
type Complaints = BTreeMap<usize, Option<String>>;

struct Batch<'a> {
    shop: &'a Workshop<'a>,
    glue: String,
    /// How many lines each source has. Beyond them is the entry point that was added to it.
    lines: Vec<usize>,
}

/// Gives the library, if any member built, and what became of each. All must be able to share.
pub fn build(
    shop: &Workshop,
    all: &[(&Code, &Signature)],
) -> Result<(Vec<u8>, Vec<Member>), MachineError> {
    let batch = Batch::lay_out(shop, all)?;
    let mut members: Vec<Member> = all.iter().map(|_| Member::Unknown).collect();
    let (mut left, mut doubted) = (BTreeSet::from_iter(0..all.len()), BTreeSet::new());
    let mut library = Vec::new();
    // Some errors are found only once others are gone.
    while !left.is_empty() {
        match batch.compile(&left)? {
            Ok(built) => {
                library = built;
                for i in std::mem::take(&mut left) {
                    members[i] = Member::Built { symbol: symbol(i), file: file(i) };
                }
            }
            Err(complaints) if complaints.is_empty() => break,
            Err(complaints) => {
                let is_whole = is_whole(&complaints);
                for (i, words) in complaints {
                    left.remove(&i);
                    doubted.extend((words.is_some() && !is_whole).then_some(i));
                    members[i] = Member::Refused(words.filter(|_| is_whole));
                }
            }
        }
    }
    while doubted.len() > 1 {
        let complaints = batch.compile(&doubted)?.err().unwrap_or_default();
        if is_whole(&complaints) {
            complaints.into_iter().for_each(|(i, words)| members[i] = Member::Refused(words));
            break;
        }
        doubted.retain(|i| complaints.get(i) != Some(&None));
    }
    Ok((library, members))
}

/// A member's errors are known to be all of them only from a run in which every error is local.
fn is_whole(complaints: &Complaints) -> bool {
    complaints.values().all(Option::is_some)
}

fn file(i: usize) -> String {
    format!("your-submission-{i}.rs")
}

fn symbol(i: usize) -> String {
    format!("{}_{i}", rust_abi::SYMBOL)
}

impl<'a> Batch<'a> {
    fn lay_out(shop: &'a Workshop, all: &[(&Code, &Signature)]) -> Result<Batch<'a>, MachineError> {
        let mut signatures: Vec<&Signature> = Vec::new();
        let mut glue = String::new();
        for (i, &(code, signature)) in all.iter().enumerate() {
            let shared =
                signatures.iter().position(|&known| known == signature).unwrap_or_else(|| {
                    glue += &format!(
                        "mod mutagrade_glue_{} {{\n{}}}\n",
                        signatures.len(),
                        rust_abi::glue(signature)
                    );
                    signatures.push(signature);
                    signatures.len() - 1
                });
            let entry = rust_abi::entry(signature, &symbol(i));
            let wrapper = format!(
                "mod mutagrade_wrapper {{ use crate::mutagrade_glue_{shared}::*;\n{entry}}}"
            );
            shop.write(&file(i), &format!("{}\n{wrapper}\n", code.source()))?;
        }
        let lines = all.iter().map(|(code, _)| code.source().lines().count()).collect();
        Ok(Batch { shop, glue, lines })
    }

    /// A library of these members. Where it fails with no complaints, no one member is to blame.
    fn compile(
        &self,
        these: &BTreeSet<usize>,
    ) -> Result<Result<Vec<u8>, Complaints>, MachineError> {
        let modules =
            these.iter().map(|&i| format!("#[path = \"{}\"] mod mutagrade_{i};\n", file(i)));
        self.shop.write("batch.rs", &(self.glue.clone() + &modules.collect::<String>()))?;
        match rust::compile_unlinked(self.shop, "batch.rs", &["--error-format=json"]) {
            Ok(compiled) => Ok(compiled.map_err(|log| self.complaints(&log, these))),
            Err(BuildError::Code(_) | BuildError::NoShortcut) => Ok(Err(Complaints::new())),
            Err(BuildError::Machine(cause)) => Err(cause),
        }
    }

    fn complaints(&self, log: &str, these: &BTreeSet<usize>) -> Complaints {
        let (mut complaints, mut all_placed) = (Complaints::new(), true);
        let diagnostics =
            log.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok());
        // The closing count of errors has no span.
        for error in diagnostics.filter(|it| it.level == "error" && !it.spans.is_empty()) {
            let origin = error.spans.iter().filter(|span| span.is_primary).find_map(Span::origin);
            let Some((i, _)) = origin.filter(|(i, _)| these.contains(i)) else {
                all_placed = false;
                continue;
            };
            let words = error.rendered.replace(&file(i), &Language::Rust.working_name());
            let code =
                error.code.as_ref().and_then(|code| code["code"].as_str()).unwrap_or_default();
            let is_local = LOCAL_ERRORS.contains(&code)
                && error
                    .spans
                    .iter()
                    .filter_map(Span::origin)
                    .all(|(_, line)| line <= self.lines[i])
                && !["mutagrade", "your-submission-", "super::"].iter().any(|s| words.contains(s));
            let so_far = complaints.entry(i).or_insert(Some(String::new()));
            *so_far = so_far.take().filter(|_| is_local).map(|earlier| earlier + &words);
        }
        complaints.into_iter().map(|(i, words)| (i, words.filter(|_| all_placed))).collect()
    }
}
