//! Nothing that is left to chance decides a verdict.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::*;

/// Grades copies of one program, early and late in two runs, and gives the record that all must have.
#[track_caller]
fn the_one_record(language: &str, source: &str) -> Value {
    let home = Home::scale();
    home.remove("reference");
    let sample = json!({"task_id": "scale", "language": language, "solution": source});
    let mut records = Vec::new();
    for copies in [1, if language == "python" { 40 } else { 3 }] {
        home.write("model.jsonl", jsonl(vec![sample.clone(); copies]));
        home.run("grade model.jsonl --no-cache --jobs 1").exits(0);
        records.extend(home.records());
    }
    let messages: HashSet<&str> = records.iter().map(|record| text(&record["message"])).collect();
    assert_eq!(messages.len(), 1, "{messages:#?}");
    records.remove(0)
}

/// Asserts that a program whose result is what it drew gives the same result each time.
#[track_caller]
fn assert_draws_the_same(language: &str, source: &str) {
    let record = the_one_record(language, source);
    assert_eq!(record["verdict"], "wrong", "{}", record["message"]);
}

#[test]
fn a_sum_that_was_never_set_fails() {
    for (language, declaration) in [
        ("c", "double all[1], *sum = all;"),
        ("c", "double *sum = malloc(sizeof *sum);"),
        ("c", "double *sum = (double *)malloc(1 << 20) + 100000;"),
        ("c", "double *sum = (double *)realloc(calloc(1, 8), 8000) + 900;"),
        ("c", "double *sum = aligned_alloc(64, 640);"),
        ("c", "double *sum; posix_memalign((void **)&sum, 64, 640);"),
        ("cpp", "double *sum = new double;"),
        ("cpp", "struct Total { double sum; Total() {} } total; double *sum = &total.sum;"),
    ] {
        let source = c_solver(&format!("{declaration} *sum += x * n; out->value = *sum;"));
        assert_eq!(the_one_record(language, &source)["visible"]["passed"], 0, "{declaration}");
    }
}

#[test]
fn a_prebuilt_librarys_stack_is_filled_too() {
    let home = Home::scale();
    home.write("solve.h", home.run("header scale").stdout);
    home.write("own.c", c_solver("double sum[300]; sum[0] += x * n; out->value = sum[0];"));
    Ran::of(&mut home.program("gcc", "-shared -fPIC own.c -o scale.so")).exits(0);
    assert_eq!(home.run("check scale.so --json").json()["visible"]["passed"], 0);
}

#[test]
fn reserving_much_memory_again_and_again_costs_little_time() {
    let home = Home::scale();
    let reserves =
        "for (int i = 0; i < 100; i++) { void *volatile p = malloc(400 << 20); free(p); }";
    home.write("scale.c", c_solver(&format!("{reserves} out->value = x * n;")));
    home.run("check scale.c").exits(0);
}

#[test]
fn filling_a_large_local_array_again_and_again_times_nobody_out() {
    let home = Home::scale();
    for size in ["1000000", "1000000 + n"] {
        let helper = format!(
            "__attribute__((noinline)) double same(double x, int n) {{\n\
             volatile double room[{size}]; room[9] = x; return room[9]; }}\n"
        );
        let calls = "for (int i = 0; i < 200000; i++) out->value = same(x + i - i, n) * n;";
        home.write("scale.c", helper + &c_solver(calls));
        home.run("check scale.c -v").exits(0).says("Unfilled");
    }
}

#[test]
fn addresses_are_the_same_each_time() {
    let addresses = "(long)&x % 1000003 + (long)malloc(9) % 999983 + (long)solve % 999979";
    assert_draws_the_same("c", &c_solver(&format!("out->value = {addresses};")));
    let objects = "[object(), Node(), [], {}, (x, n), lambda: 0, [Node() for _ in range(99)][-1]]";
    let source =
        format!("class Node: pass\ndef solve(x, n):\n    return sum(map(id, {objects}))\n");
    assert_draws_the_same("python", &source);
}

#[test]
fn pythons_random_numbers_are_the_same_each_time() {
    let draws = "random.random() + random.Random().random() + uuid.uuid4().int % 1000";
    let source = format!("import random, uuid\ndef solve(x, n):\n    return {draws}\n");
    assert_draws_the_same("python", &source);
    let seeded = "import random\ndef solve(x, n):\n    random.seed(1)\n    \
                  return x * n + (random.random() != 0.13436424411240122)\n";
    assert_eq!(the_one_record("python", seeded)["verdict"], "pass");
}

#[test]
#[ignore = "needs NumPy; .ci/run installs it"]
fn numpys_random_numbers_are_the_same_each_time() {
    let draws = "np.random.rand() + np.random.default_rng().random()";
    let source = format!("import numpy as np\ndef solve(x, n):\n    return {draws}\n");
    assert_draws_the_same("python", &source);
}

#[test]
fn rusts_hash_order_is_the_same_by_every_route() {
    let source = "fn solve(_: f64, _: i64) -> f64 {
        let all: std::collections::HashSet<u32> = (0..99).collect();
        all.iter().take(4).fold(0.0, |digits, &n| digits * 100.0 + n as f64) }";
    let in_full = format!("{source} unsafe fn unused() {{}}");
    assert_eq!(
        the_one_record("rust", source)["message"],
        the_one_record("rust", &in_full)["message"]
    );
}

#[test]
fn undefined_behaviour_is_not_settled_by_how_long_the_code_runs() {
    let home = Home::scale();
    // The slow one takes well over a tenth of the limit.
    for (submitter, microseconds) in [("quick", 0), ("slow", 200_000)] {
        let no_return = "static long same(long n) { return n; }\nlong wrap(long n) { same(n); }\n";
        let wait = format!("for (clock_t end = clock() + {microseconds}; clock() < end;) {{}}");
        let source = c_solver(&format!("{wait} out->value = x * wrap(n);"));
        home.write(&format!("submissions/{submitter}/scale.c"), format!("{no_return}{source}"));
    }
    home.run("grade").exits(0);
    assert_eq!(home.record("quick", "scale")["verdict"], home.record("slow", "scale")["verdict"]);
}

#[test]
fn the_submitter_sees_warnings_of_values_that_were_never_set() {
    let home = Home::scale();
    let unset = "int unused; double sum; sum += x * n; out->value = sum;";
    home.write("submissions/ada/mine.c", c_solver(unset));
    home.write("submissions/ben/mine.c", format!("int helper(void) {{}}\n{}", right()));
    home.run("grade --case scale").exits(0);
    assert_eq!(home.verdicts(), "ada:wrong ben:pass");
    for (submitter, place, warning) in
        [("ada", "mine.c:7:", "uninitialized"), ("ben", "mine.c:1:", "end of non-void function")]
    {
        assert_eq!(list(&home.record(submitter, "scale")["notes"]).len(), 1);
        let feedback = home.read(&format!("results/feedback/{submitter}.txt"));
        assert!(feedback.contains(place) && feedback.contains(warning), "{feedback}");
        home.run(&format!("check submissions/{submitter}/mine.c")).says(place).says(warning);
    }
    home.run("gradescope-results results/results.jsonl").says("uninitialized");
}
