//! Many of one submitter's Rust solvers in one compiler run, each as a module.
//!
//! Starting `rustc` is most of the cost of a small solver. An error from a batch stands only if it is
//! *local*: of a kind that owes nothing to the rest of the crate, and naming no other module. After any
//! other error the solver is built alone, so that no message can tell of a neighbour.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::atomic::Ordering;

use serde::Deserialize;

use super::call::Call;
use super::crates::AbsentCrates;
use super::function::Entry;
use super::prelude::Preludes;
use super::{abi, build, entry_point, outline, refusal, sharing, spelling};
use crate::build::{Artifact, Built, Renaming, Route, Workspace, compile_error};
use crate::code::Language;
use crate::error::MachineError;
use crate::language::support::{BuildTools, Diagnostics, SolverSource};
use crate::value::Signature;
use crate::verdict::SolverError;

/// An unknown name, a wrong count or type of arguments, a move, and a missing `mut`. None of these
/// keeps `rustc` from finding the errors in other modules, as some other kinds do.
const LOCAL_ERRORS: [&str; 5] = ["E0425", "E0061", "E0308", "E0382", "E0384"];
/// An unknown type, value, import or module.
const UNKNOWN_NAME: [&str; 4] = ["E0412", "E0425", "E0432", "E0433"];
/// Text that an error holds only if it tells of the batch.
const SIGNS_OF_THE_BATCH: [&str; 3] = ["mutagrade", "your-submission-", "super::"];
/// With fewer members than this, starting the compiler once more costs as much as it could save.
const WORTH_READING_FIRST: usize = 16;
const CRATE_ROOT: &str = "batch.rs";

/// Builds the solvers together, and gives what became of each.
pub fn build(
    tools: &BuildTools,
    solvers: &[SolverSource],
    diagnostics: Diagnostics,
) -> Result<Vec<Built>, MachineError> {
    let mut outcomes: Vec<Built> = solvers.iter().map(|_| Built::TryNextRoute).collect();
    if !tools.toolchain.can_link_bare() {
        return Ok(outcomes);
    }
    let batch = Batch::lay_out(tools.workspace()?, solvers)?;
    let mut left = batch.members.clone();
    // The members whose errors were local, in a run that may have stopped before it found them all.
    let mut to_recheck = BTreeSet::new();
    // A compile that fails costs nearly as much as one that succeeds. Only parsing the code and looking
    // up its names is far cheaper, so that comes first if the last large batch had errors of those kinds.
    let mut has_early_errors = false;
    let is_large = left.len() >= WORTH_READING_FIRST;
    if is_large && tools.expects_early_errors.load(Ordering::Relaxed) {
        for (member, errors) in batch.read(&left)? {
            has_early_errors = true;
            left.remove(&member);
            if diagnostics == Diagnostics::Unread && !errors.are_in_the_wrapper {
                outcomes[member] = Built::Refused(compile_error(&errors.text));
            } else if errors.are_local {
                to_recheck.insert(member);
            }
        }
    }
    // Some errors are found only once others are gone, so the rest are compiled until none is left.
    while !left.is_empty() {
        let errors = match batch.compile(&left)? {
            Round::Compiled => {
                batch.link(&left, &mut outcomes)?;
                break;
            }
            Round::Failed(errors) if errors.is_empty() => break,
            Round::Failed(errors) => errors,
        };
        let are_final = diagnostics == Diagnostics::Unread || are_all_local(&errors);
        for (member, errors) in errors {
            has_early_errors |= errors.has_an_early_one;
            left.remove(&member);
            if errors.are_in_the_wrapper {
                // Alone, the function may be called in another way.
                continue;
            }
            if are_final {
                outcomes[member] = Built::Refused(compile_error(&errors.text));
            } else if errors.are_local {
                to_recheck.insert(member);
            }
        }
    }
    if is_large {
        tools.expects_early_errors.store(has_early_errors, Ordering::Relaxed);
    }
    for (member, errors) in batch.recheck(to_recheck)? {
        outcomes[member] = Built::Refused(compile_error(&errors.text));
    }
    Ok(outcomes)
}

/// What one run of the compiler said of one member.
struct MemberErrors {
    /// The errors, with the file named as it is when it is built alone.
    text: String,
    are_local: bool,
    /// Whether any is one that [`Batch::read`] would find.
    has_an_early_one: bool,
    /// Whether none of them is on a line of the member's own.
    are_in_the_wrapper: bool,
}

/// The errors of each member that has any, by the member's place in the batch.
type ErrorsByMember = BTreeMap<usize, MemberErrors>;

/// A member's errors are known to be all of them only after a run in which every error is local.
fn are_all_local(errors: &ErrorsByMember) -> bool {
    errors.values().all(|errors| errors.are_local)
}

/// What came of one run of the compiler.
enum Round {
    Compiled,
    /// If no member has errors, the batch failed as a whole, which says nothing about any of them.
    Failed(ErrorsByMember),
}

/// A crate with a module for each solver. A *member* is a solver's place among them.
struct Batch<'a> {
    workspace: Workspace<'a>,
    solvers: &'a [SolverSource<'a>],
    /// The solvers that can be in the crate. The others must be built alone.
    members: BTreeSet<usize>,
    /// The modules that the entry points share: one for each signature, and one of conversions.
    glue: String,
}

fn file_of(member: usize) -> String {
    format!("your-submission-{member}.rs")
}

fn symbol_of(member: usize) -> String {
    format!("{}_{member}", abi::SYMBOL)
}

/// Whether a solver's preludes would mean the same in a batch, where each member has its own copy.
fn preludes_can_share(solver: SolverSource) -> bool {
    let crates = AbsentCrates::of(solver);
    let mut texts = solver.preludes().into_iter().map(|file| crates.without_imports(&file.text));
    texts.all(|text| sharing::keeps_to_its_module(&text))
        && !refusal::leaves_the_function_to_a_prelude(solver)
}

impl<'a> Batch<'a> {
    /// Writes each solver to a file of its own, with its entry point after its last line.
    fn lay_out(
        workspace: Workspace<'a>,
        solvers: &'a [SolverSource<'a>],
    ) -> Result<Batch<'a>, MachineError> {
        let mut signatures: Vec<&Signature> = Vec::new();
        let mut converted: Vec<&Signature> = Vec::new();
        let mut glue = String::new();
        let mut members = BTreeSet::new();
        let mut prelude_files = BTreeMap::new();
        for (member, &solver) in solvers.iter().enumerate() {
            if !preludes_can_share(solver) {
                continue;
            }
            let preludes = Preludes::of(solver);
            if !preludes.add_files_to(&mut prelude_files) {
                continue;
            }
            members.insert(member);

            let known = signatures.iter().position(|&other| other == solver.signature);
            let number = known.unwrap_or(signatures.len());
            if known.is_none() {
                signatures.push(solver.signature);
                glue +=
                    &format!("mod mutagrade_glue_{number} {{\n{}}}\n", abi::glue(solver.signature));
            }
            let tokens = outline::tokens(solver.code.source());
            let call = Call::likeliest(solver, &Entry::find(&tokens, &solver.signature.entry));
            let mut wrapper = format!("use crate::mutagrade_glue_{number}::*;\n");
            if call.converts() {
                converted.push(solver.signature);
                wrapper += "use crate::mutagrade_conversions::*;\n";
            }
            wrapper += &entry_point::function(solver.signature, &call, &symbol_of(member));
            let implied = build::implied_items(solver, &tokens, &preludes);
            let source = AbsentCrates::of(solver).without_imports(solver.code.source());
            let text = format!("{source}{implied}\nmod mutagrade_wrapper {{ {wrapper}}}\n");
            workspace.write(&file_of(member), &text)?;
        }
        for (name, text) in prelude_files {
            workspace.write(&name, &text)?;
        }
        if !converted.is_empty() {
            let conversions = entry_point::conversions(&converted);
            glue += &format!("mod mutagrade_conversions {{\n{conversions}}}\n");
        }
        Ok(Batch { workspace, solvers, members, glue })
    }

    /// The errors that the compiler finds by reading these members, before it checks any type.
    fn read(&self, members: &BTreeSet<usize>) -> Result<ErrorsByMember, MachineError> {
        match self.run(build::only_reading(&self.workspace, CRATE_ROOT), members)? {
            Round::Compiled => Ok(ErrorsByMember::new()),
            Round::Failed(errors) => Ok(errors),
        }
    }

    /// Compiles these members to one object file.
    fn compile(&self, members: &BTreeSet<usize>) -> Result<Round, MachineError> {
        self.run(build::unoptimised(&self.workspace, CRATE_ROOT), members)
    }

    /// Runs the compiler on a crate of these members.
    fn run(&self, mut command: Command, members: &BTreeSet<usize>) -> Result<Round, MachineError> {
        let mut root = self.glue.clone();
        for &member in members {
            root += &format!("#[path = \"{}\"] mod mutagrade_{member};\n", file_of(member));
        }
        self.workspace.write(CRATE_ROOT, &root)?;
        command.arg("--error-format=json");
        match self.workspace.run(command) {
            Ok(compiled) if compiled.succeeded => Ok(Round::Compiled),
            Ok(compiled) => Ok(Round::Failed(self.errors_by_member(&compiled.log, members))),
            Err(SolverError::Code(_)) => Ok(Round::Failed(ErrorsByMember::new())),
            Err(SolverError::Machine(cause)) => Err(cause),
        }
    }

    /// Links the members that have just been compiled, and sets their outcomes if that works.
    fn link(&self, members: &BTreeSet<usize>, outcomes: &mut [Built]) -> Result<(), MachineError> {
        if !self.workspace.link_bare(&[])? {
            return Ok(());
        }
        let runtime = &self.workspace.toolchain.runtime;
        let shared = Artifact::new(
            crate::code::Language::Rust,
            &self.workspace.library()?,
            Route::Batch,
            runtime,
            String::new(),
        )?;
        for &member in members {
            let renaming =
                Renaming { in_batch: file_of(member), alone: Language::Rust.working_name() };
            outcomes[member] = Built::Ready(Artifact {
                symbol: symbol_of(member),
                declaration: spelling::declaration(self.solvers[member].signature),
                renaming: Some(renaming),
                ..shared.clone()
            });
        }
        Ok(())
    }

    /// Compiles members that have errors until all that the compiler finds is local, and gives that.
    ///
    /// A member whose errors turn out not to be local is dropped. A last member is quicker built alone.
    fn recheck(&self, mut members: BTreeSet<usize>) -> Result<ErrorsByMember, MachineError> {
        while members.len() > 1 {
            let Round::Failed(errors) = self.compile(&members)? else { break };
            if are_all_local(&errors) {
                return Ok(errors);
            }
            members.retain(|member| errors.get(member).is_none_or(|errors| errors.are_local));
        }
        Ok(ErrorsByMember::new())
    }

    /// Sorts the errors in rustc's JSON output by the member that each is in.
    fn errors_by_member(&self, log: &str, members: &BTreeSet<usize>) -> ErrorsByMember {
        let mut by_member = ErrorsByMember::new();
        let mut some_error_is_nobodys = false;
        for line in log.lines() {
            let Ok(error) = serde_json::from_str::<Diagnostic>(line) else { continue };
            // The closing count of errors has no span.
            if error.level != "error" || error.spans.is_empty() {
                continue;
            }
            let Some(member) = error.member().filter(|member| members.contains(member)) else {
                some_error_is_nobodys = true;
                continue;
            };
            let text = error.rendered.replace(&file_of(member), &Language::Rust.working_name());
            let own_lines = self.solvers[member].code.source().lines().count();
            let is_local = error.is_of_a_local_kind()
                && error.stays_within(own_lines)
                && !SIGNS_OF_THE_BATCH.iter().any(|sign| text.contains(sign));
            let errors = by_member.entry(member).or_insert(MemberErrors {
                text: String::new(),
                are_local: true,
                has_an_early_one: false,
                are_in_the_wrapper: true,
            });
            errors.are_in_the_wrapper &=
                error.origin().is_some_and(|origin| origin.line > own_lines);
            errors.text += &text;
            errors.are_local &= is_local;
            errors.has_an_early_one |= error.is_found_early();
        }
        if some_error_is_nobodys {
            for errors in by_member.values_mut() {
                errors.are_local = false;
            }
        }
        by_member
    }
}

/// A line of rustc's `--error-format=json`.
#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    code: Option<ErrorCode>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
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

/// A line of a member's file.
struct MemberLine {
    member: usize,
    line: usize,
}

impl Diagnostic {
    /// The line that it is about.
    fn origin(&self) -> Option<MemberLine> {
        self.spans.iter().filter(|span| span.is_primary).find_map(Span::origin)
    }

    /// The member that it is about.
    fn member(&self) -> Option<usize> {
        Some(self.origin()?.member)
    }

    fn is_of_a_local_kind(&self) -> bool {
        self.code.as_ref().is_some_and(|code| LOCAL_ERRORS.contains(&code.code.as_str()))
    }

    /// Whether it is likely to be an error of syntax, which has no code, or of a name.
    fn is_found_early(&self) -> bool {
        self.code.as_ref().is_none_or(|code| UNKNOWN_NAME.contains(&code.code.as_str()))
    }

    /// Whether it points only at a member's first `lines` lines, and so not at the added entry point.
    fn stays_within(&self, lines: usize) -> bool {
        self.spans.iter().filter_map(Span::origin).all(|origin| origin.line <= lines)
    }
}

impl Span {
    /// The line of a member that the span is on, or that calls the macro which the span is in.
    fn origin(&self) -> Option<MemberLine> {
        if let Some(rest) = self.file_name.strip_prefix("your-submission-")
            && let Some(number) = rest.strip_suffix(".rs")
            && let Ok(member) = number.parse()
        {
            return Some(MemberLine { member, line: self.line_end });
        }
        self.expansion.as_ref()?.span.origin()
    }
}
