use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use serde_json::json;

use crate::chat_server::*;
use crate::support::{Home, Ran, eventually, text};

#[test]
fn one_command_goes_from_an_endpoint_to_a_file() {
    let (home, server) = (Home::scale(), Server::new(|_| good()));
    server.run(&home, "-n 2 --jobs 1 --top-p 0.9 --model-seed 5").exits(0).says("Added 2 samples");
    let mut line = home.lines("samples.jsonl").remove(1);
    assert_eq!(text(&line["settings"]["prompt_sha256"].take()).len(), 64);
    let wanted = json!({
        "task_id": "scale", "language": "c", "model": "m", "id": "scale/c/1",
        "completion": "the fix", "finish_reason": "stop",
        "settings": {"temperature": 0.8, "top_p": 0.9, "max_tokens": 2048, "seed": 5, "prompt_sha256": null},
    });
    assert_eq!(line, wanted);
    let Request { head, body, .. } = &server.seen()[1];
    assert!(
        head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {KEY}"))
    );
    assert_eq!(body["messages"][0]["content"], home.run("prompts").json()["prompt"]);
    assert_eq!((&body["model"], &body["seed"]), (&json!("m"), &json!(6)));
}

#[test]
fn a_prompts_file_needs_no_suite_and_is_checked_first() {
    let (home, server) = (Home::empty(), Server::new(|_| good()));
    let line = "{\"task_id\": \"a\", \"language\": \"rust\", \"prompt\": \"hi\"}\n";
    for (bad, why) in [("{", "p:2: is not a prompt"), (line, "p:2: line 1 is for a/rust too")] {
        home.write("p", format!("{line}{bad}"));
        server.run(&home, "p").exits(2).says(why);
    }
    home.write("p", line);
    Ran::of(server.command(&home, "p").env_remove("OPENAI_API_KEY")).exits(0);
    assert_eq!((column(&home, "id"), server.seen().len()), (vec!["a/rust/0".into()], 1));
    assert!(!server.seen()[0].head.contains("authorization"));
    Ran::of(&mut sample(&home, "p --model m")).exits(2).says("--url");
}

#[test]
fn reasoning_is_left_out_and_an_empty_reply_is_a_sample() {
    let parts = json!([{"type": "thinking", "text": "hm"}, {"type": "text", "text": "b"}]);
    let server = Server::scripted(&[
        reply(json!({"content": "a", "reasoning_content": "hm"}), "stop"),
        reply(json!({"content": null, "reasoning_content": "hm"}), "length"),
        reply(json!({"content": parts}), "stop"),
    ]);
    let home = Home::scale();
    server.run(&home, "-n 3 --jobs 1").exits(0).says("1 of them ran out of tokens");
    assert_eq!(column(&home, "completion"), ["a", "", "b"]);
    assert_eq!(column(&home, "finish_reason"), ["stop", "length", "stop"]);
}

#[test]
fn passing_faults_are_tried_again() {
    let faults = [
        response(500, "", "oops"),
        response(429, "retry-after: soon\r\n", ""),
        response(200, "", "<html>"),
        response(200, "", r#"{"choices": []}"#),
        reply(json!({"content": "half"}), "error"),
        good()[..good().len() - 9].to_owned(),
        "no HTTP\r\n\r\n".to_owned(),
        String::new(),
    ];
    let (home, server) = (Home::scale(), Server::scripted(&faults));
    server.run(&home, "-n 8 --jobs 8").exits(0).says("trying again after HTTP 500: oops");
    assert_eq!(column(&home, "completion"), ["the fix"; 8]);
    assert_eq!(server.seen().len(), 16);
}

#[test]
fn retry_after_is_honoured_in_each_of_its_forms() {
    let dated =
        "date: Sun, 06 Nov 1994 08:49:37 GMT\r\nretry-after: Sun, 06 Nov 1994 08:49:39 GMT\r\n";
    for headers in ["retry-after: 2\r\n", "retry-after-ms: 2000\r\n", dated] {
        let server = Server::scripted(&[response(429, headers, "")]);
        server.run(&Home::scale(), "").exits(0);
        assert!(server.seen()[1].at - server.seen()[0].at >= Duration::from_secs(2));
    }
    let server = Server::scripted(&[response(429, "retry-after: 86400\r\n", "")]);
    server.run(&Home::scale(), "").exits(3).says("come back in 1440 minutes");
}

#[test]
fn a_failed_request_leaves_no_sample_and_is_made_up_later() {
    let long = response(400, "", r#"{"error": {"message": "too \u001b[2Jlong"}}"#);
    let huge = reply(json!({"content": "x".repeat(17 << 20)}), "stop");
    let (home, server) = (Home::scale(), Server::scripted(&[long, huge]));
    let ran = server.run(&home, "-n 3 --jobs 1").exits(3).says("over 16 MiB");
    ran.says("no sample for scale/c/0: HTTP 400: too \\u{1b}[2Jlong").says("lacks 2 samples");
    assert_eq!((column(&home, "id"), server.seen().len()), (vec!["scale/c/2".into()], 3));
    server.run(&home, "-n 3 --jobs 1").exits(0).says("which has 3");
    assert_eq!(column(&home, "id"), ["scale/c/2", "scale/c/0", "scale/c/1"]);
}

#[test]
fn what_will_not_mend_stops_the_run_and_no_redirect_is_followed() {
    let elsewhere = Server::new(|_| good());
    for (status, requests) in [(401, 1), (404, 1), (302, 1), (307, 1), (503, 4)] {
        let location = format!("location: {}/v1/chat/completions\r\n", elsewhere.url);
        let (home, server) = (Home::scale(), Server::new(move |_| response(status, &location, "")));
        let retries = if status == 503 { 0 } else { 5 };
        let ran = server.run(&home, &format!("-n 50 --jobs 1 --retries {retries}"));
        ran.exits(3).says(&format!("HTTP {status}")).says("lacks 50 samples");
        assert_eq!((server.seen().len(), &*home.read("samples.jsonl")), (requests, ""));
    }
    assert!(elsewhere.seen().is_empty());
}

#[test]
fn a_silent_server_times_out() {
    let server = Server::new(|_| {
        thread::sleep(Duration::from_secs(60));
        good()
    });
    server.run(&Home::scale(), "--timeout 1 --retries 1").exits(3).says("see --timeout");
    assert_eq!(server.seen().len(), 2);
}

#[test]
fn as_many_requests_are_open_as_there_are_jobs() {
    let (open, most, three) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)), Barrier::new(3));
    let noted = most.clone();
    let server = Server::new(move |_| {
        noted.fetch_max(open.fetch_add(1, SeqCst) + 1, SeqCst);
        three.wait();
        thread::sleep(Duration::from_millis(50));
        open.fetch_sub(1, SeqCst);
        good()
    });
    server.run(&Home::scale(), "-n 12 --jobs 3 --timeout 30 --retries 0").exits(0);
    assert_eq!(most.load(SeqCst), 3);
}

#[test]
fn the_key_is_never_written() {
    let server = Server::scripted(&[
        reply(json!({"content": format!("you sent {KEY}")}), KEY),
        response(
            400,
            "",
            &format!("{} and {}... and in-the-query", KEY.replace('/', "\\/"), &KEY[..12]),
        ),
        response(400, "", &format!("{}{KEY}", "x".repeat(380))),
        response(401, "", &json!({"error": {"message": format!("bad key {KEY}")}}).to_string()),
    ]);
    let (home, url) = (Home::scale(), &server.url);
    let run = |options: String| Ran::of(&mut sample(&home, &format!("--model m {options}")));
    let all = [
        run(format!("--url {url}/x/chat/completions?key=in-the-query -n 4 --jobs 1"))
            .exits(3)
            .says("bad key [secret]"),
        run(format!("--url {}", url.replace("//", "//me:in-the-query@")))
            .exits(2)
            .says("credentials"),
        run(format!("--url {url} --key-env {KEY}")).exits(2),
        Ran::of(server.command(&home, "").env("OPENAI_API_KEY", format!("{KEY}\nx"))).exits(2),
    ];
    let written = all.iter().map(Ran::all).collect::<String>() + &home.read("samples.jsonl");
    for piece in ["sk-made", "01234567", "in-the-query"] {
        assert!(!written.contains(piece), "{piece} in {written}");
    }
    assert!(server.seen()[0].head.starts_with("POST /x/chat/completions?key=in-the-query "));

    let home = Home::scale();
    Ran::of(server.command(&home, "").env("OPENAI_API_KEY", "fix")).exits(0);
    assert_eq!(column(&home, "completion"), ["the fix"]);
}

#[test]
fn a_run_resumes_wherever_the_last_line_was_torn() {
    let (home, server) = (Home::scale(), Server::new(|_| reply(json!({"content": "é"}), "stop")));
    server.run(&home, "-n 2 --jobs 1").exits(0);
    let whole = home.read("samples.jsonl");
    for length in 0..=whole.len() / 2 {
        home.write("samples.jsonl", &whole.as_bytes()[..whole.len() - length]);
        let asked = server.seen().len();
        server.run(&home, "-n 2").exits(0);
        assert_eq!(home.read("samples.jsonl"), whole);
        assert_eq!(server.seen().len() - asked, usize::from(length > 1));
    }
}

#[test]
fn nothing_is_mixed_into_another_runs_file() {
    let (home, server) = (Home::scale(), Server::new(|_| good()));
    server.run(&home, "").exits(0);
    let before = home.read("samples.jsonl");
    let other = format!("--url {} --model other -n 2", server.url);
    Ran::of(&mut sample(&home, &other))
        .exits(2)
        .says("samples.jsonl:1: was sampled with the model `m`");
    server.run(&home, "-n 2 --temperature 0").exits(2).says("\"temperature\":0.8");
    home.write("reference/scale/broken.c", "// changed");
    server.run(&home, "-n 2").exits(2).says("another prompt for scale/c");
    assert_eq!(home.read("samples.jsonl"), before);
    for foreign in ["my notes", r#"{"task_id":"a"}"#, "{\"task_id\":\n"] {
        home.write("notes", foreign);
        server.run(&home, "--out notes").exits(2).says("notes:1: sample did not write this");
        assert_eq!(home.read("notes"), foreign);
    }
    assert_eq!(server.seen().len(), 1);
}

#[test]
fn a_second_run_on_a_file_is_refused_until_the_first_has_ended() {
    let server = Server::new(|number| {
        thread::sleep(Duration::from_secs(if number == 1 { 120 } else { 0 }));
        good()
    });
    let home = Home::scale();
    let mut first = server.command(&home, "-n 3 --jobs 1").stdout(Stdio::null()).spawn().unwrap();
    eventually("one reply was saved and the next asked for", || {
        server.seen().len() == 2 && home.read("samples.jsonl").ends_with('\n')
    });
    let second = server.run(&home, "-n 3");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.exits(2).says("another run is writing it");
    server.run(&home, "-n 3 --jobs 1").exits(0).says("Added 2 samples");
    assert_eq!(column(&home, "id"), ["scale/c/0", "scale/c/1", "scale/c/2"]);
}

#[test]
fn a_servers_failure_is_never_saved_and_a_stored_one_is_asked_for_again() {
    let broken =
        json!({"choices": [{"message": {"content": "half"}, "error": {"message": "lost"}}]});
    let server = Server::scripted(&[
        reply(json!({"content": "half"}), "aborted"),
        reply(json!({"content": null}), "insufficient_system_resource"),
        response(200, "", &broken.to_string()),
        reply(json!({"content": "long"}), "model_length"),
    ]);
    let home = Home::scale();
    let ran = server.run(&home, "-n 4 --jobs 1 --retries 0").exits(3).says("lacks 3 samples");
    ran.says("`finish_reason` aborted").says("an error: lost").says("1 of them ran out of tokens");
    assert_eq!(column(&home, "completion"), ["long"]);

    home.write("samples.jsonl", home.read("samples.jsonl").replace("model_length", "aborted"));
    server.run(&home, "-n 4 --jobs 1").exits(0).says("Added 4 samples").says("which has 4");
    server.run(&home, "-n 4 --jobs 1").exits(0).says("Added 0 samples");
    home.run("grade samples.jsonl").exits(0).says("1 request failed");
    assert_eq!(home.records().len(), 4);
}

#[test]
fn masking_never_changes_code() {
    let code = "def solve(x, n):\n    placeholder = multiplied = x * n\n    return placeholder\n";
    let echo = format!("```python\n{code}# {KEY}\n```");
    let server = Server::scripted(&[
        reply(json!({"content": code}), "stop"),
        reply(json!({"content": echo}), "stop"),
    ]);
    let home = Home::scale();
    let mut command = sample(&home, &format!("--model m --url {}/v1?mode=multiplied", server.url));
    Ran::of(command.env("OPENAI_API_KEY", "placeholder")).exits(0).says("in 1 of them, unmasked");
    let ran = server.run(&home, "-n 2").exits(3).says("the reply's code holds the key");
    assert!(!ran.all().contains(KEY));
    assert_eq!(column(&home, "completion"), [code]);
}
