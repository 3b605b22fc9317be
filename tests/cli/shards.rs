use serde_json::json;

use crate::support::*;

/// A sample from one of two models, of which every fifth is right.
fn numbered_sample(i: usize) -> serde_json::Value {
    json!({"task_id": "scale", "model": format!("m{}", i % 2), "solution": format!("def solve(x, n):\n    return x * n + {}\n", i % 5)})
}

fn sharded() -> Home {
    let home = Home::scale();
    home.write("s.jsonl", jsonl((0..20).map(numbered_sample)));
    home.write("submissions/ada/scale.py", WRONG_PY);
    home.write("submissions/ben/notes.pdf", "");
    (1..=3).for_each(|k| {
        drop(home.run(&format!("grade submissions s.jsonl --shard {k}/3 --out part{k}")).exits(0))
    });
    home
}

#[test]
fn merged_shards_give_every_file_of_a_single_run() {
    let home = sharded();
    home.run("merge part3 part1 part2 --out merged").exits(0);
    home.run("grade submissions s.jsonl --out single").exits(0);
    assert_eq!(home.lines("part1/results.jsonl").len(), 8);
    Ran::of(&mut home.program("diff", "-r merged single")).exits(0);
}

#[test]
fn merge_refuses_what_is_not_one_whole_run() {
    let home = sharded();
    home.run("merge part1 part3").exits(2).says("shard 2/3 is missing");
    home.run("merge part1 part2 part2 part3").exits(2).says("shard 2/3 is repeated");
    home.run("merge part1 part2 absent").exits(2).says("absent: holds no finished shard");
    home.run("grade s.jsonl --shard 3/3 --out other").exits(0);
    home.run("merge part1 part2 other").exits(2).says("other inputs");
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2, -1], "expected": -2}"#);
    home.run("grade submissions s.jsonl --shard 3/3 --out other").exits(0);
    home.run("merge part1 part2 other").exits(2).says("another suite");
    home.write("part3/results.jsonl", "");
    home.run("merge part1 part2 part3").exits(2).says("not those of its shard");
    home.run("grade --shard 0/3").exits(2);
    assert!(!home.path("results/results.jsonl").exists());
}
