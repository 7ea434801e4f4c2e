//! A program under `--inspect-brk`, and a client of it.

use serde_json::{Value as Json, json};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

pub struct Target {
    child: Child,
    _stderr: BufReader<ChildStderr>,
    _folder: TempDir,
    /// `127.0.0.1:PORT`
    pub host: String,
    /// The secret, after a slash.
    pub path: String,
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    events: VecDeque<Json>,
    last_id: u64,
}

impl Target {
    /// Runs the first of `files`.
    pub fn start(files: &[(&str, &str)], flags: &[&str]) -> Target {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_upvale"));
        if !flags.contains(&"--inspect=0") {
            command.arg("--inspect-brk=127.0.0.1:0");
        }
        command.args(flags).arg(files[0].0).current_dir(&folder).stdin(Stdio::null());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("Debugger listening on ws://").expect(&line);
        let (host, path) = url.split_at(url.find('/').unwrap());
        Target { child, _stderr: stderr, _folder: folder, host: host.into(), path: path.into() }
    }

    pub fn stream(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream
    }

    pub fn connect(&self) -> Client {
        let url = format!("ws://{}{}", self.host, self.path);
        let (socket, _) = tungstenite::client(url, self.stream()).unwrap();
        let mut client = Client { socket, events: VecDeque::new(), last_id: 0 };
        client.call("Runtime.enable", json!({}));
        client.call("Debugger.enable", json!({}));
        client
    }

    /// Lets go of the client, and gives the exit code and the output.
    pub fn finish(mut self, client: Client) -> (Option<i32>, String) {
        drop(client);
        let mut output = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        (self.child.wait().unwrap().code(), output)
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Client {
    /// The next message that is not an event.
    pub fn answer(&mut self) -> Json {
        loop {
            let message: Json = self.socket.read().unwrap().to_text().unwrap().parse().unwrap();
            if message["method"].is_null() {
                return message;
            }
            self.events.push_back(message);
        }
    }

    pub fn try_call(&mut self, method: &str, params: Json) -> Json {
        self.last_id += 1;
        let request = json!({ "id": self.last_id, "method": method, "params": params });
        self.socket.send(Message::text(request.to_string())).unwrap();
        let answer = self.answer();
        assert_eq!(answer["id"], self.last_id);
        answer
    }

    pub fn call(&mut self, method: &str, params: Json) -> Json {
        let mut answer = self.try_call(method, params);
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    /// The parameters of the first event of this kind that has not been taken.
    pub fn event(&mut self, method: &str) -> Json {
        loop {
            if let Some(at) = self.events.iter().position(|event| event["method"] == method) {
                return self.events.remove(at).unwrap()["params"].take();
            }
            self.events.push_back(self.socket.read().unwrap().to_text().unwrap().parse().unwrap());
        }
    }

    /// The parameters of all those that have come.
    pub fn events(&mut self, method: &str) -> Vec<Json> {
        let count = self.events.iter().filter(|event| event["method"] == method).count();
        (0..count).map(|_| self.event(method)).collect()
    }

    /// Sends a method that lets the script run, and gives the next pause.
    pub fn go(&mut self, method: &str) -> Json {
        self.call(method, json!({}));
        self.event("Debugger.paused")
    }

    /// Starts the script, and passes the pause at its start.
    pub fn run_to_pause(&mut self) -> Json {
        assert_eq!(self.go("Runtime.runIfWaitingForDebugger")["reason"], "Break on start");
        self.go("Debugger.resume")
    }

    pub fn break_at(&mut self, pattern: &str, line: u32, condition: &str) -> Json {
        let params = json!({ "urlRegex": pattern, "lineNumber": line, "condition": condition });
        self.call("Debugger.setBreakpointByUrl", params)["breakpointId"].take()
    }

    pub fn evaluate(&mut self, pause: &Json, expression: &str) -> Json {
        let frame = &pause["callFrames"][0]["callFrameId"];
        let params =
            json!({ "callFrameId": frame, "expression": expression, "generatePreview": true });
        self.call("Debugger.evaluateOnCallFrame", params)["result"].take()
    }

    /// As `name: description`, the internal ones too.
    pub fn properties(&mut self, object: &Json) -> Vec<String> {
        let params = json!({ "objectId": object["objectId"], "ownProperties": true });
        let reply = self.call("Runtime.getProperties", params);
        let lists = ["result", "internalProperties"].map(|it| reply[it].as_array().unwrap().iter());
        let show = |it: &Json| format!("{}: {}", it["name"].as_str().unwrap(), text(&it["value"]));
        lists.into_iter().flatten().map(show).collect()
    }
}

pub fn text(remote: &Json) -> String {
    remote["description"].as_str().map_or_else(|| remote["value"].to_string(), str::to_owned)
}

pub fn line(pause: &Json) -> u64 {
    pause["callFrames"][0]["location"]["lineNumber"].as_u64().unwrap()
}
