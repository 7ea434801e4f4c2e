//! Calls in Lox, which count their arguments.

use crate::bytecode::Reg;
use crate::heap::LoxClass;
use crate::runtime::driver::Flow;
use crate::runtime::{Handle, Result, Runtime};

impl Runtime {
    pub(in crate::runtime) fn call_lox(
        &mut self,
        dst: Reg,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Flow> {
        // A class with no `init` has no function to run.
        let (function, this) = self.enter(|cx| {
            if let Some(class) = LoxClass::of(cx.value(callee)) {
                return (class.initialiser().map(|it| cx.root(it)), cx.root(class.instantiate(cx)));
            }
            match cx.value(callee).as_object().and_then(|object| object.as_bound_method()) {
                Some((method, this)) => (Some(cx.root(method)), cx.root(this)),
                None => (Some(callee), this),
            }
        });
        let Some((expected, lifted)) = function.map_or(Some((0, 0)), |it| self.arity(it)) else {
            return Err(self.type_error("Can only call functions and classes."));
        };
        let given = args.len() - lifted;
        if given != expected {
            return Err(
                self.type_error(format_args!("Expected {expected} arguments but got {given}."))
            );
        }
        match function {
            Some(function) => self.call_into(dst, function, this, args),
            None => Ok(self.give(dst, this)),
        }
    }

    /// How many parameters a function declares, and how many free variables it takes before them.
    fn arity(&self, function: Handle) -> Option<(usize, usize)> {
        self.enter(|cx| {
            let function = cx.value(function).as_object()?;
            let Some(code) = function.code() else {
                return Some((function.native()?.length.into(), 0));
            };
            let declared = code.function().length;
            Some((declared.into(), (code.parameters() - declared).into()))
        })
    }
}
