//! Running the compiler on one solver, with the files and headers that surround it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::prelude::{self, PreludeUse, Preludes};
use super::toolchain::FILL_VARIABLES;
use super::variant::Variant;
use super::{abi, includes, optional, outline};
use crate::build::{Compilation, HeaderSet, PrecompiledHeaders, Route, Workspace};
use crate::error::MachineError;
use crate::language::support::{BuildTools, SolverSource};
use crate::value::DEFAULT_ENTRY;
use crate::verdict::SolverError;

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
    "-Wuninitialized", "-Wreturn-type", "-Wcomment",
    // These two point out the large local variables, which take time to fill.
    "-Wframe-larger-than=4096", "-Wvla",
];
pub const C_FLAGS: &[&str] = &["-std=gnu17"];
/// A function that ends without its `return` traps, where it would run on into the next function.
pub const CPP_FLAGS: &[&str] =
    &["-std=gnu++20", "-Wno-narrowing", "-fsanitize=return", "-fsanitize-undefined-trap-on-error"];

/// The version script and `-Bsymbolic` keep a helper named `step` from binding to the C library's.
/// `-g1` gives the linker's errors their line numbers.
const LINK: &[&str] =
    &["-g1", "-shared", "-lm", "-Wl,-Bsymbolic,--gc-sections,-z,defs,--version-script=exports.map"];
/// A traced build keeps its line tables, and `catch.cpp` reads the macro. In DWARF 5, `addr2line` 2.40
/// can put a header's line in the file that includes the header.
const TRACED: &[&str] = &["-gdwarf-4", "-g1", "-DMUTAGRADE_TRACED"];
/// `__dso_handle` would come from the start-up files, which a bare link leaves out.
const BARE_LINK: &[&str] = &["--version-script=exports.map", "--defsym=__dso_handle=."];

/// The header that holds the standard includes of a precompiled set.
const STANDARD_HEADERS: &str = "standard.h";
/// The folder of the workspace in which the submitter's other files are laid out.
pub const HELPERS: &str = "mutagrade-helpers/";

/// The header that gives a `class Solution` what LeetCode would.
const LEETCODE_HEADER: &str = "mutagrade-leetcode.h";

/// What the compiler reads before a solver's own code.
#[derive(Clone, Copy)]
pub struct Surroundings {
    pub prelude_use: PreludeUse,
    /// Whether `solve.h` is included for the solver.
    pub adds_the_header: bool,
    /// Whether `solve.h` declares `solve`. A natural function of that name would clash with it.
    pub declares_solve: bool,
    /// Whether the usual standard headers are included for the solver, and `std` is in use.
    pub as_on_leetcode: bool,
}

/// How much is asked of one run of the compiler.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// It uses precompiled headers, and gives warnings.
    Quick,
    /// It has no precompiled header, and no warning that a pragma could make an error. Only this pass
    /// and the next may refuse code.
    Plain,
    /// As `Plain`, but it links nothing and leaves out the other source files.
    Unlinked,
}

/// The compiler, set up for one solver.
pub struct Compiler<'a> {
    tools: &'a BuildTools<'a>,
    variant: Variant,
    solver: SolverSource<'a>,
    preludes: &'a Preludes<'a>,
    workspace: Workspace<'a>,
    pub route: Route,
    /// The solver's text, as it is to be compiled.
    text: String,
    /// The arguments that bring in what the solver does not include itself.
    include_args: Vec<String>,
    /// The arguments that bring in the submitter's other files.
    helper_args: Vec<String>,
    precompiled: Option<Arc<PrecompiledHeaders>>,
}

impl<'a> Compiler<'a> {
    /// Chooses the quickest route from `quickest` on that suits the solver, and makes a workspace.
    pub fn new(
        tools: &'a BuildTools<'a>,
        variant: Variant,
        solver: SolverSource<'a>,
        preludes: &'a Preludes<'a>,
        quickest: Route,
    ) -> Result<Compiler<'a>, MachineError> {
        let workspace = tools.workspace()?;
        workspace.write("exports.map", include_str!("templates/exports.map"))?;
        let given: Vec<&str> = preludes.files.iter().map(|file| file.name()).collect();
        let mut texts = preludes.files.iter().map(|file| &*file.text).chain([solver.code.source()]);
        let links_bare = quickest < Route::Full
            && solver.code.helpers.is_empty()
            && tools.toolchain.can_link_bare()
            && texts.all(|text| includes::suit_a_bare_link(&outline::tokens(text), &given));
        Ok(Compiler {
            tools,
            variant,
            solver,
            preludes,
            workspace,
            route: if links_bare { Route::BareLink } else { quickest.max(Route::Full) },
            text: String::new(),
            include_args: Vec::new(),
            helper_args: Vec::new(),
            precompiled: None,
        })
    }

    /// Writes all that the solver needs. `clashes` are the names that it and a prelude both define.
    pub fn surround(
        &mut self,
        surroundings: Surroundings,
        clashes: &BTreeSet<&str>,
    ) -> Result<(), MachineError> {
        let Surroundings { prelude_use, .. } = surroundings;
        let header = abi::header(self.solver.signature, surroundings.declares_solve, "");
        self.workspace.write(abi::HEADER, &header)?;
        self.text = self.as_compiled(self.solver.code.source(), prelude_use);
        self.helper_args = self.write_helpers(&header, prelude_use)?;

        let mut standard_headers = includes::opening_headers(self.solver.code.source());
        if prelude_use != PreludeUse::OnRequest
            && let Some(first) = self.preludes.files.first()
        {
            standard_headers.extend(includes::opening_headers(&first.text));
        }
        let mut included = Vec::new();
        if !self.preludes.files.is_empty() {
            // These come first when they are precompiled, and so they must by every route.
            included.extend(standard_headers.iter().cloned());
        }
        if surroundings.as_on_leetcode {
            standard_headers.extend(includes::ON_LEETCODE.split_whitespace().map(str::to_owned));
            let text = format!("{}using namespace std;\n", include_lines(&standard_headers));
            self.workspace.write(LEETCODE_HEADER, &text)?;
            included.push(LEETCODE_HEADER.to_owned());
        }
        if surroundings.adds_the_header {
            included.push(abi::HEADER.to_owned());
        }
        let renamed = if prelude_use == PreludeUse::GivingWay { clashes } else { &BTreeSet::new() };
        for file in &self.preludes.files {
            self.workspace.write(file.name(), prelude::guarded(file, renamed))?;
            if prelude_use != PreludeUse::OnRequest {
                included.push(format!("./{}", file.name()));
            }
        }
        self.include_args =
            included.into_iter().flat_map(|name| ["-include".into(), name]).collect();
        let stand_ins = optional::headers(self.solver);
        for path in &stand_ins {
            self.workspace.write(&format!("{}{path}", optional::STAND_INS), "")?;
        }
        if !stand_ins.is_empty() {
            self.include_args.push(format!("-idirafter{}", optional::STAND_INS));
        }

        if self.route == Route::BareLink {
            self.precompiled = precompiled_headers(self.tools, self.variant, standard_headers);
        }
        Ok(())
    }

    /// One of the submitter's files as the compiler is to read it.
    fn as_compiled(&self, text: &str, prelude_use: PreludeUse) -> String {
        if self.preludes.files.is_empty() || prelude_use == PreludeUse::OnRequest {
            return text.to_owned();
        }
        self.preludes.without_copies(text)
    }

    /// Lays the helpers out as the submitter had them, and gives the compiler's arguments for them.
    fn write_helpers(
        &self,
        header: &str,
        prelude_use: PreludeUse,
    ) -> Result<Vec<String>, MachineError> {
        let Compiler { workspace, variant, solver: SolverSource { code, .. }, .. } = self;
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
                workspace.write(&path, header)?;
            } else {
                workspace.write(&path, self.as_compiled(&helper.text, prelude_use))?;
            }
            if helper.linked {
                args.extend([format!("-x{}", variant.name()), path]);
            } else if let Some((folder, _)) = path.rsplit_once('/') {
                args.push(format!("-iquote{folder}"));
            }
        }
        Ok(args)
    }

    /// Whether local variables get a pattern before the solver sets them.
    pub fn fills_locals(&self) -> bool {
        self.route != Route::Unfilled && super::toolchain::fills_variables(self.tools.toolchain)
    }

    /// Compiles the solver with this glue after it.
    pub fn run(&mut self, glue: &str, pass: Pass) -> Result<Compilation, SolverError> {
        let file = self.solver.code.language.working_name();
        self.workspace.write(&file, format!("{}{glue}", self.text))?;
        let mut flags = flags(self.tools, self.variant);
        if self.route == Route::Unfilled {
            flags.retain(|&flag| flag != FILL_VARIABLES);
        }
        let mut command = self.workspace.compiler();
        command.args(flags);
        let entry = &self.solver.signature.entry;
        if entry != DEFAULT_ENTRY {
            // The solver's own `sqrt` must not be replaced by the compiler's.
            command.arg(format!("-fno-builtin-{entry}"));
        }
        self.workspace.also_readable.clear();
        if pass != Pass::Quick {
            command.arg("-w");
        } else if let Some(headers) = &self.precompiled {
            tracing::debug!("using precompiled headers");
            self.workspace.also_readable.push(headers.folder.path().to_owned());
            command.arg("-include").arg(headers.folder.path().join(STANDARD_HEADERS));
        }
        command.args(&self.include_args).arg(&file);
        if pass == Pass::Unlinked || self.route == Route::BareLink {
            let folders = self.helper_args.iter().filter(|arg| arg.starts_with("-iquote"));
            command.args(["-c", "-o", Workspace::OBJECT]).args(folders);
        } else {
            command.args(["-o", Workspace::LIBRARY]).args(&self.helper_args).args(LINK);
            command.args(if self.tools.is_traced { TRACED } else { &["-s"] });
        }
        self.workspace.run(command)
    }

    /// The library that the last run made, or `None` if a bare link cannot make one.
    pub fn library(&self) -> Result<Option<Vec<u8>>, MachineError> {
        if self.route == Route::BareLink && !self.workspace.link_bare(BARE_LINK)? {
            return Ok(None);
        }
        self.workspace.library().map(Some)
    }
}

/// The flags of every compile. A precompiled header serves only a compile with the same ones.
fn flags<'a>(tools: &BuildTools<'a>, variant: Variant) -> Vec<&'a str> {
    let mut flags = FLAGS.to_vec();
    flags.extend(if variant == Variant::C { C_FLAGS } else { CPP_FLAGS });
    flags.extend(tools.toolchain.flags.iter().map(String::as_str));
    flags
}

pub fn include_lines(headers: &BTreeSet<String>) -> String {
    headers.iter().map(|name| format!("#include <{name}>\n")).collect()
}

/// As many as have been precompiled of these standard headers.
fn precompiled_headers(
    tools: &BuildTools,
    variant: Variant,
    headers: BTreeSet<String>,
) -> Option<Arc<PrecompiledHeaders>> {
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
    workspace.write(STANDARD_HEADERS, include_lines(&set.headers)).ok()?;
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
