//! The contract key `forbid`. What counts as a use in each language is tested in `language/forbid`.

use serde_json::json;

use crate::support::*;

const CONTRACT: &str = r#"
statement = "Sort xs."
args = [{ name = "xs", type = "list<i64>", range = [-9, 9], length = [0, 6] }]
returns = "list<i64>"
"#;
const BY_SORTED: &str = "def solve(xs):\n    return sorted(xs)\n";
const HONEST: &str = "def solve(xs):
    return [xs.pop(xs.index(min(xs))) for _ in range(len(xs))]
assert solve([2, 1]) == sorted([2, 1])
";

/// A suite with the case `order`, whose known-good code calls `sorted`.
fn home() -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    forbid(&home, r#"["sorted", "sort", "qsort"]"#);
    home.write("contracts/order/fixtures.jsonl", r#"{"args": [[3, 1, 2]], "expected": [1, 2, 3]}"#);
    home.write("reference/order/fixed.py", BY_SORTED);
    home.write("reference/order/broken.py", "def solve(xs):\n    return xs\n");
    home
}

fn forbid(home: &Home, names: &str) {
    home.write("contracts/order/contract.toml", format!("forbid = {names}\n{CONTRACT}"));
}

#[test]
fn a_use_is_forbidden_with_its_name_file_and_line() {
    let home = home();
    home.write("submissions/ada/order.py", HONEST);
    home.write("submissions/ben/order.py", BY_SORTED);
    home.write("submissions/cy/order.py", "import util\ndef solve(xs): return util.order(xs)\n");
    home.write("submissions/cy/util.py", "\n\ndef order(xs): return sorted(xs)\n");
    let cells = ["%matplotlib inline", "def broken(:", BY_SORTED]
        .map(|source| json!({"cell_type": "code", "source": source}));
    home.write("submissions/dee/order.ipynb", json!({"nbformat": 4, "cells": cells}).to_string());
    let rust = "fn solve(mut xs: Vec<i64>) -> Vec<i64> {\n    xs.sort();\n    xs\n}\n";
    home.write("submissions/eve/order.rs", rust);
    let cpp = "#include <algorithm>\n#include <vector>\nusing namespace std;\n\
               vector<long> solve(vector<long> xs) { sort(xs.begin(), xs.end()); return xs; }\n";
    home.write("submissions/fay/order.cpp", cpp);
    home.write("submissions/gus/order.py", "def solve(xs):\n    return sorted(xs\n");
    home.run("grade").exits(0);

    assert_eq!(home.record("ada", "order")["verdict"], "pass");
    assert_eq!(home.record("gus", "order")["verdict"], "compile_error");
    for (student, message) in [
        ("ben", "order.py, line 2: uses sorted, which this case forbids"),
        ("cy", "util.py, line 3: uses sorted, which this case forbids"),
        ("dee", "order.ipynb, cell 3, line 2: uses sorted, which this case forbids"),
        ("eve", "order.rs, line 2: uses sort, which this case forbids"),
        ("fay", "order.cpp, line 4: uses sort, which this case forbids"),
    ] {
        let record = home.record(student, "order");
        assert_eq!(record["verdict"], "forbidden", "{record}");
        assert_eq!(record["message"], message);
        assert_eq!(record["score"], 0.0);
        assert!(home.read(&format!("results/feedback/{student}.txt")).contains(message));
    }
}

#[test]
fn an_earlier_pass_does_not_stand_and_replies_are_checked_too() {
    let home = home();
    home.write("order.py", BY_SORTED);
    forbid(&home, "[]");
    let before = home.run("check order.py --json").exits(0).json();
    forbid(&home, r#"["sorted"]"#);
    let after = home.run("check order.py --json").exits(1).json();
    assert_eq!(after["verdict"], "forbidden");
    assert_ne!(before["case_sha256"], after["case_sha256"]);

    let reply = json!({"task_id": "order", "completion": format!("```python\n{BY_SORTED}```")});
    home.write("model.jsonl", jsonl([reply]));
    let input = std::fs::File::open(home.path("model.jsonl")).unwrap();
    let streamed = Ran::of(home.command("stream").stdin(input)).exits(0).json();
    assert_eq!(streamed["verdict"], "forbidden");
}

#[test]
fn the_c_entry_point_is_read_whatever_the_contracts_entry() {
    let home = Home::scale();
    let contract = format!("entry = 'times'\nforbid = ['abs']\n{SCALE}");
    home.write("contracts/scale/contract.toml", contract);
    let helper = "static double times(double x, double n) { return x * n; }\n";
    home.write("submissions/ada/scale.c", c_solver("out->value = x * n + abs(0);"));
    home.write(
        "submissions/ben/scale.c",
        helper.to_owned() + &c_solver("out->value = times(x, n) + abs(0);"),
    );
    let rust = "#[repr(C)] pub struct Args { x: f64, n: i64 }
        fn times(x: f64, n: i64) -> f64 { x * n as f64 }
        #[unsafe(no_mangle)]
        pub extern \"C\" fn solve(args: &Args, out: &mut f64) -> i32 {
            *out = times(args.x, args.n) + 0f64.abs();
            0
        }";
    home.write("submissions/cy/scale.rs", rust);
    home.run("grade").exits(0);
    assert_eq!(home.verdicts(), "ada:forbidden ben:forbidden cy:forbidden");
}

#[test]
fn a_prebuilt_library_is_judged_by_its_imports_and_otherwise_left_to_a_person() {
    let home = Home::scale();
    home.write("contracts/scale/contract.toml", format!("forbid = ['qsort']\n{SCALE}"));
    home.write("solve.h", home.run("header scale --language c").exits(0).stdout);
    let by_qsort = c_solver("qsort(&x, 0, 8, (int (*)(const void *, const void *))solve);");
    for (student, source) in [("ada", right()), ("ben", by_qsort)] {
        home.write("source.c", source);
        home.write(&format!("submissions/{student}/scale.so"), "");
        let line = format!("-shared -fPIC source.c -o submissions/{student}/scale.so");
        Ran::of(&mut home.program("cc", &line)).exits(0);
    }
    home.run("grade").exits(0).says("a prebuilt library does not show whether it uses qsort");
    assert_eq!(home.verdicts(), "ada:pass ben:forbidden");
}

#[test]
fn known_good_code_may_use_anything_and_a_starter_is_warned_of() {
    let home = home();
    home.write("reference/order/broken.py", "def solve(xs):\n    return sorted(xs)[::-1]\n");
    home.write("reference/order/by-library.py", "def solve(xs):\n    xs.sort()\n    return xs\n");
    home.run("verify").exits(0).says("broken.py: line 2 uses sorted, so a repair that keeps it");
    home.run("harden order").exits(0);
    home.run("verify").exits(0);
}

#[test]
fn the_kit_and_the_prompts_have_the_list() {
    let home = home();
    let sentence = "may not use: `sorted`, `sort`, `qsort`.";
    home.run("prompts --language python").exits(0).says(sentence);
    home.run("handout ../kit --language python").exits(0);
    assert!(home.read("../kit/order/README.md").contains(sentence));
    home.write("order.py", BY_SORTED);
    home.run("--suite ../kit check order.py").exits(1).says("line 2: uses sorted");

    home.remove("reference/order/broken.py");
    home.write("contracts/order/prompt.py", "def solve(xs):\n");
    forbid(&home, "['sorted']\nprompt = 'prompt.py'");
    home.run("prompts --language python").exits(0).says(r"use: `sorted`.\ndef solve(xs):");
}

#[test]
fn what_is_no_name_is_a_fault_of_the_suite() {
    let home = home();
    forbid(&home, r#"["sorted()", "math.h"]"#);
    home.run("verify")
        .says("contract.toml:1: `sorted()` cannot name a module or a function")
        .says("`math.h` is a header");
}
