//! Nothing is lost, and the grader's failure is nobody's zero.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;

use crate::support::*;

fn class() -> Home {
    let home = Home::scale();
    home.write("submissions/ada/scale.c", right() + "// ada\n");
    home.write("submissions/ben/scale.c", wrong() + "// ben\n");
    home
}

/// A right solver that names itself and then waits, so that a test can catch it running.
fn lingering() -> String {
    let linger = r#"prctl(PR_SET_NAME, "lingering"); if (n == 3) sleep(2); out->value = x * n;"#;
    format!("#include <sys/prctl.h>\n#include <unistd.h>\n{}", c_solver(linger))
}

fn modified(path: &std::path::PathBuf) -> std::time::SystemTime {
    fs::metadata(path).unwrap().modified().unwrap()
}

#[test]
fn an_interrupted_run_leaves_nothing_behind_and_the_next_one_finishes_it() {
    for signal in [Signal::INT, Signal::KILL] {
        let home = class();
        home.write("submissions/cleo/scale.c", lingering());
        let temporary = home.top().join("tmp");
        fs::create_dir(&temporary).unwrap();
        let mut command = home.command("grade --jobs 1");
        let mut grader = command.env("TMPDIR", &temporary).process_group(0).spawn().unwrap();
        let mut family = Vec::new();
        eventually("the last solver runs", || {
            family = descendants(grader.id() as i32);
            family.iter().any(|(_, name)| name == "lingering")
        });
        kill_process_group(Pid::from_child(&grader), signal).unwrap();
        grader.wait().unwrap();
        eventually("all of its processes end", || !family.iter().any(|(pid, _)| is_alive(*pid)));
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
        assert_eq!(files_under(&home.path("results")), Vec::<std::path::PathBuf>::new());

        let done = files_under(&home.cache);
        let stamps: Vec<_> = done.iter().map(modified).collect();
        home.run("grade").exits(0);
        assert_eq!(home.verdicts(), "ada:pass ben:wrong cleo:pass");
        assert_eq!(done.iter().map(modified).collect::<Vec<_>>(), stamps);
        assert_eq!(files_under(&home.cache).len(), done.len() + 1);
    }
}

#[test]
fn a_compilers_children_end_with_the_grader() {
    let home = class();
    home.write("submissions/cleo/scale.c", "#include \"/proc/self/fd/1\"\n");
    home.run("grade submissions/ada submissions/ben").exits(0);
    let mut grader = home.command("grade").spawn().unwrap();
    let mut family = Vec::new();
    eventually("the compiler runs", || {
        family = descendants(grader.id() as i32);
        family.iter().any(|(_, name)| name == "as")
    });
    grader.kill().unwrap();
    grader.wait().unwrap();
    eventually("all of its processes end", || !family.iter().any(|(pid, _)| is_alive(*pid)));
}

#[test]
fn a_worker_that_is_killed_from_outside_is_an_error_and_is_tried_again() {
    let home = Home::scale();
    home.write("submissions/cleo/scale.c", lingering());
    let mut grader =
        home.command("grade").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the solver runs", || {
        let worker =
            descendants(grader.id() as i32).into_iter().find(|(_, name)| name == "lingering");
        worker
            .is_some_and(|(pid, _)| kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).is_ok())
    });
    assert_eq!(grader.wait().unwrap().code(), Some(3));
    assert_eq!(
        (home.verdicts().as_str(), &home.records()[0]["score"]),
        ("cleo:error", &json!(null))
    );
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "cleo:pass");
}

fn grade_with_no_toolchain(home: &Home) -> Ran {
    Ran::of(home.command("grade").env("PATH", "/nonexistent"))
}

#[test]
fn without_a_compiler_earlier_verdicts_stay() {
    let home = class();
    home.run("grade").exits(0);
    let good = home.read("results/results.jsonl");
    grade_with_no_toolchain(&home).exits(3).says("no C toolchain").says("earlier verdict");
    assert_eq!(home.read("results/results.jsonl"), good);

    home.write("submissions/ben/scale.c", right());
    grade_with_no_toolchain(&home).exits(3);
    assert_eq!(home.verdicts(), "ada:pass ben:error");
    assert_eq!(home.read("results/previous/results.jsonl"), good);
}

#[test]
fn a_broken_compiler_is_not_the_submitters_compile_error() {
    let home = class();
    home.remove("reference");
    // It answers the grader's questions, and then builds nothing.
    home.write("../cc", "#!/bin/sh\necho 'gcc version 1.0'\ntest \"$1\" = -v\n");
    Ran::of(&mut home.program("chmod", "+x ../cc")).exits(0);
    home.write("grader.toml", "[toolchains]\nc = \"../cc\"");
    home.run("grade").exits(3);
    assert_eq!(home.verdicts(), "ada:error ben:error");
    home.write("grader.toml", "");
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:wrong");
}

#[test]
fn a_run_that_cannot_write_changes_nothing() {
    let home = class();
    home.run("grade").exits(0);
    let before: Vec<_> = files_under(&home.path("results"))
        .into_iter()
        .map(|p| (fs::read(&p).unwrap(), p))
        .collect();
    home.write("submissions/cleo/scale.c", right() + "// cleo\n");
    // A limit on file size fails every write, as a full disk does, and needs no privileges.
    Ran::of(home.program("sh", "-c").args([r#"ulimit -f 1; exec "$0" grade"#, BINARY]))
        .exits(3)
        .says("cannot write");
    let after: Vec<_> = files_under(&home.path("results"))
        .into_iter()
        .map(|p| (fs::read(&p).unwrap(), p))
        .collect();
    assert_eq!(before, after);
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:wrong cleo:pass");
}

#[test]
fn runs_that_share_a_cache_and_an_output_folder_corrupt_nothing() {
    let home = class();
    std::thread::scope(|scope| {
        for line in ["grade", "grade submissions/ada", "grade", "grade submissions/ben"] {
            scope.spawn(|| home.run(line).exits(0));
        }
    });
    let submitters = list(&home.json("results/summary.json")["submitters"]).len();
    assert_eq!(home.records().len(), submitters);
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:wrong");
}

#[test]
fn no_replaced_run_is_lost() {
    let home = class();
    for line in ["grade", "grade", "grade submissions/ada", "grade submissions/ben"] {
        home.run(line).exits(0);
    }
    assert_eq!(home.verdicts(), "ben:wrong");
    assert_eq!(home.lines("results/previous/results.jsonl")[0]["submitter"], "ada");
    assert_eq!(home.lines("results/previous/1/results.jsonl").len(), 2);
    assert!(!home.path("results/previous/2").exists());
}

#[test]
fn slow_code_does_not_pass_while_the_grader_is_paused() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 300");
    let slow =
        "if (n == 3) for (clock_t end = clock() + 400000; clock() < end;) {} out->value = x * n;";
    home.write(
        "submissions/cleo/scale.c",
        lingering().replace("out->value = x * n;", slow).replace("sleep(2)", "sleep(1)"),
    );
    let mut grader = home.command("grade").stdout(Stdio::null()).spawn().unwrap();
    let runs = || descendants(grader.id() as i32).into_iter().find(|(_, name)| name == "lingering");
    eventually("the solver runs", || runs().is_some());
    let worker = runs().unwrap().0;
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(3));
    let ended_unwatched = !is_alive(worker);
    kill_process(Pid::from_child(&grader), Signal::CONT).unwrap();
    grader.wait().unwrap();
    assert_eq!(home.verdicts(), "cleo:timeout", "it ended unwatched: {ended_unwatched}");
}

#[test]
fn an_inherited_cpu_limit_does_not_fail_correct_code() {
    let home = Home::scale();
    home.write(
        "scale.c",
        c_solver("for (clock_t end = clock() + 300000; clock() < end;) {} out->value = x * n;"),
    );
    Ran::of(home.program("sh", "-c").args([r#"ulimit -St 1; exec "$0" check scale.c"#, BINARY]))
        .exits(0);
}
