//! The general form of each instruction, which defines its meaning. The loop's handlers are only
//! shortcuts to the same results; the few that never decline are not repeated here.

mod calls;
mod classes;
mod globals;
mod loops;
mod lox;
mod objects;

use super::driver::Flow;
use super::{Abort, Handle, Key, Result, Runtime};
use crate::bytecode::{Instr, Label, Name, Regs, Src};
use crate::heap::{Symbol, SymbolKind};

use smallvec::SmallVec;

impl Runtime {
    /// Runs the instruction that the top frame stands at.
    #[inline(never)]
    pub(super) fn execute(&mut self) -> Result<Flow> {
        let instr = self.instruction();
        if self.is_running_lox() { self.execute_lox(instr) } else { self.execute_other(instr) }
    }

    #[inline(never)]
    fn execute_other(&mut self, instr: Instr) -> Result<Flow> {
        macro_rules! give {
            ($dst:ident = $value:expr) => {{
                let value = $value;
                Ok(self.give($dst, value))
            }};
        }
        let next = |done: Result<()>| done.map(|()| Flow::Next);
        match instr {
            Instr::Unary { op, dst, a } => give!(dst = self.unary(op, self.register(a))?),
            Instr::Binary { op, dst, a, b } => {
                give!(dst = self.binary(op, self.register(a), self.source(b))?)
            }
            Instr::Join { dst, parts } => {
                let mut text = Key::EMPTY.handle();
                for part in self.registers(parts) {
                    let part = self.to_rope(part)?;
                    text = self.concat(text, part)?;
                }
                give!(dst = text)
            }
            Instr::Compare { relation, expect, dst, a, b } => {
                give!(
                    dst = Handle::bool(
                        self.relate(relation, self.register(a), self.source(b))? == expect
                    )
                )
            }
            Instr::Branch { relation, expect, a, b, target } => {
                let holds = self.relate(relation, self.register(a), self.source(b))?;
                self.jump_if(holds == expect, target)
            }
            Instr::Return { value } if self.is_in_trap() => {
                let answer = self.source(value);
                self.check_trap_answer(answer).map(|()| Flow::Leave(answer))
            }
            Instr::Return { value } => self.complete_async(Ok(self.source(value))),
            Instr::Throw { value } => Err(self.throw(self.register(value))),
            Instr::Rethrow { value } => Err(self.rethrow(self.register(value))),
            Instr::ThrowError { kind, message } => Err(self.error(kind, &self.name_text(message))),

            Instr::CheckInit { name, .. }
            | Instr::GetCell { name, .. }
            | Instr::GetCaptureCell { name, .. }
            | Instr::GetUpvalue { name, .. }
            | Instr::GetEnv { name, .. } => Err(self.uninitialised(self.name(name))),

            Instr::GetGlobal { dst, name, quiet } => {
                give!(dst = self.get_global(self.name(name), quiet)?)
            }
            Instr::SetGlobal { name, value } => {
                next(self.set_global(self.name(name), self.source(value)))
            }
            Instr::DeleteGlobal { dst, name } => {
                give!(dst = Handle::bool(self.delete_global(self.name(name))?))
            }
            Instr::CheckGlobal { kind, name } => next(self.check_global(kind, self.name(name))),
            Instr::DeclareGlobal { kind, deletable, name, value } => {
                next(self.declare_global(kind, deletable, self.name(name), self.source(value)))
            }
            Instr::InitGlobal { kind, name, value } => {
                next(self.init_global(kind, self.name(name), self.source(value)))
            }
            Instr::JumpIfUnbound { object, unscopables, name, target } => {
                let is_bound =
                    self.has_binding(self.register(object), self.name(name), unscopables)?;
                self.jump_if(!is_bound, target)
            }
            Instr::GetBinding { dst, object, name } => {
                give!(dst = self.get_binding(self.register(object), self.name(name))?)
            }
            Instr::SetBinding { object, name, value } => {
                next(self.set_binding(self.register(object), self.name(name), self.register(value)))
            }

            Instr::Call { dst, callee, args } => {
                self.execute_call(dst, callee, Handle::UNDEFINED, &self.registers(args))
            }
            Instr::CallMethod { dst, callee, this, args } => {
                self.execute_call(dst, callee, self.register(this), &self.registers(args))
            }
            Instr::CoerceThis { this } => give!(this = self.to_object(self.register(this))?),
            Instr::CallSpread { dst, callee, this, array } => {
                let args = self.list_from(self.register(array))?;
                self.execute_call(dst, callee, self.register(this), &args)
            }
            Instr::New { dst, callee, new_target, args } => {
                self.execute_new(dst, callee, new_target, &self.registers(args))
            }
            Instr::NewSpread { dst, callee, new_target, array } => {
                let args = self.list_from(self.register(array))?;
                self.execute_new(dst, callee, new_target, &args)
            }
            Instr::Eval { dst, callee, this, array, env, site } => {
                self.execute_eval(dst, callee, this, array, env, site)
            }

            Instr::Append { array, value } => {
                next(self.push(self.register(array), self.source(value)))
            }
            Instr::AppendAll { array, iterable } => {
                next(self.append_all(self.register(array), self.register(iterable)))
            }
            Instr::NewRegExp { dst, pattern, flags } => give!(dst = self.regexp(pattern, flags)?),
            Instr::Template { dst, strings } => give!(dst = self.template(strings)?),
            Instr::GetNamed { dst, object, name } => {
                give!(dst = self.get(self.register(object), self.name(name))?)
            }
            Instr::SetNamed { object, name, value } => {
                let base = self.register(object);
                next(self.assign_property(base, self.name(name), self.source(value), base))
            }
            Instr::GetKeyed { dst, object, key } => {
                let base = self.register(object);
                let key = self.key_for(base, self.source(key), "read")?;
                give!(dst = self.get(base, key)?)
            }
            Instr::SetKeyed { object, key, value } => {
                let base = self.register(object);
                let key = self.key_for(base, self.register(key), "set")?;
                next(self.assign_property(base, key, self.source(value), base))
            }
            Instr::Delete { dst, object, key } => {
                give!(dst = self.execute_delete(self.register(object), self.register(key))?)
            }
            Instr::DefineNamed { object, name, value } => next(self.create_property(
                self.register(object),
                self.name(name),
                self.source(value),
            )),
            Instr::Define { member, enumerable, object, key, value } => next(self.define_member(
                member,
                enumerable,
                self.register(object),
                self.register(key),
                self.register(value),
            )),
            Instr::NameFunction { member, function, key } => {
                next(self.name_function(member, self.register(function), self.register(key)))
            }
            Instr::InitPrototype { object, prototype } => {
                next(self.init_prototype(self.register(object), self.source(prototype)))
            }
            Instr::CopyProperties { object, source, except } => {
                let mut except = self.registers(except);
                if let [array] = except[..]
                    && array.is_object()
                {
                    except = self.list_from(array)?.into();
                }
                let except: Result<SmallVec<[Key; 6]>> =
                    except.iter().map(|&key| self.to_key(key)).collect();
                next(self.copy_properties(self.register(object), self.register(source), &except?))
            }
            Instr::RequireCoercible { a } => Err(self.type_error(format_args!(
                "Cannot destructure {}",
                self.describe(self.register(a))
            ))),
            Instr::WellKnownSymbol { dst, name } => {
                give!(
                    dst = Key::well_known_symbol(&self.name_text(name))
                        .expect("the compiler names a real symbol")
                        .handle()
                )
            }

            Instr::MakeClass { dst, class, parent } => {
                give!(dst = self.make_class(self.register(class), self.source(parent))?)
            }
            Instr::GetPrototype { dst, object } => {
                give!(dst = self.prototype_of(self.register(object))?)
            }
            Instr::GetSuper { dst, base, key, this } => {
                let key = self.key_for(self.register(base), self.register(key), "read")?;
                give!(dst = self.get_for(self.register(base), key, self.register(this))?)
            }
            Instr::SetSuper { base, key, value, this } => {
                let key = self.key_for(self.register(base), self.register(key), "set")?;
                next(self.assign_property(
                    self.register(base),
                    key,
                    self.register(value),
                    self.register(this),
                ))
            }
            Instr::NewPrivateName { dst, name } => {
                let name = self.source(Src::Const(name));
                give!(
                    dst = self.enter(|cx| cx.root(Symbol::new(
                        cx,
                        Some(cx.string(name)),
                        SymbolKind::Private
                    )))
                )
            }
            Instr::GetPrivate { dst, object, key } => {
                give!(dst = self.private_field(object, key, None)?)
            }
            Instr::SetPrivate { object, key, value } => {
                next(self.private_field(object, key, Some(self.register(value))).map(drop))
            }
            Instr::DefinePrivate { key, .. } => Err(self.type_error(format_args!(
                "Cannot initialize {} twice on the same object",
                self.describe(self.register(key))
            ))),
            Instr::HasPrivate { dst, object, key } => give!(dst = self.has_private(object, key)?),

            Instr::IterStart { iterator, next, iterable } => {
                self.start_iteration(iterator, next, self.register(iterable))
            }
            Instr::IterStep { iterator, next, .. } => self.execute_step(iterator, next),
            Instr::IterClose { iterator, next, quiet } => self.execute_close(iterator, next, quiet),
            Instr::GetIterator { dst, iterable, is_async } => {
                give!(dst = self.get_iterator(self.register(iterable), is_async)?)
            }
            Instr::KeysStart { dst, object } => {
                give!(dst = self.start_keys(self.register(object))?)
            }
            Instr::KeysStep { dst, keys, .. } => self.step_keys(dst, self.register(keys)),

            Instr::Start {} => self.start_coroutine(),
            Instr::Yield { value, .. } | Instr::YieldRaw { value, .. } => {
                self.yield_async(instr, self.register(value))
            }
            Instr::Await { value, .. } => self.await_value(self.register(value)),
            Instr::Pause {} => Ok(self.suspend(self.running_coroutine().0)),

            Instr::Import { dst, specifier, options } => {
                give!(dst = self.import_call(self.register(specifier), self.source(options))?)
            }
            Instr::ImportMeta { dst } => give!(dst = self.import_meta()?),
            Instr::NewResources { dst } => give!(dst = self.new_resource_list()),
            Instr::AddResource { list, value, is_async } => {
                next(self.add_resource(self.register(list), self.register(value), is_async))
            }
            Instr::NoteFailure { list, error } => {
                next(self.note_disposal_failure(self.register(list), self.register(error)))
            }
            Instr::Dispose { dst, waits, list } => {
                let awaited = self.dispose_resources(self.register(list))?;
                self.set_register(waits, Handle::bool(awaited.is_some()));
                give!(dst = awaited.unwrap_or(Handle::UNDEFINED))
            }
            other => unreachable!("the loop always finishes {other:?}"),
        }
    }

    #[inline(always)]
    fn instruction(&self) -> Instr {
        self.enter(|cx| {
            let code = cx.stack.top().code();
            code.function().code[code.index_of(cx.stack.pc.get()) as usize]
        })
    }

    fn jump_if(&mut self, is_taken: bool, target: Label) -> Result<Flow> {
        let is_backwards =
            self.enter(|cx| target <= cx.stack.top().code().index_of(cx.stack.pc.get()));
        self.spend((is_taken && is_backwards).into())?;
        Ok(if is_taken { Flow::Jump(target) } else { Flow::Next })
    }

    fn source(&self, source: Src) -> Handle {
        match source {
            Src::Reg(register) => self.register(register),
            Src::Const(id) => {
                self.enter(|cx| cx.root(cx.stack.top().code().program().constant(cx, id)))
            }
            other => Handle::fixed(other).unwrap_or(Handle::UNDEFINED),
        }
    }

    #[inline(always)]
    fn registers(&self, list: Regs) -> SmallVec<[Handle; 6]> {
        self.enter(|cx| {
            let frame = cx.stack.top();
            let mut handles = SmallVec::new();
            frame
                .code()
                .function()
                .list(list)
                .iter()
                .for_each(|&register| handles.push(cx.root(frame.get(register))));
            handles
        })
    }

    fn name(&self, name: Name) -> Key {
        self.enter(|cx| cx.root_key(cx.stack.top().code().program().key(cx, name)))
    }

    fn name_text(&self, name: Name) -> String {
        self.with_units(self.source(Src::Const(name)), |units| units.to_string())
    }

    fn is_strict(&self) -> bool {
        self.enter(|cx| {
            let code = cx.stack.top().code();
            code.is_strict_at(code.index_of(cx.stack.pc.get()))
        })
    }

    /// A `TypeError` that names the expression in hand if that is short, or else its value.
    #[cold]
    fn wrong_operand(&mut self, value: Handle, wanted: &str) -> Abort {
        let site = self
            .current_site()
            .filter(|site| (1..=60).contains(&(site.span.end - site.span.start)));
        match site
            .map(|site| site.source.text(site.span).to_string())
            .filter(|text| !text.contains('\n'))
        {
            Some(text) => self.type_error(format_args!("{text} is not {wanted}")),
            None => self.expected(value, wanted),
        }
    }
}
