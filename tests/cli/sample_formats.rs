//! The forms in which other harnesses store samples, and the prompts of generation tasks.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::*;

/// A suite with the tasks `Tiny/0` to `Tiny/10`. The function of task n is `addn`, and adds n.
fn benchmark() -> Home {
    let home = Home::empty();
    home.write("grader.toml", "");
    for n in 0..=10 {
        let contract = format!(
            "statement = 'Add {n}.'\nentry = 'add{n}'\naliases = ['Tiny/{n}']\nprompt = 'prompt.py'\n\
             args = [{{ name = 'x', type = 'i64' }}]\nreturns = 'i64'"
        );
        home.write(&format!("contracts/tiny-{n}/contract.toml"), contract);
        home.write(&format!("contracts/tiny-{n}/prompt.py"), prompt(n));
        let fixture = json!({"args": [1], "expected": n + 1});
        home.write(&format!("contracts/tiny-{n}/fixtures.jsonl"), fixture.to_string());
        home.write(&format!("reference/tiny-{n}/fixed.py"), solution(n));
    }
    home
}

fn prompt(n: usize) -> String {
    format!("def add{n}(x):\n    '''Adds {n}.'''\n")
}

fn solution(n: usize) -> String {
    format!("{}    return x + {n}\n", prompt(n))
}

fn gzip(json: Value) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(json.to_string().as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn bigcodes_lists_go_by_the_tasks_numbers_and_any_other_reading_is_told() {
    let home = benchmark();
    let lists: Vec<_> = (0..=10).map(|n| [solution(n)]).collect();
    home.write("all.json", serde_json::to_string_pretty(&lists).unwrap());
    assert!(!home.run("grade all.json").exits(0).all().contains("names no cases"));
    assert_eq!(home.verdicts(), ["all:pass"; 11].join(" "));

    home.write("last.json", json!(lists[9..]).to_string());
    home.run("grade last.json").exits(0).says("whose prompt or function it has");
    assert_eq!(home.record("last", "tiny-10")["verdict"], "pass");

    home.write("body.json", json!([["    return x + 3"]]).to_string());
    home.run("grade body.json").exits(2).says("Name one case for each list with --case");
    home.run("grade body.json --case tiny-3").exits(0);
    assert_eq!(home.verdicts(), "body:pass");
}

#[test]
fn a_folder_of_multipl_e_or_of_evalplus_is_one_models_samples() {
    let home = benchmark();
    let problem = json!({
        "name": "Tiny_2_add2", "language": "rs", "prompt": "fn add2(y: isize) -> isize {\n",
        "completions": ["    y + 2", "    y"],
    });
    home.write("m/Tiny_2_add2.json.gz", gzip(problem.clone()));
    home.write(
        "m/Tiny_2_add2.results.json.gz",
        gzip(json!({"name": "Tiny_2_add2", "results": []})),
    );
    for path in ["m", "m/Tiny_2_add2.json.gz"] {
        home.run(&format!("grade {path}")).exits(0);
        assert_eq!(home.verdicts(), "m:pass m:wrong");
    }
    home.write("other.json", problem.to_string().replace("Tiny_2", "Tiny_3"));
    home.run("grade other.json").exits(2).says("is not for the function of tiny-3");

    for (file, n) in
        [("Tiny_1/0.py", 1), ("Tiny_1/10.py", 1), ("Tiny_1/2.py", 2), ("Tiny_2/0.py", 2)]
    {
        home.write(&format!("e/{file}"), solution(n));
    }
    home.write("e/eval_results.json", "{}");
    home.run("grade e").exits(0);
    assert_eq!(home.verdicts(), "e:pass e:invalid e:pass e:pass");
}

#[test]
fn a_generation_task_gets_its_own_prompt_and_a_template_needs_only_what_it_shows() {
    let home = benchmark();
    assert_eq!(home.run("prompts Tiny/4").exits(0).json()["prompt"], prompt(4));
    home.write("own.md", "Complete:\n{{prompt}}");
    let wanted = format!("Complete:\n```python\n{}```", prompt(4));
    assert_eq!(home.run("prompts Tiny/4 --template own.md").exits(0).json()["prompt"], wanted);
    home.run("prompts Tiny/4 --failures").exits(2).says("no broken.py");

    let home = Home::scale();
    home.remove("reference/scale/broken.c");
    home.write("write.md", "{{statement}} {{signature}}");
    assert_eq!(home.run("prompts --template write.md").exits(0).json()["language"], "c");
}

#[test]
fn a_batch_is_split_at_fifty_thousand_requests() {
    let home = benchmark();
    home.run("prompts --batch --model m -n 4546 --out b.jsonl")
        .exits(0)
        .says("Wrote 50000 lines to b.jsonl")
        .says("Wrote 6 lines to b-2.jsonl");
    assert_eq!(home.lines("b-2.jsonl")[5]["custom_id"], "tiny-9/python/4545");
}
