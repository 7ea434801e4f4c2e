//! Choosing the handler of each instruction. Lox overrides a few of these.

use super::Linker;
use super::branches::Answer;
use crate::bytecode::{FunctionKind, Instr, Member, Name, Reg, Regs, Src, Test};
use crate::heap::*;
use crate::interp::arithmetic::*;
use crate::interp::branches::*;
use crate::interp::calls::*;
use crate::interp::dispatch::*;
use crate::interp::elements::*;
use crate::interp::iteration::*;
use crate::interp::literals::*;
use crate::interp::prologue::*;
use crate::interp::properties::*;
use crate::interp::returns::*;
use crate::interp::variables::*;
use crate::operations::resolve::GlobalScope;
use crate::operations::{ArgumentsModel, literal_shape};

impl<'gc> Linker<'gc> {
    pub(super) fn instruction(&mut self, instr: Instr) {
        let (cx, program) = (self.cx, self.program);
        let is_async =
            matches!(self.function.kind, FunctionKind::Async | FunctionKind::AsyncGenerator);
        match instr {
            Instr::Move { dst, value } => with_source!(self, value, self.emit(Move { dst, value })),
            Instr::Unary { op, dst, a } => {
                with_constant!(OP = op, [0 1 2 3 4 5 6 7 8 9 10 11], self.emit(Unary::<OP> { dst, a }))
            }
            Instr::Binary { op, dst, a, b } => {
                with_constant!(OP = op, [0 1 2 3 4 5 6 7 8 9 10 11], {
                    with_source!(self, b, self.emit(Binary::<OP, _> { dst, a, b }))
                });
            }
            Instr::Compare { relation, expect, dst, a, b } => {
                self.relation(relation, expect, a, b, Answer::Keep(dst))
            }

            Instr::Checkpoint { fuel } => self.emit(Checkpoint(fuel)),
            Instr::Jump { target } => self.branch::<_, true>(Always, target),
            Instr::JumpIf { test, expect, a, target } => match test {
                Test::Truthy => self.jump_if(Truthy(a), expect, target),
                Test::Nullish => self.jump_if(Nullish(a), expect, target),
                Test::Object => self.jump_if(IsObject(a), expect, target),
                Test::TypeOf(name) => self.jump_if(HasType(a, name), expect, target),
            },
            Instr::Branch { relation, expect, a, b, target } => {
                self.relation(relation, expect, a, b, Answer::Jump(target))
            }
            Instr::Switch { a, table } => {
                self.switch(a, &self.function.jump_tables[table as usize])
            }
            Instr::Return { .. } if is_async => self.emit(General),
            Instr::Return { value } if self.opens_upvalues => {
                with_source!(self, value, self.emit(CloseAndReturn(Return(value))))
            }
            Instr::Return { value } => with_source!(self, value, self.emit(Return(value))),

            Instr::CheckInit { a, .. } => self.emit(Check::<true>(a)),
            Instr::NewCell { dst, value } => {
                with_source!(self, value, self.emit(NewCell { dst, value }))
            }
            Instr::GetCell { dst, cell, .. } => self.emit(Load { dst, holder: InCell(cell) }),
            Instr::SetCell { cell, value } => self.store(InCell(cell), value),
            Instr::GetCapture { dst, index } => self.emit(GetCapture { dst, index }),
            Instr::GetCaptureCell { dst, index, .. } => {
                self.emit(Load { dst, holder: InCapturedCell(index) })
            }
            Instr::SetCaptureCell { index, value } => self.store(InCapturedCell(index), value),
            Instr::GetUpvalue { dst, index, .. } => {
                self.emit(Load { dst, holder: InUpvalue(index) })
            }
            Instr::SetUpvalue { index, value } => self.store(InUpvalue(index), value),
            Instr::CloseUpvalues { from } => self.emit(CloseUpvalues(from)),
            Instr::NewEnv { dst, parent, names } => {
                with_source!(self, parent, self.emit(NewEnv { dst, names, parent }))
            }
            Instr::CopyEnv { dst, env } => self.emit(CopyEnv { dst, env }),
            Instr::GetEnv { dst, env, depth, slot, .. } => {
                self.emit(Load { dst, holder: InEnv { env, depth, slot } })
            }
            Instr::SetEnv { env, depth, slot, value } => {
                self.store(InEnv { env, depth, slot }, value)
            }
            Instr::GetGlobal { dst, name, .. } => self.get_global(GlobalScope::Script, dst, name),
            Instr::SetGlobal { name, value } => self.set_global(GlobalScope::Script, name, value),

            Instr::Closure { dst, function, captures } => {
                self.emit(Closure {
                    dst,
                    code: program.code(cx, function),
                    captures: &self.function.captures[captures as usize],
                });
            }
            Instr::Lifted { dst, function } => {
                let value: Value = self
                    .hold(Object::closure(cx, program.code(cx, function), [].into_iter()))
                    .into();
                self.emit(Move { dst, value });
            }
            Instr::GetCallee { dst } => self.emit(GetCallee(dst)),
            Instr::GetNewTarget { dst } => self.emit(GetNewTarget(dst)),
            Instr::CoerceThis { this } => self.emit(CoerceThis(this)),
            Instr::Arguments { dst, sloppy } => self.arguments(dst, sloppy),
            Instr::Rest { dst } => {
                self.emit(Rest { dst, arguments: None, from: self.function.parameters })
            }
            Instr::RestOfArguments { dst, arguments, from } => {
                self.emit(Rest { dst, arguments: Some(arguments), from })
            }
            Instr::MapArgument { arguments, index, holder, slot } => {
                self.emit(MapArgument { arguments, index, holder, slot })
            }
            Instr::Call { dst, callee, args } => {
                let link = self.call_link(dst, args);
                with_list!(self, args, self.emit(Call { link, callee, this: NoThis, args }));
            }
            Instr::CallMethod { dst, callee, this, args } => {
                let link = self.call_link(dst, args);
                with_list!(self, args, self.emit(Call { link, callee, this, args }));
            }
            Instr::CallSpread { dst, callee, this, array } => {
                self.emit(CallSpread {
                    link: self.call_link(dst, Regs::default()),
                    callee,
                    this,
                    array,
                });
            }
            Instr::New { dst, callee, new_target, args } => {
                let construction = self.construction(dst, callee, new_target, args);
                with_list!(self, args, self.emit(New { construction, args }));
            }
            Instr::NewSpread { dst, callee, new_target, array } => {
                self.emit(NewSpread {
                    construction: self.construction(dst, callee, new_target, Regs::default()),
                    array,
                });
            }

            Instr::NewObject { dst, keys, values } => {
                let shape = self.hold(literal_shape(cx, program, keys));
                with_list!(self, values, self.emit(NewObject { shape, dst, values }));
            }
            Instr::NewArray { dst, values } => {
                with_list!(self, values, self.emit(NewArray { dst, values }))
            }
            Instr::Join { dst, parts } => self.emit(Join { dst, parts: self.function.list(parts) }),
            Instr::NewRegExp { dst, pattern, flags } => {
                self.emit(NewRegExp { program, literal: (pattern, flags), dst })
            }
            Instr::Append { array, value } => {
                with_source!(self, value, self.emit(Append { array, value }))
            }
            Instr::GetNamed { dst, object, name } => {
                self.get_named(dst, object, program.key(cx, name))
            }
            Instr::SetNamed { object, name, value } => {
                self.set_named::<false>(object, program.key(cx, name), value)
            }
            Instr::DefineNamed { object, name, value } => {
                self.set_named::<true>(object, program.key(cx, name), value)
            }
            Instr::GetKeyed { dst, object, key } => {
                with_source!(self, key, self.emit(GetKeyed { dst, object, key }))
            }
            Instr::SetKeyed { object, key, value } => {
                with_source!(self, value, self.emit(SetKeyed { object, key, value }))
            }
            Instr::Delete { dst, object, key } => self.emit(Delete { dst, object, key }),
            Instr::Define { member: Member::Value, enumerable: true, object, key, value } => {
                self.emit(DefineKeyed { object, key, value })
            }
            Instr::RequireCoercible { a } => self.emit(Check::<false>(a)),

            Instr::GetPrototype { dst, object } => self.emit(GetPrototype { dst, object }),
            Instr::GetSuper { dst, base, key, this } => {
                self.emit(GetSuper { dst, base, key, this })
            }
            Instr::GetPrivate { dst, object, key } => {
                self.emit(Private::<false> { value: dst, object, key })
            }
            Instr::SetPrivate { object, key, value } => {
                self.emit(Private::<true> { value, object, key })
            }
            Instr::DefinePrivate { object, key, value } => {
                self.emit(DefinePrivate { object, key, value })
            }

            Instr::IterStart { iterator, next, iterable } => {
                self.emit(IterStart { iterator, next, iterable })
            }
            Instr::IterStep { dst, iterator, next, done, .. } => {
                self.emit_jump(IterStep { done: 0, dst, iterator, next }, done)
            }
            Instr::GetIterator { dst, iterable, is_async: false } => {
                self.emit(GetIterator { dst, iterable })
            }
            Instr::IterClose { iterator, next, .. } => self.emit(IterClose { iterator, next }),
            Instr::KeysStart { dst, object } => self.emit(KeysStart { dst, object }),
            Instr::KeysStep { dst, keys, done } => {
                self.emit_jump(KeysStep { done: 0, dst, keys }, done)
            }
            Instr::Start {} if !is_async => self.emit(StartGenerator),
            Instr::Yield { dst, value, .. } if !is_async => {
                self.emit(Yield::<false> { dst, mode: self.function.registers, value })
            }
            Instr::YieldRaw { dst, mode, value } if !is_async => {
                self.emit(Yield::<true> { dst, mode, value })
            }
            _ => self.emit(General),
        }
    }

    pub(super) fn get_global(&mut self, scope: GlobalScope, dst: Reg, name: Name) {
        self.emit(GetGlobal { dst, scope, global: self.global(name) });
    }

    pub(super) fn set_global(&mut self, scope: GlobalScope, name: Name, value: Src) {
        with_source!(self, value, self.emit(SetGlobal { value, scope, global: self.global(name) }));
    }

    fn global(&self, name: Name) -> Global<'gc> {
        Global { cache: Cache::default(), key: self.program.key(self.cx, name) }
    }

    fn construction(
        &self,
        dst: Reg,
        callee: Reg,
        new_target: Reg,
        args: Regs,
    ) -> Construction<'gc> {
        Construction {
            link: self.call_link(dst, args),
            cache: Cache::default(),
            callee,
            new_target,
        }
    }

    fn store<H: Holder<'gc>>(&mut self, holder: H, value: Src) {
        with_source!(self, value, self.emit(Store { holder, value }));
    }

    fn arguments(&mut self, dst: Reg, sloppy: bool) {
        let model = ArgumentsModel::new(self.cx, self.function, sloppy);
        self.hold(model.guard);
        self.emit(Arguments { dst, model });
    }

    fn get_named(&mut self, dst: Reg, object: Reg, key: PropertyKey<'gc>) {
        const LOOKAHEAD: usize = 16;
        let mut ahead = self.function.code[self.index()..].iter().take(LOOKAHEAD);
        let is_method = ahead.any(|instr| match *instr {
            Instr::CallMethod { callee, this, .. } => (callee, this) == (dst, object),
            _ => false,
        });
        let cache = SiteCache::default();
        if let Some(index) = key.as_index() {
            self.emit(GetKeyed { dst, object, key: Value::index(index.into()) });
        } else if key == self.cx.key(Key::LENGTH) {
            self.emit(GetNamed::<LENGTH> { dst, object, cache, key });
        } else if is_method {
            self.emit(GetNamed::<METHOD> { dst, object, cache, key });
        } else {
            self.emit(GetNamed::<FIELD> { dst, object, cache, key });
        }
    }

    fn set_named<const DEFINES: bool>(&mut self, object: Reg, key: PropertyKey<'gc>, value: Src) {
        if key.as_index().is_some() {
            return self.emit(General);
        }
        with_source!(
            self,
            value,
            self.emit(SetNamed::<DEFINES, _> { object, value, cache: SiteCache::default(), key })
        );
    }
}
