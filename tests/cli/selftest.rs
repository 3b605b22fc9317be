//! The kit's `selftest.py`, held against `mutagrade check`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use serde_json::json;

use crate::support::*;

/// A file's name, its text, and whether it passes.
type Answer<'a> = (&'a str, &'a str, bool);

/// The command that runs a case's self-test on a file, from a folder that holds neither.
fn selftest(home: &Home, case: &str, file: &str) -> Command {
    let mut command = Command::new("python3");
    command.arg(home.path(&format!("kit/{case}/selftest.py"))).arg(home.path(file));
    command.current_dir(home.top());
    command
}

fn check(home: &Home, case: &str, file: &str) -> Ran {
    Ran::of(home.command("check --visible-only --case").args([case, file]))
}

/// Asserts that `check` and the self-test agree on each file, and gives how many pass.
fn assert_agreement(home: &Home, answers: &[(String, String)], toolchain: Option<&Path>) -> usize {
    home.run("handout kit").exits(0);
    let mut passes = 0;
    let mut faults = String::new();
    for (case, file) in answers {
        let mut command = selftest(home, case, file);
        if let Some(bin) = toolchain {
            command.env("PATH", format!("{}:{}", bin.display(), env::var("PATH").unwrap()));
            if bin.join("clang").exists() {
                command.env("CC", "clang").env("CXX", "clang++");
            }
        }
        let (theirs, ours) = (Ran::of(&mut command), check(home, case, file));
        let verdict = if ours.code == Some(0) { "PASS" } else { "FAIL" };
        let both_find_a_forbidden_name =
            [&theirs, &ours].iter().all(|ran| ran.stdout.contains("which this case forbids"));
        let agrees = theirs.code == ours.code && theirs.stdout.starts_with(verdict);
        if !agrees && !both_find_a_forbidden_name {
            faults += &format!("{file}:\n{}\nbut check says:\n{}\n", theirs.all(), ours.all());
        }
        passes += usize::from(ours.code == Some(0));
    }
    assert!(faults.is_empty(), "{faults}");
    passes
}

/// Each reference and each submission of a suite, with its case.
fn example_answers(home: &Home) -> Vec<(String, String)> {
    let mut answers = Vec::new();
    for path in files_under(&home.path("reference")) {
        let case = path.parent().unwrap().file_name().unwrap();
        answers.push((case.display().to_string(), path.display().to_string()));
    }
    home.run("grade").exits(0);
    for record in home.records() {
        if let Some(file) = record["file"].as_str() {
            let path = format!("submissions/{}/{file}", text(&record["submitter"]));
            answers.push((text(&record["case"]).to_owned(), path));
        }
    }
    answers
}

/// Asserts that both the self-test and `check` pass just the answers that should pass.
#[track_caller]
fn assert_judged(home: &Home, answers: &[Answer]) {
    let mut files = Vec::new();
    for (at, (name, source, passes)) in answers.iter().enumerate() {
        let file = format!("my answers/{at}/{name}");
        home.write(&file, source);
        check(home, "task", &file).exits(i32::from(!passes));
        files.push(("task".to_owned(), file));
    }
    assert_agreement(home, &files, None);
}

#[test]
fn it_agrees_with_check_on_some_example_answers() {
    let home = Home::example_course();
    let answers = [
        ("median", "reference/median/fixed.c"),
        ("median", "reference/median/aborts.cpp"),
        ("median", "reference/median/index-error.py"),
        ("word-counts", "reference/word-counts/fixed.rs"),
        ("word-counts", "submissions/ben/word-counts.ipynb"),
        ("binary-search", "reference/binary-search/fixed-class.py"),
        ("find-root", "submissions/ada/homework.py"),
        ("find-root", "reference/find-root/broken.py"),
    ];
    let passes = assert_agreement(&home, &answers.map(|(a, b)| (a.into(), b.into())), None);
    assert!((3..answers.len() - 2).contains(&passes), "{passes}");
}

#[test]
#[ignore = "slow: builds every example answer twice"]
fn it_agrees_with_check_on_every_example_answer() {
    for home in [Home::example_course(), Home::builtin()] {
        let answers = example_answers(&home);
        let passes = assert_agreement(&home, &answers, None);
        println!("agreed on {} answers, of which {passes} pass", answers.len());
        assert!(answers.len() > 40 && passes > 20 && passes < answers.len());
    }
}

#[test]
#[ignore = "slow: builds the example course with each of MUTAGRADE_TEST_TOOLCHAINS"]
fn it_agrees_with_check_under_other_compilers_and_pythons() {
    let Some(folders) = env::var_os("MUTAGRADE_TEST_TOOLCHAINS") else { return };
    let home = Home::example_course();
    let answers = example_answers(&home);
    for bin in env::split_paths(&folders) {
        let endings = if bin.join("python3").exists() { [".py", ".ipynb"] } else { [".c", ".cpp"] };
        let mut its_own = answers.clone();
        its_own.retain(|(_, file)| endings.iter().any(|ending| file.ends_with(ending)));
        let passes = assert_agreement(&home, &its_own, Some(&bin));
        println!("{}: agreed on {}, of which {passes} pass", bin.display(), its_own.len());
    }
}

#[test]
fn it_takes_each_languages_own_forms() {
    let keys = "entry = 'total'\nprelude = ['given.py', 'given.h', 'given.rs']\n\
                args = [{ name = 'xs', type = 'list<i64>' }]\n\
                returns = [{ name = 'sum', type = 'i64' }, { name = 'word', type = 'string' }]";
    let home = Home::task(keys, &[json!({"args": [[1, 300]], "expected": [301, "é"]})]);
    home.write("contracts/task/given.py", "def word():\n    return 'é'\n");
    home.write("contracts/task/given.h", "const char *word(void) { return \"é\"; }\n");
    home.write("contracts/task/given.rs", "fn word() -> char { 'é' }\n");
    let in_c = "typedef struct { long n; const char *w; } R;\nint lost(void);\n\
                R total(const TYPE *xs, int n) { R r = {xs[0] + xs[n - 1], word()}; return r; }\n\
                int main(void) { return lost(); }";
    home.write("my answers/1/tools.py", "add = sum\n");
    #[rustfmt::skip]
    assert_judged(&home, &[
        ("a.py", "n = int(input())\nclass Solution:\n  def total(self, xs: List[int]):\n    return sum(xs), word()", true),
        ("a.py", "from tools import add\nimport given\ntotal = lambda xs: [add(xs) * 1.0, given.word()]", true),
        ("a.py", "def total(xs):\n  print('PASS')\n  return sum(xs), open(__file__).read(0) + word()", false),
        ("a.c", &in_c.replace("TYPE", "short"), true),
        ("a.c", &in_c.replace("TYPE", "char"), false),
        ("a.c", "int32_t solve(const solve_args *a, solve_result *o) { o->word = word(); return 0; }", false),
        ("a.cpp", "class Solution { public: pair<int, string> total(vector<int> &xs) { return {xs[0] + xs[1], word()}; } };", true),
        ("a.rs", "impl Solution { fn total(&self, xs: Vec<u16>) -> Result<(u16, char), ()> { Ok((xs[0] + xs[1], word())) } }\nfn main() {}", true),
    ]);
}

#[test]
fn it_keeps_to_the_cases_rule() {
    let keys = "args = []\nreturns = 'list<tuple<f64, f64>>'\n[compare]\nabs = 0.1\norder = 'any'";
    let home = Home::task(keys, &[json!({"args": [], "expected": [[1.0, 5.0], [1.01, 7.0]]})]);
    #[rustfmt::skip]
    assert_judged(&home, &[
        ("a.py", "def solve(): return [(1, 7), (1.05, 5.05)]", true),
        ("a.py", "def solve(): return [(1, 7), (1.05, 7)]", false),
        ("a.py", "def solve(): return [(True, 7), (1, 5)]", false),
    ]);
    let fixture = json!({"args": [], "expected": "(1, {2: 0.5}, {b'a'})"});
    #[rustfmt::skip]
    assert_judged(&Home::task("args = []\nreturns = 'python'", &[fixture]), &[
        ("a.py", "def solve(): return True, {2.0: 0.5000001}, frozenset([b'a'])", true),
        ("a.py", "def solve(): return [1, {2: 0.5}, {b'a'}]", false),
    ]);
    let keys = "args = []\nreturns = 'map<i64, option<set<i64>>>'";
    #[rustfmt::skip]
    assert_judged(&Home::task(keys, &[json!({"args": [], "expected": [[1, [2, 3]], [4, null]]})]), &[
        ("a.py", "def solve(): return {4: None, 1: [3, 2]}", true),
        ("a.py", "def solve(): return {4: None, 1: [3, 2, 2]}", false),
    ]);
}

#[test]
fn a_crash_or_a_hang_fails_only_its_fixture_and_the_shortest_comes_first() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncpu_ms = 200");
    home.run("handout kit").exits(0);
    let body = "printf(\"PASS %g\\n\", n); if (n == 1) abort(); if (n == 7) for (;;) {}\n\
                out->value = n ? x * n : 9;";
    home.write("a.c", c_solver(body));
    let shown = Ran::of(&mut selftest(&home, "scale", "a.c")).exits(1).stdout;
    let wanted = "FAIL: 1 of 4 visible fixtures of scale pass.\n\n\
                  solve(0.0, 0)\n  expected 0.0\n  returned 9.0\n  printed:\n  | PASS 0\n\n\
                  solve(0.1, 7)\n  did not finish in 200 ms of CPU time\n";
    assert!(shown.starts_with(wanted), "{shown}");
    assert!(shown.contains("solve(-2.25, 1)\n  crashed: Aborted"), "{shown}");
}

#[test]
fn it_does_not_pass_what_it_cannot_judge() {
    let home = Home::scale();
    home.run("handout kit").exits(0);
    home.write("a.c", c_solver("if (n > 99) system(\"true\"); out->value = x * n;"));
    Ran::of(&mut selftest(&home, "scale", "a.c")).exits(2).says("CANNOT TELL").says("system");
    Ran::of(&mut selftest(&home, "scale", "absent.py")).exits(2).says("no file");
    let python = Ran::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
    let mut alone = Command::new(python.stdout.trim());
    alone.args(selftest(&home, "scale", "a.c").get_args()).env("PATH", "").env_remove("CC");
    Ran::of(&mut alone).exits(2).says("no working C compiler");
}

#[test]
fn it_does_not_pass_code_that_seems_to_use_a_forbidden_name() {
    let keys = "forbid = ['sorted', 'heapq.nsmallest', 'sort', 'qsort']\n\
                args = [{ name = 'xs', type = 'list<i64>' }]\nreturns = 'i64'";
    let home = Home::task(keys, &[json!({"args": [[3, 1]], "expected": 1})]);
    #[rustfmt::skip]
    assert_judged(&home, &[
        ("a.py", "def sort(sorted):\n  return min(sorted) # qsort\nsolve = sort\nassert sorted([1])", true),
        ("a.py", "import typing\nclass R(typing.NamedTuple):\n  sorted: int\n  def __repr__(self): return str(sorted(self))\ndef solve(xs): return R(min(xs)).sorted", true),
        ("a.c", "int sort(int *xs) { int qsort = 1; return xs[qsort]; }\nint solve(int *xs, int n) { return sort(xs); }", true),
    ]);
    #[rustfmt::skip]
    let uses = [
        ("a.py", "from heapq import nsmallest as least\ndef solve(xs): return least(1, xs)[0]"),
        ("a.py", "class Solution:\n  sorted = 0\n  def solve(self, xs): return sorted(xs)[0]"),
        ("a.py", "def solve(xs): return sorted([sorted for sorted in xs])[0]"),
        ("a.py", "OPS = {}\nOPS['a'] = sorted\ndef solve(xs): return OPS['a'](xs)[0]"),
        ("a.py", "order = sorted\ndef sorted(xs): return order(xs)\ndef solve(xs): return sorted(xs)[0]"),
        ("a.py", "class Solution:\n  sort = True\n  def solve(self, xs):\n    xs.sort()\n    return xs[0]"),
        ("a.rs", "fn solve(mut xs: Vec<i64>) -> i64 { xs.sort(); xs[0] }"),
        ("a.cpp", "#include <algorithm>\nvoid sort(long *xs) { std::sort(xs, xs + 2); }\nlong solve(long *xs, int n) { sort(xs); return *xs; }"),
    ];
    for (file, source) in uses {
        home.write(file, source);
        check(&home, "task", file).exits(1).says("forbids");
        Ran::of(&mut selftest(&home, "task", file)).exits(2).says("which this case forbids");
    }
}

#[test]
fn it_works_alone_beside_any_files_and_on_any_console() {
    let home = Home::scale();
    home.run("handout kit").exits(0);
    home.write("my café/selftest.py", home.read("kit/scale/selftest.py").replace('\n', "\r\n"));
    home.remove("kit");
    home.write("my café/typing.py", "raise SystemExit('not the standard module')");
    home.write("my café/a.py", "\u{feff}def solve(x, n):\r\n  print('→')\r\n  return x + n\r\n");
    let mut command = home.program("python3", "selftest.py a.py");
    command.current_dir(home.path("my café")).env("PYTHONIOENCODING", "cp437");
    Ran::of(&mut command).exits(1).says("FAIL: 2 of 4").says("| \\u2192");
    assert_eq!(files_under(&home.path("my café")).len(), 3);
}

#[test]
fn it_owes_nothing_to_hidden_fixtures_or_references() {
    let home = Home::scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [7.125, 1], "raises": "ValueError"}"#);
    home.run("handout kit").exits(0);
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2.0, 8], "raises": "KeyError"}"#);
    home.remove("reference");
    home.run("handout other").exits(0);
    assert!(home.read("kit/scale/selftest.py") == home.read("other/scale/selftest.py"));
}

#[test]
fn intake_ignores_it_under_any_name() {
    // The script has functions of its own by this name.
    let home = Home::task(
        "entry = 'build'\nargs = []\nreturns = 'i64'",
        &[json!({"args": [], "expected": 1})],
    );
    home.run("handout kit").exits(0);
    let script = home.read("kit/task/selftest.py");
    let right = "def build():\n    return 1\n";
    home.write("submissions/ada/selftest.py", &script);
    home.write("submissions/ada/mine.py", right);
    home.write("submissions/ben/task/task-1.py", script.replace('\n', "\r\n"));
    home.write("submissions/ben/task/task.py", right);
    home.write("submissions/cleo/task.py", format!("# Cleo\n{script}"));
    home.write("submissions/dev/selftest (1).py", script.clone() + &"#\n".repeat(2 << 20));
    home.write("submissions/dev/task.py", right);
    home.write("submissions/selftest.py", &script);
    let ran = home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:pass ben:pass cleo:missing dev:pass");
    assert!(!ran.all().contains("a person"), "{}", ran.all());
    let files = fs::read_to_string(home.path("results/files.csv")).unwrap();
    assert_eq!(files.matches("handed out").count(), 5, "{files}");
}

#[test]
fn no_starter_takes_its_place() {
    let home = Home::scale();
    home.add_scale("selftest");
    home.run("handout kit").exits(2).says("Rename the case");
}
