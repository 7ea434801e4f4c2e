//! Gives `temporal_rs` the time zones that `Date` has. Only their names come from its own tables.

use super::*;
use crate::time_zone;
use std::borrow::Cow;
use std::sync::OnceLock;
use timezone_provider::epoch_nanoseconds::EpochNanoseconds;
use timezone_provider::provider::*;
use timezone_provider::{CompiledNormalizer, TimeZoneProviderError};

type Provided<T> = std::result::Result<T, TimeZoneProviderError>;

const SECOND: i128 = 1_000_000_000;
const UNKNOWN: TimeZoneProviderError = TimeZoneProviderError::Range("Unknown time zone identifier");

pub struct Zones;

fn rules(id: TimeZoneId) -> Provided<&'static time_zone::TimeZone> {
    /// By the number of each name. The database has about 600.
    static LOADED: [OnceLock<Option<time_zone::TimeZone>>; 1024] = [const { OnceLock::new() }; _];
    let load = || time_zone::TimeZone::named(CompiledNormalizer.identifier(id.normalized).ok()?);
    LOADED.get(id.normalized.0).and_then(|zone| zone.get_or_init(load).as_ref()).ok_or(UNKNOWN)
}

fn whole_seconds(nanoseconds: i128) -> i64 {
    nanoseconds.div_euclid(SECOND) as i64
}

impl TimeZoneProvider for Zones {
    fn get(&self, name: &[u8]) -> Provided<TimeZoneId> {
        let id = TimeZoneId {
            normalized: CompiledNormalizer.normalized(name)?,
            resolved: ResolvedId(0),
        };
        rules(id).map(|_| id)
    }

    fn identifier(&self, id: TimeZoneId) -> Provided<Cow<'_, str>> {
        CompiledNormalizer.identifier(id.normalized).map(Cow::Borrowed)
    }

    fn canonicalized(&self, id: TimeZoneId) -> Provided<TimeZoneId> {
        Ok(TimeZoneId { normalized: CompiledNormalizer.canonicalized(id.normalized)?, ..id })
    }

    fn candidate_nanoseconds_for_local_epoch_nanoseconds(
        &self,
        id: TimeZoneId,
        local: IsoDateTime,
    ) -> Provided<CandidateEpochNanoseconds> {
        let (zone, local) = (rules(id)?, local.as_nanoseconds().0);
        let [before, after] =
            zone.offsets_around(whole_seconds(local)).map(|offset| EpochNanosecondsAndOffset {
                ns: EpochNanoseconds(local - i128::from(offset) * SECOND),
                offset: UtcOffsetSeconds(offset.into()),
            });
        Ok(match before.offset.0 - after.offset.0 {
            0 => CandidateEpochNanoseconds::One(before),
            1.. => CandidateEpochNanoseconds::Two([before, after]),
            _ => {
                let change = zone.next_change(whole_seconds(after.ns.0)).ok_or(UNKNOWN)?;
                CandidateEpochNanoseconds::Zero(GapEntryOffsets {
                    offset_before: before.offset,
                    offset_after: after.offset,
                    transition_epoch: EpochNanoseconds(i128::from(change) * SECOND),
                })
            }
        })
    }

    fn transition_nanoseconds_for_utc_epoch_nanoseconds(
        &self,
        id: TimeZoneId,
        nanoseconds: i128,
    ) -> Provided<UtcOffsetSeconds> {
        Ok(UtcOffsetSeconds(rules(id)?.offset_at(whole_seconds(nanoseconds) * 1000).into()))
    }

    fn get_time_zone_transition(
        &self,
        id: TimeZoneId,
        nanoseconds: i128,
        direction: TransitionDirection,
    ) -> Provided<Option<EpochNanoseconds>> {
        let change = match direction {
            TransitionDirection::Next => rules(id)?.next_change(whole_seconds(nanoseconds)),
            TransitionDirection::Previous => {
                rules(id)?.previous_change(whole_seconds(nanoseconds + SECOND - 1))
            }
        };
        Ok(change.map(|second| EpochNanoseconds(i128::from(second) * SECOND)))
    }
}

/// A zone's name or offset, the text of a date that has one, or a `ZonedDateTime`.
pub fn zone_like(rt: &mut Runtime, value: Handle) -> Result<TimeZone> {
    if let Some(zoned) = rt.payload::<ZonedDateTime>(value) {
        return Ok(*zoned.time_zone());
    }
    let text = super::fields::text(rt, value)?;
    check(rt, TimeZone::try_from_str_with_provider(&text, &Zones))
}
