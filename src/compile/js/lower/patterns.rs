//! Destructuring, in declarations, parameters and assignments.
//!
//! <https://tc39.es/ecma262/#sec-destructuring-assignment>

use super::Lowering;
use super::control::OpenIterator;
use super::functions::Naming;
use super::references::{Key, Reference};
use crate::bytecode::{GlobalKind, Instr, MAX_LIST, Note, Reg, Src, UnaryOp};
use crate::syntax::js::ast::{
    ArrayPattern, Element, ObjectPattern, Pattern, PropertyKey, VariableKind,
};

/// What giving a value to a name means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Assign,
    /// Ends its dead zone. The kind matters only for a global.
    Declare(GlobalKind),
}

impl Mode {
    pub const LET: Mode = Mode::Declare(GlobalKind::Let);

    pub fn of(kind: VariableKind) -> Self {
        match kind {
            VariableKind::Var => Mode::Assign,
            VariableKind::Let => Mode::LET,
            _ => Mode::Declare(GlobalKind::Const),
        }
    }
}

impl<'a> Lowering<'a, '_, '_> {
    /// The place of a target that is not destructured further.
    pub(super) fn leaf_place(
        &mut self,
        target: Pattern<'a>,
        mode: Mode,
        until: u32,
    ) -> Option<Reference> {
        match (target, mode) {
            (Pattern::Identifier(name), Mode::Assign) => Some(self.variable(name)),
            (Pattern::Identifier(name), Mode::Declare(kind)) => {
                Some(Reference::Declared { name, kind })
            }
            (Pattern::Expr(target), _) => Some(self.place(target, until, None)),
            (Pattern::Array(_) | Pattern::Object(_), _) => None,
        }
    }

    /// Gives `target` the value in `source`, which nothing in the target may assign.
    pub(super) fn bind(&mut self, target: Pattern<'a>, mode: Mode, source: Reg) {
        self.with_temps(|this| match target {
            Pattern::Array(array) => this.array_pattern(array, mode, source),
            Pattern::Object(object) => this.object_pattern(object, mode, source),
            _ => {
                let place = this.leaf_place(target, mode, target.span().end).expect("a leaf");
                this.write(place, Src::Reg(source));
            }
        });
    }

    /// Replaces `undefined` in `value` by the default of `element`.
    pub(super) fn apply_default(&mut self, element: Element<'a>, value: Reg) {
        if let Some(default) = element.default {
            let present = self.out.label();
            self.jump_if_same(false, value, Src::Undefined, present);
            self.compute_named(default, Naming::after(element.target), value);
            self.out.bind(present);
        }
    }

    /// Evaluates the target, lets `fetch` put the value in a register, and assigns it.
    fn element(&mut self, element: Element<'a>, mode: Mode, fetch: impl FnOnce(&mut Self, Reg)) {
        self.with_temps(|this| {
            let until = element.default.map_or(element.target.span(), |it| it.span).end;
            let place = this.leaf_place(element.target, mode, until);
            let is_final = element.default.is_none() || mode != Mode::Assign;
            let direct = place.filter(|_| is_final).and_then(|place| this.destination(place));
            let value = this.out.spare_or_temp(direct);
            fetch(this, value);
            this.apply_default(element, value);
            match place {
                Some(place) => this.write(place, Src::Reg(value)),
                None => this.bind(element.target, mode, value),
            }
        });
    }

    /// Like `element`, for a value that `build` makes in several steps.
    fn rest_element(
        &mut self,
        target: Pattern<'a>,
        mode: Mode,
        build: impl FnOnce(&mut Self, Reg),
    ) {
        self.element(Element { target, default: None }, mode, |this, dst| {
            let rest = this.out.scratch(dst);
            build(this, rest);
            this.out.copy(dst, Src::Reg(rest));
        });
    }

    fn array_pattern(&mut self, pattern: &'a ArrayPattern<'a>, mode: Mode, iterable: Reg) {
        let (iterator, next, span) = (self.out.temp(), self.out.temp(), pattern.span);
        self.out.emit_at(span, Instr::IterStart { iterator, next, iterable });
        let step = |this: &mut Self, dst, skips| {
            let done = this.out.label();
            this.out.emit_at(span, Instr::IterStep { dst, iterator, next, skips, done });
            this.out.bind(done);
        };
        let (open, end) =
            (OpenIterator { iterator, next, is_async: false, span }, self.out.label());
        self.with_iterator(open, |this| {
            for element in pattern.elements {
                match *element {
                    Some(element) => {
                        this.element(element, mode, |this, dst| step(this, dst, false))
                    }
                    None => this.with_temps(|this| {
                        let skipped = this.out.temp();
                        step(this, skipped, true);
                    }),
                }
            }
            if let Some(rest) = pattern.rest {
                this.rest_element(rest, mode, |this, array| {
                    let (dst, done, values) =
                        (this.out.temp(), this.out.label(), this.out.list(&[]));
                    this.out.emit(Instr::NewArray { dst: array, values });
                    let again = this.out.here();
                    this.out
                        .emit_at(span, Instr::IterStep { dst, iterator, next, skips: false, done });
                    this.out.emit(Instr::Append { array, value: Src::Reg(dst) });
                    this.out.jump(again);
                    this.out.bind(done);
                });
            }
            this.out.jump(end);
        });
        self.out.bind(end);
        self.close_iterator(open);
    }

    /// Evaluates the key of a pattern, literal or class.
    pub(super) fn property_key(&mut self, key: PropertyKey<'a>) -> Key {
        match key {
            PropertyKey::Name(name) => self.key_for(name),
            PropertyKey::Computed(expr) => {
                let dst = self.out.temp();
                let value = self.register(expr, Some(dst));
                self.unary(UnaryOp::ToKey, dst, value);
                Key::Value(Src::Reg(dst))
            }
            PropertyKey::Private(_) => unreachable!("classes lower their private names"),
        }
    }

    fn object_pattern(&mut self, pattern: &'a ObjectPattern<'a>, mode: Mode, object: Reg) {
        let span = pattern.span;
        let reads_at_once = pattern
            .properties
            .first()
            .is_some_and(|first| matches!(first.key, PropertyKey::Name(_)) && mode != Mode::Assign);
        if !reads_at_once {
            self.out.emit_at(span, Instr::RequireCoercible { a: object });
        } else {
            let first = pattern.properties[0].value.target.span();
            self.out.notes.push((first.start, Note::FirstOf(span.start)));
        }
        let mut taken = Vec::new();
        for property in pattern.properties {
            let mark = self.out.mark();
            let key = self.property_key(property.key);
            let place = Reference::Property { object, key, span: property.value.target.span() };
            self.element(property.value, mode, |this, dst| this.read_into(place, dst));
            match pattern.rest {
                Some(_) => taken.push(self.key_register(key)),
                None => self.out.release(mark),
            }
        }
        let Some(rest) = pattern.rest else { return };
        if taken.len() > MAX_LIST {
            let (array, values) = (self.out.temp(), self.out.list(&[]));
            self.out.emit(Instr::NewArray { dst: array, values });
            for key in std::mem::replace(&mut taken, vec![array]) {
                self.out.emit(Instr::Append { array, value: Src::Reg(key) });
            }
        }
        self.rest_element(rest, mode, |this, rest| {
            this.new_empty_object(rest);
            let except = this.out.list(&taken);
            this.out.emit_at(span, Instr::CopyProperties { object: rest, source: object, except });
        });
    }
}
