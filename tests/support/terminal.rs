//! The REPL on a pseudo-terminal. Each step waits for output, and none for a time to pass.

use pty_process::blocking::{Command, Pty};
use std::io::{Read, Write};
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// The editor turns bracketed paste on as it takes the terminal, and off as it gives it back.
pub const EDITING: &str = "\x1b[?2004h";
pub const RUNNING: &str = "\x1b[?2004l";
/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Terminal {
    pub child: Child,
    pty: Arc<Pty>,
    output: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Terminal {
    pub fn with(configure: impl FnOnce(Command) -> Command) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_upvale")).env_clear().env("TERM", "xterm");
        let child = configure(command).spawn(pts).unwrap();
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::channel());
        let (reader, mut buffer) = (pty.clone(), [0; 4096]);
        std::thread::spawn(move || {
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        let mut terminal = Terminal { child, pty, output, unread: Vec::new() };
        assert!(terminal.until(EDITING).contains(".help"));
        terminal
    }

    pub fn send(&mut self, keys: impl AsRef<[u8]>) -> &mut Self {
        (&*self.pty).write_all(keys.as_ref()).unwrap();
        self
    }

    /// Reads past `mark`, and gives what came before it.
    pub fn until(&mut self, mark: &str) -> String {
        let (deadline, mut searched) = (Instant::now() + PATIENCE, 0);
        loop {
            if let Some(at) = memchr::memmem::find(&self.unread[searched..], mark.as_bytes()) {
                let before =
                    String::from_utf8_lossy(&self.unread[..searched + at]).replace('\r', "");
                self.unread.drain(..searched + at + mark.len());
                return before;
            }
            searched = self.unread.len().saturating_sub(mark.len());
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.unread.extend(bytes),
                Err(_) => panic!("no {mark:?} in {:?}", String::from_utf8_lossy(&self.unread)),
            }
        }
    }

    /// Sends keys that end a line, and gives what is printed before the next prompt.
    pub fn press(&mut self, keys: &str) -> String {
        self.send(keys).until(RUNNING);
        self.until(EDITING).trim().to_owned()
    }

    pub fn enter(&mut self, line: &str) -> String {
        self.press(&format!("{line}\r"))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
