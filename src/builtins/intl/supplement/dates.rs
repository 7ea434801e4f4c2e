//! Patterns of dates that differ from the nearest one that ICU4X has.
//!
//! | key | value |
//! | --- | --- |
//! | letters, such as `yMMMd` or `Hmz` | the pattern for those fields |
//! | `long date`, `short time` and so on | the pattern of a style |
//! | either of those after a calendar's name | the same in that calendar |
//! | `long glue` and so on, `weekday and time` | joins a time `{0}` to a date `{1}` |
//! | `Hm range` | two times of one day, on a 24-hour clock |
//! | `offset minus` | the sign of a zone that is behind UTC |
//! | `hour12` | the cycle of a 12-hour clock |
//! | `day periods` | the hour at which each starts, and its name |
//! | `name of` a calendar or a field | what `Intl.DisplayNames` calls it |

#[rustfmt::skip]
pub static TABLE: super::Table = &[
    ("ar", &[("GyMd", "dd-MM-y G"), ("Hz", "HH'h' z"), ("offset minus", "-")]),
    ("bg", &[
        ("MMM", "MM"), ("MMMd", "d.MM"), ("MMMEd", "E, d.MM"), ("yMMM", "MM.y\u{202f}г."),
        ("yMMMd", "d.MM.y\u{202f}г."), ("yMMMEd", "E, d.MM.y\u{202f}г."),
        ("GyMd", "dd.MM.y\u{202f}г. G"), ("ms", "m:ss"), ("Hz", "HH ч z"), ("Hmsz", "H:mm:ss ч. z"),
        ("medium time", "H:mm:ss"), ("short time", "H:mm"), ("weekday and time", "{1}, {0}"),
        ("full time", "H:mm:ss ч. z"), ("long time", "H:mm:ss ч. z"),
    ]),
    ("bn", &[("GyMd", "dd-MM-y G"), ("Hz", "HH'h' z")]),
    ("ca", &[
        ("GyMd", "dd-MM-y G"), ("medium date", "d MMM y"), ("h", "h\u{202f}a"),
        ("hm", "h:mm\u{202f}a"), ("hms", "h:mm:ss\u{202f}a"), ("Hz", "H 'h' z"),
        ("full time", "H:mm:ss (z)"), ("hz", "h\u{202f}a z"), ("hmz", "h:mm\u{202f}a z"),
        ("hmsz", "h:mm:ss\u{202f}a z"),
    ]),
    ("cs", &[
        ("Md", "d. M."), ("MEd", "E d. M."), ("yM", "M/y"), ("yMd", "d. M. y"),
        ("yMEd", "E d. M. y"), ("MMMd", "d. M."), ("MMMEd", "E d. M."), ("yMMM", "MMMM y"),
        ("yMMMd", "d. M. y"), ("yMMMEd", "E d. M. y"), ("GyMd", "d. M. y G"),
        ("short date", "dd.MM.yy"), ("Hz", "H 'h' z"), ("full time", "H:mm:ss, z"),
    ]),
    ("da", &[
        ("Md", "d.M"), ("MEd", "E d.M"), ("yM", "M.y"), ("yMd", "d.M.y"), ("yMEd", "E d.M.y"),
        ("yMMMMEEEEd", "EEEE 'den' d. MMMM y"), ("GyMd", "d.M.y G"),
        ("full date", "EEEE 'den' d. MMMM y"), ("ms", "mm.ss"), ("Hz", "HH'h' z"),
        ("Hmsz", "H.mm.ss z"), ("full time", "HH.mm.ss z"), ("long time", "HH.mm.ss z"),
    ]),
    ("de", &[
        ("Md", "d.M."), ("MEd", "E, d.M."), ("yM", "M/y"), ("yMd", "d.M.y"), ("yMEd", "E, d.M.y"),
        ("h", "h\u{202f}a"), ("Hmsz", "H:mm:ss z"), ("weekday and time", "{1}., {0}"),
        ("hz", "h\u{202f}a z"), ("Hm range", "HH:mm–HH:mm 'Uhr'"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("de-AT", &[
        ("Md", "d.M."), ("MEd", "E, d.M."), ("yM", "M/y"), ("yMd", "d.M.y"), ("yMEd", "E, d.M.y"),
        ("h", "h\u{202f}a"), ("hz", "h\u{202f}a z"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1}., {0}"), ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("de-CH", &[
        ("Md", "d.M."), ("MEd", "E, d.M."), ("yM", "M/y"), ("yMd", "d.M.y"), ("yMEd", "E, d.M.y"),
        ("h", "h\u{202f}a"), ("hz", "h\u{202f}a z"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1}., {0}"), ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("el", &[("Hz", "HH'h' (z)"), ("Hmz", "HH:mm (z)"), ("Hmsz", "HH:mm:ss (z)")]),
    ("en", &[
        ("Hz", "HH'h' z"),
        ("day periods", "0 in the morning|12 in the afternoon|18 in the evening|21 at night"),
        ("name of buddhist", "Buddhist Calendar"), ("name of chinese", "Chinese Calendar"),
        ("name of coptic", "Coptic Calendar"), ("name of dangi", "Dangi Calendar"),
        ("name of ethioaa", "Ethiopic Amete Alem Calendar"),
        ("name of ethiopic", "Ethiopic Calendar"), ("name of gregory", "Gregorian Calendar"),
        ("name of hebrew", "Hebrew Calendar"), ("name of indian", "Indian National Calendar"),
        ("name of islamic-civil", "Hijri Calendar (tabular, civil epoch)"),
        ("name of islamic-tbla", "Hijri Calendar (tabular, astronomical epoch)"),
        ("name of islamic-umalqura", "Hijri Calendar (Umm al-Qura)"),
        ("name of iso8601", "Gregorian Calendar (ISO 8601 Weeks)"),
        ("name of japanese", "Japanese Calendar"), ("name of persian", "Persian Calendar"),
        ("name of roc", "Minguo Calendar"), ("name of era", "era"), ("name of year", "year"),
        ("name of quarter", "quarter"), ("name of month", "month"), ("name of weekOfYear", "week"),
        ("name of weekday", "day of the week"), ("name of day", "day"),
        ("name of dayPeriod", "AM/PM"), ("name of hour", "hour"), ("name of minute", "minute"),
        ("name of second", "second"), ("name of timeZoneName", "time zone"),
    ]),
    ("en-001", &[("Hz", "HH'h' z"), ("Hm range", "HH:mm–HH:mm")]),
    ("en-AU", &[("GyMd", "dd/MM/y G"), ("full date", "EEEE, d MMMM y"), ("Hz", "HH'h' z")]),
    ("en-CA", &[("short date", "y-MM-dd"), ("Hz", "HH'h' z")]),
    ("en-GB", &[
        ("Hz", "HH'h' z"), ("Hmsz", "H:mm:ss z"), ("Hm range", "HH:mm–HH:mm"),
        ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("en-IN", &[
        ("yMd", "d/M/y"), ("yMEd", "E, d/M/y"), ("MMMd", "d MMM"), ("MMMEd", "E, d MMM"),
        ("yMMMd", "d MMM y"), ("yMMMEd", "E, d MMM, y"), ("medium date", "d MMM y"),
        ("Hz", "HH'h' z"), ("weekday and time", "{1}, {0}"),
    ]),
    ("es", &[
        ("h", "h\u{202f}a"), ("hm", "h:mm\u{202f}a"), ("hms", "h:mm:ss\u{202f}a"), ("H", "H"),
        ("Hm", "H:mm"), ("Hms", "H:mm:ss"), ("Hz", "H 'h' z"), ("full time", "H:mm:ss (z)"),
        ("full glue", "{1}, {0}"), ("weekday and time", "{1}, {0}"), ("hz", "h\u{202f}a z"),
        ("hmz", "h:mm\u{202f}a z"), ("Hmz", "H:mm z"), ("hmsz", "h:mm:ss\u{202f}a z"),
        ("Hmsz", "H:mm:ss z"), ("long time", "H:mm:ss z"), ("medium time", "H:mm:ss"),
        ("short time", "H:mm"), ("Hm range", "H:mm–H:mm"),
    ]),
    ("es-419", &[
        ("Hz", "H 'h' z"), ("full glue", "{1}, {0}"), ("weekday and time", "{1}, {0}"), ("H", "HH"),
        ("Hm", "HH:mm"), ("Hms", "HH:mm:ss"), ("Hmz", "HH:mm z"), ("Hmsz", "HH:mm:ss z"),
    ]),
    ("es-MX", &[
        ("Md", "d/M"), ("MEd", "E, d/M"), ("yM", "M/y"), ("yMd", "d/M/y"), ("yMEd", "E, d/M/y"),
        ("GyMd", "d/M/y G"), ("h", "h\u{202f}a"), ("hm", "h:mm\u{202f}a"),
        ("hms", "h:mm:ss\u{202f}a"), ("hz", "h\u{202f}a z"), ("Hz", "H 'h' z"),
        ("hmz", "h:mm\u{202f}a z"), ("hmsz", "h:mm:ss\u{202f}a z"),
        ("full time", "h:mm:ss\u{202f}a z"), ("full glue", "{1}, {0}"),
        ("long time", "h:mm:ss\u{202f}a z"), ("medium time", "h:mm:ss\u{202f}a"),
        ("short time", "h:mm\u{202f}a"), ("H", "HH"), ("Hm", "HH:mm"), ("Hms", "HH:mm:ss"),
        ("Hmz", "HH:mm z"), ("Hmsz", "HH:mm:ss z"),
    ]),
    ("es-US", &[
        ("Hz", "H 'h' z"), ("full glue", "{1}, {0}"), ("H", "HH"), ("Hm", "HH:mm"),
        ("Hms", "HH:mm:ss"), ("Hmz", "HH:mm z"), ("Hmsz", "HH:mm:ss z"),
    ]),
    ("fa", &[
        ("persian yMMMEd", "y MMM d, E"), ("persian yMMMMEEEEd", "y MMMM d, EEEE"),
        ("persian full date", "y MMMM d, EEEE"), ("ms", "m:ss"), ("hz", "h\u{202f}a z"),
        ("Hz", "سHH z"), ("hmz", "h:mm a z"), ("hmsz", "h:mm:ss a z"),
    ]),
    ("fi", &[
        ("MMMd", "d.M."), ("MMMEd", "E d.M."), ("yMMMd", "d.M.y"), ("yMMMEd", "E d.M.y"),
        ("yMMMMEEEEd", "EEEE d. MMMM y"), ("ms", "m.ss"), ("Hz", "H 'h' z"),
    ]),
    ("fr", &[
        ("H", "HH 'h'"), ("Hmsz", "H:mm:ss z"), ("Hz", "HH 'h' z"), ("offset minus", "−"),
        ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("fr-CA", &[
        ("ms", "mm 'min' ss 's'"), ("Hz", "H 'h' z"), ("Hmsz", "H 'h' mm 'min' ss 's' z"),
        ("full time", "HH 'h' mm 'min' ss 's' z"), ("long time", "HH 'h' mm 'min' ss 's' z"),
    ]),
    ("fr-CH", &[
        ("Md", "dd.MM."), ("yMMMMEEEEd", "EEEE, d MMMM y"), ("full date", "EEEE, d MMMM y"),
        ("H", "HH 'h'"), ("Hz", "HH 'h' z"), ("Hmsz", "H:mm:ss z"), ("full time", "HH.mm:ss 'h' z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("he", &[("hz", "h\u{202f}a z"), ("Hz", "HH'h' z"), ("Hmz", "HH:mm z")]),
    ("hi", &[("Hz", "HH'h' z")]),
    ("hr", &[
        ("GyMd", "d. M. y. G"), ("h", "h\u{202f}a"), ("hz", "h\u{202f}a z"), ("Hz", "HH 'h' z"),
        ("hmz", "h:mm\u{202f}a z"), ("Hmz", "HH:mm z"), ("hmsz", "h:mm:ss\u{202f}a z"),
        ("Hmsz", "H:mm:ss z"), ("long time", "HH:mm:ss z"), ("full time", "HH:mm:ss (z)"),
    ]),
    ("hu", &[
        ("Md", "M. d."), ("MEd", "M. d., E"), ("yM", "y. M."), ("Hz", "HH'h' z"),
        ("Hmz", "HH:mm z"), ("weekday and time", "{1} 0{0}"),
    ]),
    ("id", &[
        ("Md", "d/M"), ("MEd", "E, d/M"), ("yM", "M/y"), ("yMd", "d/M/y"), ("yMEd", "E, d/M/y"),
        ("GyMd", "d/M/y G"), ("full date", "EEEE, dd MMMM y"), ("ms", "mm.ss"), ("Hz", "HH'h' z"),
        ("hmsz", "h.mm.ss. a z"), ("Hmsz", "H.mm.ss z"), ("full time", "HH.mm.ss z"),
        ("long time", "HH.mm.ss z"),
    ]),
    ("it", &[
        ("h", "h\u{202f}a"), ("hm", "h:mm\u{202f}a"), ("hms", "h:mm:ss\u{202f}a"), ("H", "H"),
        ("Hz", "'h'HH z"), ("Hmsz", "H:mm:ss z"), ("hz", "h\u{202f}a z"),
        ("hmz", "h:mm\u{202f}a z"), ("hmsz", "h:mm:ss\u{202f}a z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("ja", &[
        ("Md", "M/d"), ("MEd", "M/d(E)"), ("yM", "y/M"), ("yMd", "y/M/d"), ("yMEd", "y/M/d(E)"),
        ("MMMEd", "M月d日(E)"), ("yMMMEd", "y年M月d日(E)"), ("GyMd", "Gy/M/d"),
        ("full time", "H時mm分ss秒 z"), ("weekday and time", "{0} ({1})"), ("Hmszzzz", "H時mm分ss秒 z"),
        ("hour12", "h11"),
    ]),
    ("ko", &[
        ("MMMEd", "MMM d일 (E)"), ("yMMMEd", "y년 MMM d일 (E)"), ("h", "a h시"), ("hm", "a h:mm"),
        ("hms", "a h:mm:ss"), ("Hms", "H시 m분 s초"), ("hmsz", "a h시 m분 s초 z"),
        ("weekday and time", "({1}) {0}"), ("hz", "a h시 z"), ("hmz", "a h:mm z"),
        ("Hmsz", "H시 m분 s초 z"), ("full time", "a h시 m분 s초 z"), ("long time", "a h시 m분 s초 z"),
        ("medium time", "a h:mm:ss"), ("short time", "a h:mm"),
    ]),
    ("nl", &[
        ("Md", "d-M"), ("MEd", "E d-M"), ("yM", "M-y"), ("yMd", "d-M-y"), ("yMEd", "E d-M-y"),
        ("GyMd", "d/M/y G"), ("Hz", "HH'h' z"), ("Hmsz", "H:mm:ss z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("no", &[
        ("MEd", "E d.M."), ("yM", "M.y"), ("yMd", "d.M.y"), ("yMEd", "E d.M.y"),
        ("GyMd", "d.M.y G"), ("H", "HH"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1} 'kl'. {0}"), ("Hz", "HH z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("pl", &[
        ("Md", "d.MM"), ("MEd", "E, d.MM"), ("yMd", "d.MM.y"), ("yMEd", "E, d.MM.y"),
        ("GyMd", "d.MM.y G"), ("short date", "d.MM.y"), ("Hz", "HH'h' z"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1}, {0}"), ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("pt", &[
        ("hz", "h\u{202f}a, z"), ("Hz", "HH'h', z"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1}, {0}"), ("Hm range", "HH:mm\u{2009}–\u{2009}HH:mm"),
        ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("pt-PT", &[
        ("MMMd", "d/MM"), ("MMMEd", "E, d/MM"), ("yMMM", "MM/y"), ("yMMMd", "d/MM/y"),
        ("yMMMMEEEEd", "EEEE, d 'de' MMMM 'de' y"), ("full date", "EEEE, d 'de' MMMM 'de' y"),
        ("hz", "h\u{202f}a, z"), ("Hz", "HH'h', z"), ("Hmsz", "H:mm:ss z"),
        ("weekday and time", "{1}, {0}"), ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("ro", &[
        ("Hz", "'h' HH z"), ("Hmsz", "H:mm:ss z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("ru", &[
        ("hz", "h\u{202f}a, z"), ("Hz", "HH ч. z"), ("Hmsz", "H:mm:ss z"),
        ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("sk", &[
        ("MMMd", "d. M."), ("MMMEd", "E d. M."), ("yMMM", "M/y"), ("yMMMd", "d. M. y"),
        ("yMMMMEEEEd", "EEEE d. MMMM y"), ("full date", "EEEE d. MMMM y"), ("Hz", "HH'h' z"),
        ("weekday and time", "{1} 0{0}"),
    ]),
    ("sv", &[
        ("Md", "d/M"), ("MEd", "E d/M"), ("Hz", "HH'h' z"), ("Hmsz", "H:mm:ss z"),
        ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
    ]),
    ("th", &[
        ("yMMMM", "MMMM y"), ("yMMMMd", "d MMMM y"), ("yMMMMEEEEd", "EEEEที่ d MMMM y"),
        ("buddhist full date", "EEEEที่ d MMMM G y"), ("Hm", "HH:mm น."), ("Hz", "HH'h' z"),
        ("hmz", "h:mm น. a z"), ("Hmsz", "H นาฬิกา mm นาที ss วินาที z"),
        ("full time", "H นาฬิกา mm นาที ss วินาที z"),
        ("long time", "H นาฬิกา mm นาที ss วินาที z"), ("Hmz", "HH:mm z"), ("short time", "HH:mm"),
    ]),
    ("tr", &[
        ("Md", "d/M"), ("MEd", "d/M E"), ("yM", "MM/y"), ("yMd", "dd.MM.y"), ("yMEd", "d.M.y E"),
        ("GyMd", "G dd.MM.y"), ("h", "a\u{202f}h"), ("hm", "a\u{202f}h:mm"),
        ("hms", "a\u{202f}h:mm:ss"), ("Hmsz", "H:mm:ss z"), ("hmz", "a\u{202f}h:mm z"),
        ("hmsz", "a\u{202f}h:mm:ss z"), ("hz", "h\u{202f}a z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("uk", &[
        ("H", "H"), ("Hz", "HH год z"), ("Hmsz", "H:mm:ss z"), ("full time", "HH:mm:ss z"),
        ("long time", "HH:mm:ss z"),
    ]),
    ("vi", &[
        ("Md", "d/M"), ("MEd", "E, d/M"), ("yM", "M/y"), ("yMd", "d/M/y"), ("yMEd", "E, d/M/y"),
        ("GyMd", "d/M/y G"), ("short date", "d/M/yy"), ("Hm", "H:mm"), ("hz", "h\u{202f}'gi'ờ a z"),
        ("Hz", "HH'h' z"), ("Hmsz", "H:mm:ss z"), ("weekday and time", "0{0} {1}"),
        ("Hmz", "HH:mm z"), ("full time", "HH:mm:ss z"), ("long time", "HH:mm:ss z"),
        ("short time", "HH:mm"),
    ]),
    ("zh", &[
        ("GyMd", "Gy-MM-dd"), ("Hmz", "z HH:mm"), ("Hmsz", "z H:mm:ss"),
        ("full time", "z HH:mm:ss"), ("long time", "z HH:mm:ss"), ("weekday and time", "{1}{0}"),
    ]),
    ("zh-Hant", &[
        ("full date", "y年M月d日 EEEE"), ("h", "ah時"), ("hm", "ah:mm"), ("hms", "ah:mm:ss"),
        ("Hm", "HH:mm"), ("Hms", "HH:mm:ss"), ("hz", "ah z"), ("Hz", "HH'h' z"),
        ("hmz", "ah:mm [z]"), ("Hmz", "HH:mm [z]"), ("hmsz", "ah:mm:ss [z]"),
        ("Hmsz", "HH:mm:ss [z]"), ("full time", "Bh:mm:ss [z]"), ("long time", "Bh:mm:ss [z]"),
        ("weekday and time", "{1}{0}"), ("medium time", "Bh:mm:ss"), ("short time", "Bh:mm"),
    ]),
    ("zh-Hant-HK", &[
        ("h", "ah時"), ("hm", "ah:mm"), ("hms", "ah:mm:ss"), ("Hm", "HH:mm"), ("Hms", "HH:mm:ss"),
        ("hz", "zah時"), ("Hz", "zH時"), ("hmz", "ah:mm [z]"), ("Hmz", "HH:mm [z]"),
        ("hmsz", "ah:mm:ss [z]"), ("Hmsz", "HH:mm:ss [z]"), ("full time", "ah:mm:ss [z]"),
        ("long time", "ah:mm:ss [z]"), ("medium time", "ah:mm:ss"), ("short time", "ah:mm"),
    ]),
];
