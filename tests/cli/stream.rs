use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

fn sample_with_its_code_as_id(code: &str) -> Value {
    json!({"task_id": "scale", "id": code, "completion": code})
}

fn open_descriptors(process: u32) -> usize {
    std::fs::read_dir(format!("/proc/{process}/fd")).unwrap().count()
}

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
    let rust = |i: usize| {
        sample_with_its_code_as_id(&format!(
            "fn solve(x: f64, n: i64) -> f64 {{ x * n as f64 + {i}.0 }}"
        ))
    };

    let answer = ask(jsonl([rust(0)])).remove(0);
    assert_eq!(
        json!([answer["line"], answer["score"], answer["id"]]),
        json!([1, 1.0, rust(0)["id"]])
    );
    let answer = ask("not JSON\n".to_owned()).remove(0);
    assert!(answer["line"] == 2 && text(&answer["rejected"]).contains("not valid JSON"));
    assert_eq!(ask(jsonl([sample_with_its_code_as_id(WRONG_PY)]))[0]["score"], 0.0);
    // A slow sample holds up none that come after it.
    let answers = ask(jsonl([
        sample_with_its_code_as_id("def solve(x, n):\n    while True: pass"),
        sample_with_its_code_as_id(RIGHT_PY),
    ]));
    assert_eq!(json!([answers[0]["verdict"], answers[1]["verdict"]]), json!(["pass", "timeout"]));

    let before = open_descriptors(stream.id());
    for round in 0..4 {
        let answers = ask(jsonl((1..=40).map(|i| rust(round * 40 + i))));
        assert!(answers.iter().all(|answer| answer["verdict"] == "wrong"));
    }
    assert!(
        open_descriptors(stream.id()) < before + 20,
        "from {before} to {}",
        open_descriptors(stream.id())
    );
    drop(input);
    assert!(stream.wait().unwrap().success());
}

/// Sends `input` through a stream, and gives the lines that come back.
fn streamed(home: &Home, options: &str, input: &str) -> String {
    home.write("input", input);
    let mut command = home.command(&format!("stream {options}"));
    Ran::of(command.stdin(File::open(home.path("input")).unwrap())).stdout
}

#[test]
fn meta_comes_back_exactly_with_every_answer() {
    let home = Home::scale();
    home.write("grader.toml", "[toolchains]\nc = \"/no/such/compiler\"");
    let deep = "[".repeat(300) + &"]".repeat(300);
    let exact = r#"{"z": 123456789012345678901234567890, "a": [1e999, 1.10, "\ud83d"]}"#;
    let samples = [
        (json!({"task_id": "scale", "completion": RIGHT_PY}), r#""verdict":"pass""#),
        (json!({"task_id": "scale", "completion": c_solver("")}), r#""verdict":"error""#),
        (json!({"task_id": "scale", "completions": ["", ""]}), r#""verdict":"invalid""#),
        (json!({"task_id": "unknown", "completion": ""}), r#""rejected":"#),
    ];
    let mut input = String::new();
    for meta in [exact, &deep, "null"] {
        for (sample, _) in &samples {
            input += &format!("{{\"meta\": {meta}, {}\n", &sample.to_string()[1..]);
        }
    }
    for options in ["", "--observations"] {
        let output = streamed(&home, options, &input);
        assert_eq!(output.lines().count(), 15);
        for meta in [exact, &deep, "null"] {
            let end = format!(",\"meta\":{meta}}}");
            let echoed: Vec<&str> = output.lines().filter(|line| line.ends_with(&end)).collect();
            assert_eq!(echoed.len(), 5, "{output}");
            for (_, answer) in &samples {
                assert!(echoed.iter().any(|line| line.contains(answer)), "{answer}: {output}");
            }
        }
    }
}

#[test]
fn observations_are_those_of_check_and_come_only_when_asked_for() {
    let home = Home::scale();
    home.write("contracts/scale/hidden.jsonl", r#"{"args": [2.0, 61], "expected": 122}"#);
    let input = jsonl([json!({"task_id": "scale", "solution": WRONG_PY})]);
    let plain = json_lines(&streamed(&home, "", &input)).remove(0);
    assert!(plain.get("observations").is_none() && plain.get("meta").is_none());

    let observed = json_lines(&streamed(&home, "--observations", &input)).remove(0);
    home.write("scale.py", WRONG_PY);
    let checked = home.run("check scale.py --json --no-cache").json();
    assert_eq!(list(&observed["observations"]).len(), 4);
    assert_eq!(observed["observations"], checked["observations"]);
}

#[test]
fn it_ends_with_its_reader_and_leaves_nothing_behind() {
    let right = jsonl([json!({"task_id": "scale", "completion": RIGHT_PY})]);
    let spin = "#include <sys/prctl.h>\n".to_owned()
        + &c_solver(r#"prctl(PR_SET_NAME, "spinning"); for (volatile int on = 1; on;) {}"#);
    for input_is in ["idle", "endless", "slow to grade"] {
        let home = Home::scale();
        home.write("grader.toml", "[limits]\ncpu_ms = 120000");
        let temporary = home.top().join("tmp");
        fs::create_dir(&temporary).unwrap();
        let mut command = home.command("stream --jobs 2");
        command.env("TMPDIR", &temporary).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut stream = command.spawn().unwrap();
        let mut input = stream.stdin.take().unwrap();
        let mut output = BufReader::new(stream.stdout.take().unwrap());
        input.write_all(right.as_bytes()).unwrap();
        assert!(output.read_line(&mut String::new()).unwrap() > 0);
        if input_is == "slow to grade" {
            input
                .write_all(jsonl([json!({"task_id": "scale", "solution": spin})]).as_bytes())
                .unwrap();
            eventually("the solver runs", || {
                descendants(stream.id() as i32).iter().any(|(_, name)| name == "spinning")
            });
        }
        let family = descendants(stream.id() as i32);
        drop(output);
        eventually("the stream ends", || {
            if input_is == "endless" {
                let _ = input.write_all(right.repeat(100).as_bytes());
            }
            stream.try_wait().unwrap().is_some()
        });
        assert!(stream.wait().unwrap().success(), "{input_is}");
        eventually("all of its processes end", || !family.iter().any(|(pid, _)| is_alive(*pid)));
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0, "{input_is}");
    }
}

#[test]
fn a_line_that_cannot_be_written_is_an_error() {
    let home = Home::scale();
    home.write("input", "not JSON\n");
    let mut command = home.command("stream");
    command.stdin(File::open(home.path("input")).unwrap());
    Ran::of(command.stdout(File::options().write(true).open("/dev/full").unwrap()))
        .exits(3)
        .says("cannot write to standard output");
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    // No thread can have a stack this large. `ulimit -u` would not bind root.
    let home = Home::scale();
    let mut command = home.command("stream --allow-weak-sandbox");
    let ran = Ran::of(command.env("RUST_MIN_STACK", (1_u64 << 60).to_string()));
    assert!(!ran.exits(3).says("start a thread").stderr.contains("panicked"));
}
