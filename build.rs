//! Packs the built-in suite into the binary, and fingerprints the source for the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SUITE: [&str; 4] = ["grader.toml", "contracts", "reference", "submissions"];

fn main() -> io::Result<()> {
    // Each entry is its path, a NUL, its length in decimal, a NUL, and its bytes.
    let mut pack = Vec::new();
    for file in files_under(&SUITE)? {
        let bytes = fs::read(&file)?;
        pack.extend(format!("{}\0{}\0", file.display(), bytes.len()).bytes());
        pack.extend(bytes);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("suite.pack"), pack)?;

    let mut source = DefaultHasher::new();
    for file in files_under(&["src"])? {
        fs::read(file)?.hash(&mut source);
    }
    println!("cargo::rustc-env=MUTAGRADE_BUILD={:016x}", source.finish());
    Ok(())
}

fn files_under(roots: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for root in roots {
        println!("cargo::rerun-if-changed={root}");
        collect(Path::new(root), &mut files)?;
    }
    files.sort();
    Ok(files)
}

fn collect(path: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || name == "__pycache__" {
        return Ok(());
    }
    let kind = fs::symlink_metadata(path)?.file_type();
    if kind.is_file() {
        files.push(path.to_owned());
    } else if kind.is_dir() {
        for entry in fs::read_dir(path)? {
            collect(&entry?.path(), files)?;
        }
    }
    Ok(())
}
