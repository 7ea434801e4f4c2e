//! Work that a debugger does in the middle of a script, and that the script does not pay for.

use super::Stop;
use crate::clock::Instant;
use crate::heap::Meter;
use crate::runtime::Runtime;

/// What work that is done aside may spend.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Allowance {
    Unlimited,
    /// As much fuel and time as a call from the host. Running out stops that work alone.
    OneCall,
}

impl Runtime {
    /// Runs `work`, and then gives the script back the fuel and the time that it had left.
    pub fn aside<T>(&mut self, allowance: Allowance, work: impl FnOnce(&mut Self) -> T) -> T {
        let fuel = self.enter(|cx| cx.meter.fuel());
        let (throw_site, limits) = (self.throw_site.take(), &mut self.limits);
        let time_left = limits.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let (granted, pause, alarm) = (limits.granted, limits.pause.take(), limits.alarm.take());
        let is_limited = allowance == Allowance::OneCall && limits.stop.is_none();

        let unlimited = Meter::UNLIMITED_FUEL as u64;
        limits.granted =
            limits.fuel.filter(|_| is_limited).map_or(unlimited, |it| it.min(unlimited)) as i64;
        limits.deadline =
            limits.timeout.filter(|_| is_limited).and_then(|time| Instant::now().checked_add(time));
        self.enter(|cx| cx.meter.set_fuel(self.limits.granted, 0));
        let result = work(self);

        let limits = &mut self.limits;
        limits.stop.take_if(|stop| is_limited && matches!(stop, Stop::Fuel | Stop::Timeout));
        (limits.granted, limits.pause, limits.alarm) = (granted, pause, alarm);
        limits.deadline = time_left.and_then(|left| Instant::now().checked_add(left));
        if limits.stop.is_none() {
            self.throw_site = throw_site;
        }
        self.enter(|cx| cx.meter.set_fuel(fuel, 0));
        result
    }
}
