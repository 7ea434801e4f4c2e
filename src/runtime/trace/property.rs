//! The `stack` property. To a script it is an own data property. Most are never read, so it starts
//! as an accessor, which the first look replaces by the text.

use crate::heap::{
    Attrs, Class, Ctx, Field, Intrinsic, Key, Native, Object, Property, Value, function,
};
use crate::runtime::{Call, Descriptor, Handle, Result, Runtime};

/// It holds the trace, unless it is the getter that all errors share.
static GET: Native = function("stack", 0, |rt, call| match holder_of(rt, &call) {
    Some(holder) => rt.fill_stack(holder, call.callee),
    None => Ok(Handle::UNDEFINED),
});

static SET: Native = function("stack", 1, |rt, call| {
    let receiver = rt.require_object(call.this)?;
    match holder_of(rt, &call) {
        Some(holder) if rt.is_same(holder, receiver) => rt.replace_stack(holder, call.arg(0)),
        _ => rt.define(receiver, Key::STACK, Descriptor::data(call.arg(0), Attrs::HIDDEN))?,
    }
    Ok(Handle::UNDEFINED)
});

/// Holds the accessor that all errors share.
static SHARED: Intrinsic = Intrinsic::record(1);

fn unread_stack<'gc>(cx: Ctx<'gc>, object: Object<'gc>) -> Option<Object<'gc>> {
    let getter = object.own_property(cx, cx.key(Key::STACK))?.accessor()?.get.as_object()?;
    getter.native().is_some_and(|native| std::ptr::eq(native, &GET)).then_some(getter)
}

/// The object whose property the call is for. Its receiver may inherit from that, or be a proxy.
fn holder_of(rt: &Runtime, call: &Call) -> Option<Handle> {
    const MAX_STEPS: usize = 10_000;
    rt.enter(|cx| {
        let chain = std::iter::successors(cx.value(call.this).as_object(), |object| {
            cx.meter.spend(1);
            match object.class() {
                Class::Proxy => object.field(Field::PROXY_TARGET).as_object(),
                _ => object.shape().prototype.as_object(),
            }
        });
        let holder = chain.take(MAX_STEPS).find(|&object| unread_stack(cx, object).is_some());
        holder.map(|holder| cx.root(holder))
    })
}

fn new_accessor<'gc>(cx: Ctx<'gc>, trace: Value<'gc>) -> Property<'gc> {
    let (get, set) = (Object::builtin(cx, &GET, &[trace]), Object::builtin(cx, &SET, &[]));
    Property::with_accessors(cx, get.into(), set.into(), Attrs::CONFIGURABLE)
}

impl Runtime {
    /// An error object with no message. `prototype` is an object.
    pub fn new_error_object(&self, prototype: Handle, trace: Handle) -> Handle {
        self.enter(|cx| {
            let accessor = cx.per_vm(&SHARED, || new_accessor(cx, Value::UNDEFINED).value);
            let error = Object::new(cx, Class::Error, cx.value(prototype), &[cx.value(trace)]);
            let attrs = Attrs::CONFIGURABLE.with(Attrs::ACCESSOR);
            error.add(cx, cx.key(Key::STACK), accessor, attrs);
            cx.root(error)
        })
    }

    /// Gives any object the `stack` of this trace.
    pub fn attach_stack(&mut self, object: Handle, trace: Handle) -> Result<()> {
        let (is_unread, [get, set]) = self.enter(|cx| {
            let pair = new_accessor(cx, cx.value(trace)).accessor().expect("it is an accessor");
            (
                unread_stack(cx, cx.object(object)).is_some(),
                [pair.get, pair.set].map(|it| cx.root(it)),
            )
        });
        if is_unread {
            self.replace_stack(object, Handle::UNDEFINED);
        }
        let (get, set) = (Some(get), Some(set));
        let lazy = Descriptor { get, set, ..Descriptor::generic(Attrs::HIDDEN) };
        // A proxy's trap would be shown the accessor.
        let stack = match self.is_exotic(object) {
            true => {
                Descriptor::data((self.builtins.format_stack)(self, object, trace)?, Attrs::HIDDEN)
            }
            false => lazy,
        };
        self.define(object, Key::STACK, stack)?;
        if self.is_instance(object, Class::Error) {
            self.set_trace(object, trace);
        }
        Ok(())
    }

    /// Comes before a look at the descriptor of an own accessor. Says if it has become data.
    #[cold]
    pub(in crate::runtime) fn reveal_stack(&mut self, object: Handle, key: Key) -> Result<bool> {
        let getter = self.enter(|cx| {
            let getter =
                (cx.key(key) == cx.key(Key::STACK)).then(|| unread_stack(cx, cx.object(object)));
            getter?.map(|getter| cx.root(getter))
        });
        getter.map_or(Ok(false), |getter| self.fill_stack(object, getter).map(|_| true))
    }

    fn fill_stack(&mut self, holder: Handle, getter: Handle) -> Result<Handle> {
        let [captured] = self.internals(getter);
        let own = Some(captured).filter(|trace| trace.is_object());
        let of_error =
            self.is_instance(holder, Class::Error).then(|| self.field(holder, Field::TRACE));
        // Formatting runs script, which may read or assign the property again.
        self.replace_stack(holder, Handle::UNDEFINED);
        let trace = own.or(of_error).unwrap_or(Handle::UNDEFINED);
        let stack = (self.builtins.format_stack)(self, holder, trace)?;
        self.enter(|cx| {
            let (holder, key) = (cx.object(holder), cx.key(Key::STACK));
            if let Some(own) =
                holder.own_property(cx, key).filter(|it| it.attrs.has(Attrs::WRITABLE))
            {
                holder.put(cx, key, Property { value: cx.value(stack), ..own });
            }
        });
        Ok(stack)
    }

    /// Turns an unread `stack` into data, with the attributes that it has been seen to have.
    fn replace_stack(&self, holder: Handle, value: Handle) {
        self.enter(|cx| {
            let (holder, key) = (cx.object(holder), cx.key(Key::STACK));
            let Some(own) = holder.own_property(cx, key) else { return };
            let attrs = own.attrs.set(Attrs::ACCESSOR, false).with(Attrs::WRITABLE);
            holder.put(cx, key, Property::data(cx.value(value), attrs));
        });
    }
}
