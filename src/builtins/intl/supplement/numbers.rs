//! Symbols of numbers, and the units that ICU4X has no names for.
//!
//! | key | value |
//! | --- | --- |
//! | `nan`, `exponent`, `range`, `about` | what stands for NaN, before an exponent, between two numbers and before a rough one |
//! | `currency group`, `currency decimal` | the separators in an amount of money |
//! | `exponent` or `percent` after a numbering system | that sign with those digits |
//! | `coded` | the currencies that go by their codes, though the root has symbols for them |
//! | a unit | its short pattern, or those for one and for more with a bar between |
//! | `long` or `narrow` and a unit | the same in that style; without one the short pattern serves |

#[rustfmt::skip]
pub static TABLE: super::Table = &[
    ("ar", &[
        ("nan", "ليس\u{a0}رقمًا"), ("bit", "{0} بت"), ("byte", "{0} بايت"),
        ("kilobit", "{0} كيلوبت"), ("kilobyte", "{0} كيلوبايت"), ("megabit", "{0} ميغابت"),
        ("megabyte", "{0} م.ب"), ("gigabit", "{0} غيغابت"), ("gigabyte", "{0} غ.ب"),
        ("terabit", "{0} تيرابت"), ("terabyte", "{0} تيرابايت"), ("petabyte", "{0} بيتابايت"),
        ("celsius", "{0}°م"), ("fahrenheit", "{0}°ف"), ("degree", "درجة|{0} درجات"),
        ("kilometer-per-hour", "{0} كم/س"), ("mile-per-hour", "{0} ميل/س"),
        ("meter-per-second", "{0} م/ث"), ("coded", "PHP"),
    ]),
    ("bg", &[
        ("range", " – "), ("coded", "AUD BRL CAD CNY GBP HKD ILS INR JPY KRW MXN NZD PHP TWD VND"),
    ]),
    ("bn", &[("coded", "PHP")]),
    ("ca", &[("range", "-"), ("coded", "BRL CAD CNY MXN PHP USD")]),
    ("cs", &[("coded", "ILS INR PHP VND")]),
    ("da", &[("range", "-"), ("coded", "PHP")]),
    ("de", &[
        ("about", "≈"), ("bit", "{0}\u{a0}Bit|{0} Bit"), ("byte", "{0}\u{a0}Byte|{0} Byte"),
        ("gigabit", "{0}\u{a0}Gb"), ("gigabyte", "{0}\u{a0}GB"), ("celsius", "{0} °C"),
        ("fahrenheit", "{0} °F"), ("coded", "PHP"),
    ]),
    ("de-AT", &[("currency group", ".")]),
    ("el", &[("exponent", "e"), ("coded", "PHP")]),
    ("en", &[
        ("byte", "{0} byte"), ("degree", "{0} deg"), ("mile-per-hour", "{0} mph"),
        ("long bit", "{0} bit|{0} bits"), ("long byte", "{0} byte|{0} bytes"),
        ("long kilobit", "{0} kilobit|{0} kilobits"),
        ("long kilobyte", "{0} kilobyte|{0} kilobytes"),
        ("long megabit", "{0} megabit|{0} megabits"),
        ("long megabyte", "{0} megabyte|{0} megabytes"),
        ("long gigabit", "{0} gigabit|{0} gigabits"),
        ("long gigabyte", "{0} gigabyte|{0} gigabytes"),
        ("long terabit", "{0} terabit|{0} terabits"),
        ("long terabyte", "{0} terabyte|{0} terabytes"),
        ("long petabyte", "{0} petabyte|{0} petabytes"),
        ("long celsius", "{0} degree Celsius|{0} degrees Celsius"),
        ("long fahrenheit", "{0} degree Fahrenheit|{0} degrees Fahrenheit"),
        ("long degree", "{0} degree|{0} degrees"), ("long percent", "{0} percent"),
        ("narrow bit", "{0}bit"), ("narrow byte", "{0}B"), ("narrow kilobit", "{0}kb"),
        ("narrow kilobyte", "{0}kB"), ("narrow megabit", "{0}Mb"), ("narrow megabyte", "{0}MB"),
        ("narrow gigabit", "{0}Gb"), ("narrow gigabyte", "{0}GB"), ("narrow terabit", "{0}Tb"),
        ("narrow terabyte", "{0}TB"), ("narrow petabyte", "{0}PB"), ("narrow fahrenheit", "{0}°"),
        ("narrow degree", "{0}°"), ("narrow kilometer-per-hour", "{0}km/h"),
        ("narrow mile-per-hour", "{0}mph"), ("narrow meter-per-second", "{0}m/s"),
        ("mile-per-gallon", "{0} mpg"),
    ]),
    ("es", &[
        ("range", "-"), ("bit", "{0} b"), ("celsius", "{0} °C"), ("fahrenheit", "{0} °F"),
        ("coded", "AUD BRL CAD CNY GBP HKD ILS INR JPY KRW MXN NZD PHP TWD"),
    ]),
    ("es-419", &[
        ("coded", "AUD BRL CAD CNY EUR GBP HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("et", &[("exponent", "×10^"), ("range", "‒"), ("about", "≈"), ("coded", "PHP")]),
    ("fa", &[("nan", "ناعدد"), ("coded", "PHP")]),
    ("fi", &[
        ("nan", "epäluku"), ("coded", "AUD BRL CAD CNY HKD ILS INR KRW MXN NZD PHP TWD VND"),
    ]),
    ("fr", &[
        ("about", "≃"), ("bit", "{0}\u{202f}bit"), ("byte", "{0}\u{202f}o"),
        ("kilobit", "{0}\u{202f}kbit"), ("kilobyte", "{0}\u{202f}ko"),
        ("megabit", "{0}\u{202f}Mbit"), ("megabyte", "{0}\u{202f}Mo"),
        ("gigabit", "{0}\u{202f}Gbit"), ("gigabyte", "{0}\u{202f}Go"),
        ("terabit", "{0}\u{202f}Tbit|{0} Tbit"), ("terabyte", "{0}\u{202f}To"),
        ("petabyte", "{0}\u{202f}Po"), ("celsius", "{0}\u{202f}°C"),
        ("fahrenheit", "{0}\u{202f}°F"), ("kilometer-per-hour", "{0}\u{202f}km/h"),
        ("mile-per-hour", "{0}\u{202f}mi/h"), ("meter-per-second", "{0}\u{202f}m/s"),
        ("coded", "CNY HKD JPY PHP TWD"),
    ]),
    ("fr-CA", &[("about", "≈"), ("coded", "ILS INR KRW MXN PHP TWD VND")]),
    ("fr-CH", &[("currency decimal", ".")]),
    ("he", &[("coded", "PHP")]),
    ("hi", &[
        ("bit", "{0} बिट"), ("byte", "{0} बाइट"), ("celsius", "{0}°से॰"),
        ("fahrenheit", "{0}°फ़ेरन"), ("degree", "{0} अंश"),
        ("kilometer-per-hour", "{0} कि॰मी॰/घं॰"), ("mile-per-hour", "{0} मी॰प्र॰घं॰"),
        ("meter-per-second", "{0} मी॰/से॰"), ("coded", "PHP"),
    ]),
    ("hr", &[
        ("range", " – "),
        ("coded", "AUD BRL CAD CNY GBP HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("hu", &[("coded", "AUD BRL CAD CNY EUR GBP HKD ILS INR KRW MXN NZD PHP TWD USD VND")]),
    ("id", &[("coded", "PHP")]),
    ("it", &[
        ("range", "-"), ("byte", "{0} byte"), ("celsius", "{0} °C"), ("fahrenheit", "{0} °F"),
        ("coded", "BRL HKD INR JPY KRW MXN TWD USD VND"),
    ]),
    ("ja", &[
        ("range", "～"), ("about", "約"), ("byte", "{0} byte"), ("kilobyte", "{0} KB"),
        ("degree", "{0} 度"), ("long kilometer-per-hour", "時速 {0} キロメートル"),
        ("mile-per-hour", "{0} mph"), ("coded", "PHP"),
    ]),
    ("ko", &[
        ("range", "~"), ("bit", "{0}bit"), ("byte", "{0}byte"), ("kilobit", "{0}kb"),
        ("kilobyte", "{0}kB"), ("megabit", "{0}Mb"), ("megabyte", "{0}MB"), ("gigabit", "{0}Gb"),
        ("gigabyte", "{0}GB"), ("terabit", "{0}Tb"), ("terabyte", "{0}TB"), ("petabyte", "{0}PB"),
        ("kilometer-per-hour", "{0}km/h"), ("long kilometer-per-hour", "시속 {0}킬로미터"),
        ("mile-per-hour", "{0}mi/h"), ("meter-per-second", "{0}m/s"), ("coded", "PHP"),
    ]),
    ("lt", &[
        ("exponent", "×10^"), ("about", "∼"),
        ("coded", "AUD BRL CAD CNY GBP HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("lv", &[("nan", "NS"), ("coded", "PHP")]),
    ("nl", &[
        ("range", "-"), ("bit", "{0} bit|{0} bits"), ("byte", "{0} byte"),
        ("kilometer-per-hour", "{0} km/u"), ("coded", "PHP"),
    ]),
    ("no", &[
        ("about", "ca."), ("coded", "AUD BRL CAD CNY HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("pl", &[
        ("bit", "{0} b"), ("celsius", "{0} st. C"), ("kilometer-per-hour", "{0} km/godz."),
        ("mile-per-hour", "{0} mila/h|{0} mil/h"),
        ("coded", "AUD CAD CNY GBP HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("pt", &[
        ("bit", "{0} bits"), ("byte", "{0} bytes"), ("celsius", "{0} °C"), ("fahrenheit", "{0} °F"),
        ("degree", "{0} °"), ("mile-per-hour", "{0} mph"), ("coded", "PHP"),
    ]),
    ("pt-PT", &[("range", " - ")]),
    ("ro", &[
        ("range", " - "),
        ("coded", "AUD BRL CAD CNY EUR GBP HKD ILS INR JPY KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("ru", &[
        ("nan", "не\u{a0}число"), ("about", "≈"), ("bit", "{0} бит"), ("byte", "{0} Б"),
        ("kilobit", "{0} кбит"), ("kilobyte", "{0} кБ"), ("megabit", "{0} Мбит"),
        ("megabyte", "{0} МБ"), ("gigabit", "{0} Гбит"), ("gigabyte", "{0} ГБ"),
        ("terabit", "{0} Тбит"), ("terabyte", "{0} ТБ"), ("petabyte", "{0} ПБ"),
        ("celsius", "{0} °C"), ("fahrenheit", "{0} °F"), ("kilometer-per-hour", "{0} км/ч"),
        ("mile-per-hour", "{0} ми/ч"), ("meter-per-second", "{0} м/с"), ("coded", "PHP"),
    ]),
    ("sk", &[
        ("exponent", "e"), ("range", " – "),
        ("coded", "AUD BRL CAD CNY GBP HKD INR JPY KRW NZD PHP TWD USD VND"),
    ]),
    ("sl", &[("exponent", "e"), ("coded", "AUD BRL CAD GBP MXN NZD PHP TWD")]),
    ("sv", &[
        ("exponent", "×10^"), ("bit", "{0} b"), ("celsius", "{0} °C"), ("fahrenheit", "{0} °F"),
        ("coded", "AUD CNY GBP HKD INR JPY KRW NZD PHP TWD VND"),
    ]),
    ("th", &[("range", "-"), ("coded", "PHP")]),
    ("tr", &[
        ("byte", "{0} bayt"), ("celsius", "{0} °C|{0}°C"), ("fahrenheit", "{0} °F|{0}°F"),
        ("kilometer-per-hour", "{0} km/sa"), ("mile-per-hour", "{0} mil/sa"),
        ("meter-per-second", "{0} m/sn"), ("coded", "PHP"),
    ]),
    ("uk", &[
        ("exponent", "Е"), ("bit", "{0} б"), ("byte", "{0} Б"), ("kilobit", "{0} кб"),
        ("kilobyte", "{0} кБ"), ("megabit", "{0} Мб"), ("megabyte", "{0} МБ"),
        ("gigabit", "{0} Гб"), ("gigabyte", "{0} ГБ"), ("terabit", "{0} Тб"),
        ("terabyte", "{0} ТБ"), ("petabyte", "{0} ПБ"), ("celsius", "{0}\u{a0}°C"),
        ("fahrenheit", "{0}\u{a0}°F"), ("kilometer-per-hour", "{0} км/год"),
        ("mile-per-hour", "{0} миля/год|{0} миль/год"), ("meter-per-second", "{0} м/с"),
        ("coded", "AUD BRL CAD CNY EUR GBP HKD ILS INR KRW MXN NZD PHP TWD USD VND"),
    ]),
    ("und", &[
        ("bit", "{0} bit"), ("byte", "{0} B"), ("kilobit", "{0} kb"), ("kilobyte", "{0} kB"),
        ("megabit", "{0} Mb"), ("megabyte", "{0} MB"), ("gigabit", "{0} Gb"),
        ("gigabyte", "{0} GB"), ("terabit", "{0} Tb"), ("terabyte", "{0} TB"),
        ("petabyte", "{0} PB"), ("celsius", "{0}°C"), ("fahrenheit", "{0}°F"), ("degree", "{0}°"),
        ("kilometer-per-hour", "{0} km/h"), ("mile-per-hour", "{0} mi/h"),
        ("meter-per-second", "{0} m/s"), ("percent", "{0}%"), ("arab exponent", "أس"),
        ("arab percent", "٪\u{61c}"), ("arabext exponent", "×۱۰^"), ("arabext percent", "٪"),
    ]),
    ("vi", &[("range", "-"), ("coded", "PHP")]),
    ("zh", &[
        ("range", "-"), ("bit", "{0} b"), ("long kilometer-per-hour", "每小时{0}公里"), ("coded", "PHP"),
    ]),
    ("zh-Hant", &[
        ("nan", "非數值"), ("range", "-"), ("byte", "{0} byte"), ("degree", "{0} 度"),
        ("kilometer-per-hour", "{0} 公里/小時"), ("mile-per-hour", "{0} 英里/小時"),
        ("meter-per-second", "{0} 公尺/秒"), ("coded", "PHP"),
    ]),
];
