//! Reading sample files, and finding the code in a reply.

use std::io::Write;

use serde_json::json;

use crate::support::*;

#[test]
fn the_code_is_found_in_a_chatty_reply() {
    let home = Home::scale();
    home.write("reference/scale/broken.py", WRONG_PY);
    let (right, wrong) =
        (format!("```python\n{RIGHT_PY}```\n"), format!("```python\n{WRONG_PY}```\n"));
    let rust = "/// ```\n/// solve(1.0, 2);\n/// ```\nfn solve(x: f64, n: i64) -> f64 {\n    x * n as f64\n}\n";
    let cpp = "#include <cmath>\nint32_t solve(const solve_args *a, solve_result *out) {\n  out->value = std::fma(a->x, a->n, 0);\n  return 0;\n}\n";
    let replies = [
        (RIGHT_PY.to_owned(), "pass python whole"),
        (format!("The code:\n{wrong}The fix:\n{right}Use it so:\n```python\nprint(solve(1, 2))\n```"), "pass python fence"),
        (format!("{right}It was:\n```python\ndef solve(x, n):\n    return x + n  # the bug\n```"), "pass python fence"),
        (wrong.clone(), "wrong python fence"),
        (format!("<think>\n{right}</think>\n{wrong}"), "wrong python fence"),
        (format!("Maybe:\n```python\ndef solve(x, n): return 0\n```\n</think>{RIGHT_PY}"), "pass python whole"),
        (format!("Here is the fix:\n\n{RIGHT_PY}\nThis multiplies, and doesn't add."), "pass python unfenced"),
        (format!("Sure! ```py\r\n{}", RIGHT_PY.replace('\n', "\r\n")), "pass python open_fence"),
        (format!("{RIGHT_PY}```\nThat is all."), "pass python unfenced"),
        ("1. Do this:\n   ```\n   def solve(x, n):\n       return x * n\n   ```".to_owned(), "pass python fence"),
        ("Like so:\n\n    def solve(x, n):\n        return x * n\n".to_owned(), "pass python unfenced"),
        ("import math\ndef times(a, b):\n    \"\"\"\nIt works like this:\n    ```\n    times(1, 2)\n    ```\n    \"\"\"\n    return a * b\ndef solve(x, n):\n    return times(x, n)\nprint(solve(1, 2))".to_owned(), "pass python whole"),
        ("```python\ndef times(a, b):\n    return a * b\n```\nThen:\n```python\ndef solve(x, n):\n    return times(x, n)\n```".to_owned(), "pass python fence"),
        (format!("~~~\n{rust}~~~"), "pass rust fence"),
        (format!("**Fixed:**\n{}I hope this helps!", crate::support::right()), "pass c unfenced"),
        (format!("```\n{cpp}```\n```cpp\nint main() {{ if (solve(0, 0)) {{ return 1; }} }}\n```"), "pass cpp fence"),
        ("I would multiply the two.".to_owned(), "invalid null null"),
        (format!("<think>{right}"), "invalid null null"),
        ("    return x * n\n".to_owned(), "pass python body"),
    ];
    home.write(
        "chatty.jsonl",
        jsonl(replies.iter().map(|(reply, _)| json!({"task_id": "scale", "completion": reply}))),
    );
    home.run("grade chatty.jsonl").exits(0);
    let records = home.records();
    for ((reply, wanted), record) in replies.iter().zip(&records) {
        let got = format!("{} {} {}", record["verdict"], record["language"], record["extraction"])
            .replace('"', "");
        assert_eq!(got, *wanted, "{reply}\n{record}");
    }
    assert!(text(&records[18]["notes"][0]).contains("bare body") && records[17]["cut_off"] == true);
}

#[test]
fn a_bad_line_is_reported_by_number_and_the_rest_are_graded() {
    let home = Home::scale();
    let good =
        json!({"task_id": "SCALE", "solution": RIGHT_PY, "completion": "ignored", "id": [7]});
    let other =
        json!({"task_id": "scale", "completion": RIGHT_PY, "language": "Rust", "model": "org/big"});
    let half_an_emoji = r#"{"task_id": "scale", "completion": "so \ud83d"}"#;
    let lines = format!(
        "\u{feff}{good}\r\n\r\n{{oops\n{{\"task_id\": \"scal\"}}\n{other}\n{half_an_emoji}\n{good}"
    );
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(lines.as_bytes()).unwrap();
    home.write("small.v2.jsonl.gz", gzip.finish().unwrap());
    home.run("grade small.v2.jsonl.gz")
        .exits(2)
        .says("small.v2.jsonl.gz:3: not valid JSON")
        .says(":4: there is no case `scal`");
    assert_eq!(home.verdicts(), "small.v2:pass org/big:invalid small.v2:invalid small.v2:pass");
    let records = home.records();
    assert_eq!(
        json!([records[3]["line"], records[3]["sample"], records[3]["id"]]),
        json!([7, 2, [7]])
    );
    assert!(text(&records[1]["message"]).contains("in Python, but Rust was asked for"));
}

#[test]
fn a_batchs_failed_request_is_no_failed_sample() {
    let home = Home::scale();
    let choice = |content: Option<&str>, reason| json!({"message": {"content": content}, "finish_reason": reason});
    let body = json!({"model": "big", "choices": [choice(Some(RIGHT_PY), "stop"), choice(None, "length")]});
    home.write("batch.jsonl", jsonl([
        json!({"custom_id": "scale/python/1", "response": null, "error": {"code": "expired"}}),
        json!({"custom_id": "scale/python/2", "response": {"status_code": 500, "body": {}}, "error": null}),
        json!({"custom_id": "scale/python/0", "response": {"status_code": 200, "body": body}, "error": null}),
    ]));
    home.run("grade batch.jsonl").exits(0).says("2 requests failed").says("1 cut off");
    assert_eq!(home.verdicts(), "big:pass big:invalid");
    assert_eq!(
        home.json("results/summary.json")["submitters"][0]["by_language"]["python"]["pass_at_k"]["1"],
        0.5
    );
}

#[test]
fn a_compile_that_never_ends_costs_only_its_own_sample() {
    let home = Home::scale();
    home.write("grader.toml", "[limits]\ncompile_ms = 1500");
    let endless = include_str!("../solvers/compile_error/never_finishes_compiling.rs");
    let sources = [
        "fn solve(x: f64, n: i64) -> f64 { x * n as f64 }",
        endless,
        "fn solve(x: f64, n: i64) -> f64 { n as f64 * x }",
    ];
    home.write(
        "m.jsonl",
        jsonl(sources.map(|source| json!({"task_id": "scale", "solution": source}))),
    );
    home.run("grade m.jsonl --jobs 1").exits(0);
    assert_eq!(home.verdicts(), "m:pass m:compile_error m:pass");
}

/// Replies of HuggingFaceTB/SmolLM2-135M-Instruct, unedited.
#[test]
fn a_small_models_real_replies_are_told_apart() {
    let home = Home::builtin();
    home.write("smol.jsonl", include_str!("../data/replies.jsonl"));
    home.run("grade smol.jsonl").exits(0);
    for (id, wanted) in [
        ("substep-count/python/0", json!(["invalid", null, null])),
        ("substep-count/cpp/1", json!(["invalid", null, null])),
        ("backward-euler/python/0", json!(["wrong", "fence", "broken"])),
        ("backward-euler/c/1", json!(["wrong", "fence", "broken"])),
        // It uses a constant that only the broken code has.
        ("substep-count/rust/0", json!(["wrong", "fence", "broken"])),
        ("pendulum-degrees/rust/0", json!(["compile_error", "open_fence", null])),
        // Cut off, but only in the prose after its code.
        ("substep-count/cpp/0", json!(["wrong", "fence", "broken"])),
    ] {
        let record = home.records().into_iter().find(|record| record["id"] == id).unwrap();
        assert_eq!(
            json!([record["verdict"], record["extraction"], record["matches"]]),
            wanted,
            "{id}"
        );
    }
}

#[test]
fn no_way_of_dressing_a_right_answer_fails_it() {
    let home = Home::scale();
    home.write("reference/scale/broken.py", WRONG_PY.replace("x, n", "x: float, n: int"));
    let (right, rust) = (
        format!("```python\n{RIGHT_PY}```\n"),
        "fn solve(x: f64, n: i64) -> f64 {\n    x * n as f64\n}\n",
    );
    let replies = [
        "import math\n### constants\nONE: float = 1\ndef solve(x, n):\n    return math.fsum([x * n * ONE])\n".to_owned(),
        format!("{right}```diff\n def solve(x, n):\n-    return x + n\n+    return x * n\n```"),
        format!("{right}```python\ndef solve(x, n): ...\n```"),
        format!("{right}Or:\n```python\ndef solve(x, n):\n    total = "),
        format!("{right}It was:\n```python\n{WRONG_PY}```"),
        format!("```rust\n{rust}```\nSo:\n```rust\nfn solve(x: f64, n: i64) -> f64;\n```"),
        "```python\nimport math\nONE = math.cos(0)\n```\n```python\ndef solve(x, n):\n    return times(x, n) * ONE\n```\n```python\ndef times(a, b):\n    return a * b\n```".to_owned(),
        format!("```python\nfrom solution import solve\n```\n```python\nx = x + n\n```\n{right}"),
        format!("Fixed code\n{RIGHT_PY}This uses mul(x, n) instead of add"),
        format!("修复后的代码如下：\n{rust}Note: add() was wrong, so I used mul()"),
        format!("<answer>{RIGHT_PY}</answer>"),
        format!("* The fix: {right}"),
        right.lines().map(|line| format!("> {line}\n")).collect(),
        format!("```python {RIGHT_PY}```"),
        format!("I need no `<think>` tag.\n{right}"),
    ];
    home.write(
        "m.jsonl",
        jsonl(replies.iter().map(|reply| json!({"task_id": "scale", "completion": reply}))),
    );
    home.run("grade m.jsonl").exits(0);
    for (reply, record) in replies.iter().zip(home.records()) {
        assert_eq!(record["verdict"], "pass", "{reply}\n{record}");
    }
}

#[test]
fn a_bare_body_continues_the_contracts_signature_and_a_diff_edits_the_broken_code() {
    let home = Home::scale();
    let replies = [
        ("    return fma(x, n, 0);\n", "c body"),
        ("    vector<double> all{x * n};\n    return all[0];\n}\n", "cpp body"),
        ("```rust\nx * n as f64\n```", "rust body"),
        ("```diff\n@@ -1,1 +1,1 @@\n-out->value = x + n;\n+out->value = x * n;\n```", "c edit"),
    ];
    home.write(
        "m.jsonl",
        jsonl(replies.map(|(reply, _)| json!({"task_id": "scale", "completion": reply}))),
    );
    home.run("grade m.jsonl").exits(0);
    for ((_, wanted), record) in replies.iter().zip(home.records()) {
        let found = ["verdict", "language", "extraction"].map(|key| text(&record[key])).join(" ");
        assert_eq!(
            (found, list(&record["notes"]).len()),
            (format!("pass {wanted}"), 1),
            "{record}"
        );
    }
}
