//! The zip's scripts, run in the platform's layout under a scratch root.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use zip::ZipArchive;

use crate::support::*;

/// Only root has a user to fall back on where Landlock is missing.
fn landlocks() -> &'static [&'static str] {
    if is_root() { &["", "0"] } else { &[""] }
}

/// The test's own binary, made to ask for `version` in place of `GLIBC_2.34`, and for none later.
fn binary_needing(version: &str) -> Vec<u8> {
    let mut bytes = fs::read(BINARY).unwrap();
    for at in 0..1 << 16 {
        if let Some([b'3', b'4'..=b'9', 0, ..] | [b'4'..=b'9', b'0'..=b'9', 0, ..]) =
            bytes[at..].strip_prefix(b"GLIBC_2.")
        {
            bytes[at..at + version.len()].copy_from_slice(version.as_bytes());
        }
    }
    bytes
}

struct Platform(Home);

impl Platform {
    /// Packages the suite and unpacks it, with every folder as open as it could be.
    fn of(home: Home, options: &str) -> Platform {
        // This machine's glibc may be too new to be packaged, yet only its own build runs here.
        home.write("older", binary_needing("GLIBC_2.34"));
        home.run(&format!("gradescope a.zip --binary older {options}")).exits(0);
        let platform = Platform(home);
        let mut zip = ZipArchive::new(File::open(platform.0.path("a.zip")).unwrap()).unwrap();
        zip.extract(platform.path("source")).unwrap();
        Ran::of(Command::new("cp").arg(BINARY).arg(platform.path("source/mutagrade"))).exits(0);
        let script = platform.path("source/run_autograder");
        fs::rename(script, platform.path("run_autograder")).unwrap();
        // No test may install anything.
        ["results", "bin"].iter().for_each(|name| fs::create_dir(platform.path(name)).unwrap());
        symlink("/bin/false", platform.path("bin/apt-get")).unwrap();
        for folder in [platform.0.top(), &platform.path(""), &platform.path("results")] {
            fs::set_permissions(folder, Permissions::from_mode(0o777)).unwrap();
        }
        platform
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.top().join("autograder").join(name)
    }

    fn run(&self, script: &str, landlock: &str) -> Ran {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(self.path(script));
        Ran::of(command.current_dir("/").env("PATH", path).env("MUTAGRADE_LANDLOCK_ABI", landlock))
    }

    fn submit(&self, files: &[(&str, &str)]) {
        let _ = fs::remove_dir_all(self.path("submission"));
        fs::create_dir(self.path("submission")).unwrap();
        for (name, code) in files {
            let path = self.path("submission").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, code).unwrap();
        }
    }

    /// The results, and the log.
    fn grade(&self, landlock: &str) -> (Value, String) {
        let _ = fs::remove_file(self.path("results/results.json"));
        let log = self.run("run_autograder", landlock).all();
        let results = fs::read(self.path("results/results.json")).expect(&log);
        let results: Value = serde_json::from_slice(&results).unwrap();
        assert!(results["score"].is_number() && results["output_format"] == "text", "{results}");
        (results, log)
    }
}

#[test]
fn every_language_is_graded_with_and_without_landlock() {
    let platform = Platform::of(Home::builtin(), "");
    platform.run("source/setup.sh", "").exits(0);
    assert!(!files_under(&platform.path("source/cache")).is_empty());
    assert!(!platform.path("source/suite/submissions").exists());
    let read = |name: &str| platform.0.read(name);
    platform.submit(&[
        ("hw/src/backward-euler.rs", &read("reference/backward-euler/fixed.rs")),
        ("hw/euler-stability.cpp", &read("reference/euler-stability/fixed.c")),
        ("hw/pendulum-degrees.py", &read("reference/pendulum-degrees/fixed.py")),
        ("hw/substep-count.c", &read("reference/substep-count/broken.c")),
    ]);
    for landlock in landlocks() {
        let (results, log) = platform.grade(landlock);
        assert_eq!(results["score"], 3.0, "{results:#}\n{log}");
        assert_eq!(log.contains("unprivileged_user"), is_root());
        let failed = list(&results["tests"]).last().unwrap();
        assert_eq!((text(&failed["name"]), text(&failed["status"])), ("substep-count", "failed"));
        assert!(text(&failed["output"]).contains("16/40 visible"));
        assert!(text(&failed["output"]).contains("Hint: Take a frame"));
        assert_eq!(text(&failed["output"]).matches("\n  expected ").count(), 3);
    }
}

#[test]
fn the_checker_and_the_preludes_go_with_the_case() {
    let platform = Platform::of(Home::example_course(), "--case find-root");
    platform.run("source/setup.sh", "").exits(0);
    for (file, score, says) in [("fixed.rs", 1.0, "pass"), ("stops-early.c", 0.0, "there, not 0")] {
        platform.submit(&[(file, &platform.0.read(&format!("reference/find-root/{file}")))]);
        let (results, log) = platform.grade("");
        assert_eq!(results["score"], score, "{results:#}\n{log}");
        assert!(text(&results["tests"][0]["output"]).contains(says), "{results:#}");
    }
}

#[test]
fn a_submission_can_neither_read_the_answers_nor_write_the_results() {
    let home = Home::scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [7.125, 2], "expected": 14.25}"#);
    let platform = Platform::of(home, "");
    let fixed = platform.path("source/suite/reference/scale/fixed.c");
    let secrets = ["source/suite/contracts/scale/hidden.jsonl", "source/mutagrade", "source/cache"];
    let reads = secrets.map(|name| format!("fopen({:?}, \"r\")", platform.path(name))).join(" || ");
    let forged = platform.path("results/forged");
    let tries = [
        (c_solver(&format!("out->value = {reads} ? -1 : x * n;")), 1.0, "pass"),
        (format!("#include {fixed:?}"), 0.0, "Permission denied"),
        (
            format!("asm(\".incbin \\\"{}\\\"\");\n{}", fixed.display(), right()),
            0.0,
            "compile_error",
        ),
        (c_solver(&format!("fopen({forged:?}, \"w\");")), 0.0, "0/4 visible"),
        (
            c_solver(
                "if (x == 7.125) { fprintf(stderr, \"%g\", x); abort(); } out->value = x * n;",
            ),
            0.0,
            "0/1 hidden",
        ),
    ];
    for landlock in landlocks() {
        for (code, score, says) in &tries {
            platform.submit(&[("any name.c", code)]);
            let (results, log) = platform.grade(landlock);
            assert_eq!(results["score"], *score, "{results:#}\n{log}");
            assert!(text(&results["tests"][0]["output"]).contains(says), "{results:#}");
            assert!(!results.to_string().contains("7.125") && !forged.exists());
        }
    }
    platform.submit(&[]);
    symlink(fixed, platform.path("submission/scale.c")).unwrap();
    assert_eq!(platform.grade("").0["score"], 0.0);
}

fn is_a_graders_error((results, _): (Value, String)) -> bool {
    text(&results["output"]).starts_with("GRADER ERROR")
}

#[test]
fn the_graders_failure_never_looks_like_a_zero() {
    let home = Home::scale();
    home.add_scale("left-out");
    let platform = Platform::of(home, "--case scale");
    assert!(is_a_graders_error(platform.grade("")), "there is no submission folder");
    platform.submit(&[]);
    let empty = platform.grade("");
    assert_eq!(list(&empty.0["tests"]).len(), 1);
    assert!(!is_a_graders_error(empty));

    platform.submit(&[("scale.c", &right())]);
    assert_eq!(is_a_graders_error(platform.grade("0")), !is_root());
    fs::write(platform.path("source/suite/grader.toml"), "[toolchains]\nc = \"absent\"").unwrap();
    let broken = platform.grade("");
    assert!(text(&broken.0["tests"][0]["name"]).contains("GRADER ERROR"));
    assert!(!broken.0.to_string().contains("absent"), "students see the cause: {}", broken.0);
    assert!(broken.1.contains("absent") && broken.0["stdout_visibility"] == "hidden");
    assert!(is_a_graders_error(broken));
    fs::write(platform.path("source/mutagrade"), "\x7fELF\0").unwrap();
    let unrun = platform.grade("");
    assert!(!unrun.0.to_string().contains("source/") && unrun.0["stdout_visibility"] == "hidden");
    assert!(is_a_graders_error(unrun));
}

#[test]
fn the_zip_is_written_through_a_link_and_stays_private() {
    let home = Home::scale();
    home.write("older", binary_needing("GLIBC_2.34"));
    symlink("private/a.zip", home.path("a.zip")).unwrap();
    home.run("gradescope a.zip --binary older").exits(0);
    home.set_mode("private/a.zip", 0o600);
    home.run("gradescope a.zip --binary older").exits(0);
    assert!(home.path("a.zip").is_symlink());
    assert_eq!(home.mode("private/a.zip"), 0o600);
}

#[test]
fn what_would_not_work_there_is_refused() {
    let home = Home::scale();
    home.write("newer", binary_needing("GLIBC_2.39"));
    home.write("older", binary_needing("GLIBC_2.35"));
    home.write("class.zip", "the only copy");
    home.run("gradescope a.zip --binary newer").exits(2).says("GLIBC_2.39").says("--binary PATH");
    home.run("gradescope a.zip --binary class.zip").exits(2).says("not a program");
    home.run("gradescope class.zip --binary older").exits(2).says("already exists");
    home.write("reference/scale/attempt.c", right());
    home.run("gradescope a.zip --binary older").exits(2).says("unsound");
    assert!(!home.path("a.zip").exists());
}

#[test]
fn a_built_in_case_is_warned_of_under_any_name() {
    let home = Home::builtin();
    for part in ["contracts", "reference"] {
        let [from, to] = ["substep-count", "lab"].map(|id| home.path(part).join(id));
        fs::rename(from, to).unwrap();
    }
    home.write("older", binary_needing("GLIBC_2.34"));
    home.write("grader.toml", "[limits]\nmemory_mb = 2000");
    let ran = home.run("gradescope a.zip --binary older --case lab").exits(0);
    ran.says("mutagrade init").says("packages lab").says("768 MB");
}

#[test]
fn a_user_that_cannot_be_assumed_is_an_error() {
    let home = Home::scale();
    let as_user =
        |id| Ran::of(home.command("check reference/scale/fixed.c").env("MUTAGRADE_RUN_AS", id));
    for id in ["0", "nobody", "4294967295"] {
        as_user(id).exits(3).says("MUTAGRADE_RUN_AS");
    }
    as_user("65534").exits(if is_root() { 0 } else { 3 });
}
