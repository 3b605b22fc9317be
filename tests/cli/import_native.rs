//! Importing tasks in Rust and C++ that have HumanEvalPack's format.

use serde_json::{Value, json};

use crate::support::{Home, jsonl, text};

const RUST_IMPORTS: &str =
    "use std::collections::HashMap;\nuse rand::Rng;\nuse regex::Regex;\nuse md5;\n";
const CPP_IMPORTS: &str = "#include<vector>\n#include<boost/absent.hpp>\nusing namespace std;\n";

/// The bodies are the canonical one, and then the buggy one.
fn task(id: &str, declaration: &str, bodies: [&str; 2], test: &str) -> Value {
    json!({"task_id": id, "entry_point": "misnamed", "docstring": "Do it.", "test": test,
           "prompt": declaration, "declaration": declaration,
           "canonical_solution": bodies[0], "buggy_solution": bodies[1]})
}

fn rust_task(id: &str, head: &str, bodies: [&str; 2], asserts: &str) -> Value {
    let test =
        format!("#[cfg(test)]\nmod tests {{ use super::*;\n#[test]\nfn t() {{ {asserts} }} }}");
    task(id, &format!("{RUST_IMPORTS}\n{head}\n"), bodies, &test)
}

fn cpp_task(id: &str, head: &str, bodies: [&str; 2], asserts: &str) -> Value {
    let test = format!("#undef NDEBUG\n#include<assert.h>\nint main(){{ {asserts} }}");
    task(id, &format!("{CPP_IMPORTS}{head}\n"), bodies, &test)
}

fn home_with(tasks: impl IntoIterator<Item = Value>) -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    home.write("tasks.jsonl", jsonl(tasks));
    home
}

/// Grades answers to one task, and gives their records in order.
fn grade(home: &Home, id: &str, extension: &str, answers: &[&str]) -> Vec<Value> {
    for (i, answer) in answers.iter().enumerate() {
        home.write(&format!("submissions/s{i}/{id}.{extension}"), answer);
    }
    home.run("grade");
    (0..answers.len()).map(|i| home.record(&format!("s{i}"), id)).collect()
}

fn verdicts(records: &[Value]) -> Vec<&str> {
    records.iter().map(|record| text(&record["verdict"])).collect()
}

#[test]
fn a_rust_answer_may_import_the_prompts_crates_but_not_use_them() {
    let head = "fn first(xs: &[f32]) -> f32 { xs[0] }\nfn pick(xs: Vec<f32>) -> f32 {";
    let asserts =
        "let x = 3.9; assert!(pick(vec![x, 1.0]) == x); assert_eq!(pick(vec![x, 1.0]), x);";
    let home = home_with([rust_task("Rust/0", head, ["first(&xs) }", "xs[1] }"], asserts)]);
    home.run("import tasks.jsonl").exits(0);
    assert_eq!(
        home.lines("contracts/rust-0/fixtures.jsonl"),
        [json!({"variant": 1, "args": [[3.9, 1.0]], "expected": 3.9})]
    );
    assert!(!home.read("reference/rust-0/broken.rs").contains("regex"));

    let answers = [
        &format!("fn main(){{}}\n{RUST_IMPORTS}{head} first(&xs) }}"),
        "fn pick(xs: Vec<f32>) -> f32 { HashMap::from([(0, first(&xs))])[&0] }",
        "extern crate rand;\nuse rand::prelude::*;\nfn pick(xs: &[f64]) -> f64 { xs[0] }",
        "fn pick(xs: Vec<f32>) -> f32 { xs[0].next_up() }",
        "use regex::Regex;\nfn pick(xs: Vec<f32>) -> f32 { Regex::new(\"a\"); xs[0] }",
        "use regex::Regex;\nfn pick(xs: Vec<f32>) -> f32 { ys[0] }",
    ];
    let records = grade(&home, "rust-0", "rs", &answers);
    assert_eq!(
        verdicts(&records),
        ["pass", "pass", "pass", "wrong", "compile_error", "compile_error"]
    );
    assert!(text(&records[4]["message"]).contains("needs the crate regex"));
    assert!(records[4]["needs_a_person"].to_string().contains("the crate regex"));
    assert!(!records[5].to_string().contains("needs the crate"));
}

#[test]
fn a_cpp_answer_has_the_tests_tolerance_and_the_usual_headers() {
    let asserts = "assert(abs(third({1, 2}) - 0.33) < 0.01); assert(abs(third({-3}) + 1) < 0.01);";
    let bodies = ["return xs[0] / 3; }", "return xs[0] / 2; }"];
    let home = home_with([cpp_task("CPP/0", "float third(vector<float> xs){", bodies, asserts)]);
    home.run("import tasks.jsonl").exits(0);

    let answers = [
        "double third(vector<double> xs) { return set<double>{xs[0] / 3}.count(0) + xs[0] / 3; }",
        "float third(vector<float> xs) { return xs[0] / 3 + 0.009; }",
        "#include <boost/nothing.hpp>\nfloat third(vector<float> xs) { return boost::no(xs); }",
    ];
    let records = grade(&home, "cpp-0", "cpp", &answers);
    assert_eq!(verdicts(&records), ["pass", "wrong", "compile_error"]);
    assert!(text(&records[2]["message"]).contains("needs the library boost"));
    assert!(records[2]["needs_a_person"].to_string().contains("the library boost"));
}

#[test]
fn a_task_asks_for_its_own_language_and_its_own_signature() {
    let bodies = ["return abs(x); }", "return x; }"];
    let head = "float size(float x){";
    let home = home_with([cpp_task("CPP/0", head, bodies, "assert(size(-0.5) == 0.5);")]);
    home.run("import tasks.jsonl").exits(0);
    let replies = [
        "float size(float x) { return abs(x); }",
        "```python\ndef size(x):\n    return abs(x)\n```",
        "```cpp\nfloat size(float x) { return x; }\n```\nIn Python:\n```python\ndef size(x):\n    return abs(x)\n```",
    ];
    home.write("m.jsonl", jsonl(replies.map(|it| json!({"task_id": "CPP/0", "completion": it}))));
    home.run("grade m.jsonl").exits(0);
    assert_eq!(verdicts(&home.records()), ["pass", "invalid", "wrong"]);
    home.run("prompts").exits(0).says("signature:\\n\\n```cpp\\nfloat size(float x)\\n```");
}

#[test]
fn random_inputs_are_the_same_at_each_import_and_any_root_will_do() {
    let head = "fn poly(xs: &Vec<f64>, x: f64) -> f64 { xs[0] + xs[2] * x * x }\n\
                fn root(xs: &Vec<f64>) -> f64 {";
    let asserts = "for _ in 0..5 { let n: i32 = rand::thread_rng().gen_range(2, 999);\n\
                   let xs = vec![-n as f64, 0.0, 1.0]; assert!(poly(&xs, root(&xs)).abs() < 1e-3); }";
    let task = rust_task("Rust/1", head, ["(-xs[0]).sqrt() }", "xs[0] }"], asserts);
    let homes = [home_with([task.clone()]), home_with([task])];
    for home in &homes {
        home.run("import tasks.jsonl").exits(0);
    }
    let fixtures = "contracts/rust-1/fixtures.jsonl";
    assert_eq!(homes[0].lines(fixtures).len(), 5);
    assert_eq!(homes[0].read(fixtures), homes[1].read(fixtures));

    let answers = [
        "fn root(xs: &[f64]) -> f64 { -(-xs[0]).sqrt() }",
        "fn root(xs: &[f64]) -> f64 { (-xs[0]).sqrt() + 0.001 }",
    ];
    assert_eq!(verdicts(&grade(&homes[0], "rust-1", "rs", &answers)), ["pass", "wrong"]);
}

#[test]
fn each_task_that_is_left_out_is_named_with_its_reason() {
    let head = "fn f(n: i32) -> i32 {";
    let asserts = "assert_eq!(f(1), 1);";
    let home = home_with([
        rust_task("Rust/0", "fn f(x: &dyn Any) -> i32 {", ["1 }", "2 }"], ""),
        rust_task("Rust/1", head, ["md5::compute(n) }", "2 }"], asserts),
        rust_task("Rust/2", head, ["n + 1 }", "2 }"], asserts),
        rust_task("Rust/3", head, ["n }", "2 }"], ""),
    ]);
    home.run("import tasks.jsonl")
        .says("Rust/0 is left out: its function takes `&dyn Any`")
        .says(
            "Rust/1 is left out: its solution and tests do not build: The code needs the crate md5",
        )
        .says("Rust/2 is left out: its canonical solution fails its own tests")
        .says("Rust/3 is left out: its tests never call f");
}
