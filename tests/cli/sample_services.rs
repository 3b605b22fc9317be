//! `sample` against mocks of the ways in which services differ, and through a proxy.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use crate::chat_server::*;
use crate::support::{Home, Ran, jsonl, text};

fn error(status: u16, error: Value) -> String {
    response(status, "", &json!({"error": error}).to_string())
}

fn bad_request(message: &str) -> String {
    error(400, json!({"message": message}))
}

/// A server that refuses each of these fields, one at a time.
fn refusing(fields: &'static [&str]) -> Server {
    Server::reading(|_, body| match fields.iter().find(|field| body.get(field).is_some()) {
        Some(field) => bad_request(&format!("Unsupported parameter: '{field}'")),
        None => good(),
    })
}

/// Each line's settings, without the hash of its prompt.
fn sent_settings(home: &Home) -> Vec<Value> {
    let mut settings = Vec::new();
    for mut line in home.lines("samples.jsonl") {
        line["settings"].as_object_mut().unwrap().remove("prompt_sha256");
        settings.push(line["settings"].take());
    }
    settings
}

/// A home with the file `p` of these prompts.
fn with_prompts(prompts: &[&str]) -> Home {
    let home = Home::empty();
    let lines = prompts.iter().enumerate().map(
        |(number, prompt)| json!({"task_id": format!("t{number}"), "language": "c", "prompt": prompt}),
    );
    home.write("p", jsonl(lines));
    home
}

#[test]
fn a_reasoning_models_refusals_are_met_once_and_the_file_resumes() {
    let (home, server) = (Home::scale(), refusing(&["max_tokens", "temperature"]));
    let ran = server.run(&home, "-n 8 --retries 0 --temperature 0.2").exits(0);
    let ran = ran.says("refused `temperature` 0.2").says("have `max_completion_tokens` 2048");
    assert_eq!(ran.all().matches("the server refused").count(), 2);
    let asked = json!({"max_tokens": 2048, "temperature": 0.2});
    assert_eq!(home.lines("samples.jsonl")[0]["asked_settings"], asked);

    let requests = server.seen().len();
    server.run(&home, "-n 9 --temperature 0.2").exits(0).says("in an earlier run the server");
    assert_eq!(server.seen().len(), requests + 1);
    server.run(&home, "-n 10 --temperature 0.3").exits(2).says("\"temperature\":0.2");
    let as_sent = r#"{"max_tokens":null,"temperature":null,"max_completion_tokens":2048}"#;
    server.run(&home, &format!("-n 10 --extra {as_sent}")).exits(0).says("Added 1 sample");
    assert_eq!(sent_settings(&home), vec![json!({"max_completion_tokens": 2048}); 10]);
}

#[test]
fn a_file_resumes_even_if_the_server_now_refuses_a_setting() {
    let (home, server) = (with_prompts(&["hi"]), refusing(&["temperature"]));
    let hash = "8f434346648f6b96df89dda901c5176b10a6d83961dd3c1ac88b59b2dc327aa4";
    let line = json!({
        "task_id": "t0", "language": "c", "model": "m", "id": "t0/c/0",
        "completion": "a", "finish_reason": "stop",
        "settings": {"max_tokens": 2048, "prompt_sha256": hash, "temperature": 0.8},
    });
    home.write("samples.jsonl", jsonl([line]));
    server.run(&home, "p -n 2").exits(0).says("earlier samples had other settings");
    server.run(&home, "p -n 3").exits(0).says("Added 1 sample").says("which has 3");
}

#[test]
fn a_refused_max_completion_tokens_becomes_max_tokens() {
    let detail = json!([{"type": "extra_forbidden", "loc": ["body", "max_completion_tokens"]}]);
    let refusal = json!({"object": "error", "message": {"detail": detail}});
    let (home, server) =
        (Home::scale(), Server::scripted(&[response(422, "", &refusal.to_string())]));
    server.run(&home, r#"--extra {"max_completion_tokens":9}"#).exits(0).says("`max_tokens` 9");
    assert_eq!(sent_settings(&home), [json!({"max_tokens": 9, "temperature": 0.8})]);
    assert_eq!(server.seen()[1].body["max_tokens"], 9);
}

#[test]
fn a_run_that_cannot_succeed_stops_early_with_the_remedy() {
    let too_large = Server::new(|n| bad_request(&format!("max_tokens is too large (request {n})")));
    let no_quota = Server::new(|_| error(429, json!({"code": "insufficient_quota"})));
    for (server, requests, remedy) in [
        (too_large, 7, "Change --max-tokens"),
        (refusing(&["top_p"]), 7, r#"--extra '{"top_p": null}'"#),
        (refusing(&["max_tokens", "max_completion_tokens"]), 8, "Change --max-tokens"),
        (no_quota, 1, "add credit"),
    ] {
        let home = with_prompts(&["hi"; 20]);
        server.run(&home, "p -n 5 --jobs 1 --top-p 0.9").exits(3).says(remedy);
        assert_eq!((server.seen().len(), &*home.read("samples.jsonl")), (requests, ""));
    }
}

#[test]
fn refused_prompts_do_not_keep_the_others_from_being_asked() {
    let server = Server::reading(|_, body| match text(&body["messages"][0]["content"]) {
        "long" => bad_request("The context is too long"),
        "rude" => error(403, json!({"code": 403, "metadata": {"reasons": ["harassment"]}})),
        _ => good(),
    });
    for (bad, jobs) in [("long", 1), ("long", 16), ("rude", 1)] {
        let home = with_prompts(&[[bad; 12].as_slice(), &["hi"; 3], &[bad]].concat());
        server.run(&home, &format!("p -n 2 --jobs {jobs}")).exits(3).says("Added 6 samples");
    }
}

#[test]
fn a_passing_402_and_a_rate_limit_inside_a_200_are_retried() {
    let faults = [response(402, "retry-after: 0\r\n", ""), error(200, json!({"code": 429}))];
    Server::scripted(&faults).run(&Home::scale(), "-n 2").exits(0).says("but the error 429");
}

#[test]
fn the_system_message_the_usage_and_the_served_model_are_kept() {
    let system = "- Be brief.";
    let usage = json!({"prompt_tokens": 7, "details": {"reasoning_tokens": 3, "key": KEY}});
    let choices = json!([{"message": {"content": "a"}}]);
    let body = json!({"model": format!("m-2 for {KEY}"), "usage": usage, "choices": choices});
    let (home, server) =
        (Home::scale(), Server::new(move |_| response(200, "", &body.to_string())));
    Ran::of(server.command(&home, "--system").arg(system)).exits(0);
    let messages = &server.seen()[0].body["messages"];
    assert_eq!(messages[0], json!({"role": "system", "content": "- Be brief."}));
    assert_eq!(messages[1]["role"], "user");
    let line = &home.lines("samples.jsonl")[0];
    assert_eq!(
        [&line["model"], &line["served_model"], &line["system"]],
        ["m", "m-2 for [secret]", "- Be brief."]
    );
    let masked = json!({"prompt_tokens": 7, "details": {"reasoning_tokens": 3, "key": "[secret]"}});
    assert_eq!(line["usage"], masked);

    for other in ["-n 2", "-n 2 --system Other."] {
        server.run(&home, other).exits(2).says("was sampled with --system \"- Be brief.\"");
    }
    Ran::of(server.command(&home, "-n 2 --system").arg(system)).exits(0).says("has 2");
}

#[test]
fn only_an_azure_address_gets_the_key_as_api_key() {
    let azure = "/openai/deployments/d?api-version=2024-10-21";
    for (path, key, is_sent) in [(azure, KEY, true), (azure, "eyJa.b.c", false), ("", KEY, false)] {
        let (home, server) = (Home::scale(), Server::new(|_| good()));
        let mut command = sample(&home, &format!("--model m --url {}{path}", server.url));
        Ran::of(command.env("OPENAI_API_KEY", key)).exits(0);
        assert_eq!(server.seen()[0].head.contains(&format!("api-key: {key}")), is_sent);
    }
}

/// Acts as a SOCKS5 proxy for one connection, which it leads to `server` whatever host is asked for.
/// The thread gives that host.
fn serve_socks(listener: TcpListener, server: &Server) -> JoinHandle<io::Result<String>> {
    let address = server.url.replace("http://", "");
    thread::spawn(move || {
        let (mut client, _) = listener.accept()?;
        let method_count = read_bytes(&client, 2)?[1];
        read_bytes(&client, method_count)?;
        client.write_all(&[5, 0])?;
        let host_length = read_bytes(&client, 5)?[4];
        let host = read_bytes(&client, host_length)?;
        let _port = read_bytes(&client, 2)?;
        client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])?;

        let mut upstream = TcpStream::connect(address)?;
        let (mut from_client, mut to_upstream) = (client.try_clone()?, upstream.try_clone()?);
        thread::spawn(move || io::copy(&mut from_client, &mut to_upstream));
        io::copy(&mut upstream, &mut client)?;
        Ok(String::from_utf8_lossy(&host).into_owned())
    })
}

fn read_bytes(mut stream: &TcpStream, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[test]
fn a_socks_proxy_is_used_and_an_unknown_kind_is_refused() {
    let (home, server) = (Home::scale(), Server::new(|_| good()));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let proxy = serve_socks(listener, &server);
    // Only the proxy can give this reserved name a meaning.
    let mut command = sample(&home, "--model m --url http://model.invalid --retries 0");
    command.env_remove("NO_PROXY").env_remove("no_proxy");
    Ran::of(command.env("ALL_PROXY", format!("socks6://{address}"))).exits(2).says("ALL_PROXY is");
    Ran::of(command.env("ALL_PROXY", format!("socks5h://{address}"))).exits(0);
    assert_eq!(proxy.join().unwrap().unwrap(), "model.invalid");
    assert_eq!(column(&home, "completion"), ["the fix"]);
}
