//! C and C++.

use std::path::Path;

use super::precompiled::{self, Precompiled, PrecompiledHeader};
use super::tokens::tokens;
use super::workshop::{Compilation, Workshop, excerpt};
use super::{BuildError, Built, Route, c_abi, c_includes};
use crate::code::{Code, Language};
use crate::text;
use crate::value::Signature;
use crate::verdict::{Failure, Verdict, wants};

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
];
const C_FLAGS: &[&str] = &["-std=gnu17"];
/// A function that ends without its `return` traps, where it would run on into the next function.
const CPP_FLAGS: &[&str] =
    &["-std=gnu++20", "-Wno-narrowing", "-fsanitize=return", "-fsanitize-undefined-trap-on-error"];

/// How the warnings end that a submitter is shown: those of a value that was never set.
const SHOWN_WARNINGS: [&str; 3] = ["uninitialized]", "[-Wreturn-type]", "[-Wreturn-mismatch]"];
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

const HELPERS: &str = "mutagrade-helpers/";

pub fn build(
    shop: &mut Workshop,
    code: &Code,
    signature: &Signature,
    route: Route,
    precompiled: &Precompiled,
) -> Result<Built, BuildError> {
    shop.write(&code.language.working_name(), code.source())?;
    shop.write("solve.h", &c_abi::header(signature))?;
    shop.write("exports.map", include_str!("templates/exports.map"))?;
    let helpers = write_helpers(shop, code, signature)?;
    let words = tokens(code.source(), code.language);
    let links_bare = route != Route::Full
        && helpers.is_empty()
        && shop.toolchain.has_shortcut()
        && c_includes::suit_a_bare_link(&words);

    let toolchain = shop.toolchain;
    let mut flags =
        [FLAGS, if code.language == Language::C { C_FLAGS } else { CPP_FLAGS }].concat();
    flags.extend(toolchain.flags.iter().map(String::as_str));
    let mut header = None;
    if links_bare {
        let opening = c_includes::opening_headers(code.source());
        header = precompiled.for_headers(shop, code.language, &flags, &opening);
        shop.also_readable = header.as_ref().map(|header| header.folder().to_owned());
    }
    // Without solve.h, a solve of any type at all would be built and then called.
    let adds_solve_h = !includes_header(&words);
    let mut compiler =
        Compiler { shop, language: code.language, flags, helpers, links_bare, adds_solve_h };

    let mut compiled = compiler.run(header.as_deref())?;
    let warnings = shown_warnings(&compiled.log);
    if !compiled.succeeded {
        // Only a plain compile may refuse code: it has no precompiled header, and no warning that a
        // pragma could make an error.
        compiler.flags.push("-w");
        compiled = compiler.run(None)?;
    }
    if !compiled.succeeded && adds_solve_h && declares_the_abi_itself(&words) {
        compiler.adds_solve_h = false;
        compiled = compiler.run(None)?;
    }
    if !compiled.succeeded {
        return Err(BuildError::Code(compile_error(&compiled.log, signature)));
    }
    if links_bare {
        let bytes = shop.link_bare(BARE_LINK)?;
        return Ok(Built { bytes, symbol: "solve", route: Route::BareLink, warnings });
    }
    Ok(Built { warnings, ..Built::in_full(shop.read("solver.so")?) })
}

/// The compiler, set up for one solver.
struct Compiler<'a> {
    shop: &'a Workshop<'a>,
    language: Language,
    flags: Vec<&'a str>,
    /// The arguments that bring in the submitter's other files.
    helpers: Vec<String>,
    /// Whether to stop at an object file.
    links_bare: bool,
    adds_solve_h: bool,
}

impl Compiler<'_> {
    fn run(&self, header: Option<&PrecompiledHeader>) -> Result<Compilation, BuildError> {
        let mut command = self.shop.command(&self.shop.toolchain.program);
        command.args(&self.flags);
        if let Some(header) = header {
            command.arg("-include").arg(header.folder().join(precompiled::FILE));
        }
        if self.adds_solve_h {
            command.args(["-include", "solve.h"]);
        }
        command.arg(self.language.working_name());
        if self.links_bare {
            command.args(["-c", "-o", "solver.o"]);
        } else {
            command.args(["-o", "solver.so"]).args(&self.helpers).args(LINK);
        }
        self.shop.run(command)
    }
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

fn compile_error(log: &str, signature: &Signature) -> Failure {
    let mut message = excerpt(&without_linker_noise(log).replace(HELPERS, ""));
    let about_solve = ["'solve'", " solve(", "solve_args", "solve_result"];
    let mut errors = log.lines().filter(|line| line.contains("error: "));
    if errors.any(|line| about_solve.iter().any(|word| line.contains(word))) {
        message += &format!("\n{}", wants(&c_abi::declaration(signature)));
    }
    Failure::new(Verdict::CompileError, message)
}

/// Lays the helpers out as the submitter had them, and gives the arguments that make them count.
fn write_helpers(
    shop: &Workshop,
    code: &Code,
    signature: &Signature,
) -> Result<Vec<String>, BuildError> {
    // Each file may have a leftover main.
    let mut arguments = Vec::from_iter(code.helpers.first().map(|_| "-Wl,-z,muldefs".to_owned()));
    if !code.helpers.is_empty() && shop.write(&format!("{HELPERS}{}.keep", code.home), "").is_ok() {
        arguments.push(format!("-iquote{HELPERS}{}", code.home));
    }
    for helper in
        code.helpers.iter().filter(|helper| !Path::new(&code.home).starts_with(&helper.path))
    {
        let path = format!("{HELPERS}{}", helper.path);
        let is_header = Path::new(&path).ends_with("solve.h");
        shop.write(&path, &if is_header { c_abi::header(signature) } else { helper.text.clone() })?;
        let folder = format!("-iquote{}", path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let dialect = if code.language == Language::C { "-xc" } else { "-xc++" };
        arguments.extend(if helper.linked { vec![dialect.to_owned(), path] } else { vec![folder] });
    }
    Ok(arguments)
}

fn includes_header(words: &[&str]) -> bool {
    words.windows(3).any(|w| {
        matches!(w, ["include", "<", "solve"]) || (w[1] == "include" && w[2].ends_with("solve.h\""))
    })
}

/// Whether it has a `solve` of two pointers, with structs of its own.
fn declares_the_abi_itself(words: &[&str]) -> bool {
    let two_pointers = |at: usize| {
        let list = words[at..].split(|&word| word == ")").next().unwrap_or_default();
        let pointer = |parameter: &[&str]| parameter.contains(&"*") || parameter.contains(&"&");
        list.split(|&word| word == ",").map(pointer).eq([true, true])
    };
    (1..words.len()).filter(|&at| words[at - 1..=at] == ["solve", "("]).take(8).any(two_pointers)
}

/// The linker names a temporary object file, which differs from run to run.
fn without_linker_noise(log: &str) -> String {
    let noise = |line: &&str| line.contains(".o: in function") || line.contains("ld returned 1");
    log.lines().filter(|line| !noise(line)).collect::<Vec<_>>().join("\n")
}
