//! Headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{eventually, is_root};

/// The shell command that starts Chromium, which reads calls from descriptor 3 and answers on 4.
const START: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >&2"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --log-level=3";

/// A Chromium process with one page open.
pub struct Browser {
    process: Child,
    /// Chromium's answers and events, each a JSON object followed by a NUL.
    messages: BufReader<ChildStdout>,
    /// The id of the page's session, once there is a page. Calls go to that session.
    session: Option<Value>,
    last_call_id: u64,
    /// The events that have arrived while a call waited for its answer.
    events: Vec<Value>,
    /// Chromium's profile folder, which must outlive the process.
    _profile: TempDir,
}

impl Browser {
    /// Starts Chromium, opens a file in it, and waits until the page has loaded.
    pub fn open(page: &Path) -> Browser {
        Browser::open_url(&format!("file://{}", page.display()))
    }

    /// As [`Browser::open`], for the address of a file.
    pub fn open_url(url: &str) -> Browser {
        let mut browser = Browser::start();
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attachment = json!({"targetId": tab["targetId"], "flatten": true});
        let mut attached = browser.call("Target.attachToTarget", attachment);
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Network", "Log", "Runtime"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.navigate", json!({"url": url}));
        browser.wait_until("location.protocol == 'file:' && document.readyState == 'complete'");
        browser
    }

    fn start() -> Browser {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START, "sh"]).args(FLAGS.split_whitespace());
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        // Chromium refuses to run as root with its own sandbox on.
        if is_root() {
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap());
        Browser {
            process,
            messages,
            session: None,
            last_call_id: 0,
            events: Vec::new(),
            _profile: profile,
        }
    }

    /// The value of a JavaScript expression, which must not throw.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let mut answer =
            self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    /// Waits until a JavaScript expression is truthy.
    pub fn wait_until(&mut self, condition: &str) {
        eventually(condition, || self.evaluate(&format!("Boolean({condition})")) == true);
    }

    /// The text of each element that a selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({selector:?})].map(e => e.textContent)");
        serde_json::from_value(self.evaluate(&all)).unwrap()
    }

    /// Replaces the text in an input field.
    pub fn type_in(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!("e = document.querySelector({selector:?}); e.focus(); e.select()"));
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Focuses an element and presses Enter.
    ///
    /// This uses the keyboard, so that a test fails on an element that only a mouse can work.
    pub fn press(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector({selector:?}).focus()"));
        for kind in ["keyDown", "keyUp"] {
            let key =
                json!({"type": kind, "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r"});
            self.call("Input.dispatchKeyEvent", key);
        }
    }

    /// The parameters of each event of this kind so far.
    pub fn events(&self, method: &str) -> Vec<&Value> {
        let events = self.events.iter().filter(|event| event["method"] == method);
        events.map(|event| &event["params"]).collect()
    }

    /// Calls a method of the DevTools protocol, and returns its result.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.last_call_id += 1;
        let mut call = json!({"id": self.last_call_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        let commands = self.process.stdin.as_mut().unwrap();
        commands.write_all(format!("{call}\0").as_bytes()).expect("chromium is on PATH");
        loop {
            let mut message = self.next_message();
            if message["id"] == self.last_call_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn next_message(&mut self) -> Value {
        let mut bytes = Vec::new();
        self.messages.read_until(0, &mut bytes).unwrap();
        assert_eq!(bytes.pop(), Some(0), "chromium has ended, or is not on PATH");
        serde_json::from_slice(&bytes).unwrap()
    }
}

impl Drop for Browser {
    /// Ends Chromium. `wait` first closes the pipe of calls, and Chromium exits when that happens.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
