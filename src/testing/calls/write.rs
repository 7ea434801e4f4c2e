//! Bytes to a script of calls. Zero, or the end of the input, selects the simplest of each choice.

use super::samples::{DEEDS, HOSTILE, KEYS, NUMBERS, PRIMITIVES, SAMPLES, TRAPS};
use super::{Callee, Calls};
use arbitrary::Unstructured;

const VARIABLES: [&str; 4] = ["v0", "v1", "v2", "v3"];
const MAX_STATEMENTS: usize = 8;
/// How deep hostile values and deeds nest.
const MAX_DEPTH: usize = 4;
/// A script does this many deeds, so that one which sets itself off does not use up the fuel.
const DEEDS_PER_SCRIPT: usize = 16;

pub fn script(calls: &Calls, bytes: &[u8]) -> String {
    let mut writer = Writer {
        calls,
        input: Unstructured::new(bytes),
        text: format!("var deeds = {DEEDS_PER_SCRIPT}, {};\n", VARIABLES.join(" = [], ") + " = []"),
        held: [None; VARIABLES.len()],
        at_stake: 0,
        depth: 0,
    };
    for _ in 0..MAX_STATEMENTS {
        writer.statement();
        if writer.input.is_empty() {
            break;
        }
    }
    writer.text + &format!("console.log({});\n", VARIABLES.join(", "))
}

struct Writer<'a> {
    calls: &'a Calls,
    input: Unstructured<'a>,
    text: String,
    /// The sample that each variable was last given, if that is known.
    held: [Option<usize>; VARIABLES.len()],
    /// The variable that the call under way works on, which deeds mostly aim at.
    at_stake: usize,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn below(&mut self, limit: usize) -> usize {
        self.input.choose_index(limit).unwrap_or(0)
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    fn pick<T>(&mut self, options: &'a [T]) -> &'a T {
        &options[self.below(options.len())]
    }

    fn put(&mut self, parts: &[&str]) {
        self.text.extend(parts.iter().copied());
    }

    fn put_one_of(&mut self, options: &'a [impl AsRef<str>]) {
        let option = self.pick(options);
        self.put(&[option.as_ref()]);
    }

    fn statement(&mut self) {
        let callee = &self.calls.functions[*self.pick(&self.calls.targets)];
        self.at_stake = self.below(VARIABLES.len());
        let result = self.below(VARIABLES.len());
        self.put(&["try {\n  "]);
        self.prepare_receiver(callee);
        if self.one_in(4) {
            self.deed();
            self.put(&["\n  "]);
        }
        // A second turn meets the caches that the first one filled.
        if self.one_in(4) {
            self.put(&["for (let turn = 0; turn < 3; turn++) "]);
        }
        self.put(&["console.log(", VARIABLES[result], " = "]);
        self.call(callee);
        self.put(&[");\n} catch (error) { console.log(error?.message) }\n"]);
        self.held[result] = None;
    }

    /// Mostly gives the variable at stake a value that `callee` accepts as `this`.
    fn prepare_receiver(&mut self, callee: &'a Callee) {
        let is_fit = self.held[self.at_stake].is_some_and(|it| callee.receivers.contains(&it));
        let choice = self.below(8);
        if choice == 7 || is_fit && choice > 2 {
            return;
        }
        self.put(&[VARIABLES[self.at_stake], " = "]);
        let mut sample = None;
        if choice == 6 {
            self.hostile();
        } else if !callee.receivers.is_empty() {
            sample = Some(*self.pick(&callee.receivers));
        } else if let Some(class) = callee.holder.strip_suffix(".prototype") {
            self.put(&["new (", class, ")("]);
            self.arguments(1);
            self.put(&[")"]);
        } else {
            sample = Some(self.below(SAMPLES.len()));
        }
        self.put(&[sample.map_or("", |index| SAMPLES[index]), ";\n  "]);
        self.held[self.at_stake] = sample;
    }

    fn call(&mut self, callee: &'a Callee) {
        let (path, variable) = (callee.path.as_str(), VARIABLES[self.at_stake]);
        let is_method = !callee.receivers.is_empty() || callee.holder.ends_with(".prototype");
        match (self.below(8), &callee.member) {
            (0..6, _) if callee.is_class => self.put(&["new (", path, ")("]),
            (6, _) if callee.is_class => {
                self.put(&["Reflect.construct(", path, ", ["]);
                self.arguments(callee.length);
                return self.fill("], #v)");
            }
            (0..4, Some(member)) if is_method => self.put(&[variable, member, "("]),
            (0..7, _) if is_method => self.put(&[path, ".call(", variable, ", "]),
            (0..7, _) => self.put(&[path, "("]),
            _ => {
                self.put(&[path]);
                self.fill(".call(#v, ");
            }
        }
        self.arguments(callee.length);
        self.put(&[")"]);
    }

    /// A call of something that the variable at stake inherits, which may be running already.
    fn method_call(&mut self) {
        let Some(sample) = self.held[self.at_stake] else { return self.fill("#c") };
        let inherited = self.calls.functions.iter().filter(|it| it.receivers.contains(&sample));
        let inherited: Vec<_> = inherited.collect();
        let callee = inherited.get(self.below(inherited.len()));
        self.call(callee.unwrap_or(&&self.calls.functions[0]));
    }

    fn arguments(&mut self, length: usize) {
        let count = *self.pick(&[0, 1, 0, 2, 1, 3, -1]) + length as isize;
        for index in 0..count {
            self.put(&[if index > 0 { ", " } else { "" }]);
            self.value();
        }
    }

    fn value(&mut self) {
        match self.below(16) {
            0..3 => self.put_one_of(NUMBERS),
            3 | 4 => self.put_one_of(PRIMITIVES),
            5 | 6 => self.put(&[VARIABLES[self.at_stake]]),
            7 => self.put_one_of(&VARIABLES),
            8 => self.key(),
            9 | 10 => self.put_one_of(&SAMPLES),
            _ if self.depth >= MAX_DEPTH => self.put(&["1"]),
            // Most parameters take a number or a callback.
            11 | 12 => self.fill(HOSTILE[0]),
            13 => self.fill(HOSTILE[1]),
            _ => self.hostile(),
        }
    }

    fn hostile(&mut self) {
        let form = self.pick(HOSTILE);
        self.fill(form);
    }

    fn key(&mut self) {
        if self.one_in(8) { self.put_one_of(&self.calls.keys) } else { self.put_one_of(KEYS) }
    }

    fn deed(&mut self) {
        let form = if self.depth >= MAX_DEPTH { DEEDS[0] } else { self.pick(DEEDS) };
        let outer = self.at_stake;
        if self.one_in(5) {
            self.at_stake = self.below(VARIABLES.len());
        }
        self.put(&["if (deeds-- > 0) { "]);
        self.fill(form);
        self.put(&[" }"]);
        self.at_stake = outer;
    }

    /// Writes a form of [`HOSTILE`] or [`DEEDS`], with its parts.
    fn fill(&mut self, form: &str) {
        self.depth += 1;
        let mut characters = form.chars();
        while let Some(character) = characters.next() {
            match character {
                '@' => self.put(&[VARIABLES[self.at_stake]]),
                '#' => self.part(characters.next()),
                _ => self.text.push(character),
            }
        }
        self.depth -= 1;
    }

    fn part(&mut self, letter: Option<char>) {
        match letter {
            Some('v') => self.value(),
            Some('n') => self.put_one_of(NUMBERS),
            Some('k') => self.key(),
            Some('e') => self.deed(),
            Some('t') => self.put_one_of(TRAPS),
            Some('m') => self.method_call(),
            Some('f') => {
                let callee = self.pick(&self.calls.functions);
                self.put(&["(", &callee.path, ")"]);
            }
            Some('c') => {
                let callee = self.pick(&self.calls.functions);
                self.call(callee);
            }
            _ => unreachable!("the forms use no other part"),
        }
    }
}
