//! `sample --turns`, and the grading of its conversations.

use std::process::Stdio;
use std::thread;

use serde_json::{Value, json};

use crate::chat_server::*;
use crate::support::{Home, RIGHT_PY, Ran, WRONG_PY, eventually, json_lines, jsonl, list, text};

/// It passes the visible fixtures of `scale`, and fails [`HIDDEN`].
const OVERFIT_PY: &str = "def solve(x, n):\n    return x * abs(n)\n";
const HIDDEN: &str = r#"{"args": [7.125, -8], "expected": -57.0}"#;
const HIDDEN_FILE: &str = "contracts/scale/hidden.jsonl";

/// A suite whose one case, `scale`, is set in Python and has a hidden fixture.
fn home() -> Home {
    let home = Home::scale();
    home.remove("reference/scale");
    home.write("reference/scale/fixed.py", RIGHT_PY);
    home.write("reference/scale/broken.py", WRONG_PY);
    home.write(HIDDEN_FILE, HIDDEN);
    home
}

fn fenced(code: &str) -> String {
    format!("```python\n{code}```")
}

fn answer(code: &str) -> String {
    reply(json!({"content": fenced(code)}), "stop")
}

/// The turn that a request asks for.
fn turn_of(body: &Value) -> usize {
    1 + list(&body["messages"]).iter().filter(|message| message["role"] == "assistant").count()
}

/// A model that gives these answers in each conversation, one for each turn.
fn model(answers: &'static [&str]) -> Server {
    Server::reading(|_, body| answer(answers[turn_of(body) - 1]))
}

fn requests(server: &Server) -> Vec<String> {
    server.seen().iter().map(|request| request.body.to_string()).collect()
}

/// The last message of the request of this number, from 0.
fn last_message(server: &Server, number: usize) -> String {
    text(&list(&server.seen()[number].body["messages"]).last().unwrap()["content"]).to_owned()
}

/// The first model's entry in the summary in this folder.
fn scores(home: &Home, folder: &str) -> Value {
    home.json(&format!("{folder}/summary.json"))["submitters"][0].take()
}

fn pass_at_1_by_turn(scores: &Value) -> Vec<f64> {
    let by_turn = scores["by_turn"].as_object().unwrap().values();
    by_turn.map(|rates| rates["pass_at_k"]["1"].as_f64().unwrap()).collect()
}

#[test]
fn a_failed_reply_gets_a_students_feedback_until_one_passes() {
    const PRINTING: &str = "def solve(x, n):\n    print('n' + ' is', n)\n    return x + n\n";
    let (home, server) = (home(), model(&[PRINTING, RIGHT_PY]));
    let options = "--turns 3 --system Brief.";
    server.run(&home, options).exits(0).says("Added 2 turns to samples.jsonl, which has 1 conv");
    let messages = server.seen()[1].body["messages"].clone();
    let roles: Vec<_> = list(&messages).iter().map(|message| text(&message["role"])).collect();
    assert_eq!(roles, ["system", "user", "assistant", "user"]);
    assert_eq!(messages[2]["content"], fenced(PRINTING));
    let lines = home.lines("samples.jsonl");
    assert_eq!(column(&home, "id"), ["scale/python/0"; 2]);
    assert_eq!([&lines[0]["turn"], &lines[1]["turn"]], [1, 2]);
    assert_eq!(lines[1]["feedback"], messages[3]["content"]);

    home.write("submissions/ada/solve.py", PRINTING);
    home.run("grade --visible-only").exits(0);
    let students = home.read("results/feedback/ada.txt");
    let told = students.split_once("Fixtures passed").unwrap().1;
    assert!(told.contains("x=0.1") && told.contains("n is 7"), "{told}");
    assert!(told.lines().all(|line| last_message(&server, 1).contains(line.trim())), "{messages}");

    server.run(&home, options).exits(0).says("Added 0 turns");
    assert_eq!(server.seen().len(), 2);
}

#[test]
fn the_requests_are_the_same_whatever_the_hidden_fixtures_are() {
    // This and `broken` differ only on a negative `n`, so only a hidden fixture could choose the hint.
    const PLUS_ABS: &str = "def solve(x, n):\n    return x + abs(n)\n";
    let home = home();
    home.write("reference/scale/attempt.py", PLUS_ABS);
    home.write("reference/scale/attempt-abs.py", OVERFIT_PY);
    let hints = "[hints]\nbroken = \"Multiply.\"\nattempt = \"Mind the sign.\"\n";
    home.write("contracts/scale/contract.toml", format!("{}{hints}", crate::support::SCALE));

    let unsound = r#"{"args": [7.125, -8], "expected": 1.0}"#;
    let mut runs = Vec::new();
    for (number, hidden) in [HIDDEN, "", unsound].into_iter().enumerate() {
        home.write(HIDDEN_FILE, hidden);
        let server = model(&[PLUS_ABS, OVERFIT_PY, RIGHT_PY]);
        server.run(&home, &format!("--turns 3 --out {number}.jsonl")).exits(0);
        runs.push(requests(&server));
    }
    assert_eq!(runs[0].len(), 2);
    assert!(runs[0][1].contains("Hint: Multiply."), "{}", runs[0][1]);
    assert!(runs.iter().all(|run| *run == runs[0]), "{runs:#?}");
}

#[test]
fn a_reply_with_no_code_is_told_so_and_reasoning_is_not_sent_back() {
    let server = Server::scripted(&[
        reply(json!({"content": "<think>pondering</think>I cannot say."}), "stop"),
        reply(json!({"content": null, "reasoning_content": "pondering"}), "length"),
        answer("def solve(x, n:\n    return x\n"),
    ]);
    server.run(&home(), "--turns 4").exits(0);
    assert!(last_message(&server, 1).contains("`invalid`"));
    assert!(!last_message(&server, 1).contains("cut off"));
    assert!(last_message(&server, 2).contains("cut off before its end"));
    assert!(last_message(&server, 3).contains("SyntaxError"), "{}", last_message(&server, 3));
    let messages = &server.seen()[3].body["messages"];
    assert_eq!(
        [&messages[1]["content"], &messages[3]["content"]],
        ["I cannot say.", "(no answer)"]
    );
}

#[test]
fn a_run_that_is_killed_or_lengthened_sends_what_one_run_would() {
    const ANSWERS: [&str; 4] = [WRONG_PY, "x = 1\n", "def solve(x, n):\n    return n\n", RIGHT_PY];
    let home = home();
    let whole = model(&ANSWERS);
    whole.run(&home, "--turns 4 --out whole.jsonl").exits(0);
    let whole = requests(&whole);

    let stalling = Server::reading(|_, body| {
        while turn_of(body) == 3 {
            thread::park();
        }
        answer(ANSWERS[turn_of(body) - 1])
    });
    let mut run = stalling.command(&home, "--turns 4").stderr(Stdio::null()).spawn().unwrap();
    eventually("the third turn is asked for", || stalling.seen().len() == 3);
    run.kill().unwrap();
    run.wait().unwrap();
    home.write("samples.jsonl", home.read("samples.jsonl") + r#"{"task_id":"sca"#);
    let resumed = model(&ANSWERS);
    resumed.run(&home, "--turns 4").exits(0);
    assert_eq!(requests(&resumed), whole[2..]);
    assert_eq!(home.read("samples.jsonl"), home.read("whole.jsonl"));

    let stepwise = model(&ANSWERS);
    for turns in ["", "--turns 1", "--turns 3", "--turns 2", "--turns 9", ""] {
        stepwise.run(&home, &format!("--out steps.jsonl {turns}")).exits(0);
    }
    assert_eq!(requests(&stepwise), whole);
    home.run("grade steps.jsonl").exits(0);
    assert_eq!(home.verdicts(), "m:pass");

    let mut lines = home.lines("whole.jsonl");
    lines.remove(1);
    home.write("samples.jsonl", jsonl(lines));
    resumed.run(&home, "--turns 5").exits(2).says("samples.jsonl:2: its conversation cannot go on");
}

#[test]
fn one_turn_needs_no_suite_and_more_are_refused_before_any_request() {
    let (home, server) = (Home::empty(), Server::new(|_| good()));
    home.write("p", r#"{"task_id": "scale", "language": "python", "prompt": "hi"}"#);
    server.run(&home, "p --turns 2").exits(2).says("grader.toml");
    home.write("grader.toml", "");
    home.add_scale("other");
    server.run(&home, "p --turns 2").exits(2).says("scale");
    home.add_scale("scale");
    home.write("reference/scale/fixed.py", WRONG_PY);
    server.run(&home, "p --turns 2").exits(2).says("known-good code fails");
    home.write("grader.toml", "[toolchains]\npython = \"/no/such/python\"\n");
    server.run(&home, "p --turns 2").exits(3).says("--turns cannot grade Python");
    assert!(server.seen().is_empty());

    home.remove("grader.toml");
    server.run(&home, "p --turns 1").exits(0).says("Added 1 sample");
    server.run(&home, "p --out plain.jsonl").exits(0);
    assert_eq!(requests(&server)[0], requests(&server)[1]);
    assert_eq!(home.lines("samples.jsonl")[0]["turn"], 1);
}

#[test]
fn the_graders_failure_halts_a_conversation_and_is_not_told_to_the_model() {
    let home = home();
    let scratch = home.top().join("scratch");
    std::fs::create_dir(&scratch).unwrap();
    let in_c = reply(json!({"content": format!("```c\n{}```", crate::support::wrong())}), "stop");
    let taken_away = scratch.clone();
    let server = Server::new(move |_| {
        // With no temporary folder, nothing can be compiled.
        let _ = std::fs::remove_dir_all(&taken_away);
        in_c.clone()
    });
    home.write("p", r#"{"task_id": "scale", "language": "c", "prompt": "hi"}"#);
    let ran = Ran::of(server.command(&home, "p --turns 2").env("TMPDIR", scratch));
    ran.exits(3).says("no turn 2 for scale/c/0: the grader failed");
    assert_eq!(server.seen().len(), 1);
    server.run(&home, "p --turns 2").exits(0).says("Added 1 turn ");
    assert!(last_message(&server, 1).contains("`wrong`"));
}

#[test]
fn conversations_that_outgrow_the_context_stop_no_others_and_are_unfinished() {
    let home = home();
    let server = Server::reading(|_, body| match turn_of(body) {
        1 => answer(WRONG_PY),
        _ => response(400, "", r#"{"error": {"message": "The maximum context length is 9"}}"#),
    });
    for asked in [16, 24] {
        let ran = server.run(&home, "--turns 2 -n 8 --jobs 2").exits(3);
        ran.says("8 conversations outgrew the model's context");
        assert_eq!(server.seen().len(), asked);
    }
    home.run("grade samples.jsonl").exits(0).says("8 conversations unfinished");
    assert_eq!(scores(&home, "results")["unfinished"], 8);
    assert!(home.read("results/report.html").contains("8 conversations unfinished"));
}

#[test]
fn a_later_turn_is_retried_and_can_stop_the_run() {
    let home = home();
    let busy = response(500, "", "");
    let server = Server::scripted(&[answer(WRONG_PY), busy, response(401, "", "")]);
    let ran = server.run(&home, "--turns 2 -n 3 --jobs 1").exits(3);
    ran.says("lacks turns of 3 conversations: 1 failed, and 2 went unasked");
    assert_eq!(requests(&server)[1], requests(&server)[2]);
    model(&[WRONG_PY, RIGHT_PY]).run(&home, "--turns 2 -n 3").exits(0).says("Added 5 turns");
}

/// The lines of four conversations, of which the first two end in a pass.
fn conversations() -> Vec<Value> {
    let all: [&[&str]; 4] = [
        &[RIGHT_PY],
        &[WRONG_PY, WRONG_PY, RIGHT_PY],
        &[WRONG_PY, OVERFIT_PY],
        &[WRONG_PY, RIGHT_PY, WRONG_PY],
    ];
    let mut lines = Vec::new();
    for (id, replies) in all.into_iter().enumerate() {
        for (turn, code) in (1..).zip(replies) {
            lines.push(
                json!({"task_id": "scale", "model": "m", "id": id, "turn": turn, "solution": code}),
            );
        }
    }
    lines
}

#[test]
fn a_conversation_is_one_sample_that_is_scored_by_its_last_reply() {
    let home = home();
    home.write("all.jsonl", jsonl(conversations()));
    home.run("grade all.jsonl --k 1,4,5").exits(0).says("after turn 3");
    assert_eq!(home.verdicts(), "m:pass m:pass m:wrong m:wrong");
    let record = &home.records()[3];
    assert_eq!([&record["sample"], &record["turn"], &record["line"]], [3, 3, 9]);
    let earlier: Vec<_> = list(&record["earlier_turns"]).iter().map(|it| &it["verdict"]).collect();
    assert_eq!(earlier, ["wrong", "pass"]);

    let scores = scores(&home, "results");
    assert_eq!([&scores["samples"], &scores["passed"], &scores["unfinished"]], [4, 2, 0]);
    assert_eq!(scores["pass_at_k"], json!({"1": 0.5, "4": 1.0, "5": null}));
    assert_eq!(pass_at_1_by_turn(&scores), [0.25, 0.5, 0.5]);
    assert_eq!(scores["by_turn"]["2"]["visible_pass_at_k"]["1"], 0.75);
    assert!(home.read("results/report.html").contains("after turn 3"));

    let input = std::fs::File::open(home.path("all.jsonl")).unwrap();
    let streamed = json_lines(&Ran::of(home.command("stream").stdin(input)).exits(0).stdout);
    let turns: u64 = streamed.iter().map(|record| record["turn"].as_u64().unwrap()).sum();
    assert_eq!((streamed.len(), turns), (9, 16));
}

#[test]
fn scores_do_not_depend_on_the_order_of_lines_on_files_or_on_shards() {
    let home = home();
    let mut lines = conversations();
    home.write("all.jsonl", jsonl(lines.clone()));
    home.run("grade all.jsonl --out whole").exits(0);

    lines.sort_by_key(|line| std::cmp::Reverse(line["turn"].as_u64()));
    home.write("b.jsonl", jsonl(lines.split_off(4)));
    home.write("a.jsonl", jsonl(lines));
    home.run("grade a.jsonl b.jsonl").exits(0);
    assert_eq!(scores(&home, "results"), scores(&home, "whole"));
    for shard in 1..=3 {
        home.run(&format!("grade a.jsonl b.jsonl --shard {shard}/3 --out s{shard}")).exits(0);
    }
    home.run("merge s1 s2 s3 --out merged").exits(0);
    assert_eq!(home.lines("merged/results.jsonl"), home.records());
    assert_eq!(scores(&home, "merged"), scores(&home, "whole"));

    // Two runs give out the same ids.
    home.write("again.jsonl", jsonl(conversations()));
    home.write("joined.jsonl", jsonl(conversations()).repeat(2));
    assert!(!home.run("grade all.jsonl again.jsonl").exits(0).stderr.contains("found"));
    home.run("grade joined.jsonl --out joined").exits(0).says("joined.jsonl:11: found 3 conv");
    for folder in ["results", "joined"] {
        assert_eq!(scores(&home, folder)["samples"], 8);
        assert_eq!(pass_at_1_by_turn(&scores(&home, folder)), [0.25, 0.5, 0.5]);
    }
    home.run("grade a.jsonl").exits(0).says("with a turn missing");
}

#[test]
fn lines_with_no_turn_are_each_a_sample_whatever_their_ids() {
    let home = home();
    let line = json!({"task_id": "scale", "id": "same", "solution": RIGHT_PY});
    home.write("m.jsonl", jsonl([line.clone(), line]));
    assert!(!home.run("grade m.jsonl").exits(0).all().contains("after turn"));
    assert_eq!(home.verdicts(), "m:pass m:pass");
    assert!(!home.read("results/results.jsonl").contains("turn"));
    assert!(!home.read("results/summary.json").contains("turn"));
}
