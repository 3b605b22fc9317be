//! `init`, `doctor` and shell completions.

use std::path::Path;

use crate::support::*;

#[test]
fn init_writes_the_repositorys_suite_and_overwrites_no_edit() {
    let home = Home::builtin();
    for part in ["grader.toml", "contracts", "reference", "submissions"] {
        let mut diff = home.program("diff", &format!("-r -x __pycache__ {part}"));
        Ran::of(diff.arg(Path::new(REPOSITORY).join(part))).exits(0);
    }
    home.run("init .").exits(0);
    home.write("grader.toml", "# mine");
    home.run("init .").exits(2).says("grader.toml: already exists");
    assert_eq!(home.read("grader.toml"), "# mine");
}

#[test]
fn doctor_names_what_is_there_and_what_is_not() {
    let home = Home::empty();
    home.run("doctor").exits(0).says("Landlock  yes").says("seccomp   yes").says("rustc 1.");
    Ran::of(home.command("doctor").env("PATH", "/nonexistent")).exits(0).says("no C++ toolchain");
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Home::empty()
            .run(&format!("completions {shell}"))
            .exits(0)
            .says("verify")
            .says("visible-only");
    }
}

/// Conda's gcc is laid out so.
#[test]
fn a_gcc_whose_own_assembler_is_a_link_to_elsewhere_works() {
    let home = Home::scale();
    let lay_out = r#"mkdir -p ../gcc/bin ../tools
        cp "$(command -v gcc)" ../gcc/bin/gcc && cp "$(command -v as)" ../tools/assembler
        own=$(../gcc/bin/gcc -print-search-dirs | sed -n 's/^programs: =\([^:]*\).*/\1/p')
        case $(realpath -m "$own") in "$(realpath ../gcc)"/*) ;; *) exit 1 ;; esac
        mkdir -p "$own"
        for part in "$(gcc -print-prog-name=cc1)" "$(gcc -print-libgcc-file-name)"; do
            cp -rsn "$(dirname "$part")"/* "$own" || true
        done
        ln -s "$PWD/../tools/assembler" "$own/as""#;
    Ran::of(home.program("sh", "-ec").arg(lay_out)).exits(0);
    home.write("grader.toml", "[toolchains]\nc = \"../gcc/bin/gcc\"");
    home.run("check reference/scale/fixed.c").exits(0);
}
