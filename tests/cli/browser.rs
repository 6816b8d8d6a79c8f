//! Headless Chromium, driven through its debugging pipe as a person would drive it.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};

pub const FLAGS: &str = "--headless --no-sandbox --disable-gpu --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --user-data-dir=browser";

pub fn chromium() -> PathBuf {
    let names = ["chromium", "chromium-browser", "google-chrome"];
    names.into_iter().find_map(|name| which::which(name).ok()).expect("install Chromium")
}

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<String>,
}

impl Browser {
    pub fn open(desk: &Desk, address: &str) -> Browser {
        let mut command = desk.command("sh");
        command.args(["-c", r#"exec "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]).arg(chromium());
        command.args(FLAGS.split(' ')).arg("--remote-debugging-pipe").env("HOME", desk.path(""));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser { process, replies, session: None };
        let target = browser.call("Target.createTarget", json!({"url": address}));
        let request = json!({"targetId": target["targetId"], "flatten": true});
        browser.session =
            browser.call("Target.attachToTarget", request)["sessionId"].as_str().map(String::from);
        browser.wait_for("document.querySelector('#saved')?.textContent");
        browser
    }

    fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut message = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").unwrap();
        let mut replies = (&mut self.replies)
            .split(0)
            .map(|reply| serde_json::from_slice::<Value>(&reply.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == 1).expect("the browser has gone")["result"].take()
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request = json!({"expression": expression, "returnByValue": true});
        self.call("Runtime.evaluate", request)["result"]["value"].take()
    }

    pub fn wait_for(&mut self, condition: &str) {
        wait_until(condition, || self.evaluate(&format!("Boolean({condition})")) == true);
    }

    pub fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "ArrowLeft" => (37, ""),
            "ArrowRight" => (39, ""),
            "Tab" => (9, ""),
            typed => (typed.to_uppercase().as_bytes()[0], typed),
        };
        for (kind, text) in [("keyDown", text), ("keyUp", "")] {
            let event =
                json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }
}

/// It ends, with all its helpers, once its pipe is closed.
impl Drop for Browser {
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}
