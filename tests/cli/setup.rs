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
