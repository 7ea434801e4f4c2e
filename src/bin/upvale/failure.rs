//! What went wrong, for a person, and the exit code that goes with it.

use crate::output;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use upvale::{Error, Limit, Stream};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot read {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error(transparent)]
    Script(#[from] Error),
}

impl Failure {
    pub fn report(&self) -> ExitCode {
        let mut text = format!("error: {self}");
        if let Failure::Script(Error::Exception(thrown) | Error::UnhandledRejection(thrown)) = self
        {
            let frames = thrown.site.iter().chain(thrown.frames.iter().skip(1));
            text.extend(frames.map(|frame| format!("\n    at {frame}")));
        }
        _ = output::print(Stream::Error, &text);
        ExitCode::from(match self {
            Failure::Unreadable(..) | Failure::Output(_) => 2,
            Failure::Script(Error::Stopped { limit: Limit::Memory, .. }) => 3,
            Failure::Script(Error::Stopped { .. }) => 4,
            Failure::Script(_) => 1,
        })
    }
}
