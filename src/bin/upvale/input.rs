//! Standard input.

use crate::output;
use encoding_rs::UTF_8;
use std::io::{self, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use upvale::{Context, Error};

/// How long a wait goes without a look at the timeout.
const LONGEST_WAIT: Duration = Duration::from_millis(2);

pub fn read_bytes(most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// `readStdin()`. It reads on another thread, so that the timeout can end the wait.
pub fn read_text(vm: &mut Context, max_memory: usize) -> upvale::Result<String> {
    output::flush().map_err(Error::host)?;
    // A text that is cut here is too long for the VM in any encoding.
    let most = (max_memory as u64).saturating_mul(2);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read_bytes(most)));
    loop {
        match receiver.recv_timeout(LONGEST_WAIT) {
            Err(RecvTimeoutError::Timeout) => vm.spend(0)?,
            read => {
                let bytes = read.map_err(Error::host)?.map_err(Error::host)?;
                return Ok(UTF_8.decode(&bytes).0.into_owned());
            }
        }
    }
}
