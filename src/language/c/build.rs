//! Building a C or C++ solver.

use std::path::Path;
use std::sync::Arc;

use super::toolchain::FILL_VARIABLES;
use super::variant::Variant;
use super::{abi, includes, outline};
use crate::build::{
    self, Artifact, Built, Compilation, HeaderSet, PrecompiledHeaders, Route, Workspace,
};
use crate::code::Code;
use crate::error::MachineError;
use crate::language::support::{BuildTools, SolverSource};
use crate::text;
use crate::value::Signature;
use crate::verdict::{Failure, SolverError, case_wants};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    // There is one level of optimisation, so that undefined behaviour has one outcome. It is not
    // -O2, at which g++ may delete an endless loop.
    "-O1",
    "-fPIC", "-pipe", "-pthread", "-fmax-errors=10", "-I.",
    // Results must agree between machines.
    "-ffp-contract=off", "-fsigned-char", "-fwrapv",
    // Only what solve reaches is linked, so a leftover main may call what is not there.
    "-ffunction-sections", "-fdata-sections", "-fno-semantic-interposition",
    "-Wuninitialized", "-Wreturn-type",
    // These two point out the large local variables, which take time to fill.
    "-Wframe-larger-than=4096", "-Wvla",
];
const C_FLAGS: &[&str] = &["-std=gnu17"];
/// A function that ends without its `return` traps, where it would run on into the next function.
const CPP_FLAGS: &[&str] =
    &["-std=gnu++20", "-Wno-narrowing", "-fsanitize=return", "-fsanitize-undefined-trap-on-error"];

/// How the warnings end that a submitter is shown: those of a value that was never set.
const SHOWN_WARNINGS: [&str; 3] = ["uninitialized]", "[-Wreturn-type]", "[-Wreturn-mismatch]"];
/// How the names start of the warnings of a large local variable.
const LARGE_LOCAL_WARNINGS: [&str; 2] = ["[-Wframe-larger-than", "[-Wvla"];
const MOST_WARNINGS: usize = 5;

/// The version script and `-Bsymbolic` keep a helper named `step` from binding to the C library's.
/// `-g1` gives the linker's errors their line numbers.
const LINK: &[&str] = &[
    "-g1",
    "-shared",
    "-s",
    "-lm",
    "-Wl,-Bsymbolic,--gc-sections,-z,defs,--version-script=exports.map",
];
/// `__dso_handle` would come from the start-up files, which a bare link leaves out.
const BARE_LINK: &[&str] = &["--version-script=exports.map", "--defsym=__dso_handle=."];

/// The header that holds the standard includes of a precompiled set.
const STANDARD_HEADERS: &str = "standard.h";
/// The folder of the workspace in which the submitter's other files are laid out.
const HELPERS: &str = "mutagrade-helpers/";

pub fn build(
    tools: &BuildTools,
    variant: Variant,
    solver: SolverSource,
    quickest: Route,
) -> Result<Built, SolverError> {
    let SolverSource { code, signature, .. } = solver;
    let tokens = outline::tokens(code.source());
    let links_bare = quickest < Route::Full
        && code.helpers.is_empty()
        && tools.toolchain.can_link_bare()
        && includes::suit_a_bare_link(&tokens);
    let mut compiler = Compiler::set_up(tools, variant, solver)?;
    // Without the header, a solve of any type at all would be built and then called.
    compiler.adds_the_header = !outline::includes_the_header(&tokens);
    if links_bare {
        compiler.stops_at_the_object = true;
        compiler.use_precompiled(precompiled_headers(tools, variant, code));
    }
    if quickest == Route::Unfilled {
        compiler.flags.retain(|&flag| flag != FILL_VARIABLES);
    }

    let mut compiled = compiler.run()?;
    let warnings = shown_warnings(&compiled.log);
    let notes = warnings.iter().map(|warning| format!("The compiler says: {warning}")).collect();
    let fills_large_locals = compiler.flags.contains(&FILL_VARIABLES)
        && LARGE_LOCAL_WARNINGS.iter().any(|name| compiled.log.contains(name));
    if !compiled.succeeded {
        // Only a plain compile may refuse code: it has no precompiled header, and no warning that a
        // pragma could make an error.
        compiler.use_precompiled(None);
        compiler.flags.push("-w");
        compiled = compiler.run()?;
    }
    if !compiled.succeeded
        && compiler.adds_the_header
        && outline::has_a_solve_of_two_pointers(&tokens)
    {
        // The code may declare the ABI's structs itself, and then they clash with the header's.
        compiler.adds_the_header = false;
        compiled = compiler.run()?;
    }
    if !compiled.succeeded {
        return Ok(Built::Refused(compile_error(&compiled.log, signature)));
    }
    if links_bare && !compiler.workspace.link_bare(BARE_LINK)? {
        return Ok(Built::TryNextRoute);
    }
    let route = if links_bare { Route::BareLink } else { quickest.max(Route::Full) };
    let library = compiler.workspace.library()?;
    let artifact = Artifact::new(
        code.language,
        &library,
        route,
        &tools.toolchain.runtime,
        abi::declaration(signature),
    )?;
    Ok(Built::Ready(Artifact { notes, fills_large_locals, ..artifact }))
}

/// The flags of every compile. A precompiled header serves only a compile with the same ones.
fn flags<'a>(tools: &BuildTools<'a>, variant: Variant) -> Vec<&'a str> {
    let mut flags = FLAGS.to_vec();
    flags.extend(if variant == Variant::C { C_FLAGS } else { CPP_FLAGS });
    flags.extend(tools.toolchain.flags.iter().map(String::as_str));
    flags
}

/// The compiler, set up for one solver.
struct Compiler<'a> {
    workspace: Workspace<'a>,
    /// The solver's file in the workspace.
    file: String,
    flags: Vec<&'a str>,
    /// The arguments that bring in the submitter's other files.
    helper_args: Vec<String>,
    precompiled: Option<Arc<PrecompiledHeaders>>,
    adds_the_header: bool,
    stops_at_the_object: bool,
}

impl<'a> Compiler<'a> {
    /// Writes the solver and all that it needs to a new workspace.
    fn set_up(
        tools: &BuildTools<'a>,
        variant: Variant,
        solver: SolverSource,
    ) -> Result<Compiler<'a>, MachineError> {
        let workspace = tools.workspace()?;
        let file = solver.code.language.working_name();
        workspace.write(&file, solver.code.source())?;
        workspace.write(abi::HEADER, &abi::header(solver.signature))?;
        workspace.write("exports.map", include_str!("templates/exports.map"))?;
        Ok(Compiler {
            helper_args: write_helpers(&workspace, variant, solver)?,
            workspace,
            file,
            flags: flags(tools, variant),
            precompiled: None,
            adds_the_header: false,
            stops_at_the_object: false,
        })
    }

    fn use_precompiled(&mut self, headers: Option<Arc<PrecompiledHeaders>>) {
        if let Some(headers) = &headers {
            tracing::debug!("using precompiled headers");
            self.workspace.also_readable.push(headers.folder.path().to_owned());
        } else {
            self.workspace.also_readable.clear();
        }
        self.precompiled = headers;
    }

    fn run(&self) -> Result<Compilation, SolverError> {
        let mut command = self.workspace.compiler();
        command.args(&self.flags);
        if let Some(headers) = &self.precompiled {
            command.arg("-include").arg(headers.folder.path().join(STANDARD_HEADERS));
        }
        if self.adds_the_header {
            command.args(["-include", abi::HEADER]);
        }
        command.arg(&self.file);
        if self.stops_at_the_object {
            command.args(["-c", "-o", Workspace::OBJECT]);
        } else {
            command.args(["-o", Workspace::LIBRARY]).args(&self.helper_args).args(LINK);
        }
        self.workspace.run(command)
    }
}

/// As many as have been precompiled of the standard headers that the code opens with.
fn precompiled_headers(
    tools: &BuildTools,
    variant: Variant,
    code: &Code,
) -> Option<Arc<PrecompiledHeaders>> {
    let headers = includes::opening_headers(code.source());
    if headers.is_empty() || !tools.toolchain.version.starts_with("gcc") {
        return None;
    }
    let wanted = HeaderSet { dialect: variant.name(), headers };
    let cost_in_compiles = if variant == Variant::C { 5 } else { 3 };
    tools.precompiled.best_for(&wanted, cost_in_compiles, || precompile(tools, variant, &wanted))
}

/// Precompiles a set of headers. No submitted code is in this compile, so every submitter may use it.
fn precompile(tools: &BuildTools, variant: Variant, set: &HeaderSet) -> Option<PrecompiledHeaders> {
    let workspace = Workspace::for_headers(tools.sandbox, tools.toolchain).ok()?;
    let includes: String = set.headers.iter().map(|name| format!("#include <{name}>\n")).collect();
    workspace.write(STANDARD_HEADERS, &includes).ok()?;
    let mut command = workspace.compiler();
    command.args(flags(tools, variant));
    command.arg(format!("-x{}-header", variant.name())).arg(STANDARD_HEADERS);
    if !workspace.run(command).ok()?.succeeded {
        return None;
    }
    let folder = workspace.into_folder();
    let size = folder.path().join(format!("{STANDARD_HEADERS}.gch")).metadata().ok()?.len();
    Some(PrecompiledHeaders { folder, size })
}

/// Lays the helpers out as the submitter had them, and gives the compiler's arguments for them.
fn write_helpers(
    workspace: &Workspace,
    variant: Variant,
    solver: SolverSource,
) -> Result<Vec<String>, MachineError> {
    let SolverSource { code, signature, .. } = solver;
    if code.helpers.is_empty() {
        return Ok(Vec::new());
    }
    // Each file may have a leftover main.
    let mut args = vec!["-Wl,-z,muldefs".to_owned()];
    // The solver's own folder must exist, or no include could go up from it through `..`.
    if workspace.write(&format!("{HELPERS}{}.keep", code.home), "").is_ok() {
        args.push(format!("-iquote{HELPERS}{}", code.home));
    }
    for helper in code.helpers.iter() {
        // An archive can hold a file that has the name of the solver's folder.
        if Path::new(&code.home).starts_with(&helper.path) {
            continue;
        }
        let path = format!("{HELPERS}{}", helper.path);
        if Path::new(&path).ends_with(abi::HEADER) {
            workspace.write(&path, &abi::header(signature))?;
        } else {
            workspace.write(&path, &helper.text)?;
        }
        if helper.linked {
            args.extend([format!("-x{}", variant.name()), path]);
        } else if let Some((folder, _)) = path.rsplit_once('/') {
            args.push(format!("-iquote{folder}"));
        }
    }
    Ok(args)
}

/// The first line of each warning that the submitter is to see.
fn shown_warnings(log: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    for line in log.lines() {
        // The source that a diagnostic quotes is indented.
        let is_warning = line.contains(": warning: ") && !line.starts_with(' ');
        if is_warning && SHOWN_WARNINGS.iter().any(|ending| line.ends_with(ending)) {
            warnings.push(text::shorten(&line.replace(HELPERS, ""), 300).into_owned());
        }
    }
    warnings.dedup();
    warnings.truncate(MOST_WARNINGS);
    warnings
}

/// The failure for a compiler's log. If an error is about `solve`, the right declaration is added.
fn compile_error(log: &str, signature: &Signature) -> Failure {
    let mut failure = build::compile_error(&without_linker_noise(log).replace(HELPERS, ""));
    let about_solve = ["'solve'", " solve(", "solve_args", "solve_result"];
    let mut errors = log.lines().filter(|line| line.contains("error: "));
    if errors.any(|line| about_solve.iter().any(|word| line.contains(word))) {
        failure.message += &format!("\n{}", case_wants(&abi::declaration(signature)));
    }
    failure
}

/// A log without the lines that name a temporary object file, which differs from run to run.
fn without_linker_noise(log: &str) -> String {
    let mut lines: Vec<&str> = log.lines().collect();
    lines.retain(|line| !line.contains(".o: in function") && !line.contains("ld returned 1"));
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_warnings_of_unset_values_are_shown() {
        let unset = "a.c:3:9: warning: 's' is used uninitialized [-Wuninitialized]";
        let log = format!(
            "a.c:1:1: warning: overflow in conversion [-Woverflow]\n{unset}\n    \
             3 | // x: warning: [-Wreturn-type]\n"
        );
        assert_eq!(shown_warnings(&log), [unset]);
    }
}
