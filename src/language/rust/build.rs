//! Building one Rust solver.

use std::process::Command;

use super::call::Call;
use super::crates::AbsentCrates;
use super::function::{self, Entry};
use super::prelude::Preludes;
use super::{abi, entry_point, outline, refusal, sharing, spelling};
use crate::build::{Artifact, Built, Compilation, Route, Workspace, compile_error};
use crate::code::Language;
use crate::error::MachineError;
use crate::language::lexer::is_balanced;
use crate::language::support::{BuildTools, SolverSource};
use crate::verdict::SolverError;

#[rustfmt::skip]
pub const FLAGS: &[&str] = &[
    "--edition=2021", "--crate-type=cdylib", "--crate-name=submission",
    "-Coverflow-checks=on", "-Cdebug-assertions=off", "-Ccodegen-units=1",
    // No lint decides a grade: under `#![deny(warnings)]` a leftover main would.
    "--cap-lints=allow",
];
/// The module that is added to a solver, to give its function the C entry point.
const WRAPPER: &str = "mutagrade_wrapper";
/// Code with one of these words may need a standard library, or a link, of its own.
const NEEDS_A_LINK: [&str; 5] = ["extern", "global_allocator", "no_std", "link_section", "used"];
/// rustc's codes for a name that is not a function.
const UNKNOWN_FUNCTION: [&str; 2] = ["E0425", "E0423"];
/// rustc's code for a name that two glob imports bring in.
const AMBIGUOUS_NAME: &str = "error[E0659]";

/// The command that compiles a crate to an unoptimised object file, for a bare link.
///
/// That takes half the time of a full build, and leaves `std` to the copy in the fork server.
pub fn unoptimised(workspace: &Workspace, crate_root: &str) -> Command {
    let mut command = workspace.compiler();
    command.args(FLAGS).args([
        "-Cprefer-dynamic",
        "--emit=obj",
        crate_root,
        "-o",
        Workspace::OBJECT,
    ]);
    command
}

/// The command that only lists a crate's files. For that, the compiler parses them and looks up every name.
pub fn only_reading(workspace: &Workspace, crate_root: &str) -> Command {
    let mut command = workspace.compiler();
    command.args(FLAGS).args(["--emit=dep-info", crate_root, "-o", "files.d"]);
    command
}

/// The command that compiles, optimises and links a crate.
fn in_full(workspace: &Workspace, crate_root: &str) -> Command {
    let mut command = workspace.compiler();
    command.args(FLAGS).args([
        "-Copt-level=1",
        "-Cstrip=symbols",
        crate_root,
        "-o",
        Workspace::LIBRARY,
    ]);
    command.arg(format!("-Clinker={}", workspace.toolchain.linker.display()));
    command
}

pub fn build(
    tools: &BuildTools,
    solver: SolverSource,
    quickest: Route,
) -> Result<Built, SolverError> {
    let tokens = outline::tokens(solver.code.source());
    let takes_the_shortcut =
        quickest != Route::Full && tools.toolchain.can_link_bare() && suits_the_shortcut(solver);
    let mut krate = Crate {
        workspace: tools.workspace()?,
        solver,
        route: if takes_the_shortcut { Route::Shortcut } else { Route::Full },
        entry: Entry::find(&tokens, &solver.signature.entry),
        tokens: &tokens,
        preludes: Preludes::of(solver),
    };
    krate.write_helpers()?;
    krate.preludes.write(&krate.workspace)?;

    let mut built = krate.build()?;
    if !krate.preludes.is_empty()
        && let Built::Refused(failure) = &built
        && failure.message.contains(AMBIGUOUS_NAME)
    {
        tracing::debug!("a module of the solver's has a prelude's names, so it is used instead");
        krate.preludes.import_nothing();
        built = krate.build()?;
    }
    Ok(built)
}

fn suits_the_shortcut(solver: SolverSource) -> bool {
    let crates = AbsentCrates::of(solver);
    let mut texts = vec![solver.code.source()];
    texts.extend(solver.preludes().iter().map(|prelude| prelude.text.as_str()));
    solver.code.helpers.is_empty()
        && texts.iter().all(|text| can_go_unoptimised(&crates.without_imports(text)))
}

fn can_go_unoptimised(source: &str) -> bool {
    let tokens = outline::tokens(source);
    !tokens.iter().any(|token| NEEDS_A_LINK.contains(token))
        && !sharing::can_tell_its_route(&sharing::without_tests(&tokens))
}

/// The items that a solver may use without declaring them, to go after its last line.
pub fn implied_items(solver: SolverSource, tokens: &[&str], preludes: &Preludes) -> String {
    let mut items = preludes.declarations();
    if function::lacks_struct_solution(solver, tokens) {
        items += "\npub struct Solution;";
    }
    items
}

/// A solver as the root of a crate in a workspace.
struct Crate<'a> {
    workspace: Workspace<'a>,
    solver: SolverSource<'a>,
    route: Route,
    tokens: &'a [&'a str],
    entry: Entry<'a>,
    preludes: Preludes,
}

impl Crate<'_> {
    fn build(&self) -> Result<Built, SolverError> {
        if outline::exports_the_entry_point(self.tokens) {
            return self.build_unwrapped();
        }
        if !is_balanced(self.tokens) {
            // Such code is all but sure to be refused, and its errors must come from the file as it is.
            let compiled = self.compile("")?;
            if !compiled.succeeded {
                return Ok(refused_for(&compiled.log));
            }
        }
        if refusal::leaves_the_function_to_a_prelude(self.solver) {
            return Ok(Built::Refused(refusal::missing_function(self.solver, self.tokens)));
        }
        // The lines of the wrapper that the compiler could not fit to the function.
        let mut refused_lines = Vec::new();
        for call in Call::candidates(self.solver, &self.entry) {
            let wrapper = entry_point::whole_module(self.solver.signature, &call);
            self.workspace.write(&format!("{WRAPPER}.rs"), &wrapper)?;
            let compiled = self.compile(&format!("{}\nmod {WRAPPER};\n", self.implied_items()))?;
            if compiled.succeeded {
                return Ok(self.finish(abi::SYMBOL)?);
            }
            if let Some(built) = self.explain_errors(&compiled.log)? {
                return Ok(built);
            }
            tracing::debug!(?call, "the function cannot be called in this way");
            for number in errors(&compiled.log).into_iter().filter_map(line_in_wrapper) {
                refused_lines.extend(wrapper.lines().nth(number - 1).map(str::to_owned));
            }
        }
        Ok(Built::Refused(refusal::wrong_signature(self.solver, &self.entry, &refused_lines)))
    }

    fn implied_items(&self) -> String {
        implied_items(self.solver, self.tokens, &self.preludes)
    }

    /// Writes each helper, unless its name is one that the build itself uses.
    fn write_helpers(&self) -> Result<(), MachineError> {
        for helper in self.solver.code.helpers.iter() {
            let reserved = ["mutagrade", "solver.", "your-submission"];
            let is_reserved = reserved.iter().any(|start| helper.path.starts_with(start));
            if !is_reserved || helper.path == "solver.rs" {
                self.workspace.write(&helper.path, &helper.text)?;
            }
        }
        Ok(())
    }

    /// Compiles the solver with `addition` after its last line, where that moves no line of its own.
    fn compile(&self, addition: &str) -> Result<Compilation, SolverError> {
        let code = self.solver.code;
        let file = code.language.working_name();
        let source = AbsentCrates::of(self.solver).without_imports(code.source());
        self.workspace.write(&file, format!("{source}{addition}"))?;
        if self.route == Route::Full {
            self.workspace.run(in_full(&self.workspace, &file))
        } else {
            self.workspace.run(unoptimised(&self.workspace, &file))
        }
    }

    /// Builds the file with no wrapper, so it must export the entry point itself.
    fn build_unwrapped(&self) -> Result<Built, SolverError> {
        let compiled = self.compile(&self.implied_items())?;
        if !compiled.succeeded {
            return Ok(refused_for(&compiled.log));
        }
        Ok(self.finish("solve")?)
    }

    /// Makes an artifact of what has just been compiled.
    fn finish(&self, symbol: &str) -> Result<Built, MachineError> {
        if self.route != Route::Full && !self.workspace.link_bare(&[])? {
            return Ok(Built::TryNextRoute);
        }
        let library = self.workspace.library()?;
        let runtime = &self.workspace.toolchain.runtime;
        let declaration = spelling::declaration(self.solver.signature);
        let artifact = Artifact::new(Language::Rust, &library, self.route, runtime, declaration)?;
        let notes = self.preludes.notes();
        Ok(Built::Ready(Artifact { symbol: symbol.to_owned(), notes, ..artifact }))
    }

    /// Decides what the errors of a wrapped solver mean, in words that never mention the wrapper.
    ///
    /// It gives nothing if all that is wrong is how the wrapper calls the function.
    fn explain_errors(&self, log: &str) -> Result<Option<Built>, SolverError> {
        // An error that points at no line may be the shortcut's own.
        if self.route == Route::Shortcut && !log.contains("--> ") {
            return Ok(Some(Built::TryNextRoute));
        }
        let (in_wrapper, in_solver): (Vec<&str>, Vec<&str>) =
            errors(log).into_iter().partition(|error| line_in_wrapper(error).is_some());
        if in_solver.iter().any(|error| error.contains(WRAPPER)) {
            // An unclosed brace is reported at the last line, which must be the submitter's own.
            let compiled = self.compile(&self.implied_items())?;
            if compiled.succeeded {
                // The errors are in a generic function, and come of the types that it was given.
                return Ok(None);
            }
            return Ok(Some(refused_for(&compiled.log)));
        }
        if !in_solver.is_empty() {
            return Ok(Some(Built::Refused(compile_error(&in_solver.concat()))));
        }
        if in_wrapper.is_empty() {
            return Ok(Some(Built::Refused(compile_error(log))));
        }
        let errors = in_wrapper.concat();
        if !UNKNOWN_FUNCTION.iter().any(|code| errors.contains(code)) {
            return Ok(None);
        }
        if self.tokens.contains(&"no_mangle") {
            // A macro may make the entry point.
            return Ok(Some(self.build_unwrapped()?));
        }
        Ok(Some(Built::Refused(refusal::missing_function(self.solver, self.tokens))))
    }
}

fn refused_for(log: &str) -> Built {
    Built::Refused(compile_error(&errors(log).concat()))
}

/// The number of the wrapper's line that an error is on, if it is in the wrapper.
fn line_in_wrapper(error: &str) -> Option<usize> {
    let (_, place) = error.split_once("--> ")?;
    let line_and_column = place.strip_prefix(WRAPPER)?.strip_prefix(".rs:")?;
    line_and_column.split(':').next()?.parse().ok().filter(|&line| line > 0)
}

/// The text of each error in rustc's output, without the closing count of them.
fn errors(log: &str) -> Vec<&str> {
    let mut errors = Vec::new();
    let mut rest = log;
    while !rest.is_empty() {
        let next_error = rest.find("\nerror").map_or(rest.len(), |at| at + 1);
        let (part, after) = rest.split_at(next_error);
        if part.starts_with("error") && !part.starts_with("error: aborting due to") {
            errors.push(part);
        }
        rest = after;
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_is_cut_into_its_errors() {
        let log = "note: x\nerror[E1]: a\n --> f\n\nerror: b\nerror: aborting due to 2 errors\n";
        assert_eq!(errors(log), ["error[E1]: a\n --> f\n\n", "error: b\n"]);
    }
}
