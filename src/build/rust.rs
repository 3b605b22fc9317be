//! Rust.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::rust_sharing::{self, can_tell_its_route};
use super::tokens::{is_balanced, tokens};
use super::toolchain::{self, Toolchain, ask};
use super::workshop::{Workshop, refusal};
use super::{BuildError, Built, Route, Runtime, rust_abi};
use crate::code::{Code, Language};
use crate::value::Signature;
use crate::verdict::{Failure, Verdict, wants};
use crate::{files, text};

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--edition=2021", "--crate-type=cdylib", "--crate-name=submission", 
    "-Coverflow-checks=on", "-Cdebug-assertions=off", "-Ccodegen-units=1",
    // No lint decides a grade: under `#![deny(warnings)]` a leftover main would.
    "--cap-lints=allow",
];
const WRAPPER: &str = "mutagrade_wrapper";
/// Code with one of these may need a standard library, or a link, of its own.
const NEEDS_A_LINK: [&str; 5] = ["extern", "global_allocator", "no_std", "link_section", "used"];

/// A library, or the compiler's diagnostics.
type Compiled = Result<Result<Vec<u8>, String>, BuildError>;

/// Half the time of [`compile_linked`]: it does not optimise, and leaves `std` to the copy that the
/// fork server has loaded.
pub fn compile_unlinked(shop: &Workshop, name: &str, flags: &[&str]) -> Compiled {
    let mut command = shop.command(&shop.toolchain.program);
    command.args(FLAGS).args(flags).args([
        "-Cprefer-dynamic",
        "--emit=obj",
        name,
        "-o",
        "solver.o",
    ]);
    let compiled = shop.run(command)?;
    if compiled.succeeded { Ok(Ok(shop.link_bare(&[])?)) } else { Ok(Err(compiled.log)) }
}

fn compile_linked(shop: &Workshop, name: &str) -> Compiled {
    let mut command = shop.command(&shop.toolchain.program);
    command.args(FLAGS).args(["-Copt-level=1", "-Cstrip=symbols", name, "-o", "solver.so"]);
    command.arg(format!("-Clinker={}", shop.toolchain.linker.display()));
    let compiled = shop.run(command)?;
    if compiled.succeeded { Ok(Ok(shop.read("solver.so")?)) } else { Ok(Err(compiled.log)) }
}

pub fn build(
    shop: &Workshop,
    code: &Code,
    signature: &Signature,
    route: Route,
) -> Result<Built, BuildError> {
    let (name, source) = (Language::Rust.working_name(), code.source());
    let ours = |path: &str| {
        ["mutagrade", "solver.", "your-submission"].iter().any(|start| path.starts_with(start))
    };
    for helper in
        code.helpers.iter().filter(|helper| !ours(&helper.path) || helper.path == "solver.rs")
    {
        shop.write(&helper.path, &helper.text)?;
    }
    let words = tokens(source, Language::Rust);
    let plain = code.helpers.is_empty()
        && !words.iter().any(|word| NEEDS_A_LINK.contains(word))
        && !can_tell_its_route(&rust_sharing::without_tests(&words));
    let route = if plain && shop.toolchain.has_shortcut() { route } else { Route::Full };
    let compile = |addition: &str| {
        shop.write(&name, &format!("{source}{addition}"))?;
        match route {
            Route::Full => compile_linked(shop, &name),
            _ => compile_unlinked(shop, &name, &[]),
        }
    };
    let as_it_is = || match compile("")? {
        Ok(bytes) => Ok(Built { bytes, symbol: "solve", route, warnings: Vec::new() }),
        Err(log) => Err(refusal(&errors(&log).collect::<String>())),
    };
    if exports_the_entry_point(&words) {
        return as_it_is();
    }
    if !is_balanced(&words) {
        // It is all but sure to be refused, and would then be compiled as it is anyway.
        as_it_is()?;
    }
    let wrapper = rust_abi::glue(signature) + &rust_abi::entry(signature, rust_abi::SYMBOL);
    shop.write(&format!("{WRAPPER}.rs"), &wrapper)?;
    // At the end, the addition moves no line and leaves the file its crate's root.
    let log = match compile(&format!("\nmod {WRAPPER};\n"))? {
        Ok(bytes) => {
            return Ok(Built { bytes, symbol: rust_abi::SYMBOL, route, warnings: Vec::new() });
        }
        // An error that points at no line may be the shortcut's own.
        Err(log) if route != Route::Full && !log.contains("--> ") => {
            return Err(BuildError::NoShortcut);
        }
        Err(log) => log,
    };
    let (ours, theirs): (Vec<&str>, Vec<&str>) =
        errors(&log).partition(|error| error.contains(&format!("--> {WRAPPER}.rs")));
    let wanted = rust_abi::declaration(signature);
    if theirs.iter().any(|error| error.contains(WRAPPER)) {
        // An unclosed brace is reported at the last line, which must be the submitter's own.
        as_it_is()
    } else if !theirs.is_empty() || ours.is_empty() {
        Err(refusal(&if theirs.is_empty() { log.clone() } else { theirs.concat() }))
    } else if !ours.iter().any(|error| error.contains("E0425") || error.contains("E0423")) {
        let line = source.lines().position(|line| line.contains("fn solve"));
        let place = line.map_or(name.clone(), |line| format!("{name}:{}", line + 1));
        let why = format!("{place}: solve has the wrong signature. {}", wants(&wanted));
        Err(BuildError::Code(Failure::new(Verdict::CompileError, why)))
    } else if words.contains(&"no_mangle") {
        // A macro may make the entry point.
        as_it_is()
    } else {
        let why = "there is no function named solve at the top level of the file";
        Err(BuildError::Code(Failure::no_solve(why, &wanted)))
    }
}

/// Each error of rustc's output, without the closing summary.
fn errors(log: &str) -> impl Iterator<Item = &str> {
    let starts = log.match_indices("\nerror").map(|(at, _)| at + 1);
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([log.len()]).collect();
    let all = (1..bounds.len()).map(move |i| &log[bounds[i - 1]..bounds[i]]);
    all.filter(|error| error.starts_with("error") && !error.starts_with("error: aborting due to"))
}

/// Whether the source exports a `solve` of two pointers, rather than defining a plain one.
fn exports_the_entry_point(words: &[&str]) -> bool {
    let renamed = words.windows(3).any(|three| three == ["export_name", "=", "\"solve\""]);
    let exported = |at: usize| {
        let mut attributes =
            words[..at].iter().rev().take_while(|&&word| word != "}" && word != ";");
        let parameters = words[at..].split(|&word| word == "{").next().unwrap_or_default();
        // No plain signature has a pointer or a mutable reference in it.
        let is_pointer = |pair: &[&str]| matches!(pair, ["*" | "NonNull", _] | ["&", "mut"]);
        attributes.any(|&word| word == "no_mangle") && parameters.windows(2).any(is_pointer)
    };
    renamed
        || (1..words.len())
            .filter(|&at| words[at - 1..=at] == ["fn", "solve"])
            .take(8)
            .any(exported)
}

pub fn probe(found: &Path, c: &Toolchain) -> Result<Toolchain, String> {
    let sysroot = ask(Command::new(found).args(["--print", "sysroot"]))?;
    let sysroot = Path::new(sysroot.lines().next().unwrap_or_default());
    let program = toolchain::which(&sysroot.join("bin/rustc")).unwrap_or(found.to_owned());
    let version = ask(Command::new(&program).arg("-vV"))?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or_default();
    let folders = [sysroot.join("lib/rustlib").join(host).join("lib"), sysroot.join("lib")];
    let libraries = folders.iter().flat_map(|folder| files::list(folder).unwrap_or_default());
    let is_std = |path: &PathBuf| {
        let name = text::file_name(path);
        name.starts_with("libstd-") && name.ends_with(".so")
    };
    let std = libraries.into_iter().find(is_std);
    let version = version.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
    Ok(Toolchain {
        parts: [&c.parts[..], std::slice::from_ref(&program)].concat(),
        readable: [c.readable.clone(), vec![program.clone(), sysroot.join("lib")]].concat(),
        ld: c.ld.clone().filter(|_| std.is_some()),
        runtime: Runtime {
            preload: c.runtime.preload.iter().cloned().chain(std).collect(),
            ..c.runtime.clone()
        },
        program,
        version,
        flags: Vec::new(),
        ..c.clone()
    })
}
