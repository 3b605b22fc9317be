//! A chat endpoint on loopback, for the tests of `sample`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

use crate::support::{Home, Ran, text};

pub const KEY: &str = "sk-made/up0123456789abcdef";

#[derive(Clone)]
pub struct Request {
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `respond` is given each request's number, from 0, and gives the whole response.
    pub fn new(respond: impl Fn(usize) -> String + Send + Sync + 'static) -> Server {
        Server::reading(move |number, _| respond(number))
    }

    /// `respond` is also given the request's body.
    pub fn reading(respond: impl Fn(usize, &Value) -> String + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (seen, respond) = (Arc::new(Mutex::new(Vec::new())), Arc::new(respond));
        let server = Server { url, seen: seen.clone() };
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = receive(&stream) else { continue };
                let mut seen = seen.lock().unwrap();
                let (number, respond) = (seen.len(), respond.clone());
                let body = request.body.clone();
                seen.push(request);
                thread::spawn(move || stream.write_all(respond(number, &body).as_bytes()));
            }
        });
        server
    }

    /// It gives these responses first, and then good ones.
    pub fn scripted(first: &[String]) -> Server {
        let first = first.to_vec();
        Server::new(move |number| first.get(number).cloned().unwrap_or_else(good))
    }

    pub fn seen(&self) -> Vec<Request> {
        self.seen.lock().unwrap().clone()
    }

    pub fn command(&self, home: &Home, options: &str) -> Command {
        sample(home, &format!("--url {} --model m {options}", self.url))
    }

    pub fn run(&self, home: &Home, options: &str) -> Ran {
        Ran::of(&mut self.command(home, options))
    }
}

pub fn sample(home: &Home, options: &str) -> Command {
    let mut command = home.command(&format!("sample {options}"));
    command.env("OPENAI_API_KEY", KEY).env_remove("SSL_CERT_FILE");
    command
}

fn receive(stream: &TcpStream) -> Option<Request> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    Some(Request {
        head,
        body: serde_json::from_slice(&body).unwrap_or_default(),
        at: Instant::now(),
    })
}

pub fn response(status: u16, headers: &str, body: &str) -> String {
    let length = body.len();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
    )
}

pub fn reply(message: Value, finish_reason: &str) -> String {
    let body = json!({"choices": [{"message": message, "finish_reason": finish_reason}]});
    response(200, "", &body.to_string())
}

pub fn good() -> String {
    reply(json!({"content": "the fix"}), "stop")
}

pub fn column(home: &Home, field: &str) -> Vec<String> {
    home.lines("samples.jsonl").iter().map(|line| text(&line[field]).to_owned()).collect()
}
