//! What a script can learn of the world, and tell it: the clock, chance and the console.

use crate::heap::split_mix;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

/// Where `console` sends a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output: `log`, `info` and most others.
    Output,
    /// Standard error: `error`, `warn`, `trace` and `assert`.
    Error,
}

/// Takes each line that a script prints, without its line break.
pub type Console = Box<dyn FnMut(Stream, &str) -> io::Result<()> + Send>;

/// The date under a seed: the start of 2000, in milliseconds since 1970.
const SEEDED_DATE: f64 = 946_684_800_000.0;

pub struct Host {
    pub console: Console,
    started: Instant,
    /// Under a seed, time passes only by waiting and by being read.
    simulated: Option<Duration>,
    random: u64,
}

impl Default for Host {
    fn default() -> Self {
        Host {
            console: Box::new(|stream, line| match stream {
                Stream::Output => writeln!(io::stdout(), "{line}"),
                Stream::Error => writeln!(io::stderr(), "{line}"),
            }),
            started: Instant::now(),
            simulated: None,
            random: std::hash::RandomState::new().hash_one(0),
        }
    }
}

impl Host {
    /// Makes chance and the clock repeat from run to run.
    pub fn seed(&mut self, seed: u64) {
        (self.random, self.simulated) = (seed, Some(Duration::ZERO));
    }

    /// A number from 0 up to 1.
    pub fn random(&mut self) -> f64 {
        (split_mix(&mut self.random) >> 11) as f64 / (1u64 << 53) as f64
    }

    /// The time since the VM was made, whatever the script is told.
    pub fn real_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time since the VM was made, as the script sees it.
    pub fn elapsed(&mut self) -> Duration {
        match &mut self.simulated {
            // Each reading moves it a little, so that a loop that waits for the clock ends.
            Some(time) => std::mem::replace(time, *time + Duration::from_micros(1)),
            None => self.real_time(),
        }
    }

    /// Whole milliseconds since 1970.
    pub fn date(&mut self) -> f64 {
        match self.simulated {
            Some(_) => SEEDED_DATE + self.elapsed().as_millis() as f64,
            None => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64,
        }
    }

    /// Lets time pass towards `until`, a value of [`elapsed`](Self::elapsed). A real wait ends after
    /// `longest`, so that the caller can check its limits.
    pub fn wait(&mut self, until: Duration, longest: Duration) {
        match &mut self.simulated {
            Some(time) => *time = until.max(*time),
            None => std::thread::sleep(until.saturating_sub(self.real_time()).min(longest)),
        }
    }
}
