//! Which lines of a sample file are samples, and that all of those are graded.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

const FAILURES: [&str; 4] = ["error", "abort", "aborted", "insufficient_system_resource"];
const HALF: &str = "```python\ndef solve(x,";

fn plain(completion: Option<&str>, finish_reason: &str) -> Value {
    json!({"task_id": "scale", "completion": completion, "finish_reason": finish_reason})
}

fn choice(content: &str, finish_reason: &str) -> Value {
    json!({"message": {"content": content}, "finish_reason": finish_reason})
}

/// A right reply, a cut-off one and five failures, as plain lines and as one result of a batch.
fn files_with_failures() -> [String; 2] {
    let mut lines = vec![plain(Some(RIGHT_PY), "stop"), plain(Some(HALF), "model_length")];
    lines.extend(FAILURES.map(|reason| plain(Some(HALF), reason)));
    lines.push(json!({"task_id": "scale", "completion": null, "error": "timed out"}));

    let mut choices = vec![choice(RIGHT_PY, "stop"), choice(HALF, "model_length")];
    choices.extend(FAILURES.map(|reason| choice(HALF, reason)));
    choices.push(json!({"message": {"content": HALF}, "error": {"message": "timed out"}}));
    let response = json!({"status_code": 200, "body": {"choices": choices}});
    [jsonl(lines), jsonl([json!({"custom_id": "scale/python/0", "response": response})])]
}

fn pass_at_1(home: &Home) -> Value {
    home.json("results/summary.json")["submitters"][0]["pass_at_k"]["1"].clone()
}

#[test]
fn a_servers_failure_is_stated_and_is_no_sample() {
    let home = Home::scale();
    for file in files_with_failures() {
        home.write("m.jsonl", file);
        let ran = home.run("grade m.jsonl").exits(0).says("5 requests failed");
        ran.says("has the `finish_reason` aborted").says("timed out").says("1 cut off");
        assert_eq!(pass_at_1(&home), 0.5);

        let input = File::open(home.path("m.jsonl")).unwrap();
        let answers = json_lines(&Ran::of(home.command("stream").stdin(input)).exits(0).stdout);
        let rejected = answers.iter().filter(|answer| answer["rejected"].is_string());
        assert_eq!((rejected.count(), answers.len()), (5, 7));
    }
}

#[test]
fn a_null_reply_counts_against_the_model_only_if_it_is_the_models() {
    let home = Home::scale();
    let mut lines = vec![
        plain(Some(RIGHT_PY), "stop"),
        plain(None, "length"),
        plain(None, "content_filter"),
        json!({"task_id": "scale", "solution": WRONG_PY, "error": "another grader's verdict"}),
        plain(None, "abort"),
    ];
    home.write("m.jsonl", jsonl(lines.clone()));
    home.run("grade m.jsonl").exits(0).says("1 request failed").says("1 cut off");
    assert_eq!(pass_at_1(&home), 0.25);

    lines.push(json!({"task_id": "scale", "completion": null}));
    home.write("m.jsonl", jsonl(lines));
    home.run("grade m.jsonl").exits(2).says("m.jsonl:6: its reply is null, and nothing says why");
    assert_eq!(pass_at_1(&home), 0.25);
}

/// Three samples of this code, gzipped if the name says so.
fn three_samples(name: &str, code: &str) -> Vec<u8> {
    let lines = jsonl(vec![plain(Some(code), "stop"); 3]);
    if !name.ends_with(".gz") {
        return lines.into_bytes();
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(lines.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn what_was_surveyed_is_graded_whatever_becomes_of_the_file() {
    let home = Home::scale();
    for name in ["m.jsonl", "m.jsonl.gz"] {
        let (right, wrong) = (three_samples(name, RIGHT_PY), three_samples(name, WRONG_PY));
        for change in ["truncated", "rewritten", "replaced", "appended to", "deleted"] {
            home.write(name, &right);
            // While the results are locked, the run waits between its survey and its grading.
            fs::create_dir_all(home.path("results")).unwrap();
            let lock = File::open(home.path("results")).unwrap();
            lock.lock().unwrap();
            let mut command = home.command(&format!("grade {name}"));
            let mut run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
            let mut said = BufReader::new(run.stderr.take().unwrap()).lines();
            assert!(said.any(|line| line.unwrap().contains("waiting for another run")));
            match change {
                "truncated" => home.write(name, ""),
                "rewritten" => home.write(name, &wrong),
                "replaced" => {
                    home.write("new", &wrong);
                    fs::rename(home.path("new"), home.path(name)).unwrap();
                }
                "appended to" => home.write(name, [&right[..], &wrong].concat()),
                _ => home.remove(name),
            }
            lock.unlock().unwrap();
            assert!(run.wait().unwrap().success(), "{name} was {change}");
            assert_eq!(home.verdicts(), "m:pass m:pass m:pass", "{name} was {change}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_copied_is_the_graders_failure() {
    let home = Home::scale();
    home.write("m.jsonl", three_samples("m.jsonl", RIGHT_PY));
    Ran::of(home.command("grade m.jsonl").env("TMPDIR", home.path("absent")))
        .exits(3)
        .says("cannot copy m.jsonl")
        .says("set TMPDIR");
}

#[test]
fn there_may_be_more_files_than_descriptors() {
    let home = Home::scale();
    for number in 0..100 {
        home.write(&format!("m{number}.jsonl"), jsonl([plain(Some("No idea."), "stop")]));
    }
    Ran::of(home.program("sh", "-c").args([r#"ulimit -Sn 64; exec "$0" grade *.jsonl"#, BINARY]))
        .exits(0);
    assert_eq!(home.records().len(), 100);
}
