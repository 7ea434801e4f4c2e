//! Who may connect, and what happens to bad messages.

use crate::client::Target;
use serde_json::json;
use std::io::{Read, Write};
use std::process::Command;
use tungstenite::Message;
use upvale::inspector::MAX_MESSAGE_BYTES;

const UPGRADE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

fn waiting() -> Target {
    Target::start(&[("main.js", "print('ran')")], &[])
}

fn status(target: &Target, path: &str, headers: &str) -> String {
    let (mut stream, mut start) = (target.stream(), [0; 12]);
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n").unwrap();
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into_owned()
}

#[test]
fn only_local_tools_that_know_the_path_get_a_socket() {
    let target = waiting();
    let socket = |path: &str, headers: &str| status(&target, path, &format!("{headers}{UPGRADE}"));
    let (path, host) = (&target.path, format!("Host: {}\r\n", target.host));
    assert_eq!(socket(path, &host), "101");
    assert_eq!(socket(path, "Host: localhost\r\nOrigin: devtools://devtools\r\n"), "101");
    assert_eq!(socket("/", &host), "404");
    assert_eq!(socket(path, "Host: rebound.test\r\n"), "403");
    assert_eq!(socket(path, ""), "400");
    for origin in ["https://page.test", "http://localhost:8080", "null", "file://"] {
        assert_eq!(socket(path, &format!("{host}Origin: {origin}\r\n")), "403");
    }
    assert_eq!(status(&target, "/json/list", &host), "200");
    assert_eq!(status(&target, "/json/list", "Host: rebound.test\r\n"), "403");
    assert_ne!(waiting().path, target.path);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_session_goes_on() {
    let target = waiting();
    let mut client = target.connect();
    let deep = "[".repeat(100_000);
    let cases = [
        ("{", -32700),
        (&deep, -32700),
        ("[]", -32600),
        (r#"{"id": "1", "method": "Runtime.enable"}"#, -32600),
        (r#"{"id": 1, "method": "Runtime.evaluate", "params": 3}"#, -32600),
        (r#"{"id": 1, "method": "No.such"}"#, -32601),
        (r#"{"id": 1, "method": "Runtime.evaluate"}"#, -32602),
        (
            r#"{"id": 1, "method": "Debugger.setBreakpointByUrl", "params": {"url": "", "lineNumber": -1}}"#,
            -32602,
        ),
        (
            r#"{"id": 1, "method": "Debugger.setBreakpointByUrl", "params": {"urlRegex": "(", "lineNumber": 1}}"#,
            -32000,
        ),
        (r#"{"id": 1, "method": "Debugger.stepOver"}"#, -32000),
        (r#"{"id": 1, "method": "Runtime.getProperties", "params": {"objectId": "9"}}"#, -32000),
    ];
    for (message, code) in cases {
        client.socket.send(Message::text(message)).unwrap();
        assert_eq!(client.answer()["error"]["code"], code, "{message:.80}");
    }
    client.break_at("", u32::MAX, "");
    client.go("Runtime.runIfWaitingForDebugger");
    assert_eq!(target.finish(client), (Some(0), "ran\n".to_owned()));
}

#[test]
fn a_huge_message_gets_an_error_and_others_can_still_connect() {
    let target = waiting();
    let mut client = target.connect();
    client.socket.send(Message::text(" ".repeat(MAX_MESSAGE_BYTES + 1))).unwrap();
    assert_eq!(client.answer()["error"]["message"], "the message is longer than 8 MiB");
    let sum = target.connect().call("Runtime.evaluate", json!({ "expression": "1 + 1" }));
    assert_eq!(sum["result"]["value"], 2);
}

#[test]
fn an_address_that_cannot_be_used_is_an_error() {
    let target = waiting();
    for (flag, message) in [(&*target.host, "cannot listen on"), ("70000", "at most 65535")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_upvale"));
        let output = command.args([&format!("--inspect={flag}"), "-e", "0"]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message));
    }
}
