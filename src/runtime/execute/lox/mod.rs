//! The general form of each instruction in Lox, where nothing is converted.

mod calls;
mod print;

use crate::bytecode::{BinaryOp, Instr, Language, Relation};
use crate::heap::{Class, Core, Lookup, LoxClass, Object};
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Key, Result, Runtime};

/// At most what a class needs for one method: its slot, and a shape or a place in a table.
const METHOD_BYTES: usize = 160;

impl Runtime {
    #[inline(always)]
    pub(in crate::runtime) fn is_running_lox(&self) -> bool {
        self.enter(|cx| !cx.stack.is_empty() && cx.stack.top().code().language == Language::Lox)
    }

    #[inline(never)]
    pub(super) fn execute_lox(&mut self, instr: Instr) -> Result<Flow> {
        let (dst, result) = match instr {
            Instr::Binary { op: BinaryOp::Add, dst, a, b } => {
                let (a, b) = (self.register(a), self.source(b));
                if !a.is_string() || !b.is_string() {
                    return Err(self.type_error("Operands must be two numbers or two strings."));
                }
                (dst, self.concat(a, b)?)
            }
            Instr::Compare { relation: Relation::StrictEqual, .. }
            | Instr::Branch { relation: Relation::StrictEqual, .. } => {
                return self.execute_other(instr);
            }
            // The loop finishes these whenever it has numbers.
            Instr::Binary { .. } | Instr::Compare { .. } | Instr::Branch { .. } => {
                return Err(self.type_error("Operands must be numbers."));
            }
            Instr::Unary { .. } => return Err(self.type_error("Operand must be a number.")),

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
            Instr::GetMethod { dst, class, name } => {
                (dst, self.member(self.register(class), self.name(name))?)
            }
            Instr::BindMethod { dst, method, this } => {
                let bound = self.enter(|cx| {
                    let frame = cx.stack.top();
                    cx.root(Object::bound_method(cx, frame.get(method), frame.get(this)))
                });
                (dst, bound)
            }
            Instr::NewClass { dst, name, parent } => {
                (dst, self.new_lox_class(self.name(name), self.source(parent))?)
            }
            Instr::AddMethod { class, name, method } => {
                let (class, key, method) =
                    (self.register(class), self.name(name), self.register(method));
                self.enter(|cx| {
                    LoxClass(cx.object(class)).add_method(cx, cx.key(key), cx.value(method))
                });
                return Ok(Flow::Next);
            }

            Instr::Call { dst, callee, args } => (
                dst,
                self.call_lox(self.register(callee), Handle::UNDEFINED, &self.registers(args))?,
            ),
            Instr::CallMethod { dst, callee, this, args } => (
                dst,
                self.call_lox(self.register(callee), self.register(this), &self.registers(args))?,
            ),
            Instr::Invoke { dst, object, name, args } => {
                let callee =
                    self.lox_property(self.register(object), self.name(name), "methods")?;
                (dst, self.call_lox(callee, Handle::UNDEFINED, &self.registers(args))?)
            }
            Instr::Print { value } => return self.print(self.source(value)).map(|()| Flow::Next),
            shared => return self.execute_other(shared),
        };
        Ok(self.give(dst, result))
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

    fn lox_property(&mut self, object: Handle, name: Key, members: &str) -> Result<Handle> {
        self.require_instance(object, members)?;
        self.member(object, name)
    }

    /// A property of the object itself, or else a method of its class, bound to it.
    fn member(&mut self, object: Handle, name: Key) -> Result<Handle> {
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

    fn new_lox_class(&mut self, name: Key, parent: Handle) -> Result<Handle> {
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
