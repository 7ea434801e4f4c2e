//! The properties of strings: <https://unicode.org/reports/tr51/#Emoji_Sets>

use icu_properties::CodePointSetData;
use icu_properties::props::{EmojiModifier, RegionalIndicator};

/// The kinds of sequence. Each recommended emoji is of exactly one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EmojiKind {
    Basic,
    Keycap,
    Modifier,
    Flag,
    Tag,
    Joined,
}

const ZERO_WIDTH_JOINER: char = '\u{200D}';
const ENCLOSING_KEYCAP: char = '\u{20E3}';
const CANCEL_TAG: char = '\u{E007F}';

impl EmojiKind {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "Basic_Emoji" => EmojiKind::Basic,
            "Emoji_Keycap_Sequence" => EmojiKind::Keycap,
            "RGI_Emoji_Modifier_Sequence" => EmojiKind::Modifier,
            "RGI_Emoji_Flag_Sequence" => EmojiKind::Flag,
            "RGI_Emoji_Tag_Sequence" => EmojiKind::Tag,
            "RGI_Emoji_ZWJ_Sequence" => EmojiKind::Joined,
            _ => return None,
        })
    }

    fn of(sequence: &[u32]) -> Self {
        match *sequence {
            _ if sequence.contains(&ZERO_WIDTH_JOINER.into()) => EmojiKind::Joined,
            [.., last] if last == u32::from(ENCLOSING_KEYCAP) => EmojiKind::Keycap,
            [.., last] if last == u32::from(CANCEL_TAG) => EmojiKind::Tag,
            [_, last] if CodePointSetData::new::<EmojiModifier>().contains32(last) => {
                EmojiKind::Modifier
            }
            [_, last] if CodePointSetData::new::<RegionalIndicator>().contains32(last) => {
                EmojiKind::Flag
            }
            _ => EmojiKind::Basic,
        }
    }
}

/// The recommended emoji of one kind, or of every kind.
pub fn sequences(kind: Option<EmojiKind>) -> impl Iterator<Item = Vec<u32>> {
    let whole = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"))
        .lines()
        .map(|emoji| emoji.chars().map(u32::from));
    // The list leaves out the skin tones and hair styles, which are also emoji by themselves.
    let components = (0x1F3FB..=0x1F3FF).chain(0x1F9B0..=0x1F9B3).map(|single| vec![single]);
    let all = whole.map(Vec::from_iter).chain(components);
    all.filter(move |sequence| kind.is_none_or(|kind| kind == EmojiKind::of(sequence)))
}
