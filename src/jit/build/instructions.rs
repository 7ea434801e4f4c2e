//! What each instruction is built as. Any that is not listed is stepped by the interpreter.

use super::limits::Writes;
use super::{Builder, Built};
use crate::bytecode::{FunctionKind, Instr, JumpTable, Name, Reg, Src};
use crate::heap::PropertyKey;
use crate::jit::graph::*;
use crate::jit::helpers;
use crate::jit::types::Types;

impl<'gc> Builder<'_, 'gc> {
    pub(super) fn instruction(&mut self, instr: Instr) -> Built<()> {
        match instr {
            Instr::Move { dst, value } => {
                let value = self.source(value);
                self.give(dst, Ok(value))
            }
            Instr::Checkpoint { fuel } => self.checkpoint(fuel.into()),
            Instr::Jump { target } => self.jump(target),
            Instr::Return { value } => self.return_value(value),
            Instr::Arguments { dst, sloppy } if self.is_inlined() => {
                let arguments = self.arguments(sloppy);
                self.give(dst, Ok(arguments))
            }
            Instr::Rest { dst } if self.is_inlined() => {
                let parameters = self.scope().function().parameters.into();
                let rest = self.scope().arguments.iter().copied().skip(parameters).collect();
                let rest = self.new_virtual(Template::Array, rest);
                self.give(dst, Ok(rest))
            }
            _ if leaves_frame(instr) => self.exit(Reason::Planned),
            _ if self.site.is_hopeless() => self.step(),
            _ => self.speculate(instr),
        }
    }

    fn speculate(&mut self, instr: Instr) -> Built<()> {
        let (dst, result) = match instr {
            Instr::Unary { op, dst, a } => (dst, self.unary(op, dst, a)),
            Instr::Binary { op, dst, a, b } => (dst, self.arithmetic(op, dst, a, b)),
            Instr::Compare { relation, expect, dst, a, b } => {
                let Some(holds) = self.relation(relation, a, b)? else { return self.step() };
                (dst, Ok(if expect { holds } else { self.not(holds) }))
            }
            Instr::Join { dst, parts } => {
                let parts = self.get_all(parts);
                let args = [self.array_of(&parts), self.word(parts.len())];
                (dst, self.attempt(helpers::join as _, &args, Types::STRING, Writes::Nothing))
            }
            Instr::JumpIf { test, expect, a, target } => {
                let holds = self.test(test, a)?;
                return self.branch(holds, expect, target);
            }
            Instr::Branch { relation, expect, a, b, target } => {
                let Some(holds) = self.relation(relation, a, b)? else { return self.step() };
                return self.branch(holds, expect, target);
            }
            Instr::Switch { a, table } if self.site.operands[0].is_within(Types::NUMBER) => {
                return self.switch(a, &self.scope().function().jump_tables[table as usize]);
            }
            Instr::CheckInit { a, .. } => {
                let value = self.get(a);
                return self.refuse(value, Types::HOLE);
            }
            Instr::RequireCoercible { a } => {
                let value = self.get(a);
                return self.refuse(value, Types::NULLISH);
            }

            Instr::Call { dst, callee, args } => {
                let this = self.undefined();
                (dst, self.call_instruction(dst, callee, this, args))
            }
            Instr::CallMethod { dst, callee, this, args } => {
                let this = self.get(this);
                (dst, self.call_instruction(dst, callee, this, args))
            }
            Instr::Invoke { dst, object, name, args } => {
                (dst, self.invoke(dst, object, self.key_of(name), args))
            }
            Instr::New { dst, callee, new_target, args } => {
                let args = self.get_all(args);
                (dst, self.construct(dst, callee, new_target, args))
            }
            Instr::CallSpread { dst, callee, this, array } => {
                let Some(args) = self.spread(array) else { return self.step() };
                let (callee, this) = (self.get(callee), self.get(this));
                (dst, self.call(dst, callee, this, args))
            }
            Instr::NewSpread { dst, callee, new_target, array } => {
                let Some(args) = self.spread(array) else { return self.step() };
                (dst, self.construct(dst, callee, new_target, args))
            }

            Instr::NewObject { dst, keys, values } => (dst, Ok(self.object_literal(keys, values))),
            Instr::NewArray { dst, values } => {
                let values = self.get_all(values);
                (dst, Ok(self.new_virtual(Template::Array, values)))
            }
            Instr::Append { array, value } => {
                let (array, value) = (self.get(array), self.source(value));
                let count = self.as_virtual(array).map(|(_, items)| items.len());
                if count.is_some_and(|count| self.set_virtual(array, None, count, value)) {
                    return Ok(());
                }
                return self
                    .attempt_or_step(helpers::append as _, &[array, value], None, Writes::Anything)
                    .map(drop);
            }
            Instr::NewRegExp { dst, pattern, flags } => {
                let program = self.constant(self.scope().code.program());
                let args = [program, self.word(pattern as usize), self.word(flags as usize)];
                (dst, self.attempt_or_step(helpers::regexp as _, &args, Some(dst), Writes::Nothing))
            }
            Instr::Delete { dst, object, key } => {
                let args = [self.get(object), self.get(key)];
                (
                    dst,
                    self.attempt_or_step(helpers::delete as _, &args, Some(dst), Writes::Anything),
                )
            }
            Instr::NewEnv { dst, parent, names } => {
                let program = self.constant(self.scope().code.program());
                let args = [program, self.word(names as usize), self.source(parent)];
                (
                    dst,
                    self.attempt(
                        helpers::environment as _,
                        &args,
                        Types::INTERNAL,
                        Writes::Nothing,
                    ),
                )
            }
            Instr::GetNamed { dst, object, name } => {
                let (base, key) = (self.get(object), self.key_of(name));
                (dst, self.get_named(dst, base, key))
            }
            Instr::GetMethod { dst, class, name } => {
                let (base, key) = (self.get(class), self.key_of(name));
                (dst, self.get_named(dst, base, key))
            }
            Instr::SetNamed { object, name, value }
            | Instr::DefineNamed { object, name, value } => {
                let (base, key, value) = (self.get(object), self.key_of(name), self.source(value));
                return self.set_named(
                    base,
                    key,
                    value,
                    matches!(instr, Instr::DefineNamed { .. }),
                );
            }
            Instr::GetKeyed { dst, object, key } => {
                let (base, key) = (self.get(object), self.source(key));
                (dst, self.get_keyed(dst, base, key))
            }
            Instr::SetKeyed { object, key, value } => {
                let (base, key, value) = (self.get(object), self.get(key), self.source(value));
                return self.set_keyed(base, key, value);
            }
            Instr::GetPrototype { dst, object } => (dst, self.get_prototype(dst, object)),
            Instr::GetSuper { dst, base, key, this } => (dst, self.get_super(dst, base, key, this)),
            Instr::GetPrivate { dst, object, key } => (dst, self.get_private(dst, object, key)),
            Instr::SetPrivate { object, key, value } => {
                return self.set_private(object, key, value, false);
            }
            Instr::DefinePrivate { object, key, value } => {
                return self.set_private(object, key, value, true);
            }

            Instr::IterStart { iterator, next, iterable } => {
                return self.start_iteration(iterator, next, iterable);
            }
            Instr::IterStep { dst, iterator, next, done, .. } => {
                return self.step_iteration(dst, iterator, next, done);
            }
            Instr::IterClose { next, .. } => return self.close_iteration(next),
            Instr::KeysStep { dst, keys, done } => return self.step_keys(dst, keys, done),
            other => return self.variable_instruction(other),
        };
        self.give(dst, result)
    }

    pub(super) fn give(&mut self, dst: Reg, result: Built<Id>) -> Built<()> {
        result.map(|value| self.set(dst, value))
    }

    pub(super) fn key_of(&self, name: Name) -> PropertyKey<'gc> {
        self.scope().code.program().key(self.cx, name)
    }

    fn switch(&mut self, a: Reg, table: &JumpTable) -> Built<()> {
        let value = self.get(a);
        let value = self.as_int(value, self.site.operands[0])?;
        let case = self.with_int(Binary::Add, value, table.first.wrapping_neg());
        let mut targets = table.targets.clone();
        targets.sort_unstable();
        targets.dedup();
        let (paths, otherwise): (Vec<_>, _) =
            (targets.iter().map(|_| self.fork()).collect(), self.fork());
        let block_of = |target| paths[targets.partition_point(|known| known < target)].block;
        let cases = table.targets.iter().map(block_of).collect();
        self.graph.blocks[self.state.block].end = End::Switch(case, cases, otherwise.block);
        for (path, target) in paths.into_iter().zip(targets) {
            self.leave_by(Some(path), |this| this.go_to(target));
        }
        self.state = otherwise;
        Ok(())
    }

    fn return_value(&mut self, value: Src) -> Built<()> {
        use FunctionKind::*;
        if matches!(self.scope().code.kind, Generator | Async | AsyncGenerator) {
            return self.exit(Reason::Planned);
        }
        self.settle();
        let value = self.source(value);
        if self.is_inlined() {
            return self.return_inlined(value);
        }
        let value = self.tagged(value);
        if !self.scope().pinned.is_empty() {
            self.close_upvalues(0);
        }
        self.pay();
        self.end(End::Return(value))
    }
}

/// Whether the frame may be gone from the stack once the instruction has run.
pub fn leaves_frame(instr: Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Throw { .. }
            | Rethrow { .. }
            | ThrowError { .. }
            | Start {}
            | Yield { .. }
            | YieldRaw { .. }
            | Await { .. }
            | Pause {}
    )
}
