//! Reading numbers, text, calendars, and objects such as `{ year, month, day }`.

use super::*;
use crate::runtime::Hint;
use temporal_rs::fields::CalendarFields;
use temporal_rs::options::Overflow;
use temporal_rs::partial::PartialTime;

/// The longest text that is parsed. The library cannot be stopped.
const MAX_TEXT: usize = 1 << 16;

/// The text of a value that has to be a string already.
pub fn text(rt: &mut Runtime, value: Handle) -> Result<String> {
    if !value.is_string() {
        return Err(rt.expected(value, "a string"));
    }
    if rt.string_length(value) > MAX_TEXT {
        return Err(
            rt.range_error(format_args!("A date or time has at most {MAX_TEXT} characters"))
        );
    }
    rt.spend(4 + rt.string_length(value) / 16)?;
    rt.to_utf8(value)
}

pub fn parse<T>(
    rt: &mut Runtime,
    value: Handle,
    read: impl FnOnce(&[u8]) -> TemporalResult<T>,
) -> Result<T> {
    text(rt, value).and_then(|text| check(rt, read(text.as_bytes())))
}

/// A finite number, without its fraction.
pub fn truncated(rt: &mut Runtime, value: Handle) -> Result<f64> {
    let number = Some(rt.to_number(value)?).filter(|number| number.is_finite());
    number.map(f64::trunc).ok_or_else(|| rt.range_error("A part of a date or time must be finite"))
}

/// The first arguments of a constructor, of which those after `required` are 0 if left out.
pub fn numbers<const N: usize>(rt: &mut Runtime, call: Call, required: usize) -> Result<[f64; N]> {
    let mut numbers = [0.0; N];
    for (index, number) in numbers.iter_mut().enumerate() {
        if index < required || !call.arg(index).is_undefined() {
            *number = truncated(rt, call.arg(index))?;
        }
    }
    Ok(numbers)
}

/// As a part of a date or time. What does not fit becomes a value that no such part has.
pub fn narrow<T: TryFrom<i64> + num_traits::Bounded>(number: f64) -> T {
    T::try_from(number as i64).unwrap_or(T::max_value())
}

/// A year so far out that the library might overflow is moved nearer. It stays out of range, and
/// stays a leap year or not.
pub fn year(number: f64) -> i32 {
    const FAR: f64 = 4e6;
    (if number.abs() > FAR { FAR.copysign(number) + number % 400.0 } else { number }) as i32
}

/// The name of a calendar in a constructor's arguments.
pub fn calendar_id(rt: &mut Runtime, value: Handle) -> Result<Calendar> {
    if value.is_undefined() { Ok(Calendar::ISO) } else { parse(rt, value, Calendar::try_from_utf8) }
}

fn own_calendar(rt: &Runtime, value: Handle) -> Option<Calendar> {
    fn of<T: Temporal>(rt: &Runtime, value: Handle) -> Option<Calendar> {
        rt.payload::<T>(value)?.calendar_if_any().cloned()
    }
    [
        of::<PlainDate>,
        of::<PlainDateTime>,
        of::<ZonedDateTime>,
        of::<PlainYearMonth>,
        of::<PlainMonthDay>,
    ]
    .into_iter()
    .find_map(|of| of(rt, value))
}

/// A calendar's name, the text of a date, or a value that has a calendar.
pub fn calendar_like(rt: &mut Runtime, value: Handle) -> Result<Calendar> {
    match own_calendar(rt, value) {
        Some(calendar) => Ok(calendar),
        None => text(rt, value).and_then(|text| check(rt, text.parse())),
    }
}

/// The calendar that the fields of an object are in.
pub fn calendar_of(rt: &mut Runtime, object: Handle) -> Result<Calendar> {
    if let Some(calendar) = own_calendar(rt, object) {
        return Ok(calendar);
    }
    options::get(rt, object, "calendar")?
        .map_or(Ok(Calendar::ISO), |value| calendar_like(rt, value))
}

// The groups of fields that can be asked for.
pub const YEAR: u8 = 1;
pub const MONTH: u8 = 2;
pub const DAY: u8 = 4;
pub const DATE: u8 = YEAR | MONTH | DAY;
pub const TIME: u8 = 8;
pub const OFFSET: u8 = 16;
pub const ZONE: u8 = 32;

#[derive(Default)]
pub struct Fields {
    pub date: CalendarFields,
    /// From the hour down to the nanosecond.
    clock: [Option<f64>; 6],
    pub offset: Option<UtcOffset>,
    pub zone: Option<TimeZone>,
}

impl Fields {
    /// Reads the `wanted` groups, in the alphabetical order of the fields.
    pub fn read(rt: &mut Runtime, object: Handle, calendar: &Calendar, wanted: u8) -> Result<Self> {
        rt.spend(4)?;
        let has_eras = !["iso8601", "chinese", "dangi"].contains(&calendar.identifier());
        let era = if has_eras { YEAR } else { 0 };
        let mut reader = Reader { rt, object, wanted };
        let mut fields = Fields::default();
        fields.date.day = reader.field(DAY, "day", positive)?;
        fields.date.era = reader.field(era, "era", era_name)?;
        fields.date.era_year = reader.field(era, "eraYear", truncated)?.map(year);
        for (index, name) in [(0, "hour"), (4, "microsecond"), (3, "millisecond"), (1, "minute")] {
            fields.clock[index] = reader.field(TIME, name, truncated)?;
        }
        fields.date.month = reader.field(MONTH, "month", positive)?;
        fields.date.month_code = reader.field(MONTH, "monthCode", month_code)?;
        fields.clock[5] = reader.field(TIME, "nanosecond", truncated)?;
        fields.offset = reader.field(OFFSET, "offset", offset)?;
        fields.clock[2] = reader.field(TIME, "second", truncated)?;
        fields.zone = reader.field(ZONE, "timeZone", zones::zone_like)?;
        fields.date.year = reader.field(YEAR, "year", truncated)?.map(year);
        Ok(fields)
    }

    /// The argument of a `with` method.
    pub fn read_changes(
        rt: &mut Runtime,
        object: Handle,
        calendar: &Calendar,
        wanted: u8,
    ) -> Result<Self> {
        rt.require_object(object)?;
        if own_calendar(rt, object).is_some()
            || rt.payload::<PlainTime>(object).is_some()
            || options::get(rt, object, "calendar")?.is_some()
            || options::get(rt, object, "timeZone")?.is_some()
        {
            return Err(rt.type_error("The changes cannot have a calendar or a time zone"));
        }
        Fields::read(rt, object, calendar, wanted)?.require_any(rt)
    }

    pub fn require_any(self, rt: &mut Runtime) -> Result<Self> {
        if self.date.is_empty() && self.clock == [None; 6] && self.offset.is_none() {
            return Err(rt.type_error("The object has none of the fields of such a date or time"));
        }
        Ok(self)
    }

    pub fn time(&self, overflow: Overflow) -> PartialTime {
        let constrains = overflow == Overflow::Constrain;
        let [hour, minute, second, millisecond, microsecond, nanosecond] =
            self.clock.map(|part| part.map(|part| if constrains { part.max(0.0) } else { part }));
        PartialTime {
            hour: hour.map(narrow),
            minute: minute.map(narrow),
            second: second.map(narrow),
            millisecond: millisecond.map(narrow),
            microsecond: microsecond.map(narrow),
            nanosecond: nanosecond.map(narrow),
        }
    }
}

struct Reader<'a> {
    rt: &'a mut Runtime,
    object: Handle,
    wanted: u8,
}

impl Reader<'_> {
    fn field<T>(
        &mut self,
        group: u8,
        name: &str,
        convert: fn(&mut Runtime, Handle) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.wanted & group == 0 {
            return Ok(None);
        }
        options::get(self.rt, self.object, name)?.map(|value| convert(self.rt, value)).transpose()
    }
}

fn positive(rt: &mut Runtime, value: Handle) -> Result<u8> {
    let number = Some(truncated(rt, value)?).filter(|&number| number > 0.0);
    number.map(narrow).ok_or_else(|| rt.range_error("A month or day must be positive"))
}

/// A name that cannot be an era's is refused later, with any other unknown one.
fn era_name(rt: &mut Runtime, value: Handle) -> Result<TinyAsciiStr<19>> {
    let name = rt.to_utf8(value)?;
    Ok(name.parse().unwrap_or(TinyAsciiStr::EMPTY))
}

fn month_code(rt: &mut Runtime, value: Handle) -> Result<MonthCode> {
    let value = rt.to_primitive(value, Hint::String)?;
    let code = parse(rt, value, MonthCode::try_from_utf8)?;
    if code.as_str() == "M00" { Err(rt.range_error("M00 is not a month code")) } else { Ok(code) }
}

fn offset(rt: &mut Runtime, value: Handle) -> Result<UtcOffset> {
    rt.to_primitive(value, Hint::String).and_then(|value| parse(rt, value, UtcOffset::from_utf8))
}
