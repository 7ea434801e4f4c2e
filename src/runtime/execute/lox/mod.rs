//! The general forms that differ in Lox, where nothing is converted, and those that only it has.

mod calls;
mod print;

pub use print::show as show_lox;

use crate::bytecode::{BinaryOp, Instr, Language, Relation, Test, UnaryOp};
use crate::heap::{Class, Core, Lookup, LoxClass, Object};
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Key, Result, Runtime};

/// At most what a class needs for one method: its slot, and a shape or a place in a table.
const METHOD_BYTES: usize = 160;

fn is_true(value: Handle) -> bool {
    !value.is_undefined() && value.as_bool() != Some(false)
}

impl Runtime {
    #[inline(always)]
    pub(in crate::runtime) fn is_running_lox(&self) -> bool {
        self.enter(|cx| !cx.stack.is_empty() && cx.stack.top().code().language == Language::Lox)
    }

    #[inline(never)]
    pub(super) fn execute_lox(&mut self, instr: Instr) -> Result<Flow> {
        let (dst, result) = match instr {
            Instr::Binary { op: BinaryOp::Add, a, b, .. } => {
                let (a, b) = (self.register(a), self.source(b));
                if !(a.is_number() && b.is_number() || a.is_string() && b.is_string()) {
                    return Err(self.type_error("Operands must be two numbers or two strings."));
                }
                return self.execute_shared(instr);
            }
            Instr::Compare { relation: Relation::StrictEqual, .. }
            | Instr::Branch { relation: Relation::StrictEqual, .. } => {
                return self.execute_shared(instr);
            }
            Instr::Binary { a, b, .. }
            | Instr::Compare { a, b, .. }
            | Instr::Branch { a, b, .. }
                if !self.register(a).is_number() || !self.source(b).is_number() =>
            {
                return Err(self.type_error("Operands must be numbers."));
            }
            Instr::Unary { op: UnaryOp::Not, dst, a } => {
                (dst, Handle::bool(!is_true(self.register(a))))
            }
            Instr::Unary { a, .. } if !self.register(a).is_number() => {
                return Err(self.type_error("Operand must be a number."));
            }
            Instr::JumpIf { test: Test::Truthy, expect, a, target } => {
                return self.jump_if(is_true(self.register(a)) == expect, target);
            }

            Instr::GetGlobal { dst, name, .. } => (dst, self.lox_global(self.name(name))?),
            Instr::SetGlobal { name, value } | Instr::InitGlobal { name, value, .. } => {
                if matches!(instr, Instr::SetGlobal { .. }) {
                    self.lox_global(self.name(name))?;
                }
                let globals = self.intrinsic(Core::LoxGlobals);
                return self.put(globals, self.name(name), self.source(value)).map(|()| Flow::Next);
            }

            Instr::GetNamed { dst, object, name } => {
                (dst, self.lox_property(self.register(object), self.name(name), "properties")?)
            }
            Instr::SetNamed { object, name, value } => {
                let object = self.require_instance(self.register(object), "fields")?;
                return self.put(object, self.name(name), self.source(value)).map(|()| Flow::Next);
            }

            Instr::Call { dst, callee, args } => {
                let (callee, args) = (self.register(callee), self.registers(args));
                return self.call_lox(dst, callee, Handle::UNDEFINED, &args);
            }
            Instr::CallMethod { dst, callee, this, args } => {
                let (callee, args) = (self.register(callee), self.registers(args));
                return self.call_lox(dst, callee, self.register(this), &args);
            }
            shared => return self.execute_shared(shared),
        };
        Ok(self.give(dst, result))
    }

    pub(super) fn bind_method(&self, method: Handle, this: Handle) -> Handle {
        self.enter(|cx| cx.root(Object::bound_method(cx, cx.value(method), cx.value(this))))
    }

    pub(super) fn add_method(&self, class: Handle, name: Key, method: Handle) -> Flow {
        self.enter(|cx| LoxClass(cx.object(class)).add_method(cx, cx.key(name), cx.value(method)));
        Flow::Next
    }

    fn lox_global(&mut self, name: Key) -> Result<Handle> {
        let found = self.enter(|cx| {
            Some(cx.root(cx.core(Core::LoxGlobals).own_property(cx, cx.key(name))?.value))
        });
        found.ok_or_else(|| {
            self.reference_error(format_args!("Undefined variable '{}'.", self.describe_key(name)))
        })
    }

    fn require_instance(&mut self, value: Handle, members: &str) -> Result<Handle> {
        if self.is_instance(value, Class::Plain) {
            return Ok(value);
        }
        Err(self.type_error(format_args!("Only instances have {members}.")))
    }

    pub(super) fn lox_property(
        &mut self,
        object: Handle,
        name: Key,
        members: &str,
    ) -> Result<Handle> {
        self.require_instance(object, members)?;
        self.member(object, name)
    }

    /// A property of the object itself, or else a method of its class, bound to it.
    pub(super) fn member(&mut self, object: Handle, name: Key) -> Result<Handle> {
        let found = self.enter(|cx| {
            let object = cx.object(object);
            let Lookup::Found { holder, property } = object.lookup(cx, cx.key(name)) else {
                return None;
            };
            let bound =
                (holder != object).then(|| Object::bound_method(cx, property.value, object.into()));
            Some(cx.root(bound.map_or(property.value, Into::into)))
        });
        found.ok_or_else(|| {
            self.type_error(format_args!("Undefined property '{}'.", self.describe_key(name)))
        })
    }

    pub(super) fn new_lox_class(&mut self, name: Key, parent: Handle) -> Result<Handle> {
        if !parent.is_hole() {
            if !self.is_instance(parent, Class::LoxClass) {
                return Err(self.type_error("Superclass must be a class."));
            }
            let methods = self.enter(|cx| cx.object(parent).shape().slot_count()) as usize;
            self.spend(methods)?;
            self.reserve(methods * METHOD_BYTES)?;
        }
        Ok(self.enter(|cx| {
            cx.root(LoxClass::new(cx, cx.value(name.handle()), LoxClass::of(cx.value(parent))).0)
        }))
    }
}
