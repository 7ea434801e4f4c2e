//! `Intl.Segmenter`: <https://tc39.es/ecma402/#segmenter-objects>

use super::negotiation::Resolved;
use super::options::{Options, Record};
use super::service::{self, Service};
use crate::budget;
use crate::builtins::iterator::ITERATOR_PROTOTYPE;
use crate::builtins::object::OBJECT_PROTOTYPE;
use crate::heap::{Field, Intrinsic, Payload, method, to_string_tag};
use crate::runtime::{Call, Handle, Result, Runtime};
use crate::text::Units;
use icu_segmenter::options::{SentenceBreakOptions, WordBreakOptions};
use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};

/// ICU4X's dictionaries take time with the square of a run's length, so words are found a window at a time.
const WINDOW: usize = 512;
/// For a copy of the text, and a boundary after each unit.
const BYTES_PER_UNIT: usize = 2 + 2 * size_of::<Boundary>();

choices! {
    Granularity { Grapheme = "grapheme", Word = "word", Sentence = "sentence" }
}

service!(
    "Segmenter",
    0,
    service::construct::<Segmenter>,
    [
        method("resolvedOptions", 0, service::resolved_options::<Segmenter>),
        method("segment", 1, segment),
    ]
);

static SEGMENTS_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&OBJECT_PROTOTYPE),
    &[method("containing", 1, containing), method("[Symbol.iterator]", 0, iterate)],
);

static SEGMENT_ITERATOR_PROTOTYPE: Intrinsic = Intrinsic::object(
    Some(&ITERATOR_PROTOTYPE),
    &[method("next", 0, next), to_string_tag("Segmenter String Iterator")],
);

const INPUT: Field = Field::of::<Segments>("input");
const SEGMENTS: Field = Field::of::<SegmentIterator>("segments");

enum Rules {
    Graphemes,
    Words(Box<WordSegmenter>),
    Sentences(Box<SentenceSegmenter>),
}

pub struct Segmenter {
    locale: Resolved,
    granularity: Granularity,
    rules: Rules,
}

/// The end of a segment.
#[derive(Clone, Copy)]
struct Boundary {
    end: u32,
    /// Only for words.
    is_word_like: Option<bool>,
}

struct Segments(Vec<Boundary>);

/// The number of segments that it has given.
#[derive(Clone)]
struct SegmentIterator(usize);

impl Payload for Segmenter {
    const NAME: &'static str = "Intl.Segmenter";

    fn owned_bytes(&self) -> usize {
        size_of::<WordSegmenter>()
    }
}

impl Payload for Segments {
    const NAME: &'static str = "Segments";
    const FIELDS: &'static [&'static str] = &["input"];

    fn owned_bytes(&self) -> usize {
        self.0.capacity() * size_of::<Boundary>()
    }
}

impl Payload for SegmentIterator {
    const NAME: &'static str = "Segmenter String Iterator";
    const FIELDS: &'static [&'static str] = &["segments"];
}

impl Service for Segmenter {
    const FUEL: usize = 12;

    fn new(rt: &mut Runtime, locales: Handle, options: Handle) -> Result<Self> {
        const HAS_DATA: &str = "the root has rules";
        let (locale, options) = Resolved::read(rt, locales, options, Options::new)?;
        let granularity = options.choice_or_default(rt, "granularity")?;
        let language = locale.data.language.into();
        let rules = match granularity {
            Granularity::Grapheme => Rules::Graphemes,
            Granularity::Word => {
                let mut options = WordBreakOptions::default();
                options.content_locale = Some(&language);
                Rules::Words(WordSegmenter::try_new_dictionary(options).expect(HAS_DATA).into())
            }
            Granularity::Sentence => {
                let mut options = SentenceBreakOptions::default();
                options.content_locale = Some(&language);
                Rules::Sentences(SentenceSegmenter::try_new(options).expect(HAS_DATA).into())
            }
        };
        Ok(Segmenter { locale, granularity, rules })
    }

    fn describe<'a>(&self, record: Record<'a>) -> Record<'a> {
        record.with("locale", &*self.locale.tag()).with("granularity", self.granularity)
    }
}

impl Rules {
    fn boundaries(&self, text: Units<'_>) -> Vec<Boundary> {
        let text: Vec<u16> = text.iter().collect();
        let plain = |end: usize| {
            budget::step().ok().map(|()| Boundary { end: end as u32, is_word_like: None })
        };
        match self {
            Rules::Graphemes => GraphemeClusterSegmenter::new()
                .segment_utf16(&text)
                .skip(1)
                .map_while(plain)
                .collect(),
            Rules::Sentences(rules) => {
                rules.as_borrowed().segment_utf16(&text).skip(1).map_while(plain).collect()
            }
            Rules::Words(rules) => word_boundaries(rules, &text),
        }
    }
}

fn word_boundaries(rules: &WordSegmenter, text: &[u16]) -> Vec<Boundary> {
    /// The last words of a window may go on after it.
    const UNSURE: usize = 3;
    let (mut found, mut start, mut window) = (Vec::new(), 0, WINDOW);
    while start < text.len() && budget::steps(window).is_ok() {
        let (end, known) = (text.len().min(start + window), found.len());
        let words = rules.as_borrowed().segment_utf16(&text[start..end]).iter_with_word_type();
        found.extend(words.skip(1).map(|(length, kind)| Boundary {
            end: (start + length) as u32,
            is_word_like: Some(kind.is_word_like()),
        }));
        if end < text.len() {
            found.truncate(found.len().saturating_sub(UNSURE).max(known));
        }
        window = if found.len() == known { 2 * window } else { WINDOW };
        start = found.last().map_or(0, |last: &Boundary| last.end as usize);
    }
    found
}

fn segment(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (this, input) = (rt.this_payload::<Segmenter>(&call)?, rt.to_string(call.arg(0))?);
    let length = rt.string_length(input);
    rt.spend(if this.granularity == Granularity::Word { 2 * length } else { length / 4 })?;
    rt.reserve(length * BYTES_PER_UNIT)?;
    let found = rt.until_stopped(|rt| rt.with_units(input, |text| this.rules.boundaries(text)))?;
    Ok(rt.new_payload(rt.intrinsic(&SEGMENTS_PROTOTYPE), Segments(found), &[input]))
}

/// The object that describes one segment, if there are so many.
fn segment_data(rt: &mut Runtime, segments: Handle, index: usize) -> Result<Option<Handle>> {
    let all = rt.payload::<Segments>(segments).expect("the caller has checked");
    let Some(&Boundary { end, is_word_like }) = all.0.get(index) else { return Ok(None) };
    let start = index.checked_sub(1).map_or(0, |before| all.0[before].end);
    let input = rt.field(segments, INPUT);
    rt.spend((end - start) as usize / 64)?;
    let segment = rt.substring(input, start as usize..end as usize)?;
    let record =
        Record::new(rt).with("segment", segment).with("index", Handle::index(start.into()));
    record.with("input", input).with("isWordLike", is_word_like).finish().map(Some)
}

fn containing(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let (all, position) = (rt.this_payload::<Segments>(&call)?, rt.to_integer(call.arg(0))?);
    if position < 0.0 {
        return Ok(Handle::UNDEFINED);
    }
    let index = all.0.partition_point(|boundary| f64::from(boundary.end) <= position);
    Ok(segment_data(rt, call.this, index)?.unwrap_or(Handle::UNDEFINED))
}

fn iterate(rt: &mut Runtime, call: Call) -> Result<Handle> {
    rt.this_payload::<Segments>(&call)?;
    Ok(rt.new_payload(rt.intrinsic(&SEGMENT_ITERATOR_PROTOTYPE), SegmentIterator(0), &[call.this]))
}

fn next(rt: &mut Runtime, call: Call) -> Result<Handle> {
    let index =
        rt.update_this(&call, |SegmentIterator(given)| std::mem::replace(given, *given + 1))?;
    let segments = rt.field(call.this, SEGMENTS);
    let data = if segments.is_undefined() { None } else { segment_data(rt, segments, index)? };
    if data.is_none() {
        // A finished iterator keeps nothing alive.
        rt.set_field(call.this, SEGMENTS, Handle::UNDEFINED);
    }
    Ok(rt.iterator_result(data.unwrap_or(Handle::UNDEFINED), data.is_none()))
}
