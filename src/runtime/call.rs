//! Calling and constructing any function.

use super::{Handle, Result, Runtime};
use crate::bytecode::FunctionKind;
use crate::heap::*;

impl Convention for Caller {
    type Entry = fn(&mut Runtime, Call) -> Result<Handle>;
}

/// What a builtin is called with.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: Handle,
    pub this: Handle,
    /// `undefined` unless it is called by `new`.
    pub new_target: Handle,
    pub args: &'a [Handle],
}

impl<'a> Call<'a> {
    /// `undefined` if it was not passed.
    #[inline]
    pub fn arg(&self, index: usize) -> Handle {
        self.args.get(index).copied().unwrap_or(Handle::UNDEFINED)
    }

    /// The arguments from `index` on.
    #[inline]
    pub fn rest(&self, index: usize) -> &'a [Handle] {
        self.args.get(index..).unwrap_or_default()
    }

    #[inline]
    pub fn is_new(&self) -> bool {
        self.new_target.is_object()
    }
}

/// A function that a builtin calls many times, so that it is looked at once.
#[derive(Clone, Copy)]
pub struct Callee {
    function: Handle,
    this: Handle,
    is_closure: bool,
}

impl Callee {
    pub fn new(rt: &mut Runtime, function: Handle, this: Handle) -> Result<Callee> {
        rt.require_callable(function)?;
        Ok(Callee { function, this, is_closure: rt.is_instance(function, Class::Closure) })
    }

    /// It spends a unit of fuel.
    #[inline(never)]
    pub fn call<const N: usize>(&self, rt: &mut Runtime, args: &[Handle; N]) -> Result<Handle> {
        let Callee { function: callee, this, is_closure } = *self;
        rt.spend(1)?;
        if !is_closure {
            return rt.call_leaf_first(callee, this, args);
        }
        rt.nested(
            #[inline(always)]
            |rt| rt.run_closure(Call { callee, this, new_target: Handle::UNDEFINED, args }),
        )
    }
}

impl Runtime {
    #[inline]
    pub fn is_callable(&self, value: Handle) -> bool {
        self.enter(|cx| cx.value(value).as_object().is_some_and(Object::is_callable))
    }

    pub fn is_constructor(&self, value: Handle) -> bool {
        self.enter(|cx| {
            cx.value(value).as_object().is_some_and(|object| object.has(Flags::CONSTRUCTOR))
        })
    }

    #[inline]
    pub fn require_callable(&mut self, value: Handle) -> Result<Handle> {
        if self.is_callable(value) { Ok(value) } else { Err(self.expected(value, "a function")) }
    }

    pub fn require_constructor(&mut self, value: Handle) -> Result<Handle> {
        if self.is_constructor(value) {
            Ok(value)
        } else {
            Err(self.expected(value, "a constructor"))
        }
    }

    /// `callee.call(this, ...args)`
    #[inline]
    pub fn call(&mut self, callee: Handle, this: Handle, args: &[Handle]) -> Result<Handle> {
        self.dispatch(Call { callee, this, new_target: Handle::UNDEFINED, args })
    }

    /// What the callee's leaf answers, unless it has none or that declines.
    pub fn try_leaf(&self, callee: Handle, this: Handle, args: &[Handle]) -> Option<Handle> {
        self.enter(|cx| {
            let leaf = cx.value(callee).as_object()?.native()?.leaf?;
            let (mut few, mut many) = ([Value::UNDEFINED; 4], Vec::new());
            let values = few.get_mut(..args.len()).unwrap_or_else(|| {
                many.resize(args.len(), Value::UNDEFINED);
                &mut many
            });
            values.iter_mut().zip(args).for_each(|(value, &arg)| *value = cx.value(arg));
            crate::operations::call_leaf(cx, leaf, cx.value(this), values)
                .map(|result| cx.root(result))
        })
    }

    /// As [`call`](Self::call), for a callee that is likely to be a builtin with a leaf.
    pub fn call_leaf_first(
        &mut self,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
        let answer = self.has_fast_paths().then(|| self.try_leaf(callee, this, args)).flatten();
        answer.map_or_else(|| self.call(callee, this, args), Ok)
    }

    /// `callee(...args)`, for a callee that is likely to be a closure.
    #[inline]
    pub fn call_closure_first(&mut self, callee: Handle, args: &[Handle]) -> Result<Handle> {
        self.call_closure_on(callee, Handle::UNDEFINED, args)
    }

    /// The same, with a `this`.
    pub fn call_closure_on(
        &mut self,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
        self.call_closure_inline(callee, this, args)
    }

    /// The same, compiled for the caller's own number of arguments.
    #[inline(always)]
    pub fn call_closure_inline(
        &mut self,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
        let new_target = Handle::UNDEFINED;
        if !self.is_instance(callee, Class::Closure) {
            return self.call_builtin_first(callee, this, args);
        }
        self.spend(1)?;
        self.nested(
            #[inline(always)]
            |rt| rt.run_closure(Call { callee, this, new_target, args }),
        )
    }

    /// As [`call`](Self::call), and for the same fuel, by way of the callee's leaf if it has one.
    #[inline(never)]
    fn call_builtin_first(
        &mut self,
        callee: Handle,
        this: Handle,
        args: &[Handle],
    ) -> Result<Handle> {
        match self.has_fast_paths().then(|| self.try_leaf(callee, this, args)).flatten() {
            Some(answer) => self.spend(1).map(|()| answer),
            None => self.call(callee, this, args),
        }
    }

    /// `base[key](...args)`
    pub fn invoke(&mut self, base: Handle, key: impl ToKey, args: &[Handle]) -> Result<Handle> {
        let method = self.get(base, key)?;
        self.call(method, base, args)
    }

    /// `new callee(...args)`, where `new_target` is a constructor too.
    pub fn construct(
        &mut self,
        callee: Handle,
        args: &[Handle],
        new_target: Handle,
    ) -> Result<Handle> {
        self.require_constructor(callee)?;
        self.scope(|rt| {
            let this = rt.instance_for(callee, new_target)?;
            rt.dispatch(Call { callee, this, new_target, args })
        })
    }

    /// The `this` that a constructor starts with. A builtin or derived class makes its own.
    pub(super) fn instance_for(&mut self, callee: Handle, new_target: Handle) -> Result<Handle> {
        match self.enter(|cx| cx.object(callee).code().map(|code| code.kind)) {
            None => Ok(Handle::UNDEFINED),
            Some(FunctionKind::DerivedClass) => Ok(Handle::HOLE),
            Some(_) => {
                let prototype = self.prototype_for(new_target, Core::ObjectPrototype)?;
                Ok(self.enter(|cx| {
                    let shape = Shape::root(cx, Class::Plain, cx.value(prototype));
                    cx.root(Object::instance(cx, shape))
                }))
            }
        }
    }

    fn dispatch(&mut self, call: Call) -> Result<Handle> {
        self.spend(1)?;
        let callee = self.enter(|cx| {
            let callee = cx.value(call.callee).as_object().filter(|object| object.is_callable())?;
            Some((callee.class(), callee.native()))
        });
        self.nested(|rt| match callee {
            Some((Class::Closure, _)) => rt.run_closure(call),
            Some((_, Some(native))) => rt.scope(|rt| (native.entry)(rt, call)),
            Some((class, _)) => rt.scope(|rt| rt.call_indirect(class, call)),
            None => Err(rt.expected(call.callee, "a function")),
        })
    }

    #[inline(never)]
    fn call_indirect(&mut self, class: Class, call: Call) -> Result<Handle> {
        match (class, call.is_new()) {
            (Class::ClassConstructor, true) => self.run_closure(call),
            (Class::ClassConstructor, false) => {
                let name = self.describe(call.callee).replacen("function", "Class constructor", 1);
                Err(self.type_error(format_args!("{name} cannot be invoked without 'new'")))
            }
            (Class::Proxy, true) => self.construct_proxy(call.callee, call.args, call.new_target),
            (Class::Proxy, false) => self.call_proxy(call.callee, call.this, call.args),
            (_, is_new) => {
                let [target, this, leading] = self.internals(call.callee);
                let mut args =
                    if leading.is_object() { self.list_from(leading)? } else { Vec::new() };
                self.spend(call.args.len() / 8)?;
                self.count_in_scope(size_of_val(call.args))?;
                args.reserve_exact(call.args.len());
                args.extend_from_slice(call.args);
                let new_target = if self.is_same(call.new_target, call.callee) {
                    target
                } else {
                    call.new_target
                };
                if is_new {
                    self.construct(target, &args, new_target)
                } else {
                    self.call(target, this, &args)
                }
            }
        }
    }

    #[cold]
    pub(super) fn too_many_arguments(&mut self) -> super::Abort {
        self.range_error(format_args!("A call can pass at most {MAX_ARGUMENTS} arguments"))
    }

    /// The items of something that is like an array, as the arguments of a call.
    pub fn list_from(&mut self, items: Handle) -> Result<Vec<Handle>> {
        self.require_object(items)?;
        let length = self.length_of(items)?;
        if length > MAX_ARGUMENTS as u64 {
            return Err(self.too_many_arguments());
        }

        self.reserve(length as usize * 40)?;
        self.count_in_scope(length as usize * size_of::<Handle>())?;
        let mut list = Vec::with_capacity(length as usize);
        for index in 0..length {
            list.push(self.turn(|rt| rt.get(items, index))?);
        }
        Ok(list)
    }
}
