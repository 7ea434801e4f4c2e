//! Code for a debugger: places to pause, and scopes whose variables can be read at any of them.

use super::Emitter;
use crate::bytecode::{Extent, Instr, Label, Reg, StepKind, SteppedScope, SteppedVariable};
use crate::scope::{Binding, BindingId, BindingKind, Reason};
use crate::syntax::{Atom, Atoms, Span};

/// Whether the source spells the variable's name where it declares it.
pub(super) fn is_spelled(binding: &Binding, atoms: &Atoms) -> bool {
    let letters = char::decode_utf16(atoms.get(binding.name).iter()).flatten();
    letters.map(char::len_utf8).sum::<usize>() == (binding.span.end - binding.span.start) as usize
}

/// Whether a debugger should show the variable even if nothing uses it. Using one of the compiler's
/// own, or a function's own name, would change what is emitted.
pub fn is_shown(binding: &Binding, atoms: &Atoms) -> bool {
    let name = atoms.get(binding.name);
    let is_hidden = [Atom::SUPER, Atom::ARGUMENTS].contains(&binding.name)
        || binding.kind == BindingKind::OwnName
        || name.iter().any(|unit| b"<#.".map(u16::from).contains(&unit));
    binding.name == Atom::THIS || !is_hidden && is_spelled(binding, atoms)
}

impl Emitter<'_> {
    /// Lets a debugger pause before the code at `span`.
    pub fn step(&mut self, span: Span) {
        self.mark_step(StepKind::Statement, span);
    }

    pub fn mark_step(&mut self, kind: StepKind, span: Span) {
        if self.is_debugged {
            let outer = std::mem::replace(&mut self.span, span);
            self.emit(Instr::Step { kind });
            self.span = outer;
        }
    }

    /// Lets a debugger pause at the closing brace of the function at `span`.
    pub fn step_at_end(&mut self, span: Span) {
        self.step(Span { start: span.end.saturating_sub(1), end: span.end });
    }

    pub(super) fn is_writable(&self, id: BindingId) -> bool {
        let Binding { name, kind, reason, .. } = self.plan[id];
        name != Atom::THIS
            && !kind.is_constant()
            && !matches!(reason, Reason::Copied | Reason::Passed)
    }

    /// Notes that these registers hold variables from here on, and gives the index of the note.
    pub(super) fn show_scope(
        &mut self,
        extent: Extent,
        registers: &[(BindingId, Reg)],
        environment: Option<Reg>,
    ) -> Option<usize> {
        if !self.is_debugged {
            return None;
        }
        let variable = |&(id, register): &(BindingId, Reg)| SteppedVariable {
            name: self.name(self.plan[id].name),
            register,
            is_writable: self.is_writable(id),
        };
        let variables = registers.iter().map(variable).collect();
        let code = self.frame.lines.len() as Label..Label::MAX;
        let scopes = &mut self.frame.variables.stepping.get_or_insert_default().scopes;
        scopes.push(SteppedScope { extent, code, variables, environment });
        Some(scopes.len() - 1)
    }

    /// Ends a scope before the end of its function, which makes it a block.
    pub(super) fn hide_scope(&mut self, index: usize) {
        let scope = &mut self.frame.variables.stepping.get_or_insert_default().scopes[index];
        (scope.extent, scope.code.end) = (Extent::Block, self.frame.lines.len() as Label);
    }
}
