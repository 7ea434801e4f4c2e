//! `Intl.DateTimeFormat`: <https://tc39.es/ecma402/#datetimeformat-objects>

mod calendar;
mod conventions;
mod moment;
mod pattern;
mod range;
mod request;
mod temporal;
mod writer;
mod zone_names;

pub use calendar::Calendar;
pub use conventions::usual_hour_cycle;
pub use request::HourCycle;
pub use temporal::to_locale_string as temporal_to_string;

use super::negotiation::{Resolved, keyword_option};
use super::numbering::Numbering;
use super::options::{Choice, Options, Record};
use super::parts::{Parts, SHARED};
use super::service::{self, Service};
use super::supplement::Supplement;
use crate::builtins::date;
use crate::heap::{Field, Native, Payload, function, getter, method};
use crate::runtime::{Abort, Call, Handle, Result, Runtime};
use crate::time_zone::TimeZone;
use conventions::{Conventions, Layout};
use icu_locale::extensions::unicode::key;
use moment::Moment;
use pattern::Item;
use request::Request;
use temporal::{Kind, TemporalValue};
use writer::Writer;

service!(
    "DateTimeFormat",
    0,
    service::construct_or_adopt::<DateTimeFormat>,
    [
        method("resolvedOptions", 0, |rt, call| {
            let call = service::unwrapped::<DateTimeFormat>(rt, call, &PROTOTYPE)?;
            service::resolved_options::<DateTimeFormat>(rt, call)
        }),
        getter("format", |rt, call| {
            let call = service::unwrapped::<DateTimeFormat>(rt, call, &PROTOTYPE)?;
            service::bound::<DateTimeFormat>(rt, call, BOUND_FORMAT, &FORMAT)
        }),
        method("formatToParts", 1, format_to_parts),
        method("formatRange", 2, format_range::<false>),
        method("formatRangeToParts", 2, format_range::<true>),
    ]
);

static FORMAT: Native = function("", 1, |rt, call| {
    let (this, mut out) = (service::bound_to::<DateTimeFormat>(rt, &call), Parts::text_only());
    this.write_value(rt, call.arg(0), &mut out)?;
    out.to_string(rt)
});

const BOUND_FORMAT: Field = Field::of::<DateTimeFormat>("format");
/// For choosing a pattern and finding its names.
const LAYOUT_FUEL: usize = 40;

/// What a caller shows if the options name none of the fields that it needs.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Whether it takes fields of the date, and of the time.
    takes: [bool; 2],
    defaults: [bool; 2],
}

impl Wanted {
    pub const DATE: Wanted = Wanted { takes: [true, false], defaults: [true, false] };
    pub const TIME: Wanted = Wanted { takes: [false, true], defaults: [false, true] };
    pub const BOTH: Wanted = Wanted { takes: [true; 2], defaults: [true; 2] };
    const EITHER: Wanted = Wanted { takes: [true; 2], defaults: [true, false] };

    fn complete(self, mut request: Request) -> Request {
        let fields = &mut request.fields;
        let is_enough = self.takes[0] && fields.has_date() || self.takes[1] && fields.has_time();
        if !is_enough && request.date_style.or(request.time_style).is_none() {
            *fields = if self.defaults[0] { fields.with_date() } else { *fields };
            *fields = if self.defaults[1] { fields.with_time() } else { *fields };
        }
        request
    }
}

/// A pattern that is ready for use.
struct Format {
    layout: Layout,
    writer: Writer,
}

pub struct DateTimeFormat {
    locale: Resolved,
    conventions: Conventions,
    zone: TimeZone,
    /// As the script made it, with no defaults.
    request: Request,
    format: Format,
}

impl Payload for DateTimeFormat {
    const NAME: &'static str = "Intl.DateTimeFormat";
    const FIELDS: &'static [&'static str] = &["format"];

    fn owned_bytes(&self) -> usize {
        let Layout { date, time, glue } = &self.format.layout;
        let items: usize = [date, time, glue].iter().map(|pattern| pattern.0.capacity()).sum();
        items * size_of::<Item>() + self.format.writer.owned_bytes()
    }
}

impl Service for DateTimeFormat {
    /// [`create`](Self::create) spends it.
    const FUEL: usize = 0;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        Self::create(rt, locales, options, Wanted::EITHER, None)
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        let pattern = self.format.layout.whole();
        let record = record
            .with("locale", &*self.locale.tag())
            .with("calendar", self.conventions.calendar)
            .with("numberingSystem", self.conventions.numbering.name)
            .with("timeZone", self.zone.id())
            .with("hourCycle", pattern.hour_cycle())
            .with("hour12", pattern.hour_cycle().map(HourCycle::is_twelve));
        match self.request.has_style() {
            true => record
                .with("dateStyle", self.request.date_style)
                .with("timeStyle", self.request.time_style),
            false => pattern.fields().describe(record),
        }
    }
}

impl Format {
    fn new(conventions: &Conventions, zone: &TimeZone, request: &Request) -> Self {
        let layout = conventions.layout(request);
        let mut pattern = layout.whole();
        // CLDR has a narrow space before AM and PM. Too many programs parse the text for browsers to follow.
        let narrow = pattern.0.iter_mut().filter(|item| **item == Item::Literal('\u{202f}'));
        narrow.for_each(|item| *item = Item::Literal(' '));
        Format { writer: Writer::new(&pattern.0, conventions, zone), layout }
    }
}

impl DateTimeFormat {
    /// A `ZonedDateTime` brings its `own_zone`.
    pub fn create(
        rt: &mut Runtime,
        locales: Handle,
        options: Handle,
        wanted: Wanted,
        own_zone: Option<TimeZone>,
    ) -> Result<Self> {
        rt.spend(LAYOUT_FUEL)?;
        let (mut locale, options) = Resolved::read(rt, locales, options, Options::coerced)?;
        let conventions = read_conventions(rt, &mut locale, options)?;
        let zone = match own_zone {
            None => options.parsed(rt, "timeZone", TimeZone::named)?,
            own if options.value(rt, "timeZone")?.is_undefined() => own,
            _ => return Err(rt.type_error("A ZonedDateTime is shown in its own time zone")),
        };
        let zone = zone.unwrap_or_else(|| rt.host.time_zone().clone());
        let request = Request::read(rt, options)?;
        let styles = [(request.date_style, "dateStyle"), (request.time_style, "timeStyle")];
        for ((style, name), is_taken) in styles.into_iter().zip(wanted.takes) {
            if style.is_some() && !is_taken {
                return Err(rt.type_error(format_args!("This method does not take {name}")));
            }
        }
        let format = Format::new(&conventions, &zone, &wanted.complete(request));
        Ok(DateTimeFormat { locale, conventions, zone, request, format })
    }

    fn moment(&self, rt: &mut Runtime, time: f64) -> Result<Moment> {
        let time = date::clip(time);
        if time.is_nan() {
            return Err(rt.range_error("Invalid time value"));
        }
        // Lunar calendars take longer.
        rt.spend(if self.conventions.calendar.is_gregorian() { 2 } else { 8 })?;
        Ok(Moment::new(time as i64, &self.zone, self.conventions.calendar))
    }

    fn write_time(&self, rt: &mut Runtime, time: f64, out: &mut Parts) -> Result<()> {
        self.format.writer.write(&self.moment(rt, time)?, &self.conventions.numbering, out);
        Ok(())
    }

    fn write_value(&self, rt: &mut Runtime, value: Handle, out: &mut Parts) -> Result<()> {
        match if value.is_undefined() {
            Input::Time(rt.host.date())
        } else {
            Input::read(rt, value)?
        } {
            Input::Time(time) => self.write_time(rt, time, out),
            Input::Temporal(value) if value.kind == Kind::Zoned => Err(refuse_zoned(rt)),
            Input::Temporal(value) => self.write_temporal(rt, value, out),
        }
    }

    pub fn format_time(&self, rt: &mut Runtime, time: f64) -> Result<Handle> {
        let mut out = Parts::text_only();
        self.write_time(rt, time, &mut out)?;
        out.to_string(rt)
    }
}

/// What can be formatted.
enum Input {
    Time(f64),
    Temporal(TemporalValue),
}

impl Input {
    fn read(rt: &mut Runtime, value: Handle) -> Result<Self> {
        match TemporalValue::of(rt, value) {
            Some(value) => Ok(Input::Temporal(value)),
            None => rt.to_number(value).map(Input::Time),
        }
    }
}

fn refuse_zoned(rt: &mut Runtime) -> Abort {
    rt.type_error("A ZonedDateTime has a time zone of its own: use its toLocaleString")
}

fn read_conventions(
    rt: &mut Runtime,
    locale: &mut Resolved,
    options: Options,
) -> Result<Conventions> {
    let option = keyword_option(rt, options, "calendar")?;
    let calendar = locale.keyword(key!("ca"), option.as_deref(), Calendar::parse);
    let numbering = Numbering::read(rt, locale, options)?;
    let (is_twelve, cycle) = (options.flag(rt, "hour12")?, options.choice(rt, "hourCycle")?);
    let supplement = Supplement::for_dates(&locale.data);
    let cycle = match is_twelve {
        Some(true) => supplement.get("hour12").and_then(HourCycle::named).or(Some(HourCycle::H12)),
        Some(false) => Some(HourCycle::H23),
        None => locale.keyword(key!("hc"), cycle.map(HourCycle::name), HourCycle::named),
    };
    Ok(Conventions {
        locale: locale.data,
        calendar: calendar.unwrap_or_else(|| Calendar::usual(&locale.data)),
        numbering,
        cycle: cycle.unwrap_or_else(|| usual_hour_cycle(&locale.data)),
        supplement,
    })
}

fn format_to_parts(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (this, mut out) = (rt.this_payload::<DateTimeFormat>(&call)?, Parts::new());
    this.write_value(rt, call.arg(0), &mut out)?;
    out.to_array(rt, "")
}

fn format_range<const AS_PARTS: bool>(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let this = rt.this_payload::<DateTimeFormat>(&call)?;
    if call.arg(0).is_undefined() || call.arg(1).is_undefined() {
        return Err(rt.type_error("A range needs a start and an end"));
    }
    let own;
    let (format, zone, [start, end]) =
        match (Input::read(rt, call.arg(0))?, Input::read(rt, call.arg(1))?) {
            (Input::Time(start), Input::Time(end)) => {
                (&this.format, &this.zone, [this.moment(rt, start)?, this.moment(rt, end)?])
            }
            (Input::Temporal(start), Input::Temporal(end)) if start.kind == end.kind => {
                if start.kind == Kind::Zoned {
                    return Err(refuse_zoned(rt));
                }
                own = this.format_for(rt, start)?;
                this.check_calendar(rt, end)?;
                (&own.0, &own.1, [start, end].map(|value| this.moment_of(value, &own.1)))
            }
            _ => return Err(rt.type_error("The two ends of a range must be of one kind")),
        };
    rt.spend(LAYOUT_FUEL)?;
    let range = range::format(&this.conventions, &format.layout, zone, [&start, &end]);
    let parts = range.unwrap_or_else(|| {
        let mut single = Parts::new();
        single.label = Some(SHARED);
        format.writer.write(&start, &this.conventions.numbering, &mut single);
        single
    });
    parts.finish::<AS_PARTS>(rt, "source")
}
