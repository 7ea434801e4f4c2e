//! Calls, `new`, `super()`, tagged templates and direct `eval`.
//!
//! <https://tc39.es/ecma262/#sec-function-calls>

use super::Lowering;
use super::functions::Naming;
use super::references::Reference;
use crate::bytecode::{Constant, ErrorKind, EvalSite, Instr, Reg, Src, Test};
use crate::compile::js::analysis::{is_direct_eval, is_short_list};
use crate::scope::{FunctionId, Storage};
use crate::syntax::js::ast::{Expr, ExprKind, Template};
use crate::syntax::{Atom, Span};
use std::sync::Arc;

pub enum Arguments {
    List(Vec<Reg>),
    Array(Reg),
}

#[derive(Clone, Copy)]
struct Callee {
    function: Reg,
    this: Option<Reg>,
    span: Span,
}

impl<'a> Lowering<'a, '_, '_> {
    /// Evaluates expressions in turn, each to a register that the later ones leave alone.
    pub(super) fn registers(&mut self, items: &'a [Expr<'a>]) -> Vec<Reg> {
        let until = items.last().map_or(0, |last| last.span.end);
        items.iter().map(|item| self.lasting_register(item, until, None)).collect()
    }

    fn argument_array(&mut self, arguments: &'a [Expr<'a>]) -> Reg {
        let array = self.out.temp();
        self.with_temps(|this| this.array(arguments, array));
        array
    }

    fn arguments(&mut self, arguments: &'a [Expr<'a>]) -> Arguments {
        match is_short_list(arguments) {
            true => Arguments::List(self.registers(arguments)),
            false => Arguments::Array(self.argument_array(arguments)),
        }
    }

    /// Evaluates what is called and its `this`, to last until offset `until`.
    fn callee(&mut self, callee: &'a Expr<'a>, until: u32, spare: Option<Reg>) -> Callee {
        let span = callee.span;
        let place = match callee.kind {
            ExprKind::Identifier(name) if self.may_be_hidden(name) => self.variable(name),
            ExprKind::Member { .. } | ExprKind::Index { .. } | ExprKind::PrivateMember { .. } => {
                self.place(callee, until, spare)
            }
            ExprKind::OptionalChain(chain) => {
                let (function, this) = (self.out.temp(), self.out.spare_or_temp(spare));
                self.out.copy(this, Src::Undefined);
                self.optional_chain(function, Src::Undefined, |lowering| {
                    let inner = lowering.callee(chain, until, None);
                    lowering.out.copy(function, Src::Reg(inner.function));
                    lowering.out.copy(this, inner.this.map_or(Src::Undefined, Src::Reg));
                });
                return Callee { function, this: Some(this), span };
            }
            _ => {
                let function = self.lasting_register(callee, until, spare);
                return Callee { function, this: None, span };
            }
        };
        let function = self.read(place, None);
        let this = match place {
            Reference::Variable { name, holder } => {
                holder.map(|holder| self.receiver_of(name, holder))
            }
            Reference::Property { object, .. } | Reference::Private { object, .. } => Some(object),
            Reference::Super { this, .. } => Some(this),
            Reference::Declared { .. } => None,
        };
        Callee { function, this, span }
    }

    fn receiver(&mut self, callee: Callee) -> Reg {
        self.out.in_register(callee.this.map_or(Src::Undefined, Src::Reg), None)
    }

    fn invoke(&mut self, target: Callee, arguments: Arguments, dst: Reg) {
        let callee = target.function;
        let instr = match (arguments, target.this) {
            (Arguments::List(list), None) => {
                Instr::Call { dst, callee, args: self.out.list(&list) }
            }
            (Arguments::List(list), Some(this)) => {
                Instr::CallMethod { dst, callee, this, args: self.out.list(&list) }
            }
            (Arguments::Array(array), _) => {
                Instr::CallSpread { dst, callee, this: self.receiver(target), array }
            }
        };
        self.out.emit_at(target.span, instr);
    }

    /// The lifted function that `callee` stands for. One that is written there is emitted too.
    fn lifted_callee(&mut self, callee: &'a Expr<'a>) -> Option<FunctionId> {
        match callee.kind {
            ExprKind::Identifier(name) => match self.plan[self.facts.binding(name.id)?].storage {
                Storage::Lifted(function) => Some(function),
                _ => None,
            },
            ExprKind::Function(function) if self.plan[self.facts.function(function)].is_lifted => {
                Some(self.emit_function(function, Naming::NONE))
            }
            _ => None,
        }
    }

    pub(super) fn call(
        &mut self,
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
        is_optional: bool,
        span: Span,
        dst: Reg,
    ) {
        if let ExprKind::Super = callee.kind {
            let result = self.out.scratch(dst);
            self.super_call(callee.span, result, |this| this.arguments(arguments));
            return self.out.copy(dst, Src::Reg(result));
        }
        if let Some(function) = self.lifted_callee(callee) {
            let arguments = self.registers(arguments);
            self.out.span = callee.span;
            return self.out.call_lifted(function, &arguments, dst);
        }
        let target = self.callee(callee, span.end, self.out.spare(dst));
        self.optional_link(is_optional, target.function);
        if is_direct_eval(callee, is_optional) {
            return self.direct_eval(target, arguments, dst);
        }
        let arguments = self.arguments(arguments);
        self.invoke(target, arguments, dst);
    }

    fn direct_eval(&mut self, target: Callee, arguments: &'a [Expr<'a>], dst: Reg) {
        let (array, this) = (self.argument_array(arguments), self.receiver(target));
        let plan = self.plan;
        let mut environments = Vec::new();
        for scope in plan.chain(self.out.scope()).filter(|&scope| !plan[scope].slots.is_empty()) {
            let layout = || Arc::new(plan.layout(scope, self.out.atoms));
            environments.push(self.layouts.entry(scope).or_insert_with(layout).clone());
        }
        environments.reverse();
        let site = self.eval_sites.len() as u32;
        self.eval_sites.push(EvalSite {
            environments,
            strict: self.state.is_strict,
            in_field_initializer: self.state.in_field_initializer,
        });
        let env = self.out.environment().expect("`this` at least is exposed");
        let callee = target.function;
        self.out.emit_at(target.span, Instr::Eval { dst, callee, this, array, env, site });
    }

    pub(super) fn tagged_template(
        &mut self,
        tag: &'a Expr<'a>,
        template: &'a Template<'a>,
        span: Span,
        dst: Reg,
    ) {
        let target = self.callee(tag, span.end, self.out.spare(dst));
        let pieces = template.pieces.iter().map(|piece| {
            (piece.cooked.map(|cooked| self.out.name(cooked)), self.out.name(piece.raw))
        });
        let strings = Constant::Template(pieces.collect());
        let (strings, first) = (self.out.constant(strings), self.out.temp());
        self.out.emit(Instr::Template { dst: first, strings });
        let arguments = if is_short_list(template.substitutions) {
            Arguments::List([vec![first], self.registers(template.substitutions)].concat())
        } else {
            let values = self.out.list(&[first]);
            self.out.emit(Instr::NewArray { dst: first, values });
            self.append(first, template.substitutions);
            Arguments::Array(first)
        };
        self.invoke(target, arguments, dst);
    }

    fn emit_new(
        &mut self,
        callee: Reg,
        new_target: Reg,
        arguments: Arguments,
        span: Span,
        dst: Reg,
    ) {
        let instr = match arguments {
            Arguments::List(list) => {
                Instr::New { dst, callee, new_target, args: self.out.list(&list) }
            }
            Arguments::Array(array) => Instr::NewSpread { dst, callee, new_target, array },
        };
        self.out.emit_at(span, instr);
    }

    pub(super) fn construct(
        &mut self,
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
        span: Span,
        dst: Reg,
    ) {
        let function = self.lasting_register(callee, span.end, self.out.spare(dst));
        let arguments = self.arguments(arguments);
        self.emit_new(function, function, arguments, callee.span, dst);
    }

    /// `super(...)`, whose result goes to the temporary `result` and then becomes `this`.
    pub(super) fn super_call(
        &mut self,
        span: Span,
        result: Reg,
        arguments: impl FnOnce(&mut Self) -> Arguments,
    ) {
        let hidden = self.facts.hidden;
        let constructor = self.load_hidden(hidden.constructor, Some(result));
        self.out.emit(Instr::GetPrototype { dst: result, object: constructor });
        let arguments = arguments(self);
        let new_target = self.load_hidden(hidden.new_target, None);
        self.emit_new(result, new_target, arguments, span, result);

        let (this, is_first) = (self.hidden(Atom::THIS), self.out.label());
        let earlier = self.out.load(this, None);
        self.jump_if(Test::Object, false, earlier, is_first);
        self.out.throw_error(ErrorKind::Reference, "Super constructor may only be called once");
        self.out.bind(is_first);
        self.out.store(this, Src::Reg(result));
        self.initialise_fields(result);
    }

    /// Adds the fields of the class whose constructor this is, if it has any.
    pub(super) fn initialise_fields(&mut self, instance: Reg) {
        let scope = self.plan[self.hidden(Atom::THIS)].scope;
        if let Some(fields) = self.plan.declared_in(scope, self.facts.hidden.fields) {
            self.with_temps(|this| {
                let dst = this.out.temp();
                let fields = this.out.load(fields, Some(dst));
                this.call_method(dst, fields, instance, &[]);
            });
        }
    }
}
