//! `using` and `await using`: a list of resources, and a `finally` that disposes of them.
//!
//! <https://tc39.es/ecma262/#sec-disposeresources>

use super::Lowering;
use super::functions::Naming;
use super::patterns::Mode;
use crate::bytecode::{Instr, Reg, Test};
use crate::syntax::js::ast::{VariableKind, Variables};

impl<'a> Lowering<'a, '_, '_> {
    /// Emits `body`. If `disposal` is of a resource, what it adds is disposed of however it ends.
    pub(super) fn with_resources(
        &mut self,
        disposal: Option<VariableKind>,
        body: impl FnOnce(&mut Self),
    ) {
        let Some(kind) = disposal.filter(|kind| kind.is_resource()) else { return body(self) };
        self.with_temps(|this| {
            let (list, span) = (this.out.reserve(), this.out.span);
            this.out.emit(Instr::NewResources { dst: list });
            let outer = this.state.resources.replace(list);
            this.try_finally(
                |this| this.noting_failure(list, body),
                |this| {
                    this.out.span = span;
                    this.dispose(list, kind == VariableKind::AwaitUsing);
                },
            );
            this.state.resources = outer;
        });
    }

    /// Emits `body`, whose exception is left for the disposal to throw.
    fn noting_failure(&mut self, list: Reg, body: impl FnOnce(&mut Self)) {
        let (error, end) = (self.out.temp(), self.out.label());
        let thrown = self.guarded(error, body);
        self.out.jump(end);
        self.out.bind(thrown);
        self.out.emit(Instr::NoteFailure { list, error });
        self.out.bind(end);
    }

    fn dispose(&mut self, list: Reg, is_async: bool) {
        let (dst, waits) = (self.out.temp(), self.out.temp());
        let top = self.out.here();
        self.out.emit(Instr::Dispose { dst, waits, list });
        if is_async {
            let end = self.out.label();
            self.jump_if(Test::Truthy, false, waits, end);
            self.noting_failure(list, |this| this.await_if(true, dst));
            self.out.jump(top);
            self.out.bind(end);
        }
    }

    /// Adds `value` to the innermost list, if it is declared as a resource.
    pub(super) fn add_resource(&mut self, kind: Option<VariableKind>, value: Reg) {
        if let Some(kind) = kind.filter(|kind| kind.is_resource()) {
            let list = self.state.resources.expect("the scope has a list");
            let is_async = kind == VariableKind::AwaitUsing;
            self.out.emit(Instr::AddResource { list, value, is_async });
        }
    }

    pub(super) fn resources(&mut self, Variables { kind, declarators }: Variables<'a>) {
        for declarator in declarators {
            self.with_temps(|this| {
                let (value, dst) =
                    (declarator.value.expect("the parser checks it"), this.out.temp());
                this.compute_named(value, Naming::after(declarator.target), dst);
                this.out.span = value.span;
                this.add_resource(Some(kind), dst);
                this.bind(declarator.target, Mode::of(kind), dst);
            });
        }
    }
}
