//! What a script can learn of the world, and tell it: the clock, chance and the console.

use super::Dropped;
use crate::clock::{self, Instant};
use crate::time_zone::TimeZone;
use std::any::Any;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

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

type Clock = Box<dyn FnMut() -> Duration + Send>;

/// The date under a seed: the start of 2000, in milliseconds since 1970.
const SEEDED_DATE: f64 = 946_684_800_000.0;

pub struct Host {
    pub console: Console,
    /// Made with the first handle that the host owns.
    pub dropped: Option<Arc<Dropped>>,
    /// The panic of a host function, kept while the script's frames are unwound.
    pub panic: Option<Box<dyn Any + Send>>,
    /// The host's own time since 1970, and its first reading.
    clock: Option<(Clock, Duration)>,
    started: Instant,
    /// Under a seed, time passes only by waiting and by being read.
    simulated: Option<Duration>,
    random: u64,
    time_zone: OnceLock<TimeZone>,
    #[cfg(feature = "intl")]
    pub locale: crate::locale::Locale,
    /// What [`elapsed`](Self::elapsed) started from, in a VM that was spawned from an image.
    inherited: Duration,
}

impl Default for Host {
    fn default() -> Self {
        Host {
            console: Box::new(|stream, line| match stream {
                Stream::Output => writeln!(io::stdout(), "{line}"),
                Stream::Error => writeln!(io::stderr(), "{line}"),
            }),
            dropped: None,
            panic: None,
            clock: None,
            started: Instant::now(),
            simulated: None,
            time_zone: OnceLock::new(),
            #[cfg(feature = "intl")]
            locale: Default::default(),
            inherited: Duration::ZERO,
            // On WebAssembly the hasher is the same in every run.
            random: std::hash::RandomState::new().hash_one(clock::since_1970()),
        }
    }
}

impl Host {
    /// Makes chance and the clock repeat from run to run.
    pub fn seed(&mut self, seed: u64) {
        (self.random, self.simulated) = (seed, Some(Duration::ZERO));
    }

    /// Takes the time from `clock`, even under a seed.
    pub fn set_clock(&mut self, mut clock: Clock) {
        let first = clock();
        self.clock = Some((clock, first));
    }

    pub fn set_time_zone(&mut self, zone: TimeZone) {
        self.time_zone = zone.into();
    }

    /// The zone, if it has been set or used.
    pub fn known_time_zone(&self) -> Option<&TimeZone> {
        self.time_zone.get()
    }

    /// The zone that the host set, or else the system's.
    pub fn time_zone(&self) -> &TimeZone {
        self.time_zone.get_or_init(TimeZone::system)
    }

    /// Whether waiting takes no real time.
    pub fn is_simulated(&self) -> bool {
        self.simulated.is_some() && self.clock.is_none()
    }

    #[cfg(feature = "web")]
    pub fn is_seeded(&self) -> bool {
        self.simulated.is_some()
    }

    /// What `Math.random` starts from.
    pub fn random_seed(&self) -> u64 {
        self.random
    }

    pub fn given_seed(&self) -> Option<u64> {
        self.simulated.map(|_| self.random)
    }

    /// Makes the script's clock go on from `elapsed`.
    pub fn start_at(&mut self, elapsed: Duration) {
        self.inherited = elapsed;
        self.simulated = self.simulated.map(|_| elapsed);
    }

    /// As [`elapsed`](Self::elapsed), but it does not move a simulated clock.
    pub fn last_elapsed(&mut self) -> Duration {
        self.simulated.filter(|_| self.is_simulated()).unwrap_or_else(|| self.elapsed())
    }

    /// The time since the VM was made, whatever the script is told.
    pub fn real_time(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time since the VM was made, as the script sees it.
    pub fn elapsed(&mut self) -> Duration {
        if let Some((clock, first)) = &mut self.clock {
            return self.inherited + clock().saturating_sub(*first);
        }
        match &mut self.simulated {
            // Each reading moves it a little, so that a loop that waits for the clock ends.
            Some(time) => std::mem::replace(time, *time + Duration::from_micros(1)),
            None => self.inherited + self.real_time(),
        }
    }

    /// Whole milliseconds since 1970.
    pub fn date(&mut self) -> f64 {
        if let Some((clock, _)) = &mut self.clock {
            return clock().as_millis() as f64;
        }
        match self.simulated {
            Some(_) => SEEDED_DATE + self.elapsed().as_millis() as f64,
            None => clock::since_1970().as_millis() as f64,
        }
    }

    /// Lets time pass towards `until`, a value of [`elapsed`](Self::elapsed). A real wait ends after
    /// `longest`, so that the caller can check its limits.
    pub fn wait(&mut self, until: Duration, longest: Duration) {
        if self.is_simulated() {
            self.simulated = self.simulated.max(Some(until));
        } else {
            clock::sleep(until.saturating_sub(self.elapsed()).min(longest));
        }
    }
}
