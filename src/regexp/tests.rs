use super::*;
use crate::text::Text;

fn compile(pattern: &str, flags: &str) -> Result<Regex, PatternError> {
    Regex::new(Text::from(pattern).units(), Flags::parse(Units::ascii(flags))?)
}

/// The groups joined by `|`, with `-` for one that is unset, and the steps used.
fn search(regex: &Regex, subject: Units<'_>, steps: u32) -> (Option<String>, u64) {
    let (mut matcher, mut total) = (Matcher::default(), 0);
    let mut budget = Budget { steps, backtrack_bytes: 0 };
    matcher.start(regex, subject, 0, regex.flags().sticky());
    loop {
        let (outcome, used) = matcher.resume(regex, subject, budget);
        total += used;
        match outcome {
            Outcome::Found => break,
            Outcome::NotFound => return (None, total),
            Outcome::OutOfSteps => {}
            Outcome::NeedsMemory(bytes) => budget.backtrack_bytes = bytes,
        }
    }
    let text = |group| match matcher.captures().get(group) {
        Some(span) => subject.slice(span).to_string(),
        None => "-".to_owned(),
    };
    (Some((0..matcher.captures().group_count()).map(text).collect::<Vec<_>>().join("|")), total)
}

#[test]
fn matches_alike_in_both_widths_and_any_budget() {
    let cases = [
        (r"a|ab", "", "abc", Some("a")),
        (r"(a+)(ab)", "", "xaaab", Some("aaab|aa|ab")),
        (r"a[a-z]{2,4}?", "", "abcdef", Some("abc")),
        (r"(z)((a+)?(b+)?(c))*", "", "zaacbbbcac", Some("zaacbbbcac|z|ac|a|-|c")),
        (r"(a*)*", "", "b", Some("|-")),
        (r"(a*)+", "", "b", Some("|")),
        (r"(?:ab){2,3}c", "", "ababababc", Some("abababc")),
        (r"^\s+|\s+$", "", "a b ", Some(" ")),
        (r"^b$", "m", "a\nb\nc", Some("b")),
        (r"b", "y", "ab", None),
        (r"a.b", "", "a\nb", None),
        (r"a(?s:.)b", "", "a\nb", Some("a\nb")),
        (r"a(?-i:b)", "i", "AB Ab", Some("Ab")),
        (r"(?=(a+))a*b\1", "", "baaabac", Some("aba|a")),
        (r"(?!(a)b)\w", "", "ab", Some("b|-")),
        (r"(?<=(\d+)(\d+))$", "", "1053", Some("|1|053")),
        (r"(?<=\1(a))b", "", "aab", Some("b|a")),
        (r"(?:(?<n>a)|(?<n>b))\k<n>", "", "abb", Some("bb|-|b")),
        (r"(σ)\1", "i", "Σς", Some("Σς|Σ")),
        (r"k", "i", "\u{212A}", None),
        (r"k\b", "iu", "\u{212A}", Some("\u{212A}")),
        (r"\P{Lu}", "iu", "A", Some("A")),
        (r"\P{Lu}", "iv", "A", None),
        (r"^.$", "u", "😀", Some("😀")),
        (r"\ude00", "u", "😀", None),
        (r"\p{Script=Greek}+", "u", "aβγd", Some("βγ")),
        (r"[\w--[a-c]]+", "v", "abde", Some("de")),
        (r"[[\q{ab|abc}a]&&\q{a|ab}]", "v", "abc", Some("ab")),
        (r"\p{RGI_Emoji}", "v", "a👍🏽", Some("👍🏽")),
        (r"]{\8\101\c[\d-x]", "", r"]{8A\c-", Some(r"]{8A\c-")),
    ];
    for (pattern, flags, subject, expected) in cases {
        let (regex, subject) = (compile(pattern, flags).unwrap(), Text::from(subject));
        let whole = search(&regex, subject.units(), u32::MAX);
        assert_eq!(whole.0.as_deref(), expected, "/{pattern}/{flags}");
        assert_eq!(search(&regex, subject.units(), 1), whole, "/{pattern}/{flags} step by step");
        let wide: Vec<u16> = subject.units().iter().collect();
        assert_eq!(search(&regex, Units::Wide(&wide), 3).0, whole.0, "/{pattern}/{flags} wide");
    }
}

#[test]
fn refuses_bad_syntax() {
    let cases = [
        ("a", "gg", PatternError::Flags),
        ("a", "uv", PatternError::Flags),
        ("a**", "", PatternError::NothingToRepeat),
        ("(?<=a)+", "", PatternError::NothingToRepeat),
        ("a{2,1}", "", PatternError::QuantifierOrder),
        ("a{", "u", PatternError::IncompleteQuantifier),
        ("(a", "", PatternError::UnterminatedGroup),
        ("(?i-i:a)", "", PatternError::Group),
        ("(?<n>a)(?:b|(?<n>c))", "", PatternError::DuplicateName),
        (r"(?<n>a)\k<m>", "", PatternError::UnknownGroup),
        (r"\a", "u", PatternError::Escape),
        (r"\p{ascii}", "u", PatternError::Property),
        ("[z-a]", "", PatternError::ClassRange),
        ("[ab--c]", "v", PatternError::SetOperation),
        (r"[^\q{ab}]", "v", PatternError::NegatedStrings),
    ];
    for (pattern, flags, error) in cases {
        assert_eq!(compile(pattern, flags).err(), Some(error), "/{pattern}/{flags}");
        assert_eq!(validate(Units::ascii(pattern), Units::ascii(flags)), Err(error));
    }
}

#[test]
fn nests_a_thousand_deep_on_a_small_stack() {
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + "a" + &close.repeat(depth);
    let work = move || {
        for (open, close) in [("(", ")"), ("(?:b|", ")+"), ("[", "]")] {
            let regex = compile(&nest(open, close, 1000), "v").unwrap();
            assert!(search(&regex, Units::ascii("a"), u32::MAX).0.is_some());
            assert_eq!(
                compile(&nest(open, close, 100_000), "v").err(),
                Some(PatternError::TooDeep)
            );
        }
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn programs_stay_small() {
    assert!(compile("((a{1000}){1000}b){1000}", "").unwrap().allocated_bytes() < 4 << 10);
    assert!(compile(&r"\p{L}".repeat(100), "u").unwrap().allocated_bytes() < 16 << 10);
    assert_eq!(compile(&"a".repeat(1 << 24), "").err(), Some(PatternError::TooLarge));
}

#[test]
fn stops_at_its_budget() {
    let text = "a".repeat(100_000);
    let (subject, mut matcher) = (Units::ascii(&text), Matcher::default());
    let mut run = |pattern, budget| {
        let regex = compile(pattern, "").unwrap();
        matcher.start(&regex, subject, 0, false);
        matcher.resume(&regex, subject, budget)
    };
    let roomy = Budget { steps: 1 << 20, backtrack_bytes: 4096 };
    assert_eq!(run("(?:a|aa)*[ab]c", roomy).0, Outcome::NeedsMemory(8192));
    assert_eq!(
        run("(a+)+b", Budget { backtrack_bytes: usize::MAX, ..roomy }).0,
        Outcome::OutOfSteps
    );
    assert_eq!(run("b", roomy), (Outcome::NotFound, 25_000));
    assert_eq!(run(r"\w+@", roomy).0, Outcome::NotFound);
}
