//! The Rust types that can stand as functions, parameters, arguments and results.

use super::body::ProofOfSync;
use super::convert::{read, read_all, write, write_reply};
use super::error_class::adopt;
use super::{Context, Result, class};
use crate::runtime::{Call, Handle, Runtime};
use serde::Serialize;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;
use std::marker::PhantomData;

/// A Rust closure that a script can call, with up to eight parameters.
///
/// Each parameter is deserializable, or is [`This`], [`Rest`] or an [`AsyncContext`](super::AsyncContext).
/// A missing argument is `undefined`,
/// which suits an `Option`. Before them may come either `&mut Context`, to call back into the VM,
/// or `&T` or `&mut T` for the data of the [`Class`](super::Class) instance that it is called on.
///
/// It may be entered again while it runs, so it is an `Fn`. State can live in a `Cell`.
/// `Shape` is inferred, and only tells these forms apart.
pub trait HostFunction<Shape>: Sized + Send + 'static {
    /// What the closure returns.
    type Output;

    /// Whether it is known to be `Sync`.
    #[doc(hidden)]
    fn proof_of_sync() -> Option<ProofOfSync<Self>> {
        None
    }

    #[doc(hidden)]
    fn invoke(&self, rt: &mut Runtime, call: Call) -> Result<Self::Output>;
}

/// What a host function returns: anything serializable, or a `Result` of it, whose error is thrown.
///
/// The error is a `std::error::Error` or is serializable, as a `String` is. Map one that is both
/// with [`Error::host`]. `Shape` is inferred.
pub trait Reply<Shape> {
    #[doc(hidden)]
    fn reply(self, rt: &mut Runtime) -> Result<Handle>;
}

/// The arguments of a call into script: a tuple of up to eight serializable values, or a slice.
pub trait Arguments {
    #[doc(hidden)]
    fn write(self, rt: &mut Runtime, list: &mut List) -> Result<()>;
}

/// A parameter that takes the call's `this`, and no argument.
#[derive(Clone, Debug)]
pub struct This<T>(pub T);

/// A parameter that takes all the remaining arguments.
///
/// ```
/// # use upvale::{Rest, Vm};
/// let mut vm = Vm::new();
/// vm.define("sum", |Rest(terms): Rest<f64>| terms.iter().sum::<f64>())?;
/// assert_eq!(vm.eval::<f64>("sum(1, 2, 3)")?, 6.0);
/// # Ok::<(), upvale::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rest<T>(pub Vec<T>);

pub type List = SmallVec<[Handle; 8]>;

pub struct Plain;
pub struct Fallible;
pub struct WithContext;
pub struct Reading<T>(PhantomData<T>);
pub struct Changing<T>(PhantomData<T>);

impl<T: Serialize> Reply<Plain> for T {
    #[inline]
    fn reply(self, rt: &mut Runtime) -> Result<Handle> {
        write_reply(rt, &self)
    }
}

impl<T: Serialize, E: std::error::Error + 'static> Reply<Fallible> for Result<T, E> {
    #[inline]
    fn reply(self, rt: &mut Runtime) -> Result<Handle> {
        match self {
            Ok(value) => write(rt, &value),
            Err(error) => Err(adopt(rt, error)),
        }
    }
}

pub trait Parameter: Sized {
    /// `next` is the first argument that no parameter has taken.
    fn take(rt: &mut Runtime, call: Call, next: &mut usize) -> Result<Self>;
}

impl<T: DeserializeOwned> Parameter for T {
    #[inline(always)]
    fn take(rt: &mut Runtime, call: Call, next: &mut usize) -> Result<Self> {
        *next += 1;
        read(rt, call.arg(*next - 1)).map_err(|error| error.within(format_args!("argument {next}")))
    }
}

impl<T: DeserializeOwned> Parameter for This<T> {
    fn take(rt: &mut Runtime, call: Call, _: &mut usize) -> Result<Self> {
        read(rt, call.this).map(This).map_err(|error| error.within("this"))
    }
}

impl<T: DeserializeOwned> Parameter for Rest<T> {
    fn take(rt: &mut Runtime, call: Call, next: &mut usize) -> Result<Self> {
        let rest = call.rest(std::mem::replace(next, call.args.len()));
        read_all(rt, rest).map(Rest).map_err(|error| error.within("rest"))
    }
}

impl<T: Serialize> Arguments for &[T] {
    fn write(self, rt: &mut Runtime, list: &mut List) -> Result<()> {
        self.iter().try_for_each(|item| write(rt, item).map(|handle| list.push(handle)))
    }
}

/// One form of host function: its shape, its first parameter, and how to call it.
macro_rules! form {
    ($shape:ty, [$($data:ident)?], [$($first:ty)?], [$($type:ident $name:ident)*], |$function:ident, $rt:ident, $call:ident| $body:expr) => {
        impl<F, R, $($data: Send + 'static,)? $($type: Parameter),*> HostFunction<($shape, $($type),*)> for F
        where
            F: Fn($($first,)? $($type),*) -> R + Send + 'static,
        {
            type Output = R;

            #[inline]
            fn invoke(&self, $rt: &mut Runtime, $call: Call) -> Result<R> {
                let ($function, _next, _) = (self, &mut 0_usize, (&$rt, $call));
                $(let $name = $type::take($rt, $call, _next)?;)*
                $body
            }
        }
    };
}

macro_rules! arities {
    ($([$($type:ident $name:ident)*])*) => {$(
        form!(Plain, [], [], [$($type $name)*], |function, rt, call| Ok(function($($name),*)));
        form!(WithContext, [], [&mut Context], [$($type $name)*], |function, rt, call| {
            Ok(function(Context::of(rt), $($name),*))
        });
        form!(Reading<T>, [T], [&T], [$($type $name)*], |function, rt, call| {
            class::lend(rt, call.this, |data| function(data, $($name),*))
        });
        form!(Changing<T>, [T], [&mut T], [$($type $name)*], |function, rt, call| {
            class::lend(rt, call.this, |data| function(data, $($name),*))
        });

        impl<$($type: Serialize),*> Arguments for ($($type,)*) {
            #[inline(always)]
            fn write(self, _rt: &mut Runtime, _list: &mut List) -> Result<()> {
                let ($($name,)*) = self;
                $(_list.push(write(_rt, &$name)?);)*
                Ok(())
            }
        }
    )*};
}

arities! {
    []
    [A a]
    [A a B b]
    [A a B b C c]
    [A a B b C c D d]
    [A a B b C c D d E e]
    [A a B b C c D d E e G g]
    [A a B b C c D d E e G g H h]
    [A a B b C c D d E e G g H h I i]
}
