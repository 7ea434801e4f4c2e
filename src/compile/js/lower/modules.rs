//! Function 0 of a module, and `import()`.
//!
//! <https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment>

use super::Lowering;
use super::functions::Naming;
use super::references::Reference;
use crate::bytecode::{FunctionKind, Instr, Reg, Src};
use crate::compile::emitter::Signature;
use crate::compile::js::analysis::disposal_of;
use crate::scope::FunctionId;
use crate::syntax::Atom;
use crate::syntax::js::ast::{Expr, Program};

impl<'a> Lowering<'a, '_, '_> {
    /// The first call makes the exported functions, which others in a cycle may call before the
    /// body runs. They can capture the body's variables, so the two parts share one frame.
    pub(super) fn module(&mut self, program: &Program<'a>) {
        let is_async = program.has_top_level_await;
        let kind = if is_async { FunctionKind::Async } else { FunctionKind::Generator };
        self.state.kind = kind;
        self.out.begin_function(FunctionId(0), 0);
        if is_async {
            self.out.emit(Instr::Start {});
        }
        self.enter_program_scope(program);
        self.hoist(0);
        for function in &self.facts.outside.functions {
            self.with_temps(|this| {
                let (name, dst) =
                    (function.name.expect("a declaration has a name"), this.out.temp());
                this.function(function, Naming::NONE, dst);
                this.write(Reference::Variable { name, holder: None }, Src::Reg(dst));
            });
        }
        self.out.emit_at(program.span, if is_async { Instr::Pause {} } else { Instr::Start {} });

        self.with_resources(disposal_of(program.body), |this| {
            for (index, statement) in program.body.iter().enumerate() {
                this.hoist(index + 1);
                this.statement(statement);
            }
        });
        self.return_value(Src::Undefined);
        let (name, span) = (Atom::EMPTY, program.span);
        self.out.end_function(Signature { name, kind, strict: true, length: 0, span });
    }

    pub(super) fn import_call(
        &mut self,
        specifier: &'a Expr<'a>,
        options: Option<&'a Expr<'a>>,
        dst: Reg,
    ) {
        let span = self.out.span;
        let (specifier, options) = match options {
            Some(options) => self.operands(specifier, options, None),
            None => (self.register(specifier, None), Src::Undefined),
        };
        self.out.emit_at(span, Instr::Import { dst, specifier, options });
    }
}
