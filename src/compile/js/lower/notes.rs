//! What stack traces and messages need to know of the source, and the code does not show.

use super::Lowering;
use super::functions::Naming;
use crate::bytecode::Note;
use crate::syntax::js::ast::{Class, ClassMemberKind, Expr, ExprKind, Pattern, Property};
use std::sync::Arc;

impl<'a> Lowering<'a, '_, '_> {
    pub(super) fn note_class_methods(&mut self, class: &Class<'a>, naming: Naming) {
        let name: Arc<str> = self.out.atoms.get(naming.fixed()).to_string().into();
        let starts = class.members.iter().filter_map(|member| match member.kind {
            ClassMemberKind::Method { function, .. } => Some(function.span.start),
            ClassMemberKind::Field { value, .. } => start_of_function(value?),
            ClassMemberKind::StaticBlock(_) => None,
        });
        self.out.notes.extend(starts.map(|start| (start, Note::ClassMethod(name.clone()))));
    }

    pub(super) fn note_object_methods(&mut self, properties: &[Property<'a>]) {
        let starts = properties.iter().filter_map(|property| match *property {
            Property::Method { function, .. } => Some(function.span.start),
            Property::Value { value, .. } => start_of_function(value),
            Property::Prototype(_) | Property::Spread(_) => None,
        });
        self.out.notes.extend(starts.map(|start| (start, Note::ObjectMethod)));
    }

    pub(super) fn note_assignment(&mut self, target: Pattern<'a>, value: &Expr<'a>) {
        self.out.notes.extend(match target {
            Pattern::Identifier(_) => None,
            Pattern::Expr(target) => {
                start_of_function(value).map(|start| (start, Note::AssignedTo(target.span)))
            }
            _ => Some((target.span().start, Note::Destructures(value.span))),
        });
    }
}

fn start_of_function(value: &Expr<'_>) -> Option<u32> {
    if let ExprKind::Function(function) = value.kind { Some(function.span.start) } else { None }
}
