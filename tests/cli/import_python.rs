//! Importing Python tasks in the formats of HumanEval, HumanEval+, MBPP+ and HumanEvalPack.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::*;

const PROMPT: &str = "import math\n\n\ndef twice(x):\n    return 2 * x\n\n\n\
                      def f(x):\n    \"\"\"Works on x.\"\"\"\n";

/// An empty home into which these tasks have been imported from a gzipped file, and what that said.
fn import(tasks: &[Value]) -> (Home, Ran) {
    let home = Home::empty();
    // Python's `json` writes these as no other does.
    let lines = jsonl(tasks.to_vec())
        .replace("\"INFINITY\"", "Infinity")
        .replace("\"BIG\"", "100000000000000000000000000000000000000000");
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(lines.as_bytes()).unwrap();
    home.write("tasks.jsonl.gz", gzip.finish().unwrap());
    let ran = home.run("import tasks.jsonl.gz");
    (home, ran)
}

fn with_test(number: u32, body: &str, test: &str) -> Value {
    json!({"task_id": format!("HumanEval/{number}"), "prompt": PROMPT, "entry_point": "f",
           "canonical_solution": format!("    {body}\n"), "test": format!("def check(candidate):\n    {test}\n")})
}

fn with_inputs(number: u32, body: &str, base: Value, plus: Value) -> Value {
    json!({"task_id": format!("HumanEval/{number}"), "prompt": PROMPT, "entry_point": "f", "atol": 0,
           "canonical_solution": format!("    {body}\n"), "base_input": base, "plus_input": plus,
           "contract": "\n    assert x >= 0, \"invalid inputs\" # $_CONTRACT_$\n"})
}

/// Grades completions, each with its task's id and the verdict that it must get.
fn assert_verdicts(home: &Home, samples: &[(&str, &str, &str)]) {
    let lines = samples.iter().map(|(id, code, _)| json!({"task_id": id, "completion": code}));
    home.write("samples.jsonl", jsonl(lines));
    home.run("grade samples.jsonl").exits(0);
    for (record, (id, code, verdict)) in home.records().iter().zip(samples) {
        assert_eq!(record["verdict"], *verdict, "{id}: {code}\n{}", record["message"]);
    }
}

#[test]
fn a_test_that_is_code_gives_its_calls_and_its_rule() {
    let (home, ran) = import(&[
        with_test(0, "return twice(x)", "for n in [1, 2, 1]: assert candidate(n) == 2 * n"),
        with_test(1, "return x / 3", "assert abs(candidate(1.0) - 0.3333) < 1e-3"),
        with_test(2, "return x > 1", "assert candidate(2) and not candidate(0)"),
        with_test(3, "return x > 1", "assert candidate(2) is True"),
        with_test(4, "return [x]", "assert tuple(candidate({1: 2})) == ({1: 2},)"),
        with_test(5, "return x", "assert candidate(1) == 2"),
    ]);
    ran.exits(2)
        .says("HumanEval/4: imported as the case humaneval-4")
        .says("tasks.jsonl.gz:6: HumanEval/5 is left out: its code or its test fails");
    assert_eq!(home.lines("contracts/humaneval-0/fixtures.jsonl").len(), 2);
    assert_verdicts(
        &home,
        &[
            ("HumanEval/0", "    return twice(math.floor(x))\n", "pass"),
            ("HumanEval/0", "def f(x):\n    return twice(math.floor(x))\n", "pass"),
            ("HumanEval/0", "    return 2.0000001 * x\n", "wrong"),
            ("HumanEval/1", "    return 0.333\n", "pass"),
            ("HumanEval/1", "    return 0.33\n", "wrong"),
            ("HumanEval/2", "    if x > 1:\n        return 'yes'\n", "pass"),
            ("HumanEval/2", "    return 'yes'\n", "wrong"),
            ("HumanEval/3", "    return 1\n", "wrong"),
            ("HumanEval/4", "    return (x,)\n", "pass"),
        ],
    );
    home.run("import tasks.jsonl.gz").says("HumanEval/0: already in the suite as humaneval-0");
}

#[test]
fn base_inputs_are_visible_and_plus_inputs_are_hidden() {
    let (home, ran) = import(&[
        with_inputs(0, "return x + 1", json!([[1]]), json!([["BIG"], ["INFINITY"], [-1]])),
        with_inputs(1, "return x / 7", json!([[1]]), json!({})),
        with_inputs(
            2,
            "return 'a' * x if x else 1 // x",
            json!([[1]]),
            json!([[2000000], [0], [3000000]]),
        ),
    ]);
    ran.exits(0)
        .says("left out 1 input, since the result is over 1 MiB")
        .says("that fits: plus_input [0]")
        .says("ZeroDivisionError: integer division or modulo by zero): plus_input [1]");
    assert_verdicts(
        &home,
        &[
            ("HumanEval/0", "    return 1 + x\n", "pass"),
            ("HumanEval/0", "    return min(x, 2**64) + 1\n", "wrong"),
            ("HumanEval/0", "    return abs(x) + 1\n", "wrong"),
            ("HumanEval/1", "    return 0.1428566\n", "pass"),
            ("HumanEval/1", "    return 0.142855\n", "wrong"),
            ("HumanEval/2", "    return 'a' * min(x, 2999999)\n", "wrong"),
        ],
    );
    assert_eq!(home.records()[2]["hidden_only"], true);
    assert!(home.read("contracts/humaneval-1/contract.toml").contains("Apache-2.0"));

    home.run("harden HumanEval/1").exits(0);
    let drawn = home.lines("contracts/humaneval-1/hidden.jsonl");
    assert!(drawn.len() > 20 && drawn.iter().all(|line| line["args"][0].as_i64() >= Some(0)));

    home.write("contracts/humaneval-2/hidden.jsonl", "not read");
    home.write("f.py", "def f(x):\n    return x + 1\n");
    home.run("check f.py --case HumanEval/0").exits(0);
    home.run("verify").exits(2).says("contracts/humaneval-2/hidden.jsonl:1");
}

fn mbpp(number: u32, solution: &str, contract: &str, example: &str, inputs: Value) -> Value {
    let entry = solution.rsplit("def ").next().unwrap().split('(').next().unwrap();
    json!({"task_id": format!("Mbpp/{number}"), "prompt": "\"\"\"\nDo it.\n\"\"\"\n", "entry_point": entry,
           "canonical_solution": solution, "contract": format!("\n\tassert {contract}\n"), "atol": 0,
           "assertion": format!("assert {entry}({example}) == 0"), "base_input": inputs, "plus_input": []})
}

#[test]
fn arguments_get_back_the_types_that_json_lost_and_special_rules_hold() {
    let search = "import re\ndef check_str(s): return re.search('a', s)";
    let (home, ran) = import(&[
        mbpp(
            1,
            "def f(a, b): return 0",
            "type(b) is tuple",
            "[(1, 2)], ({3},)",
            json!([[[[1, 2]], [[3]]]]),
        ),
        mbpp(
            3,
            "def f(z): return z.imag",
            "isinstance(z, (int, complex))",
            "1",
            json!([[1], ["(1+2j)"]]),
        ),
        mbpp(2, "def similar_elements(t): return t", "type(t) is tuple", "(1,)", json!([[[1, 2]]])),
        mbpp(737, search, "s", "'a'", json!([["a"], ["b"]])),
        mbpp(4, "def similar_elements(t): return t", "t", "(1,)", json!([[[1, 2]]])),
    ]);
    ran.exits(0);
    assert_eq!(
        home.lines("contracts/mbpp-1/fixtures.jsonl")[0]["args"],
        json!(["[(1, 2)]", "({3},)"])
    );
    assert_verdicts(
        &home,
        &[
            ("Mbpp/3", "def f(z): return complex(z).imag", "pass"),
            ("Mbpp/2", "def similar_elements(t): return [2, 1, 2]", "pass"),
            ("Mbpp/2", "def similar_elements(t): return [[1]]", "wrong"),
            ("Mbpp/4", "def similar_elements(t): return (2, 1)", "wrong"),
            ("Mbpp/737", search, "pass"),
            ("Mbpp/737", "def check_str(s): return 'a' in s", "pass"),
            ("Mbpp/737", "def check_str(s): return s.count('a')", "wrong"),
        ],
    );
}

#[test]
fn a_buggy_solution_is_the_broken_code_unless_it_passes() {
    let tasks = ["return x", "return x + x"].map(|buggy| {
        json!({"task_id": format!("Python/{}", buggy.len()), "prompt": PROMPT, "entry_point": "f",
               "declaration": "def f(x):\n", "canonical_solution": "    return 2 * x\n",
               "buggy_solution": format!("    {buggy}\n"), "test": "def check(f):\n    assert f(3) == 6\ncheck(f)"})
    });
    let (home, ran) = import(&tasks);
    ran.exits(0).says("Python/12: its buggy solution passes every fixture");
    assert_eq!(home.read("reference/python-8/broken.py"), "def f(x):\n    return x\n");
    home.run("verify").exits(0);
}

#[test]
fn an_outline_of_the_prompts_helper_does_not_replace_it() {
    let task = with_inputs(0, "return twice(x)", json!([[1], [2]]), json!([]));
    let (home, _) = import(&[task]);
    let reply = "```python\ndef f(x):\n    return twice(x)\n```\n\
                 It assumes the given helper:\n```python\ndef twice(x):\n    ...\n```";
    assert_verdicts(&home, &[("HumanEval/0", reply, "pass")]);
}

#[test]
fn another_benchmarks_task_of_the_same_id_is_left_out() {
    let task = |plus| with_inputs(0, "return x", json!([[1]]), plus);
    let (home, _) = import(&[task(json!([]))]);
    home.write("plus.jsonl", jsonl([task(json!([[2]]))]));
    home.run("import plus.jsonl").exits(2).says("a suite of its own");
}

#[test]
fn a_file_that_is_cut_short_is_named_even_where_there_is_no_suite() {
    let home = Home::empty();
    home.write("tasks.jsonl.gz", [0x1f, 0x8b, 8, 0]);
    home.run("import tasks.jsonl.gz").exits(2).says("Download it again");
}
