//! A progress bar. indicatif would make every start of the program load the C maths library.

use std::io::{self, IsTerminal};

const WIDTH: u64 = 40;
const CLEAR_LINE: &str = "\r\x1b[K";

/// It draws on standard error if that is a terminal, and clears itself when dropped.
#[derive(Default)]
pub struct ProgressBar {
    shown_percent: std::cell::Cell<Option<u64>>,
}

impl ProgressBar {
    pub fn show(&self, done: u64, total: u64) {
        let percent = (100 * u128::from(done) / u128::from(total.max(1))).min(100) as u64;
        if self.shown_percent.replace(Some(percent)) != Some(percent) && io::stderr().is_terminal()
        {
            let filled = "#".repeat((percent * WIDTH / 100) as usize);
            eprint!("{CLEAR_LINE}[{filled:0$}] {percent}%", WIDTH as usize);
        }
    }

    /// Makes way for other output. The next `show` draws it again.
    pub fn clear(&self) {
        if self.shown_percent.take().is_some() && io::stderr().is_terminal() {
            eprint!("{CLEAR_LINE}");
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.clear();
    }
}
