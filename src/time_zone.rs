//! Time zones: the one source of them for `Date`, `Temporal` and `Intl`.
//!
//! With the feature `intl` the rules are built in, so that they are the same on every machine.
//! Without it they are the system's.

use jiff::Timestamp;
use jiff::tz::{self, AmbiguousOffset, Offset};
use std::sync::{Arc, LazyLock};

/// The Gregorian calendar repeats every 400 years, and so do the last rules of any zone.
pub const CYCLE_DAYS: i64 = 146_097;
const CYCLE_SECONDS: i64 = CYCLE_DAYS * 86_400;

/// A second since 1970, moved by the fewest cycles that bring it into jiff's range, and their
/// number. jiff's years end at 9999 and JavaScript's at 275760.
#[inline]
pub fn in_range(second: i64) -> (Timestamp, i64) {
    let cycles = second / CYCLE_SECONDS - (second / CYCLE_SECONDS).clamp(-16, 16);
    (Timestamp::from_second(second - cycles * CYCLE_SECONDS).unwrap_or_default(), cycles)
}

/// A time zone of the IANA database, or a fixed offset from UTC.
///
/// ```
/// let zone: upvale::TimeZone = "+05:30".parse()?;
/// let mut vm = upvale::Vm::builder().time_zone(zone).build();
/// assert_eq!(vm.eval::<i32>("new Date(0).getHours()")?, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TimeZone {
    id: Arc<str>,
    rules: tz::TimeZone,
}

/// A name that is neither in the IANA database nor an offset.
#[derive(Debug, thiserror::Error)]
#[error("'{0}' is not a time zone, such as Europe/Paris, UTC or +05:30")]
pub struct UnknownTimeZone(String);

impl std::str::FromStr for TimeZone {
    type Err = UnknownTimeZone;

    fn from_str(name: &str) -> Result<Self, UnknownTimeZone> {
        TimeZone::named(name).ok_or_else(|| UnknownTimeZone(name.to_owned()))
    }
}

impl TimeZone {
    /// Coordinated Universal Time.
    pub fn utc() -> Self {
        TimeZone { id: "UTC".into(), rules: tz::TimeZone::UTC }
    }

    /// The zone with this IANA name in any letter case, or an offset such as `+05:30`.
    pub fn named(name: &str) -> Option<Self> {
        if name.starts_with(['+', '-']) {
            return Self::fixed(parse_offset(name)?);
        }
        if name.eq_ignore_ascii_case("UTC") {
            return Some(Self::utc());
        }
        let rules = look_up(name)?;
        Some(TimeZone { id: rules.iana_name()?.into(), rules })
    }

    fn fixed(minutes: i32) -> Option<Self> {
        let sign = if minutes < 0 { '-' } else { '+' };
        let id = format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60).into();
        Some(TimeZone { id, rules: tz::TimeZone::fixed(Offset::from_seconds(minutes * 60).ok()?) })
    }

    /// The zone of this machine or of the variable `TZ`, or else UTC.
    pub fn system() -> Self {
        static SYSTEM: LazyLock<Option<TimeZone>> = LazyLock::new(|| {
            // WebAssembly has no zone to find, and looking would link the whole database.
            if cfg!(target_family = "wasm") {
                return None;
            }
            let rules = tz::TimeZone::try_system().ok()?;
            match rules.iana_name() {
                Some("Etc/UTC") => None,
                Some(name) => TimeZone::named(name),
                // Rules with no name go by their present offset.
                None => match rules.to_offset(Timestamp::now()).seconds() / 60 {
                    0 => Some(TimeZone { rules, ..TimeZone::utc() }),
                    minutes => Some(TimeZone { rules, ..TimeZone::fixed(minutes)? }),
                },
            }
        });
        SYSTEM.clone().unwrap_or_else(Self::utc)
    }

    /// Its name as the database spells it, or its offset.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The seconds by which its clocks are ahead of UTC, at so many milliseconds since 1970.
    pub fn offset_at(&self, time: i64) -> i32 {
        self.rules.to_offset(in_range(time.div_euclid(1000)).0).seconds()
    }

    /// Such as `CET`, at so many milliseconds since 1970.
    pub fn abbreviation_at(&self, time: i64) -> String {
        self.rules.to_offset_info(in_range(time.div_euclid(1000)).0).abbreviation().to_owned()
    }

    /// Whether it keeps summer time, at so many milliseconds since 1970.
    pub fn is_dst_at(&self, time: i64) -> bool {
        self.rules.to_offset_info(in_range(time.div_euclid(1000)).0).dst().is_dst()
    }

    /// The offsets before and after the change that repeats or skips this second on its clocks.
    /// They are equal if there is no such change.
    pub(crate) fn offsets_around(&self, local_second: i64) -> [i32; 2] {
        let civil = Offset::UTC.to_datetime(in_range(local_second).0);
        match self.rules.to_ambiguous_timestamp(civil).offset() {
            AmbiguousOffset::Unambiguous { offset } => [offset.seconds(); 2],
            AmbiguousOffset::Gap { before, after } | AmbiguousOffset::Fold { before, after } => {
                [before.seconds(), after.seconds()]
            }
        }
    }
}

/// Changes of offset. Each time is in seconds since 1970.
#[cfg(feature = "intl")]
impl TimeZone {
    /// The first one after `second`.
    pub(crate) fn next_change(&self, second: i64) -> Option<i64> {
        let (start, cycles) = in_range(second);
        self.first_change(self.rules.following(start), cycles)
    }

    /// The last one before `second`.
    pub(crate) fn previous_change(&self, second: i64) -> Option<i64> {
        let (start, cycles) = in_range(second);
        self.first_change(self.rules.preceding(start), cycles)
    }

    /// It passes over transitions that change only the zone's abbreviation.
    fn first_change<'a>(
        &self,
        transitions: impl Iterator<Item = tz::TimeZoneTransition<'a>>,
        cycles: i64,
    ) -> Option<i64> {
        let mut seconds = transitions.map(|transition| transition.timestamp().as_second());
        let found =
            seconds.find(|&at| self.offset_at(at * 1000) != self.offset_at(at * 1000 - 1))?;
        // Only a zone's last rules repeat. A change in its history stays where it is.
        Some(if found > CYCLE_SECONDS { found + cycles * CYCLE_SECONDS } else { found })
    }
}

fn look_up(name: &str) -> Option<tz::TimeZone> {
    let database = if cfg!(feature = "intl") { &tz::TimeZoneDatabase::bundled() } else { tz::db() };
    database.get(name).ok()
}

/// The minutes of `+05`, `+0530` or `+05:30`.
fn parse_offset(text: &str) -> Option<i32> {
    let (sign, hours, minutes) = match *text.as_bytes() {
        [sign, a, b] => (sign, [a, b], *b"00"),
        [sign, a, b, c, d] | [sign, a, b, b':', c, d] => (sign, [a, b], [c, d]),
        _ => return None,
    };
    let number = |digits: [u8; 2], bound| {
        let [tens, units] = digits.map(|digit| char::from(digit).to_digit(10));
        Some((tens? * 10 + units?) as i32).filter(|&number| number < bound)
    };
    let minutes = number(hours, 24)? * 60 + number(minutes, 60)?;
    Some(if sign == b'-' { -minutes } else { minutes })
}
