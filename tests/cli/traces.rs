//! What code printed during each failed fixture, and the line of a crash.

use crate::support::*;

/// A suite whose case `twice` has the fixtures 1 to 4, and the hidden one 987.
fn twice() -> Home {
    let home = Home::empty();
    home.write("grader.toml", "[limits]\ncpu_ms = 200");
    let contract =
        "statement = 'Double n.'\nargs = [{ name = 'n', type = 'i64' }]\nreturns = 'i64'";
    home.write("contracts/twice/contract.toml", contract);
    let fixtures = [1, 2, 3, 4].map(|n| format!("{{\"args\": [{n}], \"expected\": {}}}\n", 2 * n));
    home.write("contracts/twice/fixtures.jsonl", fixtures.concat());
    home.write("contracts/twice/hidden.jsonl", r#"{"args": [987], "expected": 1974}"#);
    home.write("reference/twice/fixed.py", "def solve(n): return 2 * n");
    home.write("reference/twice/broken.py", "def solve(n): return n");
    home
}

/// What `check` says of a file that fails only on 3 and on the hidden fixture, from that 3 on.
fn failure_of(home: &Home, file: &str, source: &str) -> String {
    home.write(file, source);
    let page = home.run(&format!("check {file}")).exits(1).stdout;
    let (_, failure) = page.split_once("fixture 2: n=3\n  expected 6\n").expect(&page);
    failure.to_owned()
}

#[test]
fn a_failure_shows_only_its_own_output_even_if_the_code_keeps_state() {
    let home = twice();
    let source = "import sys\nprint('loading')\nseen = []\ndef solve(n):\n    seen.append(n)\n    \
                  print(seen, end='')\n    sys.stderr.write(f'at {n}')\n    \
                  return None if n % 3 == 0 else 2 * n\n";
    let failure = "  solve returned None; did you print instead of returning?\n  \
                   It printed:\n    [1, 2, 3]\n    at 3\n";
    assert_eq!(failure_of(&home, "twice.py", source), failure);
    let cached = home.run("check twice.py -v").says(failure).all();
    assert!(!cached.contains("replaying"), "{cached}");
    home.run("check twice.py --all").says("[1, 2, 3, 4]");

    home.write("submissions/ada/twice.py", source);
    home.run("grade").exits(0);
    let feedback = home.read("results/feedback/ada.txt");
    assert!(feedback.contains("[1, 2, 3]\n") && !feedback.contains("987"), "{feedback}");
}

#[test]
fn only_a_persons_code_that_fails_and_prints_is_replayed() {
    let home = twice();
    let prints = "def solve(n):\n    print(n)\n    return n * ";
    home.write("submissions/ada/twice.py", format!("{prints}2"));
    home.write("submissions/ben/twice.py", "def solve(n): return 1 // 0");
    let sample = serde_json::json!({"task_id": "twice", "language": "python", "completion": format!("{prints}3")});
    home.write("model.jsonl", sample.to_string());
    let log = home.run("grade submissions model.jsonl -v").exits(0).all();
    assert!(!log.contains("replaying"), "{log}");
    assert_eq!(home.verdicts(), "ada:pass ben:crash model:wrong");
    home.write("submissions/cy/twice.py", format!("{prints}3"));
    home.run("grade -v").says("replaying");
}

#[test]
fn a_crash_in_c_has_its_line_and_the_output_before_it() {
    let home = twice();
    for (statement, message) in [
        ("return *nowhere;", "segmentation fault (SIGSEGV)"),
        ("return strlen((char *)nowhere) + 1;", "segmentation fault (SIGSEGV)"),
        ("abort();", "aborted (SIGABRT)"),
        ("assert(zero);", "Assertion `zero' failed."),
        ("return fail(n + 1) * fail(n + 2);", "stack overflow"),
        #[cfg(target_arch = "x86_64")]
        ("return n / zero;", "(SIGFPE)"),
    ] {
        let source = format!(
            "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
             int *volatile nowhere; volatile int zero;\n\
             static long fail(long n) {{ {statement} return 0; }}\n\
             long solve(long n) {{\nprintf(\"n is %ld\", n);\n\
             if (n % 3) fprintf(stderr, \"earlier\\n\");\nreturn n % 3 ? 2 * n : fail(n);\n}}\n"
        );
        let failure = failure_of(&home, "twice.c", &source);
        assert!(failure.contains(&format!("{message}\n  at twice.c:6: static long")), "{failure}");
        assert!(failure.ends_with("It printed:\n    n is 3\n"), "{failure}");
        assert!(!failure.contains("earlier"), "{failure}");
    }
}

#[test]
fn a_crash_in_a_helper_has_the_helpers_line() {
    let home = twice();
    home.write(
        "get.h",
        "static __attribute__((noinline)) long get(long *p) {\nreturn *p + 1;\n}\n",
    );
    let source = "#include \"get.h\"\nlong *volatile nowhere;\n\
                  long solve(long n) { return n % 3 ? 2 * n : get(nowhere); }\n";
    let failure = failure_of(&home, "twice.c", source);
    assert_eq!(failure, "  segmentation fault (SIGSEGV)\n  at get.h:2: return *p + 1;\n");
}

#[test]
fn an_exception_from_the_cpp_library_has_the_line_that_called_it() {
    let source = "#include <iostream>\n#include <vector>\nlong solve(long n) {\n\
                  std::ios::sync_with_stdio(false);\nstd::cout << \"n is \" << n;\n\
                  std::vector<long> twice = {0, 2, 4};\nif (n == 4) return 8;\n\
                  return twice.at(n);\n}\n";
    let failure = failure_of(&twice(), "twice.cpp", source);
    assert!(failure.starts_with("  uncaught exception std::out_of_range"), "{failure}");
    let end = "\n  at twice.cpp:8: return twice.at(n);\n  It printed:\n    n is 3\n";
    assert!(failure.ends_with(end), "{failure}");
}

#[test]
fn a_panic_has_its_line_and_an_unfinished_line_of_output() {
    let source =
        "fn solve(n: i64) -> i64 {\nprint!(\"n is {n}\");\nassert!(n % 3 != 0);\n2 * n\n}\n";
    assert_eq!(
        failure_of(&twice(), "twice.rs", source),
        "  panicked at twice.rs:3:1:\n  assertion failed: n % 3 != 0\n  It printed:\n    n is 3\n"
    );
}

#[test]
fn output_before_a_timeout_is_kept() {
    let home = twice();
    let c = "#include <stdio.h>\nlong solve(long n) { printf(\"n is %ld\", n);\n\
             for (volatile int spins = n == 3; spins;) {} return 2 * n; }";
    let python = "def solve(n):\n    print('n is', n)\n    while n == 3: pass\n    return 2 * n";
    for (file, source) in [("twice.c", c), ("twice.py", python)] {
        let failure = failure_of(&home, file, source);
        assert!(failure.ends_with("It printed:\n    n is 3\n"), "{failure}");
    }
}
