//! Async functions and async generators, and the order of the microtasks that drive them.

use super::frame::Frame;
use super::{Model, Value};
use crate::testing::tree::{Type, Wait};

pub(super) enum Microtask<'a> {
    Resume(Frame<'a>),
    /// An async generator awaits what it yields, before its consumer awaits the result.
    Deliver(Value<'a>, Frame<'a>),
    /// The consumer prints a line, and then asks the generator, if any, for more.
    Print(String, Option<Frame<'a>>),
}

impl<'a> Model<'a> {
    /// Runs the frame of an async function or generator until it waits or ends.
    pub(super) fn advance(&mut self, mut frame: Frame<'a>) {
        let result = self.run(&mut frame, None);
        let next = match (frame.awaits.take(), result) {
            (Some(Wait::NextJob), _) => return self.waiting.push(frame),
            (Some(Wait::Microtask), _) => Microtask::Resume(frame),
            (None, Ok(value)) if frame.is_suspended() => Microtask::Deliver(value, frame),
            (None, Ok(_)) if frame.function.kind == Type::Stream => return,
            (None, ending) => Microtask::Print(self.describe(ending), None),
        };
        self.microtasks.push_back(next);
    }

    pub(super) fn wake_waiting(&mut self) {
        self.microtasks.extend(self.waiting.drain(..).map(Microtask::Resume));
    }

    pub(super) fn run_microtasks(&mut self) {
        while let Some(microtask) = self.microtasks.pop_front() {
            match microtask {
                Microtask::Resume(frame) => self.advance(frame),
                Microtask::Deliver(value, frame) => {
                    let line = value.int().to_string();
                    self.microtasks.push_back(Microtask::Print(line, Some(frame)));
                }
                Microtask::Print(line, generator) => {
                    self.output.push(line);
                    generator.into_iter().for_each(|frame| self.advance(frame));
                }
            }
        }
    }
}
