//! Runs the `upvale` program as a child process.

use process_control::{ChildExt, Control};
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

/// What a program left behind.
pub struct Finished {
    /// Absent if a signal ended it.
    pub code: Option<i64>,
    pub stdout: String,
    pub stderr: String,
}

/// The program that `UPVALE` names, or else the one that Cargo built.
pub fn upvale() -> Command {
    let program = std::env::var_os("UPVALE").unwrap_or(env!("CARGO_BIN_EXE_upvale").into());
    let mut command = Command::new(program);
    command.env("LC_ALL", "C");
    command
}

/// Runs `command` on `input`, or gives `None` if it is still running after `limit`.
pub fn run(command: &mut Command, input: &[u8], limit: Duration) -> io::Result<Option<Finished>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let mut stdin = child.stdin.take().expect("standard input is piped");
    let output = std::thread::scope(|scope| {
        // A program that exits without reading its input is judged by its output alone.
        scope.spawn(move || stdin.write_all(input).ok());
        child.controlled_with_output().time_limit(limit).terminate_for_timeout().wait()
    })?;
    Ok(output.map(|output| Finished {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }))
}
