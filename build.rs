//! Packs the built-in suite into the binary, fingerprints the source for the cache, and has zig link
//! the system's unwinder.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The files and folders of the built-in suite, which `mutagrade init` writes.
const SUITE: [&str; 4] = ["grader.toml", "contracts", "reference", "submissions"];

fn main() -> io::Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out_dir.join("suite.pack"), pack_suite()?)?;
    println!("cargo::rustc-env=MUTAGRADE_BUILD={:016x}", hash_source()?);
    if env::var("RUSTC_LINKER").is_ok_and(|linker| linker.contains("zigcc")) {
        link_system_unwinder();
    }
    Ok(())
}

/// Links `libgcc_s`, as Rust does by default. zig, which links the wheels, would put an unwinder of
/// its own into the binary.
///
/// A worker is a copy of the binary, and solvers use `libgcc_s`. With two unwinders, an exception
/// that reaches the worker's frames is a segmentation fault, and nobody is told what was thrown.
fn link_system_unwinder() {
    let compiler = if env::var("HOST") == env::var("TARGET") {
        "cc".to_owned()
    } else {
        format!("{}-linux-gnu-gcc", env::var("CARGO_CFG_TARGET_ARCH").unwrap_or_default())
    };
    let answer = Command::new(&compiler).arg("-print-file-name=libgcc_s.so.1").output();
    let printed = answer.map(|output| output.stdout).unwrap_or_default();
    let library = PathBuf::from(String::from_utf8_lossy(&printed).trim());
    if !library.is_absolute() {
        println!(
            "cargo::error=a build with zig needs the libgcc_s.so.1 of `{compiler}`; install it"
        );
        return;
    }
    // This machine's copy may need a newer glibc than zig links against. The user's copy will not.
    println!("cargo::rustc-link-arg-bins=-Wl,--allow-shlib-undefined");
    println!("cargo::rustc-link-arg-bins={}", library.display());
}

/// Joins the suite's files into the pack that `src/suite/builtin.rs` reads.
///
/// Each file is its path, a NUL, its length in decimal, a NUL, and its bytes.
fn pack_suite() -> io::Result<Vec<u8>> {
    let mut pack = Vec::new();
    for file in files_under(&SUITE)? {
        let bytes = fs::read(&file)?;
        pack.extend(format!("{}\0{}\0", file.display(), bytes.len()).bytes());
        pack.extend(bytes);
    }
    Ok(pack)
}

/// Hashes every file in `src/`.
///
/// The hash is part of each cache key, so that a changed grader reuses no earlier outcome.
fn hash_source() -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    for file in files_under(&["src"])? {
        fs::read(file)?.hash(&mut hasher);
    }
    Ok(hasher.finish())
}

/// Lists the files at or below `roots`, sorted, and has Cargo run this script again when one changes.
fn files_under(roots: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for root in roots {
        println!("cargo::rerun-if-changed={root}");
        collect(Path::new(root), &mut files)?;
    }
    files.sort();
    Ok(files)
}

/// Adds the files at or below `path` to `files`, apart from links, dot files and Python's caches.
fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || name == "__pycache__" {
        return Ok(());
    }
    let file_type = fs::symlink_metadata(path)?.file_type();
    if file_type.is_file() {
        files.push(path.to_owned());
    } else if file_type.is_dir() {
        for entry in fs::read_dir(path)? {
            collect(&entry?.path(), files)?;
        }
    }
    Ok(())
}
