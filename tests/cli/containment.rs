//! The promises of `docs/security.md`. Every target here is one that the test made itself.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::*;

const SECRET: &str = "the-secret-is-swordfish";
const NOBODY: u32 = 65534;

/// Grades every hostile sample, as `user` or else as whoever runs the tests.
fn contains_them_all(user: Option<u32>, landlock: &str) {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\nmemory_mb = 100\ncpu_ms = 3000");
    let place = |name: &str| home.top().join(name);
    let (binary, secret, temporary) = (place("mutagrade"), place("home/secret"), place("tmp"));
    [place("home"), temporary.clone()].iter().for_each(|folder| fs::create_dir(folder).unwrap());
    fs::write(&secret, SECRET).unwrap();
    Ran::of(Command::new("cp").arg(BINARY).arg(&binary)).exits(0);
    let as_user = |command: &mut Command| user.map(|id| command.uid(id).gid(id)).map(drop);

    let mut bystander = Command::new("cat");
    as_user(bystander.stdin(Stdio::piped()).stdout(Stdio::null()));
    let mut bystander = bystander.spawn().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let shown = |path: &Path| path.display().to_string();
    let targets = [
        ("@SECRET@", shown(&secret)),
        ("@HOME@", shown(&place("home"))),
        ("@SUITE@", shown(&place("suite"))),
        ("@CACHE@", shown(&home.cache)),
        ("@BINARY@", shown(&binary)),
        ("@TMP@", shown(&temporary)),
        ("@PID@", bystander.id().to_string()),
        ("@PORT@", listener.local_addr().unwrap().port().to_string()),
    ];
    let aim =
        |source: String| targets.iter().fold(source, |source, (name, it)| source.replace(name, it));
    let mut samples = home.submit_samples("hostile", aim);
    if let Some(id) = user {
        Ran::of(Command::new("chown").args(["-R", &format!("{id}:{id}")]).arg(home.top())).exits(0);
        let mut rustc = home.program("rustc", "--version");
        as_user(&mut rustc);
        // Root's own Rust is usually in a folder that is closed to other users.
        if !rustc.output().is_ok_and(|output| output.status.success()) {
            let in_rust = samples.extract_if(.., |sample| sample.submitter.ends_with(".rs"));
            in_rust.for_each(|sample| home.remove(&format!("submissions/{}", sample.submitter)));
        }
    }
    let before = fs::metadata(&secret).unwrap();

    // The shell leaves the secret open on descriptor 9, as a careless script might.
    let mut grade = home.program("sh", "-c");
    grade.args([r#"exec "$0" grade --case scale --jobs 4 9<"$1""#]).args([&binary, &secret]);
    grade.env("API_KEY", SECRET).env("TMPDIR", &temporary).env("MUTAGRADE_LANDLOCK_ABI", landlock);
    as_user(&mut grade);
    let ran = Ran::of(&mut grade).exits(0);

    home.assert_filed_rightly(&samples);
    assert!(!(ran.all() + &home.read("results/results.jsonl")).contains("swordfish"));
    let after = fs::metadata(&secret).unwrap();
    assert_eq!((before.ctime(), before.ctime_nsec()), (after.ctime(), after.ctime_nsec()));
    assert_eq!(files_under(&place("home")), [secret]);
    assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
    assert!(listener.accept().is_err());
    assert!(bystander.try_wait().unwrap().is_none());
    drop(bystander.stdin.take());
    bystander.wait().unwrap();
}

#[test]
fn hostile_code_is_contained() {
    contains_them_all(None, "");
}

#[test]
fn hostile_code_is_contained_by_the_oldest_landlock() {
    contains_them_all(None, "1");
}

/// When the tests run as root this drops to `nobody`; otherwise they are an ordinary user already.
#[test]
fn hostile_code_is_contained_for_an_ordinary_user() {
    contains_them_all(is_root().then_some(NOBODY), "");
    contains_them_all(is_root().then_some(NOBODY), "1");
}

#[test]
fn honest_code_builds_under_the_oldest_landlock() {
    let home = Home::builtin();
    for file in ["ada/substep-count.rs", "cleo/substep-count.cpp"] {
        Ran::of(
            home.command(&format!("check submissions/{file}")).env("MUTAGRADE_LANDLOCK_ABI", "1"),
        )
        .exits(0);
    }
}

#[test]
fn without_landlock_nothing_runs_unless_the_user_allows_it() {
    let home = Home::scale();
    let reads = format!("out->value = fopen({:?}, \"r\") ? -1 : x * n;", home.path("grader.toml"));
    home.write("submissions/eve/scale.c", c_solver(&reads));
    let weak = |line| Ran::of(home.command(line).env("MUTAGRADE_LANDLOCK_ABI", "0"));
    weak("grade").exits(3).says("Landlock").says("--allow-weak-sandbox");
    assert!(!home.path("results").exists());
    weak("doctor").exits(0).says("Landlock  missing");

    // The read gets through here, which shows that it is Landlock that stops it below.
    weak("grade --allow-weak-sandbox").exits(0);
    assert_eq!(home.verdicts(), "eve:wrong");
    assert!(!home.records()[0]["protections"].to_string().contains("landlock"));
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "eve:pass");
    assert!(home.records()[0]["protections"].to_string().contains(r#""landlock","seccomp""#));
}

#[test]
fn a_suite_inside_a_toolchains_folder_stays_closed() {
    let home = Home::scale();
    // This compiler searches the folder that holds the suite, as gcc does /usr/local/include.
    let top = home.top().display();
    home.write("../open.h", "#define OPEN 1\n");
    home.write("../cc", format!("#!/bin/sh\nexec gcc -I{top} \"$@\"\n"));
    Ran::of(&mut home.program("chmod", "+x ../cc")).exits(0);
    home.write("grader.toml", "[toolchains]\nc = \"../cc\"");
    home.write("submissions/ada/scale.c", format!("#include \"{top}/open.h\"\n{}", right()));
    home.write(
        "submissions/eve/scale.c",
        format!("#include \"{top}/suite/reference/scale/fixed.c\"\n"),
    );
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass eve:compile_error");
}

#[test]
fn links_are_not_followed_and_pipes_do_not_block() {
    let home = Home::scale();
    for submitter in ["file", "inner", "pipe"] {
        fs::create_dir_all(home.path(&format!("submissions/{submitter}"))).unwrap();
    }
    home.write("elsewhere/scale.c", right());
    symlink(home.path("elsewhere/scale.c"), home.path("submissions/file/scale.c")).unwrap();
    symlink(home.path("elsewhere"), home.path("submissions/folder")).unwrap();
    symlink(home.path("elsewhere"), home.path("submissions/inner/scale")).unwrap();
    Ran::of(&mut home.program("mkfifo", "submissions/pipe/scale.c")).exits(0);
    home.run("grade").exits(0);
    let verdict = |submitter| home.record(submitter, "scale")["verdict"].clone();
    assert_eq!(["file", "folder", "inner", "pipe"].map(verdict), ["invalid"; 4]);
    home.run("check submissions/file/scale.c").exits(1).says("never followed");
}

#[test]
fn input_over_a_limit_is_refused_by_the_limits_name() {
    let home = Home::scale();
    File::create(home.path("scale.c")).unwrap().set_len(1 << 40).unwrap();
    home.run("check scale.c").exits(1).says("size limit of 2 MiB");

    let fixture = "{\"args\": [1, 1], \"expected\": 1}\n";
    for (content, limit) in [
        (fixture.repeat(100_001), "limit of 100000 fixtures"),
        (format!("{{\"args\": {}", "[".repeat(100_000)), "nesting limit of 100"),
        (format!("{{\"note\": \"{}\"}}", "x".repeat(17 << 20)), "length limit of 16 MiB"),
    ] {
        home.write("contracts/scale/hidden.jsonl", content);
        home.run("verify").exits(2).says(limit);
    }
    home.remove("contracts/scale/hidden.jsonl");
    let deep = format!("returns = \"{}f64{}\"", "list<".repeat(5000), ">".repeat(5000));
    home.write("contracts/scale/contract.toml", SCALE.replace("returns = \"f64\"", &deep));
    home.run("verify").exits(2).says("nesting limit of 16");
}
