//! The general form of each instruction, which defines its meaning. The loop's handlers are only
//! shortcuts to the same results.

mod calls;
mod classes;
mod globals;
mod loops;
mod lox;
mod objects;
mod variables;

pub use lox::show_lox;

use super::driver::Flow;
use super::{DebugEvent, Handle, Key, Result, Runtime};
use crate::bytecode::{Instr, JumpTableId, Label, Name, Regs, Src, Test};
use crate::heap::{Symbol, SymbolKind};
use variables::Holder;

use smallvec::SmallVec;

impl Runtime {
    /// Runs the instruction that the top frame stands at, after any poll that is due. Unless fast
    /// paths are off, a call that it makes has returned by the time that it does.
    #[inline(never)]
    pub fn execute(&mut self) -> Result<Flow> {
        let instr = self.instruction();
        // A collection would lose the arguments past the parameters, which these are about to save.
        if !matches!(instr, Instr::Arguments { .. } | Instr::Rest { .. }) {
            self.spend(0)?;
        }
        if self.is_running_lox() { self.execute_lox(instr) } else { self.execute_shared(instr) }
    }

    /// The match has no wildcard, so that an instruction with no general form does not compile.
    #[inline(never)]
    #[deny(clippy::wildcard_enum_match_arm)]
    fn execute_shared(&mut self, instr: Instr) -> Result<Flow> {
        macro_rules! give {
            ($dst:ident = $value:expr) => {{
                let value = $value;
                Ok(self.give($dst, value))
            }};
        }
        let next = |done: Result<()>| done.map(|()| Flow::Next);
        match instr {
            Instr::Move { dst, value } => give!(dst = self.source(value)),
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

            Instr::Checkpoint { fuel } => next(self.spend(fuel.into())),
            Instr::Jump { target } => self.jump_if(true, target),
            Instr::JumpIf { test, expect, a, target } => {
                self.jump_if(self.passes(test, self.register(a)) == expect, target)
            }
            Instr::Switch { a, table } => Ok(self.switch(self.register(a), table)),
            Instr::Branch { relation, expect, a, b, target } => {
                let holds = self.relate(relation, self.register(a), self.source(b))?;
                self.jump_if(holds == expect, target)
            }
            Instr::Return { value } => self.execute_return(self.source(value)),
            Instr::Step { kind } => next(self.tell_debugger(DebugEvent::Step(kind))),
            Instr::Throw { value } => Err(self.throw(self.register(value))),
            Instr::Rethrow { value } => Err(self.rethrow(self.register(value))),
            Instr::ThrowError { kind, message } => Err(self.error(kind, &self.name_text(message))),

            Instr::CheckInit { a, name } => {
                next(self.initialised(self.register(a), name).map(drop))
            }
            Instr::NewCell { dst, value } => give!(dst = self.new_cell(self.source(value))),
            Instr::GetCell { dst, cell, name } => {
                give!(dst = self.load_variable(Holder::Cell(cell), name)?)
            }
            Instr::SetCell { cell, value } => Ok(self.store_variable(Holder::Cell(cell), value)),
            Instr::GetCapture { dst, index } => give!(dst = self.capture(index)),
            Instr::GetCaptureCell { dst, index, name } | Instr::GetUpvalue { dst, index, name } => {
                give!(dst = self.load_variable(Holder::Captured(index), name)?)
            }
            Instr::SetCaptureCell { index, value } | Instr::SetUpvalue { index, value } => {
                Ok(self.store_variable(Holder::Captured(index), value))
            }
            Instr::CloseUpvalues { from } => Ok(self.close_upvalues(from)),
            Instr::NewEnv { dst, parent, names } => {
                give!(dst = self.new_environment(self.source(parent), names))
            }
            Instr::CopyEnv { dst, env } => give!(dst = self.copy_environment(self.register(env))),
            Instr::GetEnv { dst, env, depth, slot, name } => {
                give!(dst = self.load_variable(Holder::Environment { env, depth, slot }, name)?)
            }
            Instr::SetEnv { env, depth, slot, value } => {
                Ok(self.store_variable(Holder::Environment { env, depth, slot }, value))
            }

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

            Instr::Closure { dst, function, captures } => {
                give!(dst = self.new_closure(function, Some(captures)))
            }
            // It never escapes, so nothing can tell a new closure from the one that handlers keep.
            Instr::Lifted { dst, function } => give!(dst = self.new_closure(function, None)),
            Instr::GetCallee { dst } => give!(dst = self.running_closure()),
            Instr::GetNewTarget { dst } => give!(dst = self.running_new_target()),
            Instr::Arguments { dst, sloppy } => give!(dst = self.new_arguments(sloppy)),
            Instr::Rest { dst } => give!(dst = self.rest_arguments()),
            Instr::RestOfArguments { dst, arguments, from } => {
                give!(dst = self.rest_of_arguments(self.register(arguments), from))
            }
            Instr::MapArgument { arguments, index, holder, slot } => {
                Ok(self.map_argument(self.register(arguments), index, self.register(holder), slot))
            }
            Instr::Call { dst, callee, args } => {
                self.execute_call(dst, callee, Handle::UNDEFINED, &self.registers(args))
            }
            Instr::CallMethod { dst, callee, this, args } => {
                self.execute_call(dst, callee, self.register(this), &self.registers(args))
            }
            Instr::CoerceThis { this } => give!(this = self.coerce_this(self.register(this))?),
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

            Instr::NewObject { dst, keys, values } => {
                give!(dst = self.object_literal(keys, &self.registers(values)))
            }
            Instr::NewArray { dst, values } => {
                give!(dst = self.new_array(&self.registers(values))?)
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
            Instr::RequireCoercible { a } => next(self.require_coercible(self.register(a))),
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
            Instr::DefinePrivate { object, key, value } => next(self.define_private(
                self.register(object),
                self.register(key),
                self.register(value),
            )),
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
            Instr::KeysStep { dst, keys, done } => self.step_keys(dst, self.register(keys), done),

            Instr::Start {} => self.start_coroutine(),
            Instr::Yield { value, .. } | Instr::YieldRaw { value, .. } => {
                self.execute_yield(instr, self.register(value))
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

            Instr::Print { value } => next(self.print(self.source(value))),
            Instr::NewClass { dst, name, parent } => {
                give!(dst = self.new_lox_class(self.name(name), self.source(parent))?)
            }
            Instr::AddMethod { class, name, method } => {
                Ok(self.add_method(self.register(class), self.name(name), self.register(method)))
            }
            Instr::GetMethod { dst, class, name } => {
                give!(dst = self.member(self.register(class), self.name(name))?)
            }
            Instr::BindMethod { dst, method, this } => {
                give!(dst = self.bind_method(self.register(method), self.register(this)))
            }
            Instr::Invoke { dst, object, name, args } => {
                let callee =
                    self.lox_property(self.register(object), self.name(name), "methods")?;
                self.call_lox(dst, callee, Handle::UNDEFINED, &self.registers(args))
            }
        }
    }

    fn passes(&self, test: Test, value: Handle) -> bool {
        match test {
            Test::Truthy => self.is_truthy(value),
            Test::Nullish => value.is_nullish(),
            Test::Object => value.is_object(),
            Test::TypeOf(name) => self.enter(|cx| cx.value(value).type_name()) == name,
        }
    }

    fn switch(&self, value: Handle, table: JumpTableId) -> Flow {
        let target = self.enter(|cx| {
            let table = &cx.stack.top().code().function().jump_tables[table as usize];
            let case =
                Handle::number(value.as_number()? + 0.0).as_int()?.checked_sub(table.first)?;
            table.targets.get(usize::try_from(case).ok()?).copied()
        });
        target.map_or(Flow::Next, Flow::Jump)
    }

    #[inline(always)]
    pub(super) fn instruction(&self) -> Instr {
        self.enter(|cx| {
            let code = cx.stack.top().code();
            code.function().code[cx.stack.top().index() as usize]
        })
    }

    fn jump_if(&mut self, is_taken: bool, target: Label) -> Result<Flow> {
        let is_backwards = self.enter(|cx| target <= cx.stack.top().index());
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
            code.is_strict_at(cx.stack.top().index())
        })
    }
}
