use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn each_line_is_answered_while_the_input_stays_open() {
    let home = Home::scale();
    let mut stream = home
        .command("stream --jobs 2")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut input, mut output) =
        (stream.stdin.take().unwrap(), BufReader::new(stream.stdout.take().unwrap()).lines());
    let mut ask = |lines: String| -> Vec<Value> {
        input.write_all(lines.as_bytes()).unwrap();
        output
            .by_ref()
            .take(lines.lines().count())
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
            .collect()
    };
    let sample = |code: &str| json!({"task_id": "scale", "id": code, "completion": code});
    let rust =
        |i: usize| sample(&format!("fn solve(x: f64, n: i64) -> f64 {{ x * n as f64 + {i}.0 }}"));

    let answer = ask(jsonl([rust(0)])).remove(0);
    assert_eq!(
        json!([answer["line"], answer["score"], answer["id"]]),
        json!([1, 1.0, rust(0)["id"]])
    );
    let answer = ask("not JSON\n".to_owned()).remove(0);
    assert!(answer["line"] == 2 && text(&answer["rejected"]).contains("not valid JSON"));
    assert_eq!(ask(jsonl([sample(WRONG_PY)]))[0]["score"], 0.0);
    // A slow sample holds up none that come after it.
    let answers = ask(jsonl([sample("def solve(x, n):\n    while True: pass"), sample(RIGHT_PY)]));
    assert_eq!(json!([answers[0]["verdict"], answers[1]["verdict"]]), json!(["pass", "timeout"]));

    let descriptors = || std::fs::read_dir(format!("/proc/{}/fd", stream.id())).unwrap().count();
    let before = descriptors();
    for round in 0..4 {
        let answers = ask(jsonl((1..=40).map(|i| rust(round * 40 + i))));
        assert!(answers.iter().all(|answer| answer["verdict"] == "wrong"));
    }
    assert!(descriptors() < before + 20, "from {before} to {}", descriptors());
    drop(input);
    assert!(stream.wait().unwrap().success());
}
