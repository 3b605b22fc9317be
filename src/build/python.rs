//! Python. There is nothing to build: its worker compiles the source once it is confined.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::toolchain::{Toolchain, ask};
use super::{Built, Interpreter, Runtime, python_path};
use crate::code::Code;
use crate::value::{Field, Signature, Type};

const OLDEST: [u32; 3] = [3, 9, 0];
/// Python's keywords that a contract may use, because C and Rust do not reserve them.
const KEYWORDS: &str = "False None True assert def del elif except finally from global import is lambda nonlocal pass raise with";

#[derive(Deserialize)]
struct Report {
    executable: PathBuf,
    version: [u32; 3],
    path: Vec<PathBuf>,
    prefix: PathBuf,
    base_prefix: PathBuf,
    has_ctypes: bool,
}

/// What the worker reads: a line of JSON for the helpers, empty if there are none, and the source.
pub fn build(code: &Code) -> Built {
    let helpers: BTreeMap<&str, &str> =
        code.helpers.iter().map(|helper| (&*helper.path, &*helper.text)).collect();
    let folder = code.home.rsplit('/').nth(1).unwrap_or_default();
    let line = (!helpers.is_empty()).then(|| serde_json::json!([helpers, folder]).to_string());
    Built::in_full(format!("{}\n{}", line.unwrap_or_default(), code.source()).into_bytes())
}

pub fn declaration(signature: &Signature) -> String {
    let argument = |Field { name, ty }: &Field| {
        let escape = if KEYWORDS.split(' ').any(|keyword| keyword == name) { "_" } else { "" };
        format!("{name}{escape}: {}", annotation(ty))
    };
    let args: Vec<String> = signature.args.iter().map(argument).collect();
    format!("def solve({}) -> {}:", args.join(", "), annotation(&signature.result_type()))
}

/// Annotations are evaluated, so these must be valid in 3.9 with nothing imported.
fn annotation(ty: &Type) -> String {
    let parts = || ty.parts().iter().map(annotation).collect::<Vec<_>>().join(", ");
    match ty {
        Type::F64 => "float".to_owned(),
        Type::I64 => "int".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::String => "str".to_owned(),
        Type::Json => "object".to_owned(),
        Type::List(_) => format!("list[{}]", parts()),
        Type::Tuple(_) => format!("tuple[{}]", parts()),
        Type::Option(_) => format!("\"{} | None\"", parts().replace('"', "")),
    }
}

/// `suite` is where a shim looks for its `.python-version`.
pub fn probe(found: &Path, suite: &Path) -> Result<Toolchain, String> {
    let mut command = Command::new(found);
    command.args(["-E", "-c", include_str!("templates/probe.py")]);
    let said = ask(command.current_dir(Path::new(".").join(suite)))?;
    let report = said.lines().find_map(|line| serde_json::from_str::<Report>(line).ok());
    let report = report.ok_or(format!("{} does not answer as Python does", found.display()))?;
    let (program, [major, minor, patch]) = (report.executable, report.version);
    let version = format!("Python {major}.{minor}.{patch}");
    if report.version < OLDEST {
        return Err(format!(
            "{} is {version}, and 3.9 is the oldest that will do",
            program.display()
        ));
    }
    if !report.has_ctypes {
        return Err(format!(
            "{} lacks ctypes, through which a worker confines itself",
            program.display()
        ));
    }
    // A .pth file can put any project of the user's on the path. Only installed packages are granted.
    let libraries =
        [&report.prefix, &report.base_prefix].map(|p| [p.join("lib"), p.join("lib64")]).concat();
    let installed = |entry: &PathBuf| {
        libraries.iter().any(|folder| entry.starts_with(folder))
            || entry.iter().any(|part| part == "site-packages" || part == "dist-packages")
    };
    let installed: Vec<PathBuf> = report.path.into_iter().filter(installed).collect();
    let added = python_path::entries(suite);
    let modules: Vec<PathBuf> =
        added.iter().flat_map(|entry| python_path::modules(entry)).collect();
    let path = [&added[..], &installed].concat();
    let user_set = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let library_path =
        std::env::split_paths(&user_set).find(|entry| entry.starts_with(&report.base_prefix));
    Ok(Toolchain {
        // Installing a package touches its folder, and may turn a crash into a pass.
        parts: [&path[..], &modules, std::slice::from_ref(&program)].concat(),
        runtime: Runtime {
            preload: Vec::new(),
            readable: [libraries, installed, modules].concat(),
            listable: added,
            interpreter: Some(Interpreter {
                program: program.clone(),
                prefix: report.prefix,
                path,
                library_path,
            }),
        },
        program,
        version,
        ..Toolchain::default()
    })
}
