//! Bytes to the source of a warm program. Zero, or the end of the input, selects the simplest choice.

use super::grammar::{LOCALS, RULES};
use arbitrary::Unstructured;

const MAX_PHASES: usize = 5;
const MAX_DEPTH: usize = 4;
/// How many times a phase goes round. Most are short, for a tier that compiles almost at once.
const TURNS: [u32; 8] = [12, 12, 12, 20, 20, 20, 32, 120];

/// What one turn of a phase does: it calls the newest hot function, `HOT`, or has its sites in the loop itself.
const TURN: [&str; 4] = [
    "note(HOT(p, o, a, f, i));",
    "note(HOT(p + i, @o, a, f, i), @h(@n, o, @A, @F, i));",
    "@B y = HOT(x, o, a, f, i); note(x, y, z);",
    "@B @B note(x, y, z, t);",
];

/// Gives the functions of a program, and how many of them are phases, named from `phase0` up.
pub fn program(input: &mut Unstructured<'_>) -> (String, usize) {
    let mut writer = Writer { input, text: String::new(), hot_functions: 0 };
    while writer.hot_functions == 0 || writer.hot_functions < MAX_PHASES && !writer.input.is_empty()
    {
        writer.hot_function();
        writer.phase();
    }
    (writer.text, writer.hot_functions)
}

struct Writer<'a, 'bytes> {
    input: &'a mut Unstructured<'bytes>,
    text: String,
    /// How many are complete, and so may be called without recursion.
    hot_functions: usize,
}

impl Writer<'_, '_> {
    fn below(&mut self, limit: usize) -> usize {
        self.input.choose_index(limit).unwrap_or(0)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    fn line(&mut self, template: &str) {
        self.expand(template, MAX_DEPTH);
        self.text.push('\n');
    }

    fn expand(&mut self, template: &str, depth: usize) {
        let mut parts = template.split('@');
        self.text.extend(parts.next());
        for part in parts {
            let mut rest = part.chars();
            match rest.next().expect("a letter follows each @") {
                'h' => self.earlier_function(),
                letter => self.choose_from_rule(letter, depth),
            }
            self.text.push_str(rest.as_str());
        }
    }

    fn choose_from_rule(&mut self, letter: char, depth: usize) {
        let rule = RULES.iter().find(|it| it.letter == letter).expect("each letter has a rule");
        let nests = !rule.nested.is_empty() && self.below(depth + 2) > 1;
        let template = self.pick(if nests { rule.nested } else { rule.simple });
        self.expand(template, depth.saturating_sub(1));
    }

    fn earlier_function(&mut self) {
        match self.hot_functions {
            0 => self.text.push_str("second"),
            count => {
                let index = self.below(count);
                self.text.push_str(&format!("hot{index}"));
            }
        }
    }

    fn open_function(&mut self, head: &str) {
        let directive = self.pick(&["", " 'use strict';"]);
        self.text.push_str(&format!("function {head} {{{directive}\n"));
    }

    fn hot_function(&mut self) {
        self.open_function(&format!("hot{}(p, o, a, f, i)", self.hot_functions));
        self.line(&format!("  {LOCALS}"));
        for _ in 0..=self.below(4) {
            self.line("  @S");
        }
        self.line("  @R\n}");
        self.hot_functions += 1;
    }

    /// A loop, with changes that come before it, at some of its turns, and from inside a callee.
    fn phase(&mut self) {
        let (index, turns) = (self.hot_functions - 1, self.pick(&TURNS));
        self.open_function(&format!("phase{index}()"));
        if self.below(3) != 2 {
            self.line("  reset();");
        }
        self.line(&format!("  let p = 1, o = @O, a = @A, f = @F, i = 0; {LOCALS}"));
        if self.below(2) == 1 {
            // The change has variables of its own, which leaves those of the loop uncaptured.
            self.line("  countdown = @t; pending = ((p, o, a, f, i, x, y, j, t, u) => () => { @c })(p, o, a, f, i, x, y, j, t, u);");
        }
        self.line(&format!("  for (; i < {turns}; i++) try {{"));
        for _ in 0..=self.below(5) {
            let turn = turns / 3 + self.below(turns as usize * 2 / 3) as u32;
            self.line(&format!("    if (i === {turn}) {{ @c }}"));
        }
        let watch = self.pick(&["", "survey();", "churn(i);", "churn(i); survey();"]);
        self.line(&format!("    {watch}"));
        let turn = self.pick(&TURN).replace("HOT", &format!("hot{index}"));
        self.line(&format!("    {turn}"));
        self.line("  } catch (error) { note(error); }\n  dump();\n}");
    }
}
