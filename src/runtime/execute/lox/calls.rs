//! The Lox calls that the loop cannot make: builtins, those short of stack, and those that fail.

use crate::heap::LoxClass;
use crate::runtime::{Handle, Result, Runtime};

impl Runtime {
    pub(super) fn call_lox(
        &mut self,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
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
        function.map_or(Ok(this), |function| self.call(function, this, args))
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
