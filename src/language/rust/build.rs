//! Building one Rust solver.

use std::process::Command;

use super::{abi, outline, sharing};
use crate::build::{Artifact, Built, Compilation, Route, Workspace, compile_error};
use crate::code::Code;
use crate::error::MachineError;
use crate::language::lexer::is_balanced;
use crate::language::support::{BuildTools, SolverSource};
use crate::verdict::{Failure, SolverError, Verdict, case_wants};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--edition=2021", "--crate-type=cdylib", "--crate-name=submission",
    "-Coverflow-checks=on", "-Cdebug-assertions=off", "-Ccodegen-units=1",
    // No lint decides a grade: under `#![deny(warnings)]` a leftover main would.
    "--cap-lints=allow",
];
/// The module that is added to a solver, to give its plain `solve` the C entry point.
const WRAPPER: &str = "mutagrade_wrapper";
/// Code with one of these words may need a standard library, or a link, of its own.
const NEEDS_A_LINK: [&str; 5] = ["extern", "global_allocator", "no_std", "link_section", "used"];
/// rustc's codes for a name that is not a function.
const UNKNOWN_FUNCTION: [&str; 2] = ["E0425", "E0423"];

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
    let takes_the_shortcut = quickest != Route::Full
        && tools.toolchain.can_link_bare()
        && suits_the_shortcut(solver.code, &tokens);
    let route = if takes_the_shortcut { Route::Shortcut } else { Route::Full };
    let krate = Crate { workspace: tools.workspace()?, solver, route };
    krate.write_helpers()?;

    if outline::exports_the_entry_point(&tokens) {
        return krate.build_unwrapped();
    }
    if !is_balanced(&tokens) {
        // Such code is all but sure to be refused, and its errors must come from the file as it is.
        let unwrapped = krate.build_unwrapped()?;
        if !matches!(unwrapped, Built::Ready(_)) {
            return Ok(unwrapped);
        }
    }
    let compiled = krate.compile_wrapped()?;
    if compiled.succeeded {
        return Ok(krate.finish(abi::SYMBOL)?);
    }
    // An error that points at no line may be the shortcut's own.
    if takes_the_shortcut && !compiled.log.contains("--> ") {
        return Ok(Built::TryNextRoute);
    }
    krate.explain_errors(&compiled.log, &tokens)
}

fn suits_the_shortcut(code: &Code, tokens: &[&str]) -> bool {
    code.helpers.is_empty()
        && !tokens.iter().any(|token| NEEDS_A_LINK.contains(token))
        && !sharing::can_tell_its_route(&sharing::without_tests(tokens))
}

/// A solver as the root of a crate in a workspace.
struct Crate<'a> {
    workspace: Workspace<'a>,
    solver: SolverSource<'a>,
    route: Route,
}

impl Crate<'_> {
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
        self.workspace.write(&file, &format!("{}{addition}", code.source()))?;
        if self.route == Route::Full {
            self.workspace.run(in_full(&self.workspace, &file))
        } else {
            self.workspace.run(unoptimised(&self.workspace, &file))
        }
    }

    fn compile_wrapped(&self) -> Result<Compilation, SolverError> {
        let signature = self.solver.signature;
        let wrapper = abi::glue(signature) + &abi::entry_point(signature, abi::SYMBOL);
        self.workspace.write(&format!("{WRAPPER}.rs"), &wrapper)?;
        self.compile(&format!("\nmod {WRAPPER};\n"))
    }

    /// Builds the file just as it was handed in, so it must export the entry point itself.
    fn build_unwrapped(&self) -> Result<Built, SolverError> {
        let compiled = self.compile("")?;
        if !compiled.succeeded {
            return Ok(Built::Refused(compile_error(&errors(&compiled.log).concat())));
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
        let declaration = abi::declaration(self.solver.signature);
        let artifact =
            Artifact::new(crate::code::Language::Rust, &library, self.route, runtime, declaration)?;
        Ok(Built::Ready(Artifact { symbol: symbol.to_owned(), ..artifact }))
    }

    /// Decides what the errors of a wrapped solver mean, in words that never mention the wrapper.
    fn explain_errors(&self, log: &str, tokens: &[&str]) -> Result<Built, SolverError> {
        let (in_wrapper, in_solver): (Vec<&str>, Vec<&str>) =
            errors(log).into_iter().partition(|error| error.contains(&format!("--> {WRAPPER}.rs")));
        if in_solver.iter().any(|error| error.contains(WRAPPER)) {
            // An unclosed brace is reported at the last line, which must be the submitter's own.
            return self.build_unwrapped();
        }
        if !in_solver.is_empty() {
            return Ok(Built::Refused(compile_error(&in_solver.concat())));
        }
        if in_wrapper.is_empty() {
            return Ok(Built::Refused(compile_error(log)));
        }
        let errors = in_wrapper.concat();
        if !UNKNOWN_FUNCTION.iter().any(|code| errors.contains(code)) {
            return Ok(Built::Refused(wrong_signature(self.solver)));
        }
        if tokens.contains(&"no_mangle") {
            // A macro may make the entry point.
            return self.build_unwrapped();
        }
        let why = "there is no function named solve at the top level of the file";
        Ok(Built::Refused(Failure::no_solve(why, &abi::declaration(self.solver.signature))))
    }
}

fn wrong_signature(solver: SolverSource) -> Failure {
    let mut place = solver.code.language.working_name();
    if let Some(index) = solver.code.source().lines().position(|line| line.contains("fn solve")) {
        place += &format!(":{}", index + 1);
    }
    let wanted = case_wants(&abi::declaration(solver.signature));
    Failure::new(Verdict::CompileError, format!("{place}: solve has the wrong signature. {wanted}"))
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
