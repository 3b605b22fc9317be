use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Home, Ran, SCALE, c_solver, json_lines, right, text, wrong};

fn lines(home: &Home, options: &str) -> Vec<Value> {
    json_lines(&home.run(&format!("prompts {options}")).exits(0).stdout)
}

fn prompt(home: &Home, options: &str) -> String {
    text(&lines(home, options)[0]["prompt"]).to_owned()
}

#[test]
fn there_is_a_prompt_for_each_case_and_language() {
    let home = Home::builtin();
    let all = lines(&home, "");
    assert_eq!(all.len(), 12 * 3);
    for (line, extension) in all.iter().zip(["rs", "c", "py"].iter().cycle()) {
        let keys: Vec<_> = line.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["group", "language", "prompt", "task_id"]);
        let broken = home.read(&format!("reference/{}/broken.{extension}", text(&line["task_id"])));
        assert!(
            text(&line["prompt"]).contains(&format!("```{}\n{broken}```", text(&line["language"])))
        );
    }
    home.run("prompts --out made/all.jsonl").exits(0).says("36 lines");
    assert_eq!(home.lines("made/all.jsonl"), all);
    home.run("prompts --out made").exits(2).says("not an ordinary file");
}

#[test]
fn a_prompt_gives_nothing_away() {
    let home = Home::scale();
    let private =
        "[hints]\nbroken = 'PRIVATE'\nattempt = 'PRIVATE'\n[provenance]\nnote = 'PRIVATE'";
    home.write("contracts/scale/contract.toml", format!("title = 'PRIVATE'\n{SCALE}{private}"));
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [7.125, 2], "expected": 14.25}"#);
    home.write("reference/scale/attempt.c", c_solver("out->value = x - n;"));
    let full = prompt(&home, "--failures --max-failures 99 --attempt");
    for wanted in [
        "Multiply x by n.",
        "double solve(double x, long long n);",
        "x + n",
        "x - n",
        "x=-2.25 n=1",
        "expected 0.7",
    ] {
        assert!(full.contains(wanted), "no {wanted} in {full}");
    }
    for unwanted in ["PRIVATE", "x * n", "7.125", "14.25", "x=1.5"] {
        assert!(!full.contains(unwanted), "{unwanted} in {full}");
    }
    assert!(!prompt(&home, "--failures --max-failures 1").contains("expected 0.7"));
    assert!(!prompt(&home, "").contains("x - n"));

    home.write("reference/scale/attempt.c", right());
    home.run("prompts --attempt").exits(2).says("attempt.c: is the same as fixed.c");
}

#[test]
fn failures_need_broken_code_that_runs() {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\nc = 'no-such-compiler'");
    assert_eq!(lines(&home, "").len(), 1);
    assert_eq!(home.run("prompts --failures").exits(3).says("scale/broken.c").stdout, "");
    home.write("grader.toml", "");
    home.write("reference/scale/broken.c", "no C");
    home.run("prompts --failures").exits(2).says("compile_error");
}

#[test]
fn cpp_borrows_the_c_code_and_other_gaps_are_told() {
    let home = Home::scale();
    assert!(prompt(&home, "--language c++").contains(&format!("```cpp\n{}```", wrong())));
    let ran =
        home.run("prompts --language rust,c,c").exits(0).says("1 case with no broken.rs: scale");
    assert_eq!(ran.json()["language"], "c");
    home.run("prompts --attempt").exits(2).says("no attempt.c");
}

#[test]
fn a_template_is_filled_once() {
    let home = Home::scale();
    home.write("reference/scale/broken.c", "// {{statement}} {{nothing}} ```\n");
    home.write("own.md", "\u{feff}{{ language }} {{1, 2}} {x} {{{statement}}}\r\n{{broken}}");
    let filled = "C {{1, 2}} {x} {Multiply x by n.}\n````c\n// {{statement}} {{nothing}} ```\n````";
    assert_eq!(prompt(&home, "--template own.md"), filled);
    home.write("own.md", "{{broken}}\n{{fixed}}");
    home.run("prompts --template own.md")
        .exits(2)
        .says("own.md:2: there is no placeholder `fixed`");
    home.write("own.md", "{broken}");
    home.run("prompts --template own.md").exits(2).says("has no placeholder");
}

/// The set that each group is split into. All prompts of a group must be in the same one.
fn sides_by_group(home: &Home, options: &str) -> BTreeMap<String, serde_json::Value> {
    let mut sides = BTreeMap::new();
    for line in lines(home, &format!("--split 0.4 {options}")) {
        let side = sides.entry(text(&line["group"]).to_owned()).or_insert(line["split"].clone());
        assert_eq!(*side, line["split"]);
    }
    sides
}

#[test]
fn a_split_is_stable_and_keeps_groups_whole() {
    let home = Home::scale();
    for i in 0..24 {
        home.add_scale(&format!("case-{i}"));
        let contract = format!("group = 'g{}'\n{SCALE}", i % 8);
        home.write(&format!("contracts/case-{i}/contract.toml"), contract);
    }
    let (all, test) = (sides_by_group(&home, ""), sides_by_group(&home, "--only test"));
    assert_eq!(test.keys().cloned().collect::<Vec<_>>().join(" "), "g3 g5 scale");
    assert_eq!(test.len() + sides_by_group(&home, "--only train").len(), 9);
    assert_ne!(all, sides_by_group(&home, "--seed 1"));
    assert_eq!(all["scale"], sides_by_group(&home, "scale")["scale"]);
    home.run("prompts scale --split 0.000001 --only test").exits(2).says("the same set");
    home.run("prompts --split 25").exits(2);
}

#[test]
fn batch_requests_have_unique_ids() {
    let home = Home::scale();
    let batch = lines(&home, "--batch --model m -n 2 --temperature 0.5 --model-seed 7");
    let messages = json!([{"role": "user", "content": prompt(&home, "")}]);
    let request = |n: u32| {
        json!({
            "custom_id": format!("scale/c/{n}"), "method": "POST", "url": "/v1/chat/completions",
            "body": {"model": "m", "messages": messages, "temperature": 0.5, "max_tokens": 2048, "seed": 7 + n},
        })
    };
    assert_eq!(batch, [request(0), request(1)]);
    let extra = r#"--extra={"max_tokens":null,"top_k":4}"#;
    let body = &Ran::of(home.command("prompts --batch --model m").arg(extra)).json()["body"];
    assert_eq!((body.get("max_tokens"), &body["top_k"]), (None, &json!(4)));
    let body = &lines(&home, "--batch --model m --system Terse.")[0]["body"];
    assert_eq!(body["messages"][0], json!({"role": "system", "content": "Terse."}));
    for misuse in ["--batch", "--system a", "-n 2", "--batch --model m --split 0.5"] {
        home.run(&format!("prompts {misuse}")).exits(2);
    }
}
