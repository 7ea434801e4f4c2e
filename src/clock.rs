//! The system's time. Bare WebAssembly has none, so there the host supplies it.

use std::time::Duration;

#[cfg(target_family = "wasm")]
pub use hosted::{Instant, set_clock, since_1970, sleep, sleep as park};
#[cfg(not(target_family = "wasm"))]
pub use std::{thread::park_timeout as park, thread::sleep, time::Instant};

#[cfg(not(target_family = "wasm"))]
pub fn since_1970() -> Duration {
    std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

#[cfg(target_family = "wasm")]
mod hosted {
    use super::Duration;
    use std::cell::Cell;

    thread_local! {
        static CLOCK: Cell<Option<fn() -> Duration>> = const { Cell::new(None) };
        static LATEST: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    }

    /// Gives every VM the time since 1970, for `Date`, timers, timeouts and the seed of
    /// `Math.random`. Until then, time moves a microsecond whenever it is read.
    pub fn set_clock(clock: fn() -> Duration) {
        CLOCK.set(Some(clock));
    }

    /// It never runs backwards, whatever the host says.
    pub fn since_1970() -> Duration {
        let now = CLOCK.get().map_or(LATEST.get() + Duration::from_micros(1), |clock| clock());
        LATEST.set(LATEST.get().max(now));
        LATEST.get()
    }

    /// There is no way to block, so this spins.
    pub fn sleep(time: Duration) {
        let start = Instant::now();
        while start.elapsed() < time {}
    }

    /// What the VM uses of the standard type.
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub struct Instant(Duration);

    impl Instant {
        pub fn now() -> Self {
            Instant(since_1970())
        }

        pub fn elapsed(self) -> Duration {
            Self::now().saturating_duration_since(self)
        }

        pub fn checked_add(self, time: Duration) -> Option<Self> {
            self.0.checked_add(time).map(Instant)
        }

        pub fn saturating_duration_since(self, earlier: Self) -> Duration {
            self.0.saturating_sub(earlier.0)
        }
    }
}
